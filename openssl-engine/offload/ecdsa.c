/* SPDX-License-Identifier: MIT */
/* ECDSA signing and verification. */
#include "device.h"
#include "offload.h"
#include "pause.h"
#include "policy.h"

static fpgaecc_status sign_once(ecdsa_signature *signature, const curve *c,
				const nonce_inputs *inputs, const number *nonce)
{
	fpgaecc_status status = FPGAECC_OK;

	for (attempt a = { 0 }; attempt_next(&a, &status);) {
		fpgaecc_ec_key *key = NULL;

		status = fpgaecc_ec_key_new(&key, c->handle, inputs->private_key.data,
					    inputs->private_key.len, NULL, NULL, 0, 0);
		if (status == FPGAECC_OK) {
			status = fpgaecc_ecdsa_sign_with_nonce(
				a.device, signature->r.data, signature->s.data, c->order.len, key,
				inputs->digest.data, inputs->digest.len, nonce->data, nonce->len,
				offload_secret_flags(), a.job);
		}
		fpgaecc_ec_key_free(key);
	}
	return status;
}

fpgaecc_status offload_ecdsa_sign(ecdsa_signature *signature, const curve *c,
				  const nonce_inputs *inputs)
{
	fpgaecc_status status = FPGAECC_ERR_RETRY;
	number nonce;
	guard nonce_guard;

	signature->r.len = signature->s.len = c->order.len;
	guard_secret(&nonce_guard, &nonce, sizeof nonce);
	for (int tries = 0; status == FPGAECC_ERR_RETRY && tries < NONCE_MAX_TRIES; tries++) {
		status = nonce_draw(&nonce, c, inputs);
		if (status == FPGAECC_OK) {
			status = sign_once(signature, c, inputs, &nonce);
		}
	}
	guard_end(&nonce_guard);
	return status;
}

fpgaecc_status offload_ecdsa_verify(const ECDSA_SIG *signature, const curve *c,
				    const point *public_key, fpgaecc_bytes digest)
{
	const size_t len = c->order.len;
	fpgaecc_status status = FPGAECC_OK;
	ecdsa_signature padded;

	number_pad(&status, &padded.r, ECDSA_SIG_get0_r(signature), len,
		   FPGAECC_ERR_SIGNATURE_RANGE);
	number_pad(&status, &padded.s, ECDSA_SIG_get0_s(signature), len,
		   FPGAECC_ERR_SIGNATURE_RANGE);
	for (attempt a = { 0 }; attempt_next(&a, &status);) {
		fpgaecc_ec_key *key = NULL;

		status = fpgaecc_ec_key_new(&key, c->handle, NULL, 0, public_key->x.data,
					    public_key->y.data, c->field_len, 0);
		if (status == FPGAECC_OK) {
			status = fpgaecc_ecdsa_verify(a.device, key, digest.data, digest.len,
						      padded.r.data, padded.s.data, len, 0, a.job);
		}
		fpgaecc_ec_key_free(key);
	}
	return status;
}
