/* SPDX-License-Identifier: MIT */
/* What becomes of an operation that the device did not do: software, or an error. */
#ifndef OFFLOAD_POLICY_H
#define OFFLOAD_POLICY_H

#include <stdbool.h>

#include <fpgaecc.h>

#include "settings.h"

/* Whether the device is missing or broken, so that no other job would fare better. */
bool offload_is_device_failure(fpgaecc_status status);

/* Whether the device works, but lacks this operation, size, field or flag. */
bool offload_is_past_limits(fpgaecc_status status);

/* The library's flags for a call that computes with a private key. */
uint32_t offload_secret_flags(void);

/*
 * In these two, `status` says why the device did not do the operation, and `description` names the
 * operation in messages.
 */

/* Counts a fallback and returns true, or if the settings forbid it raises an error. */
bool offload_fall_back(fpgaecc_status status, offload_operation operation, const char *description);

/* Raises the error for input that is refused. */
void offload_refuse(fpgaecc_status status, const char *description);

#endif
