/* SPDX-License-Identifier: MIT */
/* The functions that OpenSSL calls for RSA and ECDSA signatures. */
#include <openssl/params.h>

#include "provider/fallback.h"
#include "provider/rsa/rsa.h"
#include "signature.h"

static int recover(void *data, unsigned char *out, size_t *out_len, size_t room,
		   const unsigned char *signature, size_t signature_len)
{
	context *self = data;
	const task *work = &rsa_family.verifying;
	OSSL_FUNC_signature_verify_recover_fn *software =
		SOFTWARE(self->algorithm, signature_verify_recover, SIGNATURE_VERIFY_RECOVER);

	if (out == NULL) {
		return software(self->software, NULL, out_len, room, signature, signature_len);
	}
	const fpgaecc_status status =
		is_chosen(work) ? rsa_recover(self, (output){ out, out_len, room },
					      (fpgaecc_bytes){ signature, signature_len })
				: NOT_CHOSEN;
	if (status == FPGAECC_OK || !fallback_allows(work, status)) {
		return status == FPGAECC_OK;
	}
	return fallback_ends(
		work, status,
		software(self->software, out, out_len, room, signature, signature_len));
}

static int set_params(void *self, const OSSL_PARAM params[])
{
	const int result = context_set_params(self, params);

	return result > 0 ? message_note_params(self, params) : result;
}

static int start(context *self, int function_id, key *new_key, const OSSL_PARAM params[])
{
	const int result = context_init(self, function_id, new_key, params);

	self->message.signs = function_id == OSSL_FUNC_SIGNATURE_SIGN_INIT;
	return result > 0 ? message_note_params(self, params) : result;
}

static int sign_init(void *self, void *new_key, const OSSL_PARAM params[])
{
	return start(self, OSSL_FUNC_SIGNATURE_SIGN_INIT, new_key, params);
}

static int verify_init(void *self, void *new_key, const OSSL_PARAM params[])
{
	return start(self, OSSL_FUNC_SIGNATURE_VERIFY_INIT, new_key, params);
}

static int recover_init(void *self, void *new_key, const OSSL_PARAM params[])
{
	return start(self, OSSL_FUNC_SIGNATURE_VERIFY_RECOVER_INIT, new_key, params);
}

/* ---- EVP_DigestSign() and EVP_DigestVerify() ---- */

static int digest_sign_init(void *self, const char *name, void *new_key, const OSSL_PARAM params[])
{
	return message_start(self, OSSL_FUNC_SIGNATURE_DIGEST_SIGN_INIT, name, new_key, params);
}

static int digest_verify_init(void *self, const char *name, void *new_key,
			      const OSSL_PARAM params[])
{
	return message_start(self, OSSL_FUNC_SIGNATURE_DIGEST_VERIFY_INIT, name, new_key, params);
}

static int digest_sign_update(void *self, const unsigned char *data, size_t len)
{
	return message_update(self, OSSL_FUNC_SIGNATURE_DIGEST_SIGN_UPDATE, data, len);
}

static int digest_verify_update(void *self, const unsigned char *data, size_t len)
{
	return message_update(self, OSSL_FUNC_SIGNATURE_DIGEST_VERIFY_UPDATE, data, len);
}

static int digest_sign_final(void *self, unsigned char *signature, size_t *len, size_t room)
{
	return message_sign(self, OSSL_FUNC_SIGNATURE_DIGEST_SIGN_FINAL,
			    (output){ signature, len, room });
}

static int digest_verify_final(void *self, const unsigned char *signature, size_t len)
{
	return message_verify_given(self, (fpgaecc_bytes){ signature, len });
}

static int get_hash_params(void *data, OSSL_PARAM params[])
{
	const context *self = data;

	return self->message.hash != NULL && EVP_MD_CTX_get_params(self->message.hash, params);
}

static int set_hash_params(void *data, const OSSL_PARAM params[])
{
	const context *self = data;

	return self->message.hash != NULL && EVP_MD_CTX_set_params(self->message.hash, params);
}

static const OSSL_PARAM *gettable_hash_params(void *data)
{
	const context *self = data;

	return self->message.hash != NULL
		       ? EVP_MD_gettable_ctx_params(EVP_MD_CTX_get0_md(self->message.hash))
		       : NULL;
}

static const OSSL_PARAM *settable_hash_params(void *data)
{
	const context *self = data;

	return self->message.hash != NULL
		       ? EVP_MD_settable_ctx_params(EVP_MD_CTX_get0_md(self->message.hash))
		       : NULL;
}

/* ---- Algorithms that name their digest, such as RSA-SHA256 ---- */

static int message_init(context *self, int function_id, key *new_key, const OSSL_PARAM params[])
{
	const int result = start(self, function_id, new_key, params);

	self->message.comes_whole = true;
	return result > 0 ? message_begin(self, NULL, params) : result;
}

static int sign_message_init(void *self, void *new_key, const OSSL_PARAM params[])
{
	return message_init(self, OSSL_FUNC_SIGNATURE_SIGN_MESSAGE_INIT, new_key, params);
}

static int verify_message_init(void *self, void *new_key, const OSSL_PARAM params[])
{
	return message_init(self, OSSL_FUNC_SIGNATURE_VERIFY_MESSAGE_INIT, new_key, params);
}

static int sign_message_update(void *self, const unsigned char *data, size_t len)
{
	return message_update(self, OSSL_FUNC_SIGNATURE_SIGN_MESSAGE_UPDATE, data, len);
}

static int verify_message_update(void *self, const unsigned char *data, size_t len)
{
	return message_update(self, OSSL_FUNC_SIGNATURE_VERIFY_MESSAGE_UPDATE, data, len);
}

