/* SPDX-License-Identifier: MIT */
/* Chooses between software fallback and an error when the device has not done an operation. */
#ifndef OFFLOAD_POLICY_H
#define OFFLOAD_POLICY_H

#include <stdbool.h>

#include <fpgaecc.h>

#include "settings.h"

/* The library's flags for a call that computes with a private key. */
uint32_t offload_secret_flags(void);

/*
 * Counts a fallback and returns true. If the settings forbid it, raises an error and returns false.
 * `status` is why the device did not do the operation, and `description` names it in messages.
 */
bool offload_fall_back(fpgaecc_status status, offload_operation operation, const char *description);

#endif
