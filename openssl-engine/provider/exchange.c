/* SPDX-License-Identifier: MIT */
/* Key agreement: what ECDH, DH and X25519 do with a raw secret. */
#include <string.h>

#include <openssl/err.h>
#include <openssl/kdf.h>
#include <openssl/params.h>

#include "compact.h"
#include "context.h"
#include "fallback.h"

/* What the secret is to go through, as in CMS. */
typedef struct kdf {
	char type[MAX_ALGORITHM_NAME + 1]; /* empty if nothing */
	char digest[MAX_ALGORITHM_NAME + 1];
	char cipher[MAX_ALGORITHM_NAME + 1];
	void *salt;
	size_t salt_len, output_len;
} kdf;

static const family *family_of(const context *self)
{
	return self->algorithm->family;
}

static bool note_padding(context *self, const OSSL_PARAM params[])
{
	const OSSL_PARAM *param = OSSL_PARAM_locate_const(params, OSSL_EXCHANGE_PARAM_PAD);
	unsigned pad = self->pad;

	if (param != NULL && family_of(self) == &dh_family && !OSSL_PARAM_get_uint(param, &pad)) {
		return false;
	}
	self->pad = pad != 0;
	return true;
}

static int set_params(void *self, const OSSL_PARAM params[])
{
	const int result = context_set_params(self, params);

	return result > 0 ? note_padding(self, params) : result;
}

static int software_set_peer(const context *self, key *peer)
{
	return key_software(peer) != NULL
		       ? SOFTWARE(self->algorithm, keyexch_set_peer,
				  KEYEXCH_SET_PEER)(self->software, peer->software)
		       : 0;
}

static bool catch_up(context *self)
{
	return key_software(self->key) != NULL &&
	       SOFTWARE(self->algorithm, keyexch_init,
			KEYEXCH_INIT)(self->software, self->key->software, NULL) > 0 &&
	       (self->peer == NULL || software_set_peer(self, self->peer) > 0);
}

/* Software has nothing to check in an exchange in a named group with no parameters. */
static int init(void *data, void *new_key, const OSSL_PARAM params[])
{
	context *self = data;

	if (self->software == NULL && self->key == NULL && new_key != NULL &&
	    (params == NULL || params->key == NULL) && named_group_of(new_key) != NULL) {
		self->catch_up = catch_up;
		return context_take_key(&self->key, new_key);
	}
	const int result = context_init(self, OSSL_FUNC_KEYEXCH_INIT, new_key, params);
	return result > 0 ? note_padding(self, params) : result;
}

static int set_peer(void *data, void *given)
{
	context *self = data;
	key *peer = NULL;
	int result = 0;

	if (!context_take_key(&peer, given) || peer == NULL) {
		return 0;
	}
	if (self->software == NULL && self->key != NULL && named_group_of(peer) != NULL &&
	    named_group_of(peer) == named_group_of(self->key)) {
		result = 1;
	} else if (context_software(self) != NULL) {
		result = software_set_peer(self, peer);
	}
	key_release(result > 0 ? self->peer : peer);
	self->peer = result > 0 ? peer : self->peer;
	return result;
}

static bool read_kdf(kdf *k, context *self)
{
	k->type[0] = '\0';
	k->salt = NULL;
	OSSL_PARAM request[] = {
		OSSL_PARAM_octet_ptr(OSSL_EXCHANGE_PARAM_KDF_UKM, &k->salt, 0),
		OSSL_PARAM_size_t(OSSL_EXCHANGE_PARAM_KDF_OUTLEN, &k->output_len),
		OSSL_PARAM_END,
	};

	if (self->software == NULL || family_of(self) == &x25519_family) {
		return true;
	}
	const bool ok = context_get_name(self, OSSL_EXCHANGE_PARAM_KDF_TYPE, k->type) &&
			(k->type[0] == '\0' ||
			 (context_get_name(self, OSSL_EXCHANGE_PARAM_KDF_DIGEST, k->digest) &&
			  context_get_name(self, OSSL_KDF_PARAM_CEK_ALG, k->cipher) &&
			  context_get_params(self, request)));
	k->salt_len = k->salt != NULL ? request->return_size : 0;
	return ok;
}

/* X9.63 takes the salt as its shared information. X9.42 takes it, if any, with a cipher's name. */
static bool run_kdf(kdf *k, const context *self, output out, number *secret)
{
	const bool x942 = family_of(self) == &dh_family;
	OSSL_PARAM params[5] = {
		OSSL_PARAM_construct_utf8_string(OSSL_KDF_PARAM_DIGEST, k->digest, 0),
		OSSL_PARAM_octet_string(OSSL_KDF_PARAM_KEY, secret->data, secret->len),
	};
	size_t count = 2;

	if (k->salt != NULL || !x942) {
		params[count++] = OSSL_PARAM_construct_octet_string(
			x942 ? OSSL_KDF_PARAM_UKM : OSSL_KDF_PARAM_INFO, k->salt, k->salt_len);
	}
	if (x942) {
		params[count] =
			OSSL_PARAM_construct_utf8_string(OSSL_KDF_PARAM_CEK_ALG, k->cipher, 0);
	}
	EVP_KDF *method = EVP_KDF_fetch(self->algorithm->owner->library, k->type, NULL);
	EVP_KDF_CTX *run = EVP_KDF_CTX_new(method);
	const bool ok = run != NULL && EVP_KDF_derive(run, out.data, k->output_len, params) > 0;

	EVP_KDF_CTX_free(run);
	EVP_KDF_free(method);
	if (ok) {
		*out.len = k->output_len;
	}
	return ok;
}

