/* SPDX-License-Identifier: MIT */
/*
 * RSA signatures, by RFC 8017. To verify is to build the block that a signer would have, and
 * compare. If the two differ, software says why.
 */
#include <string.h>

#include <openssl/asn1.h>
#include <openssl/objects.h>
#include <openssl/params.h>
#include <openssl/rand.h>

#include "rsa.h"

enum {
	PSS_TRAILER = 0xbc,
	PSS_ZEROS = 8, /* in front of the digest and the salt */
	/* The tags and lengths in a DigestInfo, which is shorter than 128 bytes, and its NULL. */
	DIGEST_INFO_OVERHEAD = 10
};

typedef struct scheme {
	OSSL_LIB_CTX *library;
	const rsa_numbers *numbers;
	int padding, salt_len;
	EVP_MD *digest; /* NULL if the input is padded as it is */
	EVP_MD *mask_digest;
} scheme;

/* Those whose DigestInfo in software holds their own identifier. MD4's and SM3's do not. */
static bool has_digest_info(int nid)
{
	static const int nids[] = {
		NID_sha256,	NID_sha384,	NID_sha512,    NID_sha224,   NID_sha1,
		NID_sha3_224,	NID_sha3_256,	NID_sha3_384,  NID_sha3_512, NID_md5,
		NID_sha512_224, NID_sha512_256, NID_ripemd160,
	};

	for (size_t i = 0; i < sizeof nids / sizeof nids[0]; i++) {
		if (nid == nids[i]) {
			return true;
		}
	}
	return false;
}

static bool is_offloaded(const scheme *s)
{
	if (s->digest == NULL) {
		return s->padding == RSA_PKCS1_PADDING || s->padding == RSA_NO_PADDING;
	}
	const int nid = EVP_MD_get_type(s->digest);
	return s->padding == RSA_PKCS1_PADDING
		       ? has_digest_info(nid) || nid == NID_md5_sha1
		       : s->padding == RSA_PKCS1_PSS_PADDING && nid != NID_mdc2;
}

/* Takes `same` again if the names agree, which is cheaper than to fetch. */
static EVP_MD *digest_called(const context *self, const char *name, const EVP_MD *same)
{
	if (same != NULL) {
		return EVP_MD_up_ref((EVP_MD *)same) ? (EVP_MD *)same : NULL;
	}
	return context_fetch_digest(self, name);
}

/* Call scheme_close() whatever the status. */
static fpgaecc_status scheme_open(scheme *s, context *self)
{
	char digest[MAX_ALGORITHM_NAME + 1] = "";
	char mask_digest[MAX_ALGORITHM_NAME + 1] = "";
	fpgaecc_status status = FPGAECC_OK;

	*s = (scheme){ .library = self->algorithm->owner->library,
		       .numbers = rsa_numbers_of(&status, self->key) };
	OSSL_PARAM request[] = {
		OSSL_PARAM_int(OSSL_SIGNATURE_PARAM_PAD_MODE, &s->padding),
		OSSL_PARAM_int(OSSL_SIGNATURE_PARAM_PSS_SALTLEN, &s->salt_len),
		OSSL_PARAM_utf8_string(OSSL_SIGNATURE_PARAM_DIGEST, digest, sizeof digest),
		OSSL_PARAM_utf8_string(OSSL_SIGNATURE_PARAM_MGF1_DIGEST, mask_digest,
				       sizeof mask_digest),
		OSSL_PARAM_END,
	};

	if (status != FPGAECC_OK || !context_get_params(self, request)) {
		return status != FPGAECC_OK ? status : FPGAECC_ERR_UNSUPPORTED;
	}
	if (digest[0] != '\0') {
		const EVP_MD_CTX *hash = self->message.hash;

		s->digest =
			digest_called(self, digest, hash != NULL ? EVP_MD_CTX_get0_md(hash) : NULL);
		if (s->padding == RSA_PKCS1_PSS_PADDING) {
			s->mask_digest =
				digest_called(self, mask_digest,
					      strcmp(digest, mask_digest) == 0 ? s->digest : NULL);
		}
		if (s->digest == NULL ||
		    (s->padding == RSA_PKCS1_PSS_PADDING && s->mask_digest == NULL)) {
			return FPGAECC_ERR_UNSUPPORTED;
		}
	}
	return is_offloaded(s) ? FPGAECC_OK : FPGAECC_ERR_UNSUPPORTED;
}

static void scheme_close(scheme *s)
{
	EVP_MD_free(s->digest);
	EVP_MD_free(s->mask_digest);
}

/* ---- EMSA-PKCS1-v1_5 ---- */

static void write_digest_info(unsigned char *at, const ASN1_OBJECT *identifier, size_t digest_len)
{
	const int len = (int)OBJ_length(identifier);

	ASN1_put_object(&at, 1, DIGEST_INFO_OVERHEAD - 2 + len + (int)digest_len, V_ASN1_SEQUENCE,
			V_ASN1_UNIVERSAL);
	ASN1_put_object(&at, 1, 2 + len + 2, V_ASN1_SEQUENCE, V_ASN1_UNIVERSAL);
	i2d_ASN1_OBJECT(identifier, &at);
	ASN1_put_object(&at, 0, 0, V_ASN1_NULL, V_ASN1_UNIVERSAL);
	ASN1_put_object(&at, 0, (int)digest_len, V_ASN1_OCTET_STRING, V_ASN1_UNIVERSAL);
}

