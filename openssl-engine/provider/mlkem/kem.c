/* SPDX-License-Identifier: MIT */
/* ML-KEM's encapsulation and decapsulation. */
#include "../fallback.h"
#include "mlkem.h"
#include "offload/pause.h"

static const task encapsulating = { OFFLOAD_MLKEM, "ML-KEM encapsulation" };
static const task decapsulating = { OFFLOAD_MLKEM, "ML-KEM decapsulation" };

/* Says whether the caller asked for it. */
static int give_length(size_t *place, size_t len)
{
	if (place != NULL) {
		*place = len;
	}
	return place != NULL;
}

static bool start_software(context *self, int function_id)
{
	return key_software(self->key) != NULL &&
	       OSSL_FUNC_kem_encapsulate_init(software_entry(self->algorithm, function_id))(
		       self->software, self->key->software, NULL) > 0;
}

static bool catch_up_encapsulating(context *self)
{
	return start_software(self, OSSL_FUNC_KEM_ENCAPSULATE_INIT);
}

static bool catch_up_decapsulating(context *self)
{
	return start_software(self, OSSL_FUNC_KEM_DECAPSULATE_INIT);
}

int mlkem_init(context *self, int function_id, key *new_key, const OSSL_PARAM params[])
{
	const bool encapsulates = function_id == OSSL_FUNC_KEM_ENCAPSULATE_INIT;
	const key_outline *outline = new_key != NULL ? key_numbers(new_key) : NULL;

	if (outline != NULL && self->software == NULL && (params == NULL || params->key == NULL) &&
	    (encapsulates ? outline->public_status : outline->private_status) == FPGAECC_OK) {
		self->catch_up = encapsulates ? catch_up_encapsulating : catch_up_decapsulating;
		return context_take_key(&self->key, new_key);
	}
	const int result = context_init(self, function_id, new_key, params);

	seed_note(&self->seed, params, OSSL_KEM_PARAM_IKME, result > 0);
	return result;
}

int mlkem_set_params(context *self, const OSSL_PARAM params[])
{
	const int result = context_set_params(self, params);

	seed_note(&self->seed, params, OSSL_KEM_PARAM_IKME, result > 0);
	return result;
}

static fpgaecc_status encapsulate(context *self, const mlkem_numbers *numbers, unsigned char *out,
				  unsigned char *secret)
{
	uint8_t drawn[FPGAECC_MLKEM_MESSAGE_BYTES];
	guard drawn_guard;

	guard_secret(&drawn_guard, drawn, sizeof drawn);
	fpgaecc_status status = mlkem_draw(drawn, sizeof drawn, &self->seed, self->algorithm);
	if (status == FPGAECC_OK) {
		status =
			offload_mlkem_encaps(secret, out, numbers->set, numbers->public_key, drawn);
	}
	guard_end(&drawn_guard);

	/* Software's context has the seed too, and must not use it again. */
	if (status == FPGAECC_OK && self->seed.len > 0) {
		SOFTWARE(self->algorithm, kem_freectx, KEM_FREECTX)(self->software);
		self->software = NULL;
		self->catch_up = catch_up_encapsulating;
	}
	return status;
}

int mlkem_encapsulate(context *self, unsigned char *out, size_t *out_len, unsigned char *secret,
		      size_t *secret_len)
{
	const mlkem_numbers *numbers = key_numbers(self->key);

	if (numbers == NULL) {
		return 0;
	}
	const size_t len = FPGAECC_MLKEM_CIPHERTEXT_BYTES(numbers->set);
	fpgaecc_status status = FPGAECC_ERR_ARGUMENT;

	if (out == NULL) {
		return give_length(out_len, len) |
		       give_length(secret_len, FPGAECC_MLKEM_SECRET_BYTES);
	}
	if (is_chosen(&encapsulating) && secret != NULL && out_len != NULL && *out_len >= len &&
	    secret_len != NULL && *secret_len >= FPGAECC_MLKEM_SECRET_BYTES) {
		status = encapsulate(self, numbers, out, secret);
	}
	if (status == FPGAECC_OK) {
		seed_wipe(&self->seed);
		*out_len = len;
		*secret_len = FPGAECC_MLKEM_SECRET_BYTES;
		return 1;
	}
	if (!fallback_allows(&encapsulating, status) || context_software(self) == NULL) {
		return 0;
	}
	seed_wipe(&self->seed);
	return fallback_ends(&encapsulating, status,
			     SOFTWARE(self->algorithm, kem_encapsulate, KEM_ENCAPSULATE)(
				     self->software, out, out_len, secret, secret_len));
}

int mlkem_decapsulate(context *self, unsigned char *secret, size_t *secret_len,
		      const unsigned char *in, size_t in_len)
{
	const mlkem_numbers *numbers = key_numbers(self->key);
	fpgaecc_status status = FPGAECC_ERR_ARGUMENT;

	if (numbers == NULL) {
		return 0;
	}
	if (secret == NULL) {
		return give_length(secret_len, FPGAECC_MLKEM_SECRET_BYTES);
	}
	if (is_chosen(&decapsulating) && in_len == FPGAECC_MLKEM_CIPHERTEXT_BYTES(numbers->set) &&
	    (secret_len == NULL || *secret_len >= FPGAECC_MLKEM_SECRET_BYTES)) {
		status = offload_mlkem_decaps(secret, numbers->set, numbers->secrets->private_key,
					      in);
	}
	if (status == FPGAECC_OK) {
		give_length(secret_len, FPGAECC_MLKEM_SECRET_BYTES);
		return 1;
	}
	if (!fallback_allows(&decapsulating, status) || context_software(self) == NULL) {
		return 0;
	}
	return fallback_ends(&decapsulating, status,
			     SOFTWARE(self->algorithm, kem_decapsulate, KEM_DECAPSULATE)(
				     self->software, secret, secret_len, in, in_len));
}
