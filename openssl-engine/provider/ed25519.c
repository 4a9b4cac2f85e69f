/* SPDX-License-Identifier: MIT */
/*
 * Ed25519's keys and signatures. A message always comes whole, so these signatures share little
 * with RSA's and ECDSA's, and have functions of their own.
 *
 * OpenSSL imports a private key with any public key, and signs with that. Two signatures of one
 * message with different public keys reveal the private key, so no signature here uses an imported
 * public key unchecked: the device derives its own, and software gets only a key whose halves
 * match.
 */
#include <string.h>

#include <openssl/crypto.h>
#include <openssl/err.h>
#include <openssl/params.h>
#include <openssl/rand.h>
#include <openssl/sha.h>

#include "context.h"
#include "fallback.h"
#include "generation.h"
#include "offload/device.h"
#include "offload/pause.h"
#include "offload/policy.h"
#include "spelling.h"

/* On a Cortex-A9, libmd's takes four times the instructions. These calls need no library context.
 */
static int openssl_sha512(uint8_t *digest, const fpgaecc_bytes *parts, size_t count)
{
	SHA512_CTX state;
	int ok = SHA512_Init(&state);

	for (size_t i = 0; i < count; i++) {
		ok = ok && SHA512_Update(&state, parts[i].data, parts[i].len);
	}
	ok = ok && SHA512_Final(digest, &state);
	OPENSSL_cleanse(&state, sizeof state);
	return !ok;
}

/* The module is never unloaded. */
__attribute__((constructor)) static void use_openssls_sha512(void)
{
	fpgaecc_use_sha512(openssl_sha512);
}

/* ---- Keys ---- */

typedef struct ed25519_numbers {
	bool has_private, has_public;
	uint8_t private_key[FPGAECC_ED25519_KEY_BYTES], public_key[FPGAECC_ED25519_KEY_BYTES];
	/* These are set by the first signature that needs them. */
	_Atomic(fpgaecc_ed25519_key *) handle;
	atomic_bool halves_match;
} ed25519_numbers;

#define HALVES(numbers)                                                                         \
	{                                                                                       \
		OSSL_PARAM_octet_string(OSSL_PKEY_PARAM_PRIV_KEY, (numbers)->private_key,       \
					FPGAECC_ED25519_KEY_BYTES),                             \
			OSSL_PARAM_octet_string(OSSL_PKEY_PARAM_PUB_KEY, (numbers)->public_key, \
						FPGAECC_ED25519_KEY_BYTES),                     \
			OSSL_PARAM_END                                                          \
	}

static void *read_numbers(const key *source)
{
	const algorithm *type = source->type;
	ed25519_numbers *self = OPENSSL_secure_zalloc(sizeof *self);

	if (self == NULL) {
		return NULL;
	}
	OSSL_PARAM halves[] = HALVES(self);
	if (SOFTWARE(type, keymgmt_get_params, KEYMGMT_GET_PARAMS)(source->software, halves)) {
		self->has_private = OSSL_PARAM_modified(&halves[0]);
		self->has_public = SOFTWARE(type, keymgmt_has, KEYMGMT_HAS)(
			source->software, OSSL_KEYMGMT_SELECT_PUBLIC_KEY);
	}
	return self;
}

static void free_numbers(void *data)
{
	ed25519_numbers *self = data;

	fpgaecc_ed25519_key_free(self->handle);
	OPENSSL_secure_clear_free(self, sizeof *self);
}

/* Has the device derive the public key, unless it has already. */
static fpgaecc_status make_handle(ed25519_numbers *self)
{
	fpgaecc_ed25519_key *made = NULL;
	fpgaecc_ed25519_key *first = NULL;
	fpgaecc_status status = FPGAECC_OK;

	if (self->handle != NULL) {
		return status;
	}
	for (attempt a = { 0 }; attempt_next(&a, &status);) {
		status = fpgaecc_ed25519_key_new(a.device, &made, self->private_key,
						 offload_secret_flags(), a.job);
	}
	if (!atomic_compare_exchange_strong(&self->handle, &first, made)) {
		fpgaecc_ed25519_key_free(made); /* another thread was first */
	}
	return status;
}

