/* SPDX-License-Identifier: MIT */
/*
 * Signatures over a message. It is hashed here, since software's context would not give up its
 * digest. That context still sees each call, with no data in it, and so refuses those that it would
 * have refused.
 */
#include <openssl/crypto.h>
#include <openssl/err.h>
#include <openssl/obj_mac.h>
#include <openssl/params.h>

#include "provider/ec/ec.h"
#include "signature.h"

/* All the functions that take part of a message have one type, as do all that sign it. */
#define SOFTWARE_UPDATE(self, id) \
	OSSL_FUNC_signature_digest_sign_update(software_entry((self)->algorithm, id))
#define SOFTWARE_LENGTH(self, id) \
	OSSL_FUNC_signature_digest_sign_final(software_entry((self)->algorithm, id))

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

/*
 * OpenSSL 3.0 signs with the longest PSS salt unless told otherwise, which the driver rejects. Tell
 * software, since it writes the length into certificates.
 */
static bool choose_salt(context *self)
{
	int padding = 0;
	int salt_len = 0;
	const OSSL_PARAM change[] = {
		OSSL_PARAM_int(OSSL_SIGNATURE_PARAM_PSS_SALTLEN, &(int){ RSA_PSS_SALTLEN_DIGEST }),
		OSSL_PARAM_END,
	};

	if (!self->message.signs || self->key == NULL || self->key->stored == NULL ||
	    self->algorithm->family != &rsa_family) {
		return true;
	}
	return context_get_int(self, OSSL_SIGNATURE_PARAM_PAD_MODE, &padding) &&
	       context_get_int(self, OSSL_SIGNATURE_PARAM_PSS_SALTLEN, &salt_len) &&
	       (padding != RSA_PKCS1_PSS_PADDING || salt_len != RSA_PSS_SALTLEN_AUTO ||
		context_set_params(self, change) > 0);
}

bool message_note_params(context *self, const OSSL_PARAM params[])
{
	const OSSL_PARAM *signature =
		OSSL_PARAM_locate_const(params, OSSL_SIGNATURE_PARAM_SIGNATURE);

	note_query(self, params);
	return choose_salt(self) &&
	       (signature == NULL || signature->data_type != OSSL_PARAM_OCTET_STRING ||
		keep_signature(&self->message, signature->data, signature->data_size));
}

bool message_begin(context *self, const char *name, const OSSL_PARAM params[])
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

bool message_is_out_of_order(const context *self, bool misplaced, int reason)
{
	if (misplaced && is_3_4_or_later() && self->algorithm->family == &rsa_family) {
		ERR_raise(ERR_LIB_PROV, reason);
		return true;
	}
	return false;
}

int message_update(context *self, int function_id, const unsigned char *data, size_t len)
{
	message *m = &self->message;

	if ((self->software != NULL &&
	     SOFTWARE_UPDATE(self, function_id)(self->software, data, 0) <= 0) ||
	    m->hash == NULL ||
	    message_is_out_of_order(self, m->ended, PROV_R_UPDATE_CALL_OUT_OF_ORDER)) {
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
	       !message_is_out_of_order(self, self->message.ended,
					PROV_R_FINAL_CALL_OUT_OF_ORDER) &&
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

int message_sign(context *self, int function_id, output signature)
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

int message_verify(context *self, fpgaecc_bytes signature)
{
	unsigned char digest[EVP_MAX_MD_SIZE];
	size_t len = 0;

	return end_message(self, digest, &len)
		       ? verify_digest(self, signature, (fpgaecc_bytes){ digest, len })
		       : 0;
}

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
	const int nid = message_begin(self, name, NULL)
				? EVP_MD_get_type(EVP_MD_CTX_get0_md(self->message.hash))
				: NID_undef;
	ERR_pop_to_mark();
	return nid == NID_sha256 || nid == NID_sha384 || nid == NID_sha512;
}

int message_start(context *self, int function_id, const char *name, key *new_key,
		  const OSSL_PARAM params[])
{
	self->message.signs = function_id == OSSL_FUNC_SIGNATURE_DIGEST_SIGN_INIT;
	if (start_without_software(self, name, new_key, params)) {
		self->message.init_id = function_id;
		self->catch_up = context_take_key(&self->key, new_key) ? catch_up : NULL;
		return self->catch_up != NULL;
	}
	return context_software(self) != NULL && context_take_key(&self->key, new_key) &&
	       software_digest_init(self, function_id, name, new_key != NULL ? self->key : NULL,
				    params) > 0 &&
	       message_note_params(self, params) && message_begin(self, name, params);
}

int message_verify_given(context *self, fpgaecc_bytes signature)
{
	size_t len = 0;

	if (!may_end(self, OSSL_FUNC_SIGNATURE_DIGEST_SIGN_FINAL, &len)) {
		return 0;
	}
	/* From OpenSSL 3.4, software takes the signature as a parameter, and not an empty one. */
	if (signature.len == 0 && is_3_4_or_later() && self->algorithm->family == &ec_family) {
		return 0;
	}
	return message_verify(self, signature);
}
