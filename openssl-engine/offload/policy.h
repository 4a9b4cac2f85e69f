/* SPDX-License-Identifier: MIT */
/* What becomes of an operation that the device did not do: software, or an error. */
#ifndef OFFLOAD_POLICY_H
#define OFFLOAD_POLICY_H

#include <fpgaecc.h>

#include "offload.h"

/* Whether the device is missing or broken, so that no other job would fare better. */
bool offload_is_device_failure(fpgaecc_status status);

/* Whether the device works, but lacks this operation, size, field or flag, or room for a job. */
bool offload_is_past_limits(fpgaecc_status status);

/* The library's flags for a call that computes with a private key. */
uint32_t offload_secret_flags(void);

/* For what the device can do only unmasked. If masking is on, raises an error and returns false. */
bool offload_allow_unmasked(const char *description);

/*
 * Turns an operation's final status into its result, counting the fallback or raising the error.
 * Call it once for each operation. `description` names it in messages.
 */
offload_result offload_settle(fpgaecc_status status, offload_operation operation,
			      const char *description);

#endif
