/* SPDX-License-Identifier: MIT */
/*
 * RSA decryption. Whether the padding is good, and how long the message is, decide no branch and no
 * address here. OpenSSL's own checks are used where it exports them.
 */
#include <limits.h>
#include <string.h>

#include <openssl/crypto.h>
#include <openssl/err.h>
#include <openssl/rand.h>
#include <openssl/sha.h>

#include "rsa.h"

enum {
	PREMASTER_BYTES = 48,
	MIN_PADDING_BYTES = 8,
	LENGTH_CANDIDATES = 128
};

const task rsa_decrypting = { OFFLOAD_RSA_PRIVATE, "RSA decryption" };

/* ---- Masks: all ones for true. The values are below 2^31. ---- */

/* The empty assembly keeps the compiler from turning a mask back into a branch. */
static unsigned mask_of_sign(unsigned value)
{
	unsigned mask = 0U - (value >> (sizeof value * CHAR_BIT - 1));

	__asm__("" : "+r"(mask));
	return mask;
}

static unsigned is_less(unsigned a, unsigned b)
{
	return mask_of_sign(a - b);
}

static unsigned is_equal(unsigned a, unsigned b)
{
	return is_less(a ^ b, 1);
}

static unsigned pick(unsigned mask, unsigned if_true, unsigned if_false)
{
	return (mask & if_true) | (~mask & if_false);
}

/* ---- PKCS #1 v1.5: 0, 2, at least 8 bytes other than 0, 0, the message ---- */

/* Gives a mask of whether the block is well formed, and where its message would start. */
static unsigned check_pkcs1(unsigned *start, const number *block)
{
	unsigned found = 0;

	*start = 0;
	for (unsigned i = 2; i < block->len; i++) {
		const unsigned zero = is_equal(block->data[i], 0);

		*start = pick(zero & ~found, i + 1, *start);
		found |= zero;
	}
	return is_equal(block->data[0], 0) & is_equal(block->data[1], 2) &
	       ~is_less(*start, 2 + MIN_PADDING_BYTES + 1);
}

/*
 * Software adds a second error to that of a bad padding. Only the padding functions can queue an
 * error in constant time, so one of them is given a block that is as good, and its error renamed.
 */
static int unpad_with_error(output out, const number *block)
{
	const int len = RSA_padding_check_PKCS1_type_2(out.data, (int)block->len, block->data,
						       (int)block->len, (int)block->len);
	unsigned char stand_in[RSA_PKCS1_PADDING_SIZE] = { 0, 2, 1, 1, 1, 1, 1, 1, 1, 1, 0 };

	stand_in[0] = (unsigned char)mask_of_sign((unsigned)len);
	RSA_padding_check_PKCS1_type_2(stand_in, 1, stand_in, sizeof stand_in, sizeof stand_in);
	ERR_set_error(ERR_LIB_RSA, RSA_R_PADDING_CHECK_FAILED, NULL);
	return len;
}

/* RFC 5246, section 7.4.7.1: a bad premaster secret is replaced by a random one. */
static int unpad_premaster(output out, const number *block, context *self)
{
	const unsigned char *secret = block->data + block->len - PREMASTER_BYTES;
	const unsigned version = (unsigned)secret[0] << 8 | secret[1];
	unsigned char random[PREMASTER_BYTES];
	int offered = 0;
	int negotiated = 0;
	unsigned start = 0;

	if (!context_get_int(self, OSSL_ASYM_CIPHER_PARAM_TLS_CLIENT_VERSION, &offered) ||
	    !context_get_int(self, OSSL_ASYM_CIPHER_PARAM_TLS_NEGOTIATED_VERSION, &negotiated) ||
	    RAND_priv_bytes_ex(self->algorithm->owner->library, random, sizeof random, 0) <= 0) {
		return -1;
	}
	unsigned good = check_pkcs1(&start, block);

	good &= is_equal(start, (unsigned)block->len - PREMASTER_BYTES);
	good &= is_equal(version, offered & 0xffff) |
		(negotiated > 0 ? is_equal(version, negotiated & 0xffff) : 0);
	for (size_t i = 0; i < PREMASTER_BYTES; i++) {
		out.data[i] = (unsigned char)pick(good, secret[i], random[i]);
	}
	OPENSSL_cleanse(random, sizeof random);
	return PREMASTER_BYTES;
}

/* ---- Implicit rejection, as OpenSSL does it from 3.2 ---- */

typedef struct rejection {
	OSSL_LIB_CTX *library;
	unsigned char key[SHA256_DIGEST_LENGTH];
	number message; /* as long as the block */
	unsigned char lengths[2 * LENGTH_CANDIDATES];
} rejection;

static bool hmac(unsigned char out[SHA256_DIGEST_LENGTH], const rejection *r, fpgaecc_bytes data)
{
	return EVP_Q_mac(r->library, OSSL_MAC_NAME_HMAC, NULL, OSSL_DIGEST_NAME_SHA2_256, NULL,
			 r->key, sizeof r->key, data.data, data.len, out, SHA256_DIGEST_LENGTH,
			 NULL) != NULL;
}

