/* SPDX-License-Identifier: MIT */
/* Key encapsulation. RSA's and ML-KEM run in the device. HPKE's, over EC and X25519, falls back. */
#include <openssl/err.h>

#include "context.h"
#include "export_cache.h"
#include "fallback.h"
#include "mlkem/mlkem.h"
#include "rsa/rsa.h"

static bool is_mlkem(const context *self)
{
	return self->algorithm->family == &mlkem_family;
}

static int init(context *self, int function_id, key *new_key, const OSSL_PARAM params[])
{
	return (is_mlkem(self) ? mlkem_init : context_init)(self, function_id, new_key, params);
}

static int set_params(void *self, const OSSL_PARAM params[])
{
	return is_mlkem(self) ? mlkem_set_params(self, params) : context_set_params(self, params);
}

static int encapsulate_init(void *self, void *new_key, const OSSL_PARAM params[])
{
	return init(self, OSSL_FUNC_KEM_ENCAPSULATE_INIT, new_key, params);
}

static int decapsulate_init(void *self, void *new_key, const OSSL_PARAM params[])
{
	return init(self, OSSL_FUNC_KEM_DECAPSULATE_INIT, new_key, params);
}

static int auth_init(context *self, int function_id, key *new_key, key *sender,
		     const OSSL_PARAM params[])
{
	if (new_key == NULL || sender == NULL || context_software(self) == NULL ||
	    !export_cache_check(sender) || !context_take_key(&self->key, new_key) ||
	    !context_take_key(&self->peer, sender) || key_software(self->key) == NULL ||
	    key_software(self->peer) == NULL) {
		return 0;
	}
	return OSSL_FUNC_kem_auth_encapsulate_init(software_entry(self->algorithm, function_id))(
		self->software, self->key->software, self->peer->software, params);
}

static int auth_encapsulate_init(void *self, void *new_key, void *sender, const OSSL_PARAM params[])
{
	return auth_init(self, OSSL_FUNC_KEM_AUTH_ENCAPSULATE_INIT, new_key, sender, params);
}

static int auth_decapsulate_init(void *self, void *new_key, void *sender, const OSSL_PARAM params[])
{
	return auth_init(self, OSSL_FUNC_KEM_AUTH_DECAPSULATE_INIT, new_key, sender, params);
}

static const task *task_of(const context *self, const task *if_rsa)
{
	const family *keys = self->algorithm->family;

	return keys == &rsa_family ? if_rsa : &keys->deriving;
}

/* Software gives the length of a result only if it would go on to compute it. */
static fpgaecc_status check_request(const context *self, const task *work, const size_t *room)
{
	size_t len = 0;

	if (!is_chosen_with(self->key, work) || self->algorithm->family != &rsa_family) {
		return FPGAECC_ERR_UNSUPPORTED;
	}
	ERR_set_mark();
	const bool ready = SOFTWARE(self->algorithm, kem_decapsulate,
				    KEM_DECAPSULATE)(self->software, NULL, &len, NULL, 0) > 0;
	ERR_pop_to_mark();
	return ready && (room == NULL || *room >= len) ? FPGAECC_OK : FPGAECC_ERR_ARGUMENT;
}

static int succeed(size_t *first_len, size_t *second_len, size_t len)
{
	if (first_len != NULL) {
		*first_len = len;
	}
	if (second_len != NULL) {
		*second_len = len;
	}
	return 1;
}

static int encapsulate(void *data, unsigned char *out, size_t *out_len, unsigned char *secret,
		       size_t *secret_len)
{
	context *self = data;
	const task *work = task_of(self, &rsa_encrypting);
	OSSL_FUNC_kem_encapsulate_fn *software =
		SOFTWARE(self->algorithm, kem_encapsulate, KEM_ENCAPSULATE);
	size_t len = 0;

	if (is_mlkem(self)) {
		return mlkem_encapsulate(self, out, out_len, secret, secret_len);
	}
	if (out == NULL || secret == NULL) {
		return software(self->software, out, out_len, secret, secret_len);
	}
	fpgaecc_status status = check_request(self, work, out_len);
	if (status == FPGAECC_OK) {
		status = rsa_encapsulate(self->key, out, secret, &len);
	}
	if (status == FPGAECC_OK || !fallback_allows(work, status)) {
		return status == FPGAECC_OK && succeed(out_len, secret_len, len);
	}
	return fallback_ends(work, status,
			     software(self->software, out, out_len, secret, secret_len));
}

static int decapsulate(void *data, unsigned char *secret, size_t *secret_len,
		       const unsigned char *in, size_t in_len)
{
	context *self = data;
	const task *work = task_of(self, &rsa_decrypting);
	OSSL_FUNC_kem_decapsulate_fn *software =
		SOFTWARE(self->algorithm, kem_decapsulate, KEM_DECAPSULATE);

	if (is_mlkem(self)) {
		return mlkem_decapsulate(self, secret, secret_len, in, in_len);
	}
	if (secret == NULL) {
		return software(self->software, NULL, secret_len, in, in_len);
	}
	fpgaecc_status status = check_request(self, work, secret_len);
	if (status == FPGAECC_OK) {
		status = rsa_decapsulate(self->key, secret, (fpgaecc_bytes){ in, in_len });
	}
	if (status == FPGAECC_OK || !fallback_allows_with(self->key, work, status)) {
		return status == FPGAECC_OK && succeed(secret_len, NULL, in_len);
	}
	return fallback_ends(work, status,
			     software(self->software, secret, secret_len, in, in_len));
}

#define DEFINE_ENTRY_POINTS(slot) DEFINE_CONTEXT_ENTRY_POINTS(KEM, slot)
#define ENTRY_POINTS(slot) CONTEXT_ENTRY_POINTS(KEM, slot)

FOR_8_SLOTS(DEFINE_ENTRY_POINTS)
static const OSSL_DISPATCH entry_points[] = { FOR_8_SLOTS(ENTRY_POINTS) };

static const OSSL_DISPATCH functions[] = {
	FUNCTION(KEM_FREECTX, context_free),
	FUNCTION(KEM_DUPCTX, context_dup),
	FUNCTION(KEM_GET_CTX_PARAMS, context_get_params),
	FUNCTION(KEM_SET_CTX_PARAMS, set_params),
	FUNCTION(KEM_ENCAPSULATE_INIT, encapsulate_init),
	FUNCTION(KEM_AUTH_ENCAPSULATE_INIT, auth_encapsulate_init),
	FUNCTION(KEM_ENCAPSULATE, encapsulate),
	FUNCTION(KEM_DECAPSULATE_INIT, decapsulate_init),
	FUNCTION(KEM_AUTH_DECAPSULATE_INIT, auth_decapsulate_init),
	FUNCTION(KEM_DECAPSULATE, decapsulate),
	{ 0, NULL },
};

DEFINE_INTERFACE(kem_interface, KEM, 8);
