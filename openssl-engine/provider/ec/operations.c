/* SPDX-License-Identifier: MIT */
/* ECDH and ECDSA. */
#include <limits.h>
#include <string.h>

#include <openssl/asn1.h>
#include <openssl/err.h>
#include <openssl/params.h>

#include "ec.h"
#include "provider/context.h"

static fpgaecc_status private_status(const key *self, const ec_numbers *numbers)
{
	if (numbers == NULL) {
		return FPGAECC_ERR_NO_MEMORY;
	}
	return self->stored != NULL ? numbers->outline.public_status
				    : numbers->outline.private_status;
}

static fpgaecc_status derive(context *self, number *secret)
{
	const ec_numbers *own = key_numbers(self->key);
	const ec_numbers *peer = key_numbers(self->peer);
	const fpgaecc_status usable =
		peer != NULL ? private_status(self->key, own) : FPGAECC_ERR_NO_MEMORY;

	if (usable != FPGAECC_OK || peer->outline.public_status != FPGAECC_OK) {
		return usable != FPGAECC_OK ? usable : peer->outline.public_status;
	}
	int cofactor = own->cofactor;
	if (self->software != NULL &&
	    !context_get_int(self, OSSL_EXCHANGE_PARAM_EC_ECDH_COFACTOR_MODE, &cofactor)) {
		return FPGAECC_ERR_ARGUMENT;
	}
	if (self->key->stored != NULL) {
		return stored_ecdh(secret, self->key->stored, &peer->public_key, cofactor != 0);
	}
	return offload_ecdh(secret, &own->curve->curve, own->private_key, &peer->public_key,
			    cofactor != 0);
}

/* Reads the parameters back. False if they ask for a digest of another length. */
static bool read_scheme(context *self, int *nonce_type, size_t digest_len)
{
	size_t expected = 0;
	OSSL_PARAM request[] = {
		OSSL_PARAM_size_t(OSSL_SIGNATURE_PARAM_DIGEST_SIZE, &expected),
		OSSL_PARAM_int(OSSL_SIGNATURE_PARAM_NONCE_TYPE, nonce_type),
		OSSL_PARAM_END,
	};

	return (self->software == NULL || context_get_params(self, request)) &&
	       digest_len <= INT_MAX && (expected == 0 || digest_len == expected);
}

/* The length of an INTEGER's content, and where its digits start. */
static int integer_length(const number *value, size_t *zeros)
{
	for (*zeros = 0; *zeros + 1 < value->len && value->data[*zeros] == 0; (*zeros)++) {
	}
	return (int)(value->len - *zeros) + (value->data[*zeros] >> 7);
}

static int signature_length(int r_len, int s_len, int *content_len)
{
	*content_len = ASN1_object_size(0, r_len, V_ASN1_INTEGER) +
		       ASN1_object_size(0, s_len, V_ASN1_INTEGER);
	return ASN1_object_size(1, *content_len, V_ASN1_SEQUENCE);
}

/* What i2d_ECDSA_SIG() writes. Going through BIGNUMs would add a sixth to a signature's cost. */
static void write_signature(output out, const ecdsa_signature *signature)
{
	const number *const values[] = { &signature->r, &signature->s };
	size_t zeros[2];
	const int lens[] = { integer_length(values[0], &zeros[0]),
			     integer_length(values[1], &zeros[1]) };
	unsigned char *at = out.data;
	int content_len = 0;

	*out.len = (size_t)signature_length(lens[0], lens[1], &content_len);
	ASN1_put_object(&at, 1, content_len, V_ASN1_SEQUENCE, V_ASN1_UNIVERSAL);
	for (size_t i = 0; i < 2; i++) {
		const size_t digits = values[i]->len - zeros[i];

		ASN1_put_object(&at, 0, lens[i], V_ASN1_INTEGER, V_ASN1_UNIVERSAL);
		*at = 0; /* the sign, which the digits replace unless they start with a 1 */
		at += lens[i];
		memcpy(at - digits, values[i]->data + zeros[i], digits);
	}
}