static bool encode_pkcs1(number *block, const scheme *s, fpgaecc_bytes input)
{
	const int nid = s->digest != NULL ? EVP_MD_get_type(s->digest) : NID_undef;
	const ASN1_OBJECT *identifier = has_digest_info(nid) ? OBJ_nid2obj(nid) : NULL;
	const size_t prefix_len =
		identifier != NULL ? DIGEST_INFO_OVERHEAD + OBJ_length(identifier) : 0;

	if (input.len == 0 || input.len > block->len ||
	    RSA_PKCS1_PADDING_SIZE + prefix_len + input.len > block->len) {
		return false;
	}
	unsigned char *prefix = block->data + block->len - input.len - prefix_len;

	memset(block->data, 0xff, block->len);
	block->data[0] = prefix[-1] = 0;
	block->data[1] = 1;
	if (identifier != NULL) {
		write_digest_info(prefix, identifier, input.len);
	}
	memcpy(prefix + prefix_len, input.data, input.len);
	return true;
}

/* ---- EMSA-PSS ---- */

/* The block is: zeros, 1 and the salt, all masked; the hash; the trailer. */
typedef struct pss_layout {
	unsigned char *masked, *hash;
	size_t masked_len, hash_len;
	unsigned char top_bits; /* those of masked[0] that are below the modulus's top bit */
} pss_layout;

static bool lay_out(pss_layout *at, number *block, const scheme *s)
{
	const size_t bits = (size_t)s->numbers->bits - 1;
	const size_t len = bytes_for_bits(bits);

	at->hash_len = (size_t)EVP_MD_get_size(s->digest);
	if (len < at->hash_len + 2) {
		return false;
	}
	at->masked_len = len - at->hash_len - 1;
	at->masked = block->data + block->len - len;
	at->hash = at->masked + at->masked_len;
	at->top_bits = (unsigned char)(0xff >> (8 * len - bits));
	return true;
}

static bool apply_mask(const pss_layout *at, const scheme *s)
{
	const bool ok = rsa_mask(at->masked, at->masked_len,
				 (fpgaecc_bytes){ at->hash, at->hash_len }, s->mask_digest);

	at->masked[0] &= at->top_bits;
	return ok;
}

/* The length of the salt that a signer draws. It may be too long for the block. */
static size_t salt_length(const pss_layout *at, const scheme *s)
{
	const size_t most = at->masked_len - 1;

	switch (s->salt_len) {
	case RSA_PSS_SALTLEN_DIGEST:
		return at->hash_len;
	case RSA_PSS_SALTLEN_AUTO:
	case RSA_PSS_SALTLEN_MAX:
		return most;
	case RSA_PSS_SALTLEN_AUTO_DIGEST_MAX:
		return at->hash_len < most ? at->hash_len : most;
	default:
		return (size_t)s->salt_len;
	}
}

/* With a NULL salt, it draws one. */
static bool encode_pss(number *block, const scheme *s, fpgaecc_bytes digest,
		       const fpgaecc_bytes *given_salt)
{
	static const unsigned char zeros[PSS_ZEROS];
	pss_layout at;

	if (!lay_out(&at, block, s)) {
		return false;
	}
	const size_t salt_len = given_salt != NULL ? given_salt->len : salt_length(&at, s);
	if (salt_len >= at.masked_len) {
		return false;
	}
	unsigned char *salt = at.hash - salt_len;

	memset(block->data, 0, block->len);
	block->data[block->len - 1] = PSS_TRAILER;
	salt[-1] = 1;
	if (given_salt != NULL && salt_len > 0) {
		memcpy(salt, given_salt->data, salt_len);
	} else if (salt_len > 0 && RAND_bytes_ex(s->library, salt, salt_len, 0) <= 0) {
		return false;
	}
	EVP_MD_CTX *hash = EVP_MD_CTX_new();
	const bool ok = hash != NULL && EVP_DigestInit_ex2(hash, s->digest, NULL) &&
			EVP_DigestUpdate(hash, zeros, sizeof zeros) &&
			EVP_DigestUpdate(hash, digest.data, digest.len) &&
			EVP_DigestUpdate(hash, salt, salt_len) &&
			EVP_DigestFinal_ex(hash, at.hash, NULL) && apply_mask(&at, s);
	EVP_MD_CTX_free(hash);
	return ok;
}

/* Unmasks the block and finds the salt in it. False unless that has the length that is asked for.
 */
static bool find_salt(fpgaecc_bytes *salt, number *block, const scheme *s)
{
	pss_layout at;
	size_t start = 0;

	if (!lay_out(&at, block, s) || !apply_mask(&at, s)) {
		return false;
	}
	while (start + 1 < at.masked_len && at.masked[start] == 0) {
		start++;
	}
	*salt = (fpgaecc_bytes){ at.masked + start + 1, at.masked_len - start - 1 };
	return s->salt_len == RSA_PSS_SALTLEN_AUTO ||
	       s->salt_len == RSA_PSS_SALTLEN_AUTO_DIGEST_MAX || salt->len == salt_length(&at, s);
}