static fpgaecc_status fill_key(key *made)
{
	ed25519_numbers *numbers = OPENSSL_secure_zalloc(sizeof *numbers);

	if (numbers == NULL) {
		return FPGAECC_ERR_NO_MEMORY;
	}
	made->numbers = numbers;
	numbers->has_private = numbers->has_public = true;
	numbers->halves_match = true;
	fpgaecc_status status = RAND_priv_bytes_ex(made->type->owner->library, numbers->private_key,
						   sizeof numbers->private_key, 0) > 0
					? make_handle(numbers)
					: FPGAECC_ERR_RANDOM;
	if (status == FPGAECC_OK) {
		status = fpgaecc_ed25519_key_get_public(numbers->handle, numbers->public_key);
	}
	const OSSL_PARAM halves[] = HALVES(numbers);
	return status != FPGAECC_OK || SOFTWARE(made->type, keymgmt_import, KEYMGMT_IMPORT)(
					       made->software, OSSL_KEYMGMT_SELECT_KEYPAIR, halves)
		       ? status
		       : FPGAECC_ERR_NO_MEMORY;
}

static void release(void *held)
{
	key_release(held);
}

static fpgaecc_status generate(generation *self, key **fresh)
{
	key *made = generation_empty_key(self);
	guard made_guard;

	guard_resource(&made_guard, release, made);
	const fpgaecc_status status = made != NULL ? fill_key(made) : FPGAECC_ERR_NO_MEMORY;
	*fresh = status == FPGAECC_OK ? key_hold(made) : NULL;
	guard_end(&made_guard);
	return status;
}

/* ---- Which of RFC 8032's instances a context has. Software does not let that be read back. ----
 */

typedef struct variant {
	bool is_known; /* not after a call that failed, which may have set some of its parameters */
	bool is_fixed; /* by the algorithm's name; OpenSSL 4.0 then ignores the parameter */
	bool takes_digest; /* the caller has hashed the message */
	enum instance {
		PLAIN,
		WITH_CONTEXT,
		PREHASHED
	} instance;
	size_t context_len;
	uint8_t context[FPGAECC_ED25519_MAX_CONTEXT_BYTES];
} variant;

static variant *variant_of(context *self)
{
	return (variant *)self->extra;
}

/* Software ignores the names of Ed448's instances. */
static void note_instance(variant *self, struct text name)
{
	static const char *const names[] = { "Ed25519", "Ed25519ctx", "Ed25519ph" };

	for (enum instance i = PLAIN; i <= PREHASHED; i++) {
		self->instance = text_is(name, names[i]) ? i : self->instance;
	}
}

/* Follows software, which has answered `result` to these parameters. OpenSSL 3.0 takes none. */
static int note_params(context *self, const OSSL_PARAM params[], int result)
{
	const OSSL_PARAM *name = OSSL_PARAM_locate_const(params, OSSL_SIGNATURE_PARAM_INSTANCE);
	const OSSL_PARAM *string =
		OSSL_PARAM_locate_const(params, OSSL_SIGNATURE_PARAM_CONTEXT_STRING);
	variant *noted = variant_of(self);
	void *room = noted->context;

	noted->is_known &= result > 0;
	if (result <= 0 ||
	    SOFTWARE(self->algorithm, signature_set_ctx_params, SIGNATURE_SET_CTX_PARAMS) == NULL) {
		return result;
	}
	if (name != NULL && !noted->is_fixed) {
		noted->is_known &= name->data_type == OSSL_PARAM_UTF8_STRING;
		note_instance(noted,
			      (struct text){ name->data, strnlen(name->data, name->data_size) });
	}
	if (string != NULL) {
		noted->is_known &= OSSL_PARAM_get_octet_string(string, &room, sizeof noted->context,
							       &noted->context_len);
	}
	return result;
}

static int set_params(void *self, const OSSL_PARAM params[])
{
	return note_params(self, params, context_set_params(self, params));
}

/* Starts from the instance that the algorithm is named after. A NULL key keeps everything. */
static void reset(context *self, const key *new_key, bool takes_digest)
{
	const char *names = self->algorithm->names;
	variant *noted = variant_of(self);

	if (new_key != NULL) {
		*noted = (variant){ .is_known = true };
		note_instance(noted, (struct text){ names, strcspn(names, ":") });
		noted->is_fixed = noted->instance != PLAIN;
		noted->takes_digest = takes_digest && noted->instance != WITH_CONTEXT;
	}
}

