/* SPDX-License-Identifier: MIT */
#include "nonce.h"

#include <openssl/crypto.h>
#include <openssl/evp.h>
#include <openssl/rand.h>
#include <openssl/sha.h>

#include "reveal.h"

/* About half of the candidates pass, or more. */
enum {
	MAX_DRAWS = 128
};

_Static_assert(NUMBER_MAX_BYTES % SHA512_DIGEST_LENGTH == 0, "a number holds whole hashes");

/* Each 64 bytes are SHA-512 of the draw's number, their position, fresh bytes, key and digest. */
static bool fill(number *candidate, uint8_t draw, const number *key, const uint8_t *digest,
		 size_t digest_len)
{
	uint8_t fresh[SHA512_DIGEST_LENGTH];
	EVP_MD_CTX *hash = EVP_MD_CTX_new();
	bool ok = hash != NULL;

	for (size_t at = 0; ok && at < candidate->len; at += SHA512_DIGEST_LENGTH) {
		const uint8_t position[] = { draw, (uint8_t)(at / SHA512_DIGEST_LENGTH) };

		ok = RAND_priv_bytes(fresh, sizeof fresh) > 0 &&
		     EVP_DigestInit_ex(hash, EVP_sha512(), NULL) &&
		     EVP_DigestUpdate(hash, position, sizeof position) &&
		     EVP_DigestUpdate(hash, fresh, sizeof fresh) &&
		     EVP_DigestUpdate(hash, key->data, key->len) &&
		     EVP_DigestUpdate(hash, digest, digest_len) &&
		     EVP_DigestFinal_ex(hash, candidate->data + at, NULL);
	}
	EVP_MD_CTX_free(hash);
	OPENSSL_cleanse(fresh, sizeof fresh);
	return ok;
}

/* 1 <= value < order, where both have the same length. */
static bool is_in_range(const number *value, const number *order)
{
	uint32_t borrow = 0;
	uint32_t any = 0;

	for (size_t i = value->len; i-- > 0;) {
		borrow = ((uint32_t)value->data[i] - order->data[i] - borrow) >> 31;
		any |= value->data[i];
	}
	return fpgaecc_reveal(borrow & (0U - any) >> 31);
}

/* Rejected candidates are independent of the accepted one, so their number may show. */
static bool sample(number *nonce, const curve *c, const number *order, const number *key,
		   const uint8_t *digest, size_t digest_len)
{
	const size_t excess_bits = 8 * order->len - (size_t)BN_num_bits(c->order);

	nonce->len = order->len;
	for (int draw = 0; draw < MAX_DRAWS && fill(nonce, (uint8_t)draw, key, digest, digest_len);
	     draw++) {
		nonce->data[0] &= (uint8_t)(0xffU >> excess_bits);
		if (is_in_range(nonce, order)) {
			return true;
		}
	}
	return false;
}

void nonce_draw(fpgaecc_status *status, number *nonce, const curve *c, const BIGNUM *private_key,
		const uint8_t *digest, size_t digest_len)
{
	number order;
	number key = { 0 };

	number_pad(status, &order, c->order, c->order_len, FPGAECC_ERR_CURVE);
	if (private_key != NULL) {
		number_pad(status, &key, private_key, c->order_len, FPGAECC_ERR_SCALAR_RANGE);
	}
	if (*status == FPGAECC_OK && !sample(nonce, c, &order, &key, digest, digest_len)) {
		*status = FPGAECC_ERR_RANDOM;
	}
	OPENSSL_cleanse(&key, sizeof key);
}