size_t ec_signature_size(const ec_numbers *signer)
{
	size_t zeros = 0;
	int content_len = 0;
	const int longest = integer_length(&signer->curve->curve.order, &zeros);

	return (size_t)signature_length(longest, longest, &content_len);
}

static fpgaecc_status sign(context *self, output out, fpgaecc_bytes digest)
{
	const ec_numbers *own = key_numbers(self->key);
	const stored_key *stored = self->key->stored;
	char digest_name[MAX_ALGORITHM_NAME + 1];
	int nonce_type = 0;
	ecdsa_signature signature;

	if (private_status(self->key, own) != FPGAECC_OK) {
		return private_status(self->key, own);
	}
	if (!read_scheme(self, &nonce_type, digest.len) || out.room < ec_signature_size(own)) {
		return FPGAECC_ERR_ARGUMENT;
	}
	nonce_inputs inputs = { .library = self->algorithm->owner->library,
				.private_key = own->private_key,
				.digest = digest };
	if (nonce_type != 0 && stored != NULL) {
		return FPGAECC_ERR_KEY_STORED; /* the driver draws every nonce */
	}
	if (nonce_type != 0) {
		if (nonce_type != 1 ||
		    !context_get_name(self, OSSL_SIGNATURE_PARAM_DIGEST, digest_name) ||
		    digest_name[0] == '\0') {
			return FPGAECC_ERR_UNSUPPORTED;
		}
		inputs.deterministic_digest = digest_name;
		inputs.properties = self->properties;
	}
	const fpgaecc_status status =
		stored != NULL ? stored_ecdsa_sign(&signature, stored, digest)
			       : offload_ecdsa_sign(&signature, &own->curve->curve, &inputs);
	if (status == FPGAECC_OK) {
		write_signature(out, &signature);
	}
	return status;
}

/* NULL unless the bytes are the one DER encoding of a signature. */
static ECDSA_SIG *read_signature(fpgaecc_bytes der)
{
	const unsigned char *cursor = der.data;
	unsigned char *again = NULL;

	ERR_set_mark();
	ECDSA_SIG *signature = der.len > 0 && der.len <= INT_MAX
				       ? d2i_ECDSA_SIG(NULL, &cursor, (long)der.len)
				       : NULL;
	if (signature != NULL && (i2d_ECDSA_SIG(signature, &again) != (int)der.len ||
				  memcmp(again, der.data, der.len) != 0)) {
		ECDSA_SIG_free(signature);
		signature = NULL;
	}
	ERR_pop_to_mark();
	OPENSSL_free(again);
	return signature;
}

static fpgaecc_status verify(context *self, fpgaecc_bytes der, fpgaecc_bytes digest)
{
	const ec_numbers *signer = key_numbers(self->key);
	int nonce_type = 0;

	if (signer == NULL || signer->outline.public_status != FPGAECC_OK) {
		return signer != NULL ? signer->outline.public_status : FPGAECC_ERR_NO_MEMORY;
	}
	ECDSA_SIG *signature =
		read_scheme(self, &nonce_type, digest.len) ? read_signature(der) : NULL;
	const fpgaecc_status status =
		signature != NULL ? offload_ecdsa_verify(signature, &signer->curve->curve,
							 &signer->public_key, digest)
				  : FPGAECC_ERR_ARGUMENT;

	ECDSA_SIG_free(signature);
	return status;
}

const family ec_family = {
	.read_numbers = ec_read_numbers,
	.free_numbers = ec_free_numbers,
	.compact = &ec_compact_form,
	.generating = { OFFLOAD_EC_KEYGEN, "EC key generation" },
	.generate = ec_generate,
	.deriving = { OFFLOAD_ECDH, "ECDH" },
	.derive = derive,
	.signing = { OFFLOAD_ECDSA_SIGN, "ECDSA signing" },
	.sign = sign,
	.verifying = { OFFLOAD_ECDSA_VERIFY, "ECDSA verification" },
	.verify = verify,
};
