/* SPDX-License-Identifier: MIT */
#include "fallback.h"

#include "offload/policy.h"

/* A key that must be masked is not risked on software's refusal, which may come after it is used.
 */
static bool software_should_refuse(const task *work, fpgaecc_status status)
{
	return (status == FPGAECC_ERR_ARGUMENT && !offload_must_be_masked(work->operation)) ||
	       status == FPGAECC_ERR_BAD_SIGNATURE || status == FPGAECC_ERR_SIGNATURE_RANGE ||
	       status == FPGAECC_ERR_NO_PRIVATE_KEY || status == FPGAECC_ERR_NO_PUBLIC_KEY;
}

/* Few devices have an ML-KEM engine, and strict mode must not stop TLS on the others. */
static bool is_softwares_by_right(const task *work, fpgaecc_status status)
{
	return !is_chosen(work) || (work->operation == OFFLOAD_MLKEM &&
				    status == FPGAECC_ERR_UNSUPPORTED && offload_mistake() == NULL);
}

bool fallback_allows(const task *work, fpgaecc_status status)
{
	return is_softwares_by_right(work, status) || software_should_refuse(work, status) ||
	       offload_fall_back(status, work->operation, work->description);
}

static bool needs_stored_key(const key *own, const task *work)
{
	return own != NULL && own->stored != NULL &&
	       (work->operation & (OFFLOAD_RSA_PRIVATE | OFFLOAD_ECDSA_SIGN | OFFLOAD_ECDH |
				   OFFLOAD_ED25519_SIGN)) != 0;
}

bool is_chosen_with(const key *own, const task *work)
{
	return needs_stored_key(own, work) || is_chosen(work);
}

/* Software still says what is wrong with a malformed request. */
bool fallback_allows_with(const key *own, const task *work, fpgaecc_status status)
{
	if (!needs_stored_key(own, work)) {
		return fallback_allows(work, status);
	}
	return status == FPGAECC_ERR_ARGUMENT ||
	       stored_check(own->stored, status, work->description);
}

int fallback_ends(const task *work, fpgaecc_status status, int result)
{
	if (is_chosen(work) && software_should_refuse(work, status) && result > 0 &&
	    !offload_fall_back(status, work->operation, work->description)) {
		return 0;
	}
	return result;
}