/* Each 32 bytes are the HMAC of their index, the label and the whole length in bits. */
static bool expand(unsigned char *out, size_t len, const rejection *r, const char *label)
{
	const size_t label_len = strlen(label);
	unsigned char input[2 + sizeof "message" + 2] = { 0 };
	unsigned char part[SHA256_DIGEST_LENGTH];
	bool ok = true;

	OPENSSL_strlcpy((char *)input + 2, label, sizeof input - 2);
	input[2 + label_len] = (unsigned char)(8 * len >> 8);
	input[3 + label_len] = (unsigned char)(8 * len);
	for (size_t at = 0; ok && at < len; at += sizeof part) {
		input[1] = (unsigned char)(at / sizeof part);
		ok = hmac(part, r, (fpgaecc_bytes){ input, 4 + label_len });
		memcpy(out + at, part, len - at < sizeof part ? len - at : sizeof part);
	}
	OPENSSL_cleanse(part, sizeof part);
	return ok;
}

/*
 * A stored key's d cannot be read, so a fixed block to the power of d takes its place. The block is
 * a hash, so it is no product of blocks that get signed, and no padding scheme makes or accepts it.
 */
static void stored_secret(fpgaecc_status *status, number *secret, const context *self)
{
	static const uint8_t seed[] = "fpgaecc implicit rejection";
	const rsa_numbers *numbers = self->key->numbers;
	EVP_MD *digest =
		EVP_MD_fetch(self->algorithm->owner->library, OSSL_DIGEST_NAME_SHA2_256, NULL);

	*secret = (number){ .len = numbers->n.len };
	if (digest == NULL ||
	    !rsa_mask(secret->data, secret->len, (fpgaecc_bytes){ seed, sizeof seed }, digest)) {
		*status = FPGAECC_ERR_NO_MEMORY;
	}
	EVP_MD_free(digest);
	secret->data[0] = 0;
	secret->data[1] = 3;
	secret->data[secret->len - 1] = 0;
	rsa_private(status, secret, self->key);
}

/* The made-up message depends only on the private key and the ciphertext. */
static bool make_up_message(rejection *r, fpgaecc_bytes secret, const number *ciphertext)
{
	r->message.len = ciphertext->len;
	return EVP_Q_digest(r->library, OSSL_DIGEST_NAME_SHA2_256, NULL, secret.data, secret.len,
			    r->key, NULL) &&
	       hmac(r->key, r, number_bytes(ciphertext)) &&
	       expand(r->message.data, r->message.len, r, "message") &&
	       expand(r->lengths, sizeof r->lengths, r, "length");
}

/* The last candidate that a block has room for. */
static unsigned made_up_length(const rejection *r)
{
	const unsigned limit = (unsigned)r->message.len - 2 - MIN_PADDING_BYTES;
	unsigned bits = 1;
	unsigned len = 0;

	while (bits < limit) {
		bits = bits << 1 | 1;
	}
	for (size_t i = 0; i < sizeof r->lengths; i += 2) {
		const unsigned candidate =
			((unsigned)r->lengths[i] << 8 | r->lengths[i + 1]) & bits;

		len = pick(is_less(candidate, limit), candidate, len);
	}
	return len;
}

/* Copies the bytes from `start` onwards, by shifts of each power of two. It spoils the block. */
static void copy_tail(unsigned char *out, number *block, unsigned start)
{
	const unsigned len = (unsigned)block->len;

	for (unsigned step = 1; step < len; step <<= 1) {
		const unsigned shifts = ~is_equal(start & step, 0);

		for (unsigned i = 0; i + step < len; i++) {
			block->data[i] =
				(uint8_t)pick(shifts, block->data[i + step], block->data[i]);
		}
	}
	for (unsigned i = 0; i < len; i++) {
		out[i] = (unsigned char)pick(is_less(i, len - start), block->data[i], out[i]);
	}
}

static int unpad_or_make_up(output out, number *block, const context *self, fpgaecc_bytes secret,
			    const number *ciphertext)
{
	rejection r = { .library = self->algorithm->owner->library };
	unsigned start = 0;
	int len = -1;

	if (make_up_message(&r, secret, ciphertext)) {
		const unsigned good = check_pkcs1(&start, block);

		start = pick(good, start, (unsigned)block->len - made_up_length(&r));
		for (size_t i = 0; i < block->len; i++) {
			block->data[i] = (uint8_t)pick(good, block->data[i], r.message.data[i]);
		}
		copy_tail(out.data, block, start);
		len = (int)(block->len - start);
	}
	OPENSSL_cleanse(&r, sizeof r);
	return len;
}

/* ---- The operations ---- */

typedef struct scheme {
	int padding;
	int implicit_rejection; /* stays 0 where software has none */
	fpgaecc_bytes secret;	/* of implicit rejection */
	oaep oaep;
} scheme;

