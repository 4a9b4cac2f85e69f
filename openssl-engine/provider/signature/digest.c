/* SPDX-License-Identifier: MIT */
/* Signs or verifies a digest: in the device, or else in software. */
#include <openssl/params.h>

#include "provider/fallback.h"
#include "signature.h"

/* Appends the parameter if it has a value. */
static void add_name(OSSL_PARAM **next, const char *param, char *name)
{
	if (name[0] != '\0') {
		*(*next)++ = OSSL_PARAM_construct_utf8_string(param, name, 0);
	}
}

/*
 * A context in which software can sign or verify the digest of this context's message, with the
 * same key and parameters.
 */
static context *digest_context(context *self, int init_id)
{
	const bool is_rsa = self->algorithm->family == &rsa_family;
	char digest[MAX_ALGORITHM_NAME + 1];
	char mask_digest[MAX_ALGORITHM_NAME + 1];
	int padding = 0;
	int salt_len = 0;
	int nonce_type = 0;
	OSSL_PARAM params[6];
	OSSL_PARAM *next = params;

	if (!context_get_name(self, OSSL_SIGNATURE_PARAM_DIGEST, digest) ||
	    !context_get_name(self, OSSL_SIGNATURE_PARAM_MGF1_DIGEST, mask_digest) ||
	    !context_get_int(self, OSSL_SIGNATURE_PARAM_PAD_MODE, &padding) ||
	    !context_get_int(self, OSSL_SIGNATURE_PARAM_PSS_SALTLEN, &salt_len) ||
	    !context_get_int(self, OSSL_SIGNATURE_PARAM_NONCE_TYPE, &nonce_type)) {
		return NULL;
	}
	add_name(&next, OSSL_SIGNATURE_PARAM_DIGEST, digest);
	*next++ = is_rsa ? OSSL_PARAM_construct_int(OSSL_SIGNATURE_PARAM_PAD_MODE, &padding)
			 : OSSL_PARAM_construct_int(OSSL_SIGNATURE_PARAM_NONCE_TYPE, &nonce_type);
	if (padding == RSA_PKCS1_PSS_PADDING) {
		add_name(&next, OSSL_SIGNATURE_PARAM_MGF1_DIGEST, mask_digest);
		*next++ = OSSL_PARAM_construct_int(OSSL_SIGNATURE_PARAM_PSS_SALTLEN, &salt_len);
	}
	*next = OSSL_PARAM_construct_end();

	context *other = context_new(algorithm_called(self->algorithm->owner, OSSL_OP_SIGNATURE,
						      is_rsa ? "RSA" : "ECDSA"),
				     self->properties);
	if (other != NULL && context_init(other, init_id, self->key, params) <= 0) {
		context_free(other);
		return NULL;
	}
	return other;
}

int software_sign(const context *self, output signature, fpgaecc_bytes digest)
{
	return SOFTWARE(self->algorithm, signature_sign,
			SIGNATURE_SIGN)(self->software, signature.data, signature.len,
					signature.room, digest.data, digest.len);
}

/* Exactly one of `made` and `given` is set. */
typedef struct request {
	const output *made;
	const fpgaecc_bytes *given;
	fpgaecc_bytes digest;
} request;

static int in_software(const context *self, request what)
{
	if (what.made != NULL) {
		return software_sign(self, *what.made, what.digest);
	}
	return SOFTWARE(self->algorithm, signature_verify,
			SIGNATURE_VERIFY)(self->software, what.given->data, what.given->len,
					  what.digest.data, what.digest.len);
}

/* Ends a request to which the device has answered `status`. */
static int finish(context *self, const task *work, fpgaecc_status status, request what)
{
	if (status == FPGAECC_OK || !fallback_allows_with(self->key, work, status)) {
		return status == FPGAECC_OK;
	}
	if (self->message.hash == NULL) {
		return fallback_ends(work, status, in_software(self, what));
	}
	context *other = digest_context(self, what.made != NULL ? OSSL_FUNC_SIGNATURE_SIGN_INIT
								: OSSL_FUNC_SIGNATURE_VERIFY_INIT);
	const int result = other != NULL ? in_software(other, what) : 0;
	context_free(other);
	return fallback_ends(work, status, result);
}

int sign_digest(context *self, output signature, fpgaecc_bytes digest)
{
	const family *keys = self->algorithm->family;
	const fpgaecc_status status = is_chosen_with(self->key, &keys->signing)
					      ? keys->sign(self, signature, digest)
					      : NOT_CHOSEN;

	return finish(self, &keys->signing, status, (request){ &signature, NULL, digest });
}

int verify_digest(context *self, fpgaecc_bytes signature, fpgaecc_bytes digest)
{
	const family *keys = self->algorithm->family;
	const fpgaecc_status status =
		is_chosen(&keys->verifying) ? keys->verify(self, signature, digest) : NOT_CHOSEN;

	return finish(self, &keys->verifying, status, (request){ NULL, &signature, digest });
}
