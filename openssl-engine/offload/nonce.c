/* SPDX-License-Identifier: MIT */
#include "nonce.h"

#include <openssl/core_names.h>
#include <openssl/crypto.h>
#include <openssl/evp.h>
#include <openssl/kdf.h>
#include <openssl/rand.h>
#include <openssl/sha.h>

#include "reveal.h"

/* OpenSSL 3.2's names. The same module may run under an OpenSSL newer than its headers. */
#define HMAC_DRBG "HMAC-DRBG-KDF"
#define HMAC_DRBG_ENTROPY "entropy"
#define HMAC_DRBG_NONCE "nonce"

enum {
	MAX_DRAWS = 128, /* about half of the candidates pass, or more */
	FRESH_BYTES = 32 /* for each hash; with P-256's key and digest they fit one block of it */
};

_Static_assert(NUMBER_MAX_BYTES % SHA512_DIGEST_LENGTH == 0, "a number holds whole hashes");

/* Each 64 bytes are SHA-512 of the draw's number, their position, fresh bytes, key and digest. */
static bool fill(number *candidate, uint8_t draw, const EVP_MD *sha512, const nonce_inputs *inputs)
{
	uint8_t prefix[2 + FRESH_BYTES] = { draw };
	EVP_MD_CTX *hash = EVP_MD_CTX_new();
	bool ok = hash != NULL;

	for (size_t at = 0; ok && at < candidate->len; at += SHA512_DIGEST_LENGTH) {
		prefix[1] = (uint8_t)(at / SHA512_DIGEST_LENGTH);
		ok = RAND_priv_bytes_ex(inputs->library, prefix + 2, FRESH_BYTES, 0) > 0 &&
		     EVP_DigestInit_ex2(hash, sha512, NULL) &&
		     EVP_DigestUpdate(hash, prefix, sizeof prefix) &&
		     EVP_DigestUpdate(hash, inputs->private_key.data, inputs->private_key.len) &&
		     EVP_DigestUpdate(hash, inputs->digest.data, inputs->digest.len) &&
		     EVP_DigestFinal_ex(hash, candidate->data + at, NULL);
	}
	EVP_MD_CTX_free(hash);
	OPENSSL_cleanse(prefix, sizeof prefix);
	return ok;
}

/* Keeps the leftmost bits, as many as the order has. */
static void drop_excess_bits(number *candidate, const curve *c)
{
	const size_t excess = 8 * c->order.len - (size_t)c->order_bits;

	for (size_t i = candidate->len; excess > 0 && i-- > 0;) {
		const unsigned above = i > 0 ? candidate->data[i - 1] : 0;

		candidate->data[i] = (uint8_t)((above << 8 | candidate->data[i]) >> excess);
	}
}

/*
 * Cuts the candidate to length, and says whether 1 <= it < n. Rejected candidates are independent
 * of the accepted one, so their number may show.
 */
static bool accept(number *candidate, const curve *c)
{
	uint32_t borrow = 0;
	uint32_t any = 0;

	drop_excess_bits(candidate, c);
	for (size_t i = candidate->len; i-- > 0;) {
		borrow = ((uint32_t)candidate->data[i] - c->order.data[i] - borrow) >> 31;
		any |= candidate->data[i];
	}
	return fpgaecc_reveal(borrow & (0U - any) >> 31);
}

static bool draw_random(number *nonce, const curve *c, const nonce_inputs *inputs)
{
	EVP_MD *sha512 = EVP_MD_fetch(inputs->library, OSSL_DIGEST_NAME_SHA2_512, NULL);
	bool found = false;

	for (int draw = 0; !found && sha512 != NULL && draw < MAX_DRAWS &&
			   fill(nonce, (uint8_t)draw, sha512, inputs);
	     draw++) {
		found = accept(nonce, c);
	}
	EVP_MD_free(sha512);
	return found;
}

/* RFC 6979, section 3.3: the candidates are the output of HMAC_DRBG. */
static bool draw_deterministic(number *nonce, const curve *c, const nonce_inputs *inputs)
{
	fpgaecc_status status = FPGAECC_OK;
	number digest;

	curve_reduce_digest(&status, c, &digest, inputs->digest);
	const OSSL_PARAM seed[] = {
		OSSL_PARAM_construct_utf8_string(OSSL_KDF_PARAM_DIGEST,
						 (char *)inputs->deterministic_digest, 0),
		OSSL_PARAM_octet_string(HMAC_DRBG_ENTROPY, (void *)inputs->private_key.data,
					inputs->private_key.len),
		OSSL_PARAM_octet_string(HMAC_DRBG_NONCE, digest.data, digest.len),
		inputs->properties == NULL
			? OSSL_PARAM_construct_end()
			: OSSL_PARAM_construct_utf8_string(OSSL_KDF_PARAM_PROPERTIES,
							   (char *)inputs->properties, 0),
		OSSL_PARAM_END,
	};
	EVP_KDF *method = EVP_KDF_fetch(inputs->library, HMAC_DRBG, inputs->properties);
	EVP_KDF_CTX *generator = EVP_KDF_CTX_new(method);
	const bool seeded = status == FPGAECC_OK && generator != NULL &&
			    EVP_KDF_CTX_set_params(generator, seed) > 0;
	bool found = false;

	for (int draw = 0; !found && seeded && draw < MAX_DRAWS &&
			   EVP_KDF_derive(generator, nonce->data, nonce->len, NULL) > 0;
	     draw++) {
		found = accept(nonce, c);
	}
	EVP_KDF_CTX_free(generator);
	EVP_KDF_free(method);
	return found;
}

fpgaecc_status nonce_draw(number *nonce, const curve *c, const nonce_inputs *inputs)
{
	nonce->len = c->order.len;
	const bool found = inputs->deterministic_digest != NULL
				   ? draw_deterministic(nonce, c, inputs)
				   : draw_random(nonce, c, inputs);

	return found ? FPGAECC_OK : FPGAECC_ERR_RANDOM;
}
