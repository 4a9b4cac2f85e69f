/* SPDX-License-Identifier: MIT */
/*
 * If the device has not done an operation, software does it or rejects it, so the result and the
 * errors are always OpenSSL's:
 *
 *	if (status == FPGAECC_OK)
 *		return 1;
 *	return fallback_allows(task, status) ? fallback_ends(task, status, software(...)) : 0;
 *
 * A malformed request or a bad signature is passed to software only to get OpenSSL's error. That
 * counts as a fallback only if software accepts it.
 */
#ifndef PROVIDER_FALLBACK_H
#define PROVIDER_FALLBACK_H

#include "key.h"

/* The status of an operation that the settings leave to software. Any error would do. */
#define NOT_CHOSEN FPGAECC_ERR_UNSUPPORTED

static inline bool is_chosen(const task *work)
{
	return offload_is_chosen(work->operation);
}

/* Whether software may be called. If not, an error has been raised. */
bool fallback_allows(const task *work, fpgaecc_status status);

/* The same two, for a task that may need a stored key's private part, which software lacks. */
bool is_chosen_with(const key *own, const task *work);
bool fallback_allows_with(const key *own, const task *work, fpgaecc_status status);

/* Takes software's result, applies the rule above, and returns the result for OpenSSL. */
int fallback_ends(const task *work, fpgaecc_status status, int result);

#endif
