/* SPDX-License-Identifier: MIT */
/* RSA's private operation. Padding and blinding are the caller's. */
#include <openssl/crypto.h>

#include "device.h"
#include "offload.h"
#include "policy.h"
#include "sandbox.h"
#include "status.h"

/* What can be said of a form without importing it. */
static fpgaecc_status check_form(const offload_rsa_parts *key, bool crt)
{
	if (crt ? !key->p || !key->q || !key->dp || !key->dq || !key->qinv : !key->d) {
		return FPGAECC_ERR_NO_PRIVATE_KEY;
	}
	/* A d that was never reduced is still right, and software takes it. */
	return crt || number_fits(key->d, BN_num_bits(key->n)) ? FPGAECC_OK : FPGAECC_ERR_TOO_LARGE;
}

/*
 * Each secret is padded to the length of its modulus. The library locks a key's memory, which takes
 * system calls, so look for a sandbox first.
 */
static fpgaecc_status import_form(fpgaecc_rsa_key **handle, const offload_rsa_parts *key, bool crt)
{
	struct {
		number n, e, d, p, q, dp, dq, qinv;
	} parts = { 0 };
	fpgaecc_status status = FPGAECC_OK;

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

static void open_form(struct offload_rsa_form *form, const offload_rsa_parts *parts, bool crt,
		      bool sandboxed)
{
	form->status = check_form(parts, crt);
	if (form->status == FPGAECC_OK) {
		form->status =
			sandboxed ? FPGAECC_ERR_PERMISSION : import_form(&form->handle, parts, crt);
	}
}

void offload_rsa_open(offload_rsa_key *key, const offload_rsa_parts *parts)
{
	const bool sandboxed = (parts->d != NULL || parts->p != NULL) && offload_is_sandboxed();

	*key = (offload_rsa_key){ 0 };
	open_form(&key->crt, parts, true, sandboxed);
	open_form(&key->exponent, parts, false, sandboxed);
}

void offload_rsa_close(offload_rsa_key *key)
{
	fpgaecc_rsa_key_free(key->crt.handle);
	fpgaecc_rsa_key_free(key->exponent.handle);
}

static fpgaecc_status run(number *value, const offload_rsa_key *key, bool crt)
{
	const struct offload_rsa_form *form = crt ? &key->crt : &key->exponent;
	fpgaecc_status status = key->parts != NULL ? check_form(key->parts, crt) : form->status;

	for (attempt a = { 0 }; attempt_next(&a, &status);) {
		fpgaecc_rsa_key *imported = NULL;

		status = key->parts != NULL ? import_form(&imported, key->parts, crt) : FPGAECC_OK;
		if (status == FPGAECC_OK) {
			status = fpgaecc_rsa_private(a.device, value->data, value->len,
						     imported != NULL ? imported : form->handle,
						     value->data, value->len,
						     offload_secret_flags(), a.job);
		}
		fpgaecc_rsa_key_free(imported);
	}
	return status;
}

fpgaecc_status offload_rsa_private(number *value, const offload_rsa_key *key)
{
	const fpgaecc_status by_crt = run(value, key, true);

	if (by_crt == FPGAECC_OK || offload_is_device_failure(by_crt)) {
		return by_crt;
	}
	const fpgaecc_status by_d = run(value, key, false);

	return by_d == FPGAECC_ERR_NO_PRIVATE_KEY ? by_crt : by_d;
}