static int sign_message_final(void *self, unsigned char *signature, size_t *len, size_t room)
{
	return message_sign(self, OSSL_FUNC_SIGNATURE_SIGN_MESSAGE_FINAL,
			    (output){ signature, len, room });
}

static int verify_message_final(void *data)
{
	context *self = data;
	const message *m = &self->message;

	return message_is_out_of_order(self, m->ended, PROV_R_FINAL_CALL_OUT_OF_ORDER)
		       ? 0
		       : message_verify(self, (fpgaecc_bytes){ m->signature, m->signature_len });
}

/* ---- One call, with a digest or a whole message ---- */

static bool is_too_late_for_whole(const context *self)
{
	return message_is_out_of_order(self, self->message.begun || self->message.ended,
				       PROV_R_ONESHOT_CALL_OUT_OF_ORDER);
}

static int sign(void *data, unsigned char *signature, size_t *signature_len, size_t room,
		const unsigned char *input, size_t input_len)
{
	context *self = data;
	const output out = { signature, signature_len, room };

	if (is_too_late_for_whole(self)) {
		return 0;
	}
	if (signature == NULL) {
		return software_sign(self, out, (fpgaecc_bytes){ input, input_len });
	}
	if (!self->message.comes_whole) {
		return sign_digest(self, out, (fpgaecc_bytes){ input, input_len });
	}
	return sign_message_update(self, input, input_len) > 0
		       ? sign_message_final(self, signature, signature_len, room)
		       : 0;
}

static int verify(void *data, const unsigned char *signature, size_t signature_len,
		  const unsigned char *input, size_t input_len)
{
	context *self = data;
	const OSSL_PARAM given[] = {
		OSSL_PARAM_octet_string(OSSL_SIGNATURE_PARAM_SIGNATURE, (void *)signature,
					signature_len),
		OSSL_PARAM_END,
	};

	if (is_too_late_for_whole(self)) {
		return 0;
	}
	if (!self->message.comes_whole) {
		return verify_digest(self, (fpgaecc_bytes){ signature, signature_len },
				     (fpgaecc_bytes){ input, input_len });
	}
	return set_params(self, given) > 0 && verify_message_update(self, input, input_len) > 0
		       ? verify_message_final(self)
		       : 0;
}

#define DEFINE_ENTRY_POINTS(slot)                                                             \
	static void *new_##slot(void *owner, const char *properties)                          \
	{                                                                                     \
		return context_new(algorithm_in(owner, OSSL_OP_SIGNATURE, slot), properties); \
	}                                                                                     \
	DEFINE_LISTS(SIGNATURE, slot)
#define ENTRY_POINTS(slot) CONTEXT_ENTRY_POINTS(SIGNATURE, slot)

FOR_40_SLOTS(DEFINE_ENTRY_POINTS)
static const OSSL_DISPATCH entry_points[] = { FOR_40_SLOTS(ENTRY_POINTS) };

static const OSSL_DISPATCH functions[] = {
	FUNCTION(SIGNATURE_FREECTX, context_free),
	FUNCTION(SIGNATURE_DUPCTX, context_dup),
	FUNCTION(SIGNATURE_GET_CTX_PARAMS, context_get_params),
	FUNCTION(SIGNATURE_SET_CTX_PARAMS, set_params),
	FUNCTION(SIGNATURE_SIGN_INIT, sign_init),
	FUNCTION(SIGNATURE_SIGN, sign),
	FUNCTION(SIGNATURE_VERIFY_INIT, verify_init),
	FUNCTION(SIGNATURE_VERIFY, verify),
	FUNCTION(SIGNATURE_VERIFY_RECOVER_INIT, recover_init),
	FUNCTION(SIGNATURE_VERIFY_RECOVER, recover),
	FUNCTION(SIGNATURE_DIGEST_SIGN_INIT, digest_sign_init),
	FUNCTION(SIGNATURE_DIGEST_SIGN_UPDATE, digest_sign_update),
	FUNCTION(SIGNATURE_DIGEST_SIGN_FINAL, digest_sign_final),
	FUNCTION(SIGNATURE_DIGEST_VERIFY_INIT, digest_verify_init),
	FUNCTION(SIGNATURE_DIGEST_VERIFY_UPDATE, digest_verify_update),
	FUNCTION(SIGNATURE_DIGEST_VERIFY_FINAL, digest_verify_final),
	FUNCTION(SIGNATURE_GET_CTX_MD_PARAMS, get_hash_params),
	FUNCTION(SIGNATURE_GETTABLE_CTX_MD_PARAMS, gettable_hash_params),
	FUNCTION(SIGNATURE_SET_CTX_MD_PARAMS, set_hash_params),
	FUNCTION(SIGNATURE_SETTABLE_CTX_MD_PARAMS, settable_hash_params),
	FUNCTION(SIGNATURE_SIGN_MESSAGE_INIT, sign_message_init),
	FUNCTION(SIGNATURE_SIGN_MESSAGE_UPDATE, sign_message_update),
	FUNCTION(SIGNATURE_SIGN_MESSAGE_FINAL, sign_message_final),
	FUNCTION(SIGNATURE_VERIFY_MESSAGE_INIT, verify_message_init),
	FUNCTION(SIGNATURE_VERIFY_MESSAGE_UPDATE, verify_message_update),
	FUNCTION(SIGNATURE_VERIFY_MESSAGE_FINAL, verify_message_final),
	FUNCTION(SIGNATURE_QUERY_KEY_TYPES, NULL),
	{ 0, NULL },
};

DEFINE_INTERFACE(signature_interface, SIGNATURE, 40);
