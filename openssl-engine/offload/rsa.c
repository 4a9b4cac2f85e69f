/* SPDX-License-Identifier: MIT */
/* RSA's private operation. Padding and blinding are the caller's. */
#include <openssl/crypto.h>

#include "device.h"
#include "offload.h"
#include "policy.h"
#include "sandbox.h"

/* Each secret is padded to the length of its modulus. */
static fpgaecc_status import_form(fpgaecc_rsa_key **handle, const offload_rsa_parts *key, bool crt)
{
	struct {
		number n, e, d, p, q, dp, dq, qinv;
	} parts = { 0 };
	/* The library locks a key's memory, which takes system calls. */
	fpgaecc_status status = offload_is_sandboxed() ? FPGAECC_ERR_PERMISSION : FPGAECC_OK;

	number_set(&status, &parts.n, key->n, FPGAECC_ERR_MODULUS);
	number_set(&status, &parts.e, key->e, FPGAECC_ERR_KEY);
	if (crt) {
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

void offload_rsa_open(offload_rsa_key *key, const offload_rsa_parts *parts)
{
	*key = (offload_rsa_key){ .crt.status = FPGAECC_ERR_NO_PRIVATE_KEY,
				  .exponent.status = FPGAECC_ERR_NO_PRIVATE_KEY };
	if (parts->p != NULL && parts->q != NULL && parts->dp != NULL && parts->dq != NULL &&
	    parts->qinv != NULL) {
		key->crt.status = import_form(&key->crt.handle, parts, true);
	}
	if (parts->d != NULL) {
		/* A d that was never reduced is still right, and software takes it. */
		key->exponent.status = number_fits(parts->d, BN_num_bits(parts->n))
					       ? import_form(&key->exponent.handle, parts, false)
					       : FPGAECC_ERR_TOO_LARGE;
	}
}

void offload_rsa_close(offload_rsa_key *key)
{
	fpgaecc_rsa_key_free(key->crt.handle);
	fpgaecc_rsa_key_free(key->exponent.handle);
}

static fpgaecc_status run(number *value, const struct offload_rsa_form *form)
{
	fpgaecc_status status = form->status;

	for (attempt a = { 0 }; attempt_next(&a, &status);) {
		status =
			fpgaecc_rsa_private(a.device, value->data, value->len, form->handle,
					    value->data, value->len, offload_secret_flags(), a.job);
	}
	return status;
}

fpgaecc_status offload_rsa_private(number *value, const offload_rsa_key *key)
{
	const fpgaecc_status status = run(value, &key->crt);

	if (status == FPGAECC_OK || offload_is_device_failure(status) ||
	    key->exponent.status == FPGAECC_ERR_NO_PRIVATE_KEY) {
		return status;
	}
	return run(value, &key->exponent);
}
