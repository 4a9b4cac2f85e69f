/* SPDX-License-Identifier: MIT */
/*
 * What RSA and ECDSA signatures share. A message is hashed here, since software's context would not
 * give up its digest. That context still sees each call, with no data in it, and so refuses those
 * that it would have refused.
 */
#include <string.h>

#include <openssl/crypto.h>
#include <openssl/err.h>
#include <openssl/obj_mac.h>
#include <openssl/params.h>

#include "context.h"
#include "ec/ec.h"
#include "fallback.h"
#include "rsa/rsa.h"

/* The functions that start a message, or take one, and end it, all have the same types. */
#define SOFTWARE_UPDATE(self, id) \
	OSSL_FUNC_signature_digest_sign_update(software_entry((self)->algorithm, id))
#define SOFTWARE_LENGTH(self, id) \
	OSSL_FUNC_signature_digest_sign_final(software_entry((self)->algorithm, id))

/* ---- Signatures over a digest ---- */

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

static int software_sign(const context *self, output signature, fpgaecc_bytes digest)
{
	return SOFTWARE(self->algorithm, signature_sign,
			SIGNATURE_SIGN)(self->software, signature.data, signature.len,
					signature.room, digest.data, digest.len);
}

static int software_verify(const context *self, fpgaecc_bytes signature, fpgaecc_bytes digest)
{
	return SOFTWARE(self->algorithm, signature_verify, SIGNATURE_VERIFY)(
		self->software, signature.data, signature.len, digest.data, digest.len);
}

static int sign_digest(context *self, output signature, fpgaecc_bytes digest)
{
	const family *keys = self->algorithm->family;
	const fpgaecc_status status =
		is_chosen(&keys->signing) ? keys->sign(self, signature, digest) : NOT_CHOSEN;

	if (status == FPGAECC_OK || !fallback_allows(&keys->signing, status)) {
		return status == FPGAECC_OK;
	}
	if (self->message.hash == NULL) {
		return fallback_ends(&keys->signing, status,
				     software_sign(self, signature, digest));
	}
	context *other = digest_context(self, OSSL_FUNC_SIGNATURE_SIGN_INIT);
	const int result = other != NULL ? software_sign(other, signature, digest) : 0;
	context_free(other);
	return fallback_ends(&keys->signing, status, result);
}

static int verify_digest(context *self, fpgaecc_bytes signature, fpgaecc_bytes digest)
{
	const family *keys = self->algorithm->family;
	const fpgaecc_status status =
		is_chosen(&keys->verifying) ? keys->verify(self, signature, digest) : NOT_CHOSEN;

	if (status == FPGAECC_OK || !fallback_allows(&keys->verifying, status)) {
		return status == FPGAECC_OK;
	}
	if (self->message.hash == NULL) {
		return fallback_ends(&keys->verifying, status,
				     software_verify(self, signature, digest));
	}
	context *other = digest_context(self, OSSL_FUNC_SIGNATURE_VERIFY_INIT);
	const int result = other != NULL ? software_verify(other, signature, digest) : 0;
	context_free(other);
	return fallback_ends(&keys->verifying, status, result);
}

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

/* ---- Parameters ---- */

static bool keep_signature(message *m, const unsigned char *signature, size_t len)
{
	OPENSSL_free(m->signature);
	m->signature = len > 0 ? OPENSSL_memdup(signature, len) : NULL;
	m->signature_len = m->signature != NULL ? len : 0;
	return m->signature_len == len;
}

/* A query that comes with a digest serves from then on, unless software has ignored them both. */
static void note_query(context *self, const OSSL_PARAM params[])
{
	const OSSL_PARAM *digest = OSSL_PARAM_locate_const(params, OSSL_SIGNATURE_PARAM_DIGEST);
	const OSSL_PARAM *query = OSSL_PARAM_locate_const(params, OSSL_SIGNATURE_PARAM_PROPERTIES);
	char *properties = NULL;
	const char *name = NULL;
	EVP_MD *found = NULL;

	if (digest == NULL || query == NULL) {
		return;
	}
	ERR_set_mark();
	if (OSSL_PARAM_get_utf8_string_ptr(digest, &name) &&
	    OSSL_PARAM_get_utf8_string(query, &properties, 0)) {
		found = EVP_MD_fetch(self->algorithm->owner->library, name, properties);
	}
	ERR_pop_to_mark();
	OPENSSL_free(found != NULL ? self->properties : properties);
	self->properties = found != NULL ? properties : self->properties;
	EVP_MD_free(found);
}