#define DEFINE_INIT(name, NAME, takes_digest)                                              \
	static int name(void *self, void *new_key, const OSSL_PARAM params[])              \
	{                                                                                  \
		reset(self, new_key, takes_digest);                                        \
		return note_params(self, params,                                           \
				   context_init(self, OSSL_FUNC_##NAME, new_key, params)); \
	}

DEFINE_INIT(sign_init, SIGNATURE_SIGN_INIT, true)
DEFINE_INIT(verify_init, SIGNATURE_VERIFY_INIT, true)
DEFINE_INIT(sign_message_init, SIGNATURE_SIGN_MESSAGE_INIT, false)
DEFINE_INIT(verify_message_init, SIGNATURE_VERIFY_MESSAGE_INIT, false)

/* Software starts signing and verification alike, and signs alike for each way of calling it. */
static int digest_init(void *data, const char *name, void *new_key, const OSSL_PARAM params[])
{
	context *self = data;
	const bool ready = context_software(self) != NULL &&
			   context_take_key(&self->key, new_key) &&
			   (new_key == NULL || key_software(self->key) != NULL);

	reset(self, new_key, false);
	return note_params(self, params,
			   ready ? SOFTWARE(self->algorithm, signature_digest_sign_init,
					    SIGNATURE_DIGEST_SIGN_INIT)(
					   self->software, name,
					   new_key != NULL ? self->key->software : NULL, params)
				 : 0);
}

/* ---- Signing and verification ---- */

/* What the library is given. */
typedef struct request {
	ed25519_numbers *numbers;
	const variant *variant;
	fpgaecc_bytes message;
	uint32_t flags;
	uint8_t digest[SHA512_DIGEST_LENGTH];
} request;

static fpgaecc_status prepare(request *out, context *self, const unsigned char *input, size_t len)
{
	const variant *v = variant_of(self);

	if (!v->is_known ||
	    (v->takes_digest && (v->instance != PREHASHED || len != sizeof out->digest)) ||
	    (v->instance != PREHASHED && (v->instance == WITH_CONTEXT) != (v->context_len > 0))) {
		return FPGAECC_ERR_ARGUMENT;
	}
	*out = (request){ .numbers = (ed25519_numbers *)key_numbers(self->key),
			  .variant = v,
			  .message = { input, len },
			  .flags = v->instance == PREHASHED ? FPGAECC_PREHASHED : 0 };
	if (v->instance == PREHASHED && !v->takes_digest) {
		out->message = (fpgaecc_bytes){ out->digest, sizeof out->digest };
		if (!EVP_Q_digest(self->algorithm->owner->library, "SHA512", NULL, input, len,
				  out->digest, NULL)) {
			return FPGAECC_ERR_ARGUMENT;
		}
	}
	return out->numbers != NULL ? FPGAECC_OK : FPGAECC_ERR_NO_MEMORY;
}

static fpgaecc_status sign_in_device(context *self, unsigned char *signature, size_t room,
				     const unsigned char *input, size_t len)
{
	request r;
	fpgaecc_status status = room >= FPGAECC_ED25519_SIGNATURE_BYTES
					? prepare(&r, self, input, len)
					: FPGAECC_ERR_ARGUMENT;

	if (status != FPGAECC_OK) {
		return status;
	}
	if (self->key->stored != NULL) {
		return stored_ed25519_sign(
			signature, self->key->stored, r.message,
			(fpgaecc_bytes){ r.variant->context, r.variant->context_len }, r.flags);
	}
	status = r.numbers->has_private ? make_handle(r.numbers) : FPGAECC_ERR_NO_PRIVATE_KEY;
	for (attempt a = { 0 }; attempt_next(&a, &status);) {
		status = fpgaecc_ed25519_sign(a.device, signature, r.numbers->handle,
					      r.message.data, r.message.len, r.variant->context,
					      r.variant->context_len,
					      r.flags | offload_secret_flags(), a.job);
	}
	return status;
}

/* Raises an error if software would sign with a public key that is not the private key's. */
static bool software_may_sign(key *signer)
{
	ed25519_numbers *numbers = signer != NULL ? (ed25519_numbers *)key_numbers(signer) : NULL;

	if (numbers == NULL || !numbers->has_private || numbers->halves_match) {
		return numbers != NULL;
	}
	if (!SOFTWARE(signer->type, keymgmt_validate,
		      KEYMGMT_VALIDATE)(signer->software, OSSL_KEYMGMT_SELECT_KEYPAIR,
					OSSL_KEYMGMT_VALIDATE_FULL_CHECK)) {
		ERR_raise_data(ERR_LIB_PROV, PROV_R_INVALID_KEY,
			       "the public key does not belong to the private key");
		return false;
	}
	numbers->halves_match = true;
	return true;
}

/* OpenSSL 3.0 has only the first of each pair of functions, and some algorithms only the second. */
static const OSSL_DISPATCH *either(const context *self, int first, int second)
{
	const OSSL_DISPATCH *entry = software_entry(self->algorithm, first);

	return entry->function != NULL ? entry : software_entry(self->algorithm, second);
}

static int sign(void *data, unsigned char *signature, size_t *signature_len, size_t room,
		const unsigned char *input, size_t len)
{
	context *self = data;
	const task *work = &ed25519_family.signing;
	OSSL_FUNC_signature_sign_fn *software = OSSL_FUNC_signature_sign(
		either(self, OSSL_FUNC_SIGNATURE_DIGEST_SIGN, OSSL_FUNC_SIGNATURE_SIGN));

	if (signature == NULL) {
		return software(self->software, NULL, signature_len, room, input, len);
	}
	const fpgaecc_status status = is_chosen_with(self->key, work)
					      ? sign_in_device(self, signature, room, input, len)
					      : NOT_CHOSEN;
	if (status == FPGAECC_OK) {
		*signature_len = FPGAECC_ED25519_SIGNATURE_BYTES;
		return 1;
	}
	return fallback_allows_with(self->key, work, status) && software_may_sign(self->key)
		       ? fallback_ends(work, status,
				       software(self->software, signature, signature_len, room,
						input, len))
		       : 0;
}

static fpgaecc_status verify_in_device(context *self, fpgaecc_bytes signature,
				       const unsigned char *input, size_t len)
{
	request r;
	fpgaecc_status status = signature.len == FPGAECC_ED25519_SIGNATURE_BYTES
					? prepare(&r, self, input, len)
					: FPGAECC_ERR_BAD_SIGNATURE;

	if (status != FPGAECC_OK) {
		return status;
	}
	status = r.numbers->has_public ? FPGAECC_OK : FPGAECC_ERR_NO_PUBLIC_KEY;
	for (attempt a = { 0 }; attempt_next(&a, &status);) {
		status = fpgaecc_ed25519_verify(
			a.device, r.numbers->public_key, r.message.data, r.message.len,
			r.variant->context, r.variant->context_len, signature.data, r.flags, a.job);
	}
	return status == FPGAECC_ERR_NOT_ON_CURVE ? FPGAECC_ERR_BAD_SIGNATURE : status;
}

static int verify(void *data, const unsigned char *signature, size_t signature_len,
		  const unsigned char *input, size_t len)
{
	context *self = data;
	const task *work = &ed25519_family.verifying;
	OSSL_FUNC_signature_verify_fn *software = OSSL_FUNC_signature_verify(
		either(self, OSSL_FUNC_SIGNATURE_DIGEST_VERIFY, OSSL_FUNC_SIGNATURE_VERIFY));
	const fpgaecc_status status =
		is_chosen(work)
			? verify_in_device(self, (fpgaecc_bytes){ signature, signature_len }, input,
					   len)
			: NOT_CHOSEN;

	if (status == FPGAECC_OK || !fallback_allows(work, status)) {
		return status == FPGAECC_OK;
	}
	return fallback_ends(work, status,
			     software(self->software, signature, signature_len, input, len));
}

static const OSSL_DISPATCH signature_functions[] = {
	FUNCTION(SIGNATURE_FREECTX, context_free),
	FUNCTION(SIGNATURE_DUPCTX, context_dup),
	FUNCTION(SIGNATURE_GET_CTX_PARAMS, context_get_params),
	FUNCTION(SIGNATURE_SET_CTX_PARAMS, set_params),
	FUNCTION(SIGNATURE_SIGN_INIT, sign_init),
	FUNCTION(SIGNATURE_SIGN_MESSAGE_INIT, sign_message_init),
	FUNCTION(SIGNATURE_DIGEST_SIGN_INIT, digest_init),
	FUNCTION(SIGNATURE_SIGN, sign),
	FUNCTION(SIGNATURE_DIGEST_SIGN, sign),
	FUNCTION(SIGNATURE_VERIFY_INIT, verify_init),
	FUNCTION(SIGNATURE_VERIFY_MESSAGE_INIT, verify_message_init),
	FUNCTION(SIGNATURE_DIGEST_VERIFY_INIT, digest_init),
	FUNCTION(SIGNATURE_VERIFY, verify),
	FUNCTION(SIGNATURE_DIGEST_VERIFY, verify),
	FUNCTION(SIGNATURE_QUERY_KEY_TYPES, NULL),
	{ 0, NULL },
};

const family ed25519_family = {
	.read_numbers = read_numbers,
	.free_numbers = free_numbers,
	.generating = { OFFLOAD_ED25519_SIGN, "Ed25519 key generation" },
	.generate = generate,
	.signing = { OFFLOAD_ED25519_SIGN, "Ed25519 signing" },
	.verifying = { OFFLOAD_ED25519_VERIFY, "Ed25519 verification" },
	.signature_functions = signature_functions,
	.context_extra = sizeof(variant),
};
