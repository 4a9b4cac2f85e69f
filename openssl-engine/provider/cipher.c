/* SPDX-License-Identifier: MIT */
/* RSA encryption and decryption. */
#include "context.h"
#include "fallback.h"
#include "rsa/rsa.h"

/* Software's functions for both directions have the same type. */
static int software_run(const context *self, int function_id, output out, fpgaecc_bytes in)
{
	return OSSL_FUNC_asym_cipher_encrypt(software_entry(self->algorithm, function_id))(
		self->software, out.data, out.len, out.room, in.data, in.len);
}

static int fall_back(const context *self, int function_id, const task *work, fpgaecc_status status,
		     output out, fpgaecc_bytes in)
{
	return fallback_allows_with(self->key, work, status)
		       ? fallback_ends(work, status, software_run(self, function_id, out, in))
		       : 0;
}

static int encrypt_init(void *self, void *new_key, const OSSL_PARAM params[])
{
	return context_init(self, OSSL_FUNC_ASYM_CIPHER_ENCRYPT_INIT, new_key, params);
}

static int decrypt_init(void *self, void *new_key, const OSSL_PARAM params[])
{
	return context_init(self, OSSL_FUNC_ASYM_CIPHER_DECRYPT_INIT, new_key, params);
}

static int encrypt(void *self, unsigned char *buffer, size_t *len, size_t room,
		   const unsigned char *data, size_t data_len)
{
	const task *work = &rsa_encrypting;
	const output out = { buffer, len, room };
	const fpgaecc_bytes in = { data, data_len };

	if (buffer == NULL) {
		return software_run(self, OSSL_FUNC_ASYM_CIPHER_ENCRYPT, out, in);
	}
	const fpgaecc_status status = is_chosen(work) ? rsa_encrypt(self, out, in) : NOT_CHOSEN;
	return status == FPGAECC_OK
		       ? 1
		       : fall_back(self, OSSL_FUNC_ASYM_CIPHER_ENCRYPT, work, status, out, in);
}

static int decrypt(void *object, unsigned char *buffer, size_t *len, size_t room,
		   const unsigned char *data, size_t data_len)
{
	context *self = object;
	const task *work = &rsa_decrypting;
	const output out = { buffer, len, room };
	const fpgaecc_bytes in = { data, data_len };
	int verdict = 0;

	if (buffer == NULL) {
		return software_run(self, OSSL_FUNC_ASYM_CIPHER_DECRYPT, out, in);
	}
	const fpgaecc_status status =
		is_chosen_with(self->key, work) ? rsa_decrypt(self, &verdict, out, in) : NOT_CHOSEN;
	return status == FPGAECC_OK
		       ? verdict
		       : fall_back(self, OSSL_FUNC_ASYM_CIPHER_DECRYPT, work, status, out, in);
}

#define DEFINE_ENTRY_POINTS(slot) DEFINE_CONTEXT_ENTRY_POINTS(ASYM_CIPHER, slot)
#define ENTRY_POINTS(slot) CONTEXT_ENTRY_POINTS(ASYM_CIPHER, slot)

FOR_8_SLOTS(DEFINE_ENTRY_POINTS)
static const OSSL_DISPATCH entry_points[] = { FOR_8_SLOTS(ENTRY_POINTS) };

static const OSSL_DISPATCH functions[] = {
	FUNCTION(ASYM_CIPHER_FREECTX, context_free),
	FUNCTION(ASYM_CIPHER_DUPCTX, context_dup),
	FUNCTION(ASYM_CIPHER_GET_CTX_PARAMS, context_get_params),
	FUNCTION(ASYM_CIPHER_SET_CTX_PARAMS, context_set_params),
	FUNCTION(ASYM_CIPHER_ENCRYPT_INIT, encrypt_init),
	FUNCTION(ASYM_CIPHER_ENCRYPT, encrypt),
	FUNCTION(ASYM_CIPHER_DECRYPT_INIT, decrypt_init),
	FUNCTION(ASYM_CIPHER_DECRYPT, decrypt),
	{ 0, NULL },
};

DEFINE_INTERFACE(cipher_interface, ASYM_CIPHER, 8);
