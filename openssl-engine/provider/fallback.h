/* SPDX-License-Identifier: MIT */
/*
 * Whatever the device has not done, software does or refuses, so the answer and the errors are
 * always OpenSSL's:
 *
 *	if (status == FPGAECC_OK)
 *		return 1;
 *	return fallback_allows(task, status) ? fallback_ends(task, status, software(...)) : 0;
 *
 * A request that the device finds malformed, or a signature that it finds wrong, goes to software
 * for the reason alone. That is a fallback only if software turns out to accept it.
 */
#ifndef PROVIDER_FALLBACK_H
#define PROVIDER_FALLBACK_H

#include "key.h"

/* The status of an operation that the settings leave to software. Any other would do. */
#define NOT_CHOSEN FPGAECC_ERR_UNSUPPORTED

static inline bool is_chosen(const task *work)
{
	return offload_is_chosen(work->operation);
}

/* Whether software may be called. If not, an error has been raised. */
bool fallback_allows(const task *work, fpgaecc_status status);

/* The same two for work that may need the private part of a stored key, which software lacks. */
bool is_chosen_with(const key *own, const task *work);
bool fallback_allows_with(const key *own, const task *work, fpgaecc_status status);

/* Takes what software returned, and gives what the caller should. */
int fallback_ends(const task *work, fpgaecc_status status, int result);

#endif
