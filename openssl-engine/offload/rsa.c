/* SPDX-License-Identifier: MIT */
/* RSA's exponentiations. Padding and blinding are the caller's. */
#include <openssl/crypto.h>

#include "device.h"
#include "number.h"
#include "offload.h"
#include "policy.h"
#include "power.h"

typedef enum private_form {
	FORM_CRT,
	FORM_EXPONENT
} private_form;

/* Copies one form of the private key. Each secret is padded to the length of its modulus. */
static fpgaecc_status import_key(fpgaecc_rsa_key **handle, const offload_rsa_key *key,
				 private_form form)
{
	struct {
		number n, e, d, p, q, dp, dq, qinv;
	} parts = { 0 };
	fpgaecc_status status = FPGAECC_OK;

	number_set(&status, &parts.n, key->n, FPGAECC_ERR_MODULUS);
	number_set(&status, &parts.e, key->e, FPGAECC_ERR_KEY);
	if (form == FORM_CRT) {
		number_set(&status, &parts.p, key->p, FPGAECC_ERR_KEY);
		number_set(&status, &parts.q, key->q, FPGAECC_ERR_KEY);
		number_pad(&status, &parts.dp, key->dp, parts.p.len, FPGAECC_ERR_KEY);
		number_pad(&status, &parts.dq, key->dq, parts.q.len, FPGAECC_ERR_KEY);
		number_pad(&status, &parts.qinv, key->qinv, parts.p.len, FPGAECC_ERR_KEY);
	} else {
		number_pad(&status, &parts.d, key->d, parts.n.len, FPGAECC_ERR_KEY);
	}
	if (status == FPGAECC_OK) {
		const fpgaecc_rsa_params params = {
			.size = sizeof params,
			.n = number_bytes(&parts.n),
			.e = number_bytes(&parts.e),
			.d = number_bytes(&parts.d),
			.p = number_bytes(&parts.p),
			.q = number_bytes(&parts.q),
			.dp = number_bytes(&parts.dp),
			.dq = number_bytes(&parts.dq),
			.qinv = number_bytes(&parts.qinv),
		};
		status = fpgaecc_rsa_key_new(handle, &params, 0);
	}
	OPENSSL_cleanse(&parts, sizeof parts);
	return status;
}

static fpgaecc_status checked_private(BIGNUM *result, const BIGNUM *input,
				      const offload_rsa_key *key, private_form form)
{
	fpgaecc_rsa_key *handle = NULL;
	number value;
	fpgaecc_status status = import_key(&handle, key, form);

	number_pad(&status, &value, input, bytes_for_bits(fpgaecc_rsa_key_bits(handle)),
		   FPGAECC_ERR_OPERAND_RANGE);
	for (attempt a = { 0 }; attempt_next(&a, &status);) {
		status = fpgaecc_rsa_private(a.device, value.data, value.len, handle, value.data,
					     value.len, offload_secret_flags(), a.job);
	}
	number_get(&status, result, &value);
	OPENSSL_cleanse(&value, sizeof value);
	fpgaecc_rsa_key_free(handle);
	return status;
}

static fpgaecc_status private_operation(BIGNUM *result, const BIGNUM *input,
					const offload_rsa_key *key)
{
	const bool has_crt = key->p != NULL && key->q != NULL && key->dp != NULL &&
			     key->dq != NULL && key->qinv != NULL;
	/* RSA_set0_key() insists on an e, so a program that knows none gives 0. */
	const bool has_e = key->e != NULL && !BN_is_zero(key->e);

	/* Without e there is no check, and a faulty CRT result that gets out factors n. */
	if (has_crt && has_e) {
		const fpgaecc_status status = checked_private(result, input, key, FORM_CRT);
		if (status == FPGAECC_OK || offload_is_device_failure(status) || key->d == NULL) {
			return status;
		}
	}
	if (key->d == NULL) {
		return FPGAECC_ERR_UNSUPPORTED;
	}
	/* A d that was never reduced is still right, and software takes it. */
	if (!number_fits(key->d, BN_num_bits(key->n))) {
		return FPGAECC_ERR_TOO_LARGE;
	}
	if (!has_e) {
		return power_secret(result, input, key->d, BN_num_bits(key->n), key->n);
	}
	return checked_private(result, input, key, FORM_EXPONENT);
}

offload_result offload_rsa_private(BIGNUM *result, const BIGNUM *input, const offload_rsa_key *key)
{
	if (!offload_is_chosen(OFFLOAD_RSA_PRIVATE)) {
		return OFFLOAD_SOFTWARE;
	}
	return offload_settle(private_operation(result, input, key), OFFLOAD_RSA_PRIVATE,
			      "RSA private operation");
}

offload_result offload_rsa_public(BIGNUM *result, const BIGNUM *input, const BIGNUM *e,
				  const BIGNUM *n)
{
	if (!offload_is_chosen(OFFLOAD_RSA_PUBLIC)) {
		return OFFLOAD_SOFTWARE;
	}
	return offload_settle(power_public(result, input, e, n), OFFLOAD_RSA_PUBLIC,
			      "RSA public operation");
}