/* ECDH gives a short buffer the start of the secret. DH drops leading zeros unless told to pad. */
static void copy_secret(const context *self, output out, const number *secret)
{
	size_t zeros = 0;

	if (family_of(self) == &dh_family && !self->pad) {
		unsigned leading = 1;

		for (size_t i = 0; i < secret->len; i++) {
			leading &= secret->data[i] == 0;
			zeros += leading;
		}
		memset(out.data, 0, secret->len);
	}
	*out.len = secret->len - zeros < out.room ? secret->len - zeros : out.room;
	memcpy(out.data, secret->data + zeros, *out.len);
}

static int software_derive(context *self, output out)
{
	return context_software(self) != NULL
		       ? SOFTWARE(self->algorithm, keyexch_derive,
				  KEYEXCH_DERIVE)(self->software, out.data, out.len, out.room)
		       : 0;
}

/* 0 unless the exchange has what it needs, and has not needed software. */
static size_t plain_length(const context *self)
{
	const key_outline *own =
		self->software == NULL && self->peer != NULL ? key_numbers(self->key) : NULL;

	return own != NULL && own->private_status == FPGAECC_OK ? own->group->secret_len : 0;
}

static int derive_length(context *self, size_t *len)
{
	if (plain_length(self) == 0) {
		return software_derive(self, (output){ .len = len });
	}
	*len = plain_length(self);
	return 1;
}

static fpgaecc_status check_request(kdf *k, context *self, output out)
{
	size_t len = plain_length(self);

	if (self->key == NULL || self->peer == NULL || !read_kdf(k, self)) {
		return FPGAECC_ERR_ARGUMENT;
	}
	if (k->type[0] != '\0') {
		/* Software would compute the secret before it missed either name. */
		if (k->digest[0] == '\0' ||
		    (family_of(self) == &dh_family && k->cipher[0] == '\0')) {
			return FPGAECC_ERR_UNSUPPORTED;
		}
		return k->output_len <= out.room ? FPGAECC_OK : FPGAECC_ERR_ARGUMENT;
	}
	if (family_of(self) == &ec_family) {
		return out.room > 0 ? FPGAECC_OK : FPGAECC_ERR_UNSUPPORTED;
	}
	if (len == 0) {
		ERR_set_mark();
		derive_length(self, &len);
		ERR_pop_to_mark();
	}
	return len > 0 && len <= out.room ? FPGAECC_OK : FPGAECC_ERR_ARGUMENT;
}

static int derive(void *data, unsigned char *buffer, size_t *len, size_t room)
{
	context *self = data;
	const task *work = &family_of(self)->deriving;
	const output out = { buffer, len, room };
	kdf k;

	if (buffer == NULL) {
		return derive_length(self, len);
	}
	fpgaecc_status status =
		is_chosen_with(self->key, work) ? check_request(&k, self, out) : NOT_CHOSEN;
	number secret;

	if (status == FPGAECC_OK) {
		status = family_of(self)->derive(self, &secret);
	}
	bool done = status == FPGAECC_OK;
	if (done && k.type[0] != '\0') {
		done = run_kdf(&k, self, out, &secret);
	} else if (done) {
		copy_secret(self, out, &secret);
	}
	explicit_bzero(&secret, sizeof secret);
	if (status == FPGAECC_OK || status == FPGAECC_ERR_AT_INFINITY ||
	    !fallback_allows_with(self->key, work, status)) {
		return done;
	}
	return fallback_ends(work, status, software_derive(self, out));
}

#define DEFINE_ENTRY_POINTS(slot) DEFINE_CONTEXT_ENTRY_POINTS(KEYEXCH, slot)
#define ENTRY_POINTS(slot) CONTEXT_ENTRY_POINTS(KEYEXCH, slot)

FOR_8_SLOTS(DEFINE_ENTRY_POINTS)
static const OSSL_DISPATCH entry_points[] = { FOR_8_SLOTS(ENTRY_POINTS) };

static const OSSL_DISPATCH functions[] = {
	FUNCTION(KEYEXCH_FREECTX, context_free),
	FUNCTION(KEYEXCH_DUPCTX, context_dup),
	FUNCTION(KEYEXCH_GET_CTX_PARAMS, context_get_params),
	FUNCTION(KEYEXCH_SET_CTX_PARAMS, set_params),
	FUNCTION(KEYEXCH_INIT, init),
	FUNCTION(KEYEXCH_SET_PEER, set_peer),
	FUNCTION(KEYEXCH_DERIVE, derive),
	{ 0, NULL },
};

DEFINE_INTERFACE(exchange_interface, KEYEXCH, 8);
