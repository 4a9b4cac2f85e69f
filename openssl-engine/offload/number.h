/* SPDX-License-Identifier: MIT */
/* BIGNUMs as the big-endian byte strings that libfpgaecc takes. */
#ifndef OFFLOAD_NUMBER_H
#define OFFLOAD_NUMBER_H

#include <stdbool.h>

#include <fpgaecc.h>
#include <openssl/bn.h>

enum {
	NUMBER_MAX_BYTES = FPGAECC_MAX_MODULUS_BITS / 8
};

/* If it holds a secret, wipe it with OPENSSL_cleanse() or a guard (see pause.h). */
typedef struct number {
	size_t len;
	uint8_t data[NUMBER_MAX_BYTES];
} number;

/*
 * The functions that take `status` do nothing unless *status is FPGAECC_OK, and store any error
 * there. So a series of conversions needs only one check.
 */

/*
 * Pads `value` to exactly `len` bytes, in constant time. The status is FPGAECC_ERR_TOO_LARGE if len
 * exceeds NUMBER_MAX_BYTES, and `misfit` if the value is negative or needs more bytes.
 */
void number_pad(fpgaecc_status *status, number *out, const BIGNUM *value, size_t len,
		fpgaecc_status misfit);

/* Writes a value whose length is public, without leading zeros. */
void number_set(fpgaecc_status *status, number *out, const BIGNUM *value, fpgaecc_status misfit);

/* Converts back to a BIGNUM. */
void number_get(fpgaecc_status *status, BIGNUM *out, const number *value);

/* Moves a long-lived secret into OpenSSL's secure heap. Wipes `value` even on failure. */
void number_keep(fpgaecc_status *status, fpgaecc_bytes *kept, number *value);

/* Wipes and frees what number_keep() made. Ignores an empty one. */
void number_forget(fpgaecc_bytes kept);

/* Whether a secret has at most `bits` bits. The answer is public, but the exact length is not. */
bool number_fits(const BIGNUM *value, int bits);

static inline fpgaecc_bytes number_bytes(const number *value)
{
	return (fpgaecc_bytes){ .data = value->data, .len = value->len };
}

static inline size_t bytes_for_bits(size_t bits)
{
	return (bits + 7) / 8;
}

#endif