/* Notes what cannot be read back. Software has accepted these parameters. */
static bool note_params(context *self, const OSSL_PARAM params[])
{
	const OSSL_PARAM *signature =
		OSSL_PARAM_locate_const(params, OSSL_SIGNATURE_PARAM_SIGNATURE);

	note_query(self, params);
	return signature == NULL || signature->data_type != OSSL_PARAM_OCTET_STRING ||
	       keep_signature(&self->message, signature->data, signature->data_size);
}

static int set_params(void *self, const OSSL_PARAM params[])
{
	const int result = context_set_params(self, params);

	return result > 0 ? note_params(self, params) : result;
}

static int start(context *self, int function_id, key *new_key, const OSSL_PARAM params[])
{
	const int result = context_init(self, function_id, new_key, params);

	return result > 0 ? note_params(self, params) : result;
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

/* ---- Signatures over a message ---- */

/* Without a name, the digest is the one that software's context has. */
static bool begin_message(context *self, const char *name, const OSSL_PARAM params[])
{
	message *m = &self->message;
	EVP_MD *digest = name != NULL ? context_fetch_digest(self, name) : NULL;

	if (m->hash == NULL) {
		m->hash = EVP_MD_CTX_new();
	}
	m->begun = m->ended = false;
	const bool ok =
		m->hash != NULL &&
		(name != NULL || context_get_digest(self, OSSL_SIGNATURE_PARAM_DIGEST, &digest)) &&
		EVP_DigestInit_ex2(m->hash, digest, params);
	EVP_MD_free(digest);
	return ok;
}

static bool is_3_4_or_later(void)
{
	return OPENSSL_version_major() > 3 || OPENSSL_version_minor() >= 4;
}

/* From OpenSSL 3.4, RSA takes one message for each start. Raises `reason` if a call breaks that. */
static bool is_out_of_order(const context *self, bool misplaced, int reason)
{
	if (misplaced && is_3_4_or_later() && self->algorithm->family == &rsa_family) {
		ERR_raise(ERR_LIB_PROV, reason);
		return true;
	}
	return false;
}

static int update(context *self, int function_id, const unsigned char *data, size_t len)
{
	message *m = &self->message;

	if ((self->software != NULL &&
	     SOFTWARE_UPDATE(self, function_id)(self->software, data, 0) <= 0) ||
	    m->hash == NULL || is_out_of_order(self, m->ended, PROV_R_UPDATE_CALL_OUT_OF_ORDER)) {
		return 0;
	}
	m->begun = true;
	return EVP_DigestUpdate(m->hash, data, len);
}

/* Asks software for a signature's length, which checks and moves its state as an ending does. */
static bool may_end(context *self, int function_id, size_t *signature_len)
{
	if (self->catch_up != NULL && self->software == NULL && named_group_of(self->key) != NULL) {
		self->message.length_asked = true;
		*signature_len = ec_signature_size(key_numbers(self->key));
		return true;
	}
	return context_software(self) != NULL &&
	       !is_out_of_order(self, self->message.ended, PROV_R_FINAL_CALL_OUT_OF_ORDER) &&
	       SOFTWARE_LENGTH(self, function_id)(self->software, NULL, signature_len, 0) > 0;
}

static bool end_message(context *self, unsigned char digest[EVP_MAX_MD_SIZE], size_t *digest_len)
{
	unsigned len = 0;

	self->message.ended =
		self->message.hash != NULL && EVP_DigestFinal_ex(self->message.hash, digest, &len);
	*digest_len = len;
	return self->message.ended;
}

static int sign_message(context *self, int function_id, output signature)
{
	unsigned char digest[EVP_MAX_MD_SIZE];
	size_t len = 0;

	if (signature.data == NULL) {
		return may_end(self, function_id, signature.len);
	}
	if (!may_end(self, function_id, &len) || !end_message(self, digest, &len)) {
		return 0;
	}
	return sign_digest(self, signature, (fpgaecc_bytes){ digest, len });
}

static int verify_message(context *self, fpgaecc_bytes signature)
{
	unsigned char digest[EVP_MAX_MD_SIZE];
	size_t len = 0;

	return end_message(self, digest, &len)
		       ? verify_digest(self, signature, (fpgaecc_bytes){ digest, len })
		       : 0;
}

/* ---- EVP_DigestSign() and EVP_DigestVerify() ---- */

static int software_digest_init(const context *self, int function_id, const char *name,
				key *new_key, const OSSL_PARAM params[])
{
	if (new_key != NULL && key_software(new_key) == NULL) {
		return 0;
	}
	return OSSL_FUNC_signature_digest_sign_init(software_entry(self->algorithm, function_id))(
		self->software, name, new_key != NULL ? new_key->software : NULL, params);
}

static bool catch_up(context *self)
{
	const message *m = &self->message;
	size_t len = 0;

	return software_digest_init(self, m->init_id, EVP_MD_get0_name(EVP_MD_CTX_get0_md(m->hash)),
				    self->key, NULL) > 0 &&
	       (!m->length_asked || may_end(self, OSSL_FUNC_SIGNATURE_DIGEST_SIGN_FINAL, &len));
}

/* Software has nothing to check in ECDSA on a named curve, with SHA-2 and no parameters. */
static bool start_without_software(context *self, const char *name, key *new_key,
				   const OSSL_PARAM params[])
{
	if (self->software != NULL || self->key != NULL || name == NULL || new_key == NULL ||
	    (params != NULL && params->key != NULL) || named_group_of(new_key) == NULL) {
		return false;
	}
	ERR_set_mark();
	const int nid = begin_message(self, name, NULL)
				? EVP_MD_get_type(EVP_MD_CTX_get0_md(self->message.hash))
				: NID_undef;
	ERR_pop_to_mark();
	return nid == NID_sha256 || nid == NID_sha384 || nid == NID_sha512;
}

static int digest_init(context *self, int function_id, const char *name, key *new_key,
		       const OSSL_PARAM params[])
{
	if (start_without_software(self, name, new_key, params)) {
		self->message.init_id = function_id;
		self->catch_up = context_take_key(&self->key, new_key) ? catch_up : NULL;
		return self->catch_up != NULL;
	}
	return context_software(self) != NULL && context_take_key(&self->key, new_key) &&
	       software_digest_init(self, function_id, name, new_key != NULL ? self->key : NULL,
				    params) > 0 &&
	       note_params(self, params) && begin_message(self, name, params);
}

static int digest_sign_init(void *self, const char *name, void *new_key, const OSSL_PARAM params[])
{
	return digest_init(self, OSSL_FUNC_SIGNATURE_DIGEST_SIGN_INIT, name, new_key, params);
}

static int digest_verify_init(void *self, const char *name, void *new_key,
			      const OSSL_PARAM params[])
{
	return digest_init(self, OSSL_FUNC_SIGNATURE_DIGEST_VERIFY_INIT, name, new_key, params);
}

static int digest_sign_update(void *self, const unsigned char *data, size_t len)
{
	return update(self, OSSL_FUNC_SIGNATURE_DIGEST_SIGN_UPDATE, data, len);
}

static int digest_verify_update(void *self, const unsigned char *data, size_t len)
{
	return update(self, OSSL_FUNC_SIGNATURE_DIGEST_VERIFY_UPDATE, data, len);
}

static int digest_sign_final(void *self, unsigned char *signature, size_t *len, size_t room)
{
	return sign_message(self, OSSL_FUNC_SIGNATURE_DIGEST_SIGN_FINAL,
			    (output){ signature, len, room });
}

static int digest_verify_final(void *data, const unsigned char *signature, size_t signature_len)
{
	context *self = data;
	size_t len = 0;

	if (!may_end(self, OSSL_FUNC_SIGNATURE_DIGEST_SIGN_FINAL, &len)) {
		return 0;
	}
	/* From OpenSSL 3.4, software takes the signature as a parameter, and not an empty one. */
	if (signature_len == 0 && is_3_4_or_later() && self->algorithm->family == &ec_family) {
		return 0;
	}
	return verify_message(self, (fpgaecc_bytes){ signature, signature_len });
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
	return result > 0 ? begin_message(self, NULL, params) : result;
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
	return update(self, OSSL_FUNC_SIGNATURE_SIGN_MESSAGE_UPDATE, data, len);
}

static int verify_message_update(void *self, const unsigned char *data, size_t len)
{
	return update(self, OSSL_FUNC_SIGNATURE_VERIFY_MESSAGE_UPDATE, data, len);
}

static int sign_message_final(void *self, unsigned char *signature, size_t *len, size_t room)
{
	return sign_message(self, OSSL_FUNC_SIGNATURE_SIGN_MESSAGE_FINAL,
			    (output){ signature, len, room });
}

static int verify_message_final(void *data)
{
	context *self = data;
	const message *m = &self->message;

	return is_out_of_order(self, m->ended, PROV_R_FINAL_CALL_OUT_OF_ORDER)
		       ? 0
		       : verify_message(self, (fpgaecc_bytes){ m->signature, m->signature_len });
}

/* ---- One call, with a digest or a whole message ---- */

static bool is_too_late_for_whole(const context *self)
{
	return is_out_of_order(self, self->message.begun || self->message.ended,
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
