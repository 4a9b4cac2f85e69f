/* SPDX-License-Identifier: MIT */
/* What becomes of an operation that the device did not do: software, or an error. */
#ifndef OFFLOAD_POLICY_H
#define OFFLOAD_POLICY_H

#include <stdbool.h>

#include <fpgaecc.h>

#include "../../lib/src/records.h"
#include "settings.h"

/* For `fpgaecc stats`: which module this is, and what keeps it from offloading anything. */
void offload_note_loaded(module_kind kind);
void offload_note_problem(const char *problem);

#define OFFLOAD_OTHER_LIBCRYPTO \
	"the program has an OpenSSL of its own, which the module cannot serve"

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