/* ---- The operations ---- */

static bool encode(number *block, const scheme *s, fpgaecc_bytes input, const fpgaecc_bytes *salt)
{
	block->len = s->numbers->n.len;
	if (s->digest != NULL && input.len != (size_t)EVP_MD_get_size(s->digest)) {
		return false;
	}
	if (s->padding == RSA_NO_PADDING) {
		return input.len == block->len &&
		       memcpy(block->data, input.data, input.len) != NULL;
	}
	return s->padding == RSA_PKCS1_PADDING ? encode_pkcs1(block, s, input)
					       : encode_pss(block, s, input, salt);
}

static fpgaecc_status sign(context *self, output out, fpgaecc_bytes input)
{
	scheme s;
	number block;
	fpgaecc_status status = scheme_open(&s, self);

	if (status == FPGAECC_OK &&
	    (out.room < s.numbers->n.len || !encode(&block, &s, input, NULL))) {
		/* Some versions of software sign an empty input. */
		status = input.len == 0 && s.digest == NULL ? FPGAECC_ERR_UNSUPPORTED
							    : FPGAECC_ERR_ARGUMENT;
	}
	scheme_close(&s);
	rsa_private(&status, &block, self->key);
	if (status == FPGAECC_OK) {
		memcpy(out.data, block.data, block.len);
		*out.len = block.len;
	}
	return status;
}

/* Only PKCS #1 v1.5 with a digest insists on a signature's leading zeros. */
static void open_signature(fpgaecc_status *status, number *block, const scheme *s,
			   fpgaecc_bytes signature, public_power *power)
{
	if (*status == FPGAECC_OK && s->digest != NULL && s->padding == RSA_PKCS1_PADDING &&
	    signature.len != s->numbers->n.len) {
		*status = FPGAECC_ERR_ARGUMENT;
	}
	rsa_load(status, block, s->numbers, signature);
	rsa_public(status, block, s->numbers, power);
}

static bool holds(const number *block, const scheme *s, fpgaecc_bytes input)
{
	number scratch = *block;
	number expected;
	fpgaecc_bytes salt = { 0 };

	return (s->padding != RSA_PKCS1_PSS_PADDING || find_salt(&salt, &scratch, s)) &&
	       encode(&expected, s, input, &salt) &&
	       memcmp(expected.data, block->data, block->len) == 0;
}

static fpgaecc_status verify(context *self, fpgaecc_bytes signature, fpgaecc_bytes input)
{
	scheme s;
	number block;
	fpgaecc_status status = scheme_open(&s, self);

	open_signature(&status, &block, &s, signature, offload_signature_power);
	if (status == FPGAECC_OK && !holds(&block, &s, input)) {
		open_signature(&status, &block, &s, signature, offload_public_power);
		if (status == FPGAECC_OK && !holds(&block, &s, input)) {
			status = FPGAECC_ERR_BAD_SIGNATURE;
		}
	}
	scheme_close(&s);
	return status;
}

/* What was signed, if the block is well formed. */
static fpgaecc_bytes tail_of(const number *block, const scheme *s)
{
	size_t len = block->len;

	if (s->digest != NULL && (size_t)EVP_MD_get_size(s->digest) < len) {
		len = (size_t)EVP_MD_get_size(s->digest);
	} else if (s->padding == RSA_PKCS1_PADDING) {
		const unsigned char *separator = memchr(block->data + 1, 0, block->len - 1);

		len = separator != NULL ? (size_t)(block->data + block->len - separator - 1) : 0;
	}
	return (fpgaecc_bytes){ block->data + block->len - len, len };
}

fpgaecc_status rsa_recover(context *self, output out, fpgaecc_bytes signature)
{
	scheme s;
	number block;
	fpgaecc_status status = scheme_open(&s, self);

	if (status == FPGAECC_OK &&
	    (s.padding == RSA_PKCS1_PSS_PADDING ||
	     out.room <
		     (s.digest != NULL ? (size_t)EVP_MD_get_size(s.digest) : s.numbers->n.len))) {
		status = FPGAECC_ERR_ARGUMENT;
	}
	open_signature(&status, &block, &s, signature, offload_public_power);
	if (status == FPGAECC_OK && holds(&block, &s, tail_of(&block, &s))) {
		const fpgaecc_bytes found = tail_of(&block, &s);

		memcpy(out.data, found.data, found.len);
		*out.len = found.len;
	} else if (status == FPGAECC_OK) {
		status = FPGAECC_ERR_BAD_SIGNATURE;
	}
	scheme_close(&s);
	return status;
}

const family rsa_family = {
	.read_numbers = rsa_read_numbers,
	.free_numbers = rsa_free_numbers,
	.signing = { OFFLOAD_RSA_PRIVATE, "RSA signing" },
	.sign = sign,
	.verifying = { OFFLOAD_RSA_PUBLIC, "RSA verification" },
	.verify = verify,
};
