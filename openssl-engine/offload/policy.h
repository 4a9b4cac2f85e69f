/* SPDX-License-Identifier: MIT */
/* What becomes of an operation that the device did not do: software, or an error. */
#ifndef OFFLOAD_POLICY_H
#define OFFLOAD_POLICY_H

#include <stdbool.h>

#include <fpgaecc.h>

#include "settings.h"

/* The library's flags for a call that computes with a private key. */
uint32_t offload_secret_flags(void);

/*
 * Counts a fallback and returns true, or if the settings forbid it raises an error. `status` says
 * why the device did not do the operation, and `description` names the operation in messages.
 */
bool offload_fall_back(fpgaecc_status status, offload_operation operation, const char *description);

#endif
