/* SPDX-License-Identifier: MIT */
#include "number.h"

#include <string.h>

#include <openssl/crypto.h>

#include "reveal.h"

void number_pad(fpgaecc_status *status, number *out, const BIGNUM *value, size_t len,
		fpgaecc_status misfit)
{
	out->len = 0;
	if (*status != FPGAECC_OK) {
		return;
	}
	if (value == NULL) {
		*status = FPGAECC_ERR_ARGUMENT;
	} else if (len > sizeof out->data) {
		*status = FPGAECC_ERR_TOO_LARGE;
	} else if (BN_is_negative(value) || BN_bn2binpad(value, out->data, (int)len) < 0) {
		*status = misfit;
	} else {
		out->len = len;
	}
}

void number_set(fpgaecc_status *status, number *out, const BIGNUM *value, fpgaecc_status misfit)
{
	const size_t len = value == NULL ? 0 : fpgaecc_reveal((unsigned)BN_num_bytes(value));

	number_pad(status, out, value, len, misfit);
}

void number_keep(fpgaecc_status *status, fpgaecc_bytes *kept, number *value)
{
	uint8_t *copy = *status == FPGAECC_OK ? OPENSSL_secure_malloc(value->len) : NULL;

	if (copy != NULL) {
		*kept = (fpgaecc_bytes){ memcpy(copy, value->data, value->len), value->len };
	} else if (*status == FPGAECC_OK) {
		*status = FPGAECC_ERR_NO_MEMORY;
	}
	OPENSSL_cleanse(value, sizeof *value);
}

void number_forget(fpgaecc_bytes kept)
{
	OPENSSL_secure_clear_free((void *)kept.data, kept.len);
}

bool number_fits(const BIGNUM *value, int bits)
{
	return fpgaecc_reveal(BN_num_bits(value) <= bits);
}

void number_get(fpgaecc_status *status, BIGNUM *out, const number *value)
{
	if (*status != FPGAECC_OK) {
		return;
	}
	/* BN_bin2bn() skips leading zero bytes, which would show in its time. A 1 hides them. */
	uint8_t marked[1 + NUMBER_MAX_BYTES] = { 1 };
	const int len = (int)value->len;

	memcpy(marked + 1, value->data, value->len);
	const bool loaded = BN_bin2bn(marked, 1 + len, out) != NULL;
	if (!loaded || !BN_clear_bit(out, 8 * len)) {
		*status = FPGAECC_ERR_NO_MEMORY;
	}
	OPENSSL_cleanse(marked, sizeof marked);
}