/* Call oaep_close() whatever the status. */
static fpgaecc_status scheme_open(scheme *s, context *self, const rsa_numbers *numbers, size_t room)
{
	int client_version = 0;

	if (!context_get_int(self, OSSL_ASYM_CIPHER_PARAM_PAD_MODE, &s->padding) ||
	    room < (s->padding == RSA_PKCS1_WITH_TLS_PADDING ? PREMASTER_BYTES : numbers->n.len)) {
		return FPGAECC_ERR_ARGUMENT;
	}
	/* In the other cases software has used the private key by the time that it fails. */
	switch (s->padding) {
	case RSA_NO_PADDING:
		return FPGAECC_OK;
	case RSA_PKCS1_OAEP_PADDING:
		return oaep_open(&s->oaep, self) ? FPGAECC_OK : FPGAECC_ERR_UNSUPPORTED;
	case RSA_PKCS1_PADDING:
		return context_get_int(self, OSSL_ASYM_CIPHER_PARAM_IMPLICIT_REJECTION,
				       &s->implicit_rejection) &&
				       numbers->n.len >= RSA_PKCS1_PADDING_SIZE &&
				       (!s->implicit_rejection || numbers->d.len > 0 ||
					!rsa_has_private(numbers))
			       ? FPGAECC_OK
			       : FPGAECC_ERR_UNSUPPORTED;
	case RSA_PKCS1_WITH_TLS_PADDING:
		return context_get_int(self, OSSL_ASYM_CIPHER_PARAM_TLS_CLIENT_VERSION,
				       &client_version) &&
				       client_version > 0 &&
				       numbers->n.len >= RSA_PKCS1_PADDING_SIZE + PREMASTER_BYTES
			       ? FPGAECC_OK
			       : FPGAECC_ERR_UNSUPPORTED;
	default:
		return FPGAECC_ERR_UNSUPPORTED;
	}
}

/* Returns the message's length, or -1. */
static int unpad(output out, number *block, const scheme *s, context *self,
		 const number *ciphertext)
{
	const int len = (int)block->len;
	const oaep *o = &s->oaep;

	switch (s->padding) {
	case RSA_PKCS1_OAEP_PADDING:
		return RSA_padding_check_PKCS1_OAEP_mgf1(out.data, len, block->data, len, len,
							 o->label.data, (int)o->label.len,
							 o->digest, o->mask_digest);
	case RSA_PKCS1_WITH_TLS_PADDING:
		return unpad_premaster(out, block, self);
	case RSA_PKCS1_PADDING:
		return s->implicit_rejection
			       ? unpad_or_make_up(out, block, self, s->secret, ciphertext)
			       : unpad_with_error(out, block);
	default:
		memcpy(out.data, block->data, block->len);
		return len;
	}
}

fpgaecc_status rsa_decrypt(context *self, int *verdict, output out, fpgaecc_bytes in)
{
	fpgaecc_status status = FPGAECC_OK;
	const rsa_numbers *numbers = rsa_numbers_of(&status, self->key);
	scheme s = { 0 };
	number ciphertext;
	number secret;
	number block;

	if (status == FPGAECC_OK) {
		status = scheme_open(&s, self, numbers, out.room);
	}
	/* OpenSSL 3.0 takes an empty ciphertext as zero, and uses the key on it. */
	if (status == FPGAECC_OK && in.len == 0) {
		status = FPGAECC_ERR_UNSUPPORTED;
	}
	rsa_load(&status, &ciphertext, numbers, in);
	rsa_load(&status, &block, numbers, in);
	if (status == FPGAECC_OK && s.implicit_rejection) {
		s.secret = numbers->d;
		if (self->key->stored != NULL) {
			stored_secret(&status, &secret, self);
			s.secret = number_bytes(&secret);
		}
	}
	rsa_private(&status, &block, self->key);
	if (status == FPGAECC_OK) {
		const unsigned len = (unsigned)unpad(out, &block, &s, self, &ciphertext);
		const size_t bad = (size_t)(int)mask_of_sign(len);

		*out.len = (bad & *out.len) | (~bad & len);
		*verdict = (int)(~bad & 1);
	}
	OPENSSL_cleanse(&block, sizeof block);
	OPENSSL_cleanse(&secret, sizeof secret);
	oaep_close(&s.oaep);
	return status;
}

fpgaecc_status rsa_decapsulate(key *own, unsigned char *secret, fpgaecc_bytes in)
{
	fpgaecc_status status = FPGAECC_OK;
	const rsa_numbers *numbers = rsa_numbers_of(&status, own);
	number block;

	if (status == FPGAECC_OK && in.len != numbers->n.len) {
		status = FPGAECC_ERR_ARGUMENT;
	}
	rsa_load(&status, &block, numbers, in);
	rsa_private(&status, &block, own);
	if (status == FPGAECC_OK) {
		memcpy(secret, block.data, block.len);
	}
	OPENSSL_cleanse(&block, sizeof block);
	return status;
}
