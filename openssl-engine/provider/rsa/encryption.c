/* SPDX-License-Identifier: MIT */
/*
 * RSA encryption, by RFC 8017. OpenSSL's padding functions would take their random bytes from the
 * default library context.
 */
#include <string.h>

#include <openssl/crypto.h>
#include <openssl/rand.h>

#include "offload/pause.h"
#include "rsa.h"

/* One draw in 256 is zero. */
enum {
	MAX_DRAWS = 32
};

const task rsa_encrypting = { OFFLOAD_RSA_PUBLIC, "RSA encryption" };

static bool draw_nonzero(unsigned char *out, size_t len, OSSL_LIB_CTX *library)
{
	bool ok = RAND_bytes_ex(library, out, len, 0) > 0;

	for (size_t i = 0; ok && i < len; i++) {
		for (int draw = 0; ok && out[i] == 0; draw++) {
			ok = draw < MAX_DRAWS && RAND_bytes_ex(library, &out[i], 1, 0) > 0;
		}
	}
	return ok;
}

/* 0, 2, random bytes other than 0, 0, the message. The block starts as zeros and the message. */
static fpgaecc_status pad_pkcs1(number *block, size_t message_len, OSSL_LIB_CTX *library)
{
	if (message_len + RSA_PKCS1_PADDING_SIZE > block->len) {
		return FPGAECC_ERR_ARGUMENT;
	}
	block->data[1] = 2;
	return draw_nonzero(block->data + 2, block->len - 3 - message_len, library)
		       ? FPGAECC_OK
		       : FPGAECC_ERR_RANDOM;
}

/* 0, a seed, and then the label's hash, zeros, 1 and the message. Seed and rest mask each other. */
static fpgaecc_status pad_oaep(number *block, size_t message_len, const oaep *o,
			       OSSL_LIB_CTX *library)
{
	const size_t hash_len = (size_t)EVP_MD_get_size(o->digest);

	if (message_len + 2 * hash_len + 2 > block->len) {
		return FPGAECC_ERR_ARGUMENT;
	}
	unsigned char *seed = block->data + 1;
	unsigned char *rest = seed + hash_len;
	const size_t rest_len = block->len - 1 - hash_len;

	rest[rest_len - message_len - 1] = 1;
	return EVP_Digest(o->label.data, o->label.len, rest, NULL, o->digest, NULL) &&
			       RAND_bytes_ex(library, seed, hash_len, 0) > 0 &&
			       rsa_mask(rest, rest_len, (fpgaecc_bytes){ seed, hash_len },
					o->mask_digest) &&
			       rsa_mask(seed, hash_len, (fpgaecc_bytes){ rest, rest_len },
					o->mask_digest)
		       ? FPGAECC_OK
		       : FPGAECC_ERR_RANDOM;
}

static fpgaecc_status pad(number *block, context *self, fpgaecc_bytes in)
{
	OSSL_LIB_CTX *library = self->algorithm->owner->library;
	int padding = 0;
	oaep o;

	if (in.len > block->len ||
	    !context_get_int(self, OSSL_ASYM_CIPHER_PARAM_PAD_MODE, &padding)) {
		return FPGAECC_ERR_ARGUMENT;
	}
	memset(block->data, 0, block->len);
	if (in.len > 0) {
		memcpy(block->data + block->len - in.len, in.data, in.len);
	}
	if (padding == RSA_PKCS1_PADDING) {
		return pad_pkcs1(block, in.len, library);
	}
	if (padding != RSA_PKCS1_OAEP_PADDING) {
		return padding == RSA_NO_PADDING && in.len == block->len ? FPGAECC_OK
									 : FPGAECC_ERR_ARGUMENT;
	}
	const fpgaecc_status status = oaep_open(&o, self) ? pad_oaep(block, in.len, &o, library)
							  : FPGAECC_ERR_UNSUPPORTED;
	oaep_close(&o);
	return status;
}

fpgaecc_status rsa_encrypt(context *self, output out, fpgaecc_bytes in)
{
	fpgaecc_status status = FPGAECC_OK;
	const rsa_numbers *numbers = rsa_numbers_of(&status, self->key);
	number block;
	guard block_guard;

	guard_secret(&block_guard, &block, sizeof block);
	if (status == FPGAECC_OK) {
		block.len = numbers->n.len;
		status = out.room >= block.len ? pad(&block, self, in) : FPGAECC_ERR_ARGUMENT;
	}
	rsa_public(&status, &block, numbers, offload_public_power);
	if (status == FPGAECC_OK) {
		memcpy(out.data, block.data, block.len);
		*out.len = block.len;
	}
	guard_end(&block_guard);
	return status;
}

/* Uniform in [2, n - 2]. */
static void draw_secret(fpgaecc_status *status, number *out, const rsa_numbers *numbers,
			OSSL_LIB_CTX *library)
{
	BN_CTX *pool = BN_CTX_new_ex(library);
	BIGNUM *range = BN_dup(numbers->modulus);
	BIGNUM *value = BN_secure_new();

	if (pool == NULL || range == NULL || value == NULL || !BN_sub_word(range, 3) ||
	    !BN_priv_rand_range_ex(value, range, 0, pool) || !BN_add_word(value, 2)) {
		*status = FPGAECC_ERR_RANDOM;
	}
	number_pad(status, out, value, numbers->n.len, FPGAECC_ERR_RANDOM);
	BN_clear_free(value);
	BN_free(range);
	BN_CTX_free(pool);
}

fpgaecc_status rsa_encapsulate(key *recipient, unsigned char *out, unsigned char *secret,
			       size_t *len)
{
	fpgaecc_status status = FPGAECC_OK;
	const rsa_numbers *numbers = rsa_numbers_of(&status, recipient);
	struct {
		number drawn, block;
	} n;
	guard secret_guard;

	if (status != FPGAECC_OK) {
		return status;
	}
	guard_secret(&secret_guard, &n, sizeof n);
	draw_secret(&status, &n.drawn, numbers, recipient->type->owner->library);
	n.block = n.drawn;
	rsa_public(&status, &n.block, numbers, offload_public_power);
	if (status == FPGAECC_OK) {
		*len = n.block.len;
		memcpy(out, n.block.data, *len);
		memcpy(secret, n.drawn.data, *len);
	}
	guard_end(&secret_guard);
	return status;
}
