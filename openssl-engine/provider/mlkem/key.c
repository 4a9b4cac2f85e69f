/* SPDX-License-Identifier: MIT */
/* ML-KEM's keys and their generation. */
#include <stdlib.h>
#include <string.h>

#include <openssl/crypto.h>
#include <openssl/params.h>
#include <openssl/rand.h>

#include "mlkem.h"
#include "offload/pause.h"

enum {
	Q = 3329,
	RHO_BYTES = 32
};

/* Each parameter set is an algorithm of its own, whose first name ends in the number. */
static uint32_t set_of(const algorithm *which)
{
	return (uint32_t)strtoul(which->names + strlen(MLKEM_STEM), NULL, 10);
}

/* It has one group, and software ignores a name for that. */
static const named_group *group_called(const algorithm *type, const char *name)
{
	const named_group *found = named_group_find(type, type->names);
	named_group *made = found == NULL ? OPENSSL_malloc(sizeof *made) : NULL;

	(void)name;
	if (made == NULL) {
		return found;
	}
	*made = (named_group){ .type = type, .name = type->names, .every_value_is_valid = true };
	return named_group_add(made, key_new(type, NULL, NULL));
}

static void free_group(named_group *group)
{
	OPENSSL_free(group);
}

static key_outline *new_numbers(const named_group *group)
{
	mlkem_numbers *self = group != NULL ? OPENSSL_malloc(sizeof *self) : NULL;

	if (self == NULL) {
		return NULL;
	}
	self->outline =
		(key_outline){ group, true, FPGAECC_ERR_NO_PRIVATE_KEY, FPGAECC_ERR_NO_PUBLIC_KEY };
	self->set = set_of(group->type);
	self->secrets = NULL;
	return &self->outline;
}

static void free_numbers(void *numbers)
{
	mlkem_numbers *self = numbers;

	OPENSSL_secure_clear_free(self->secrets, sizeof *self->secrets);
	OPENSSL_free(self);
}

static bool make_room_for_secrets(mlkem_numbers *self)
{
	self->secrets = OPENSSL_secure_zalloc(sizeof *self->secrets);
	return self->secrets != NULL;
}

/* Says whether software's object has that part. */
static bool read_part(const key *source, const char *name, uint8_t *out, size_t room)
{
	OSSL_PARAM request[] = { OSSL_PARAM_octet_string(name, out, room), OSSL_PARAM_END };

	return SOFTWARE(source->type, keymgmt_get_params, KEYMGMT_GET_PARAMS)(source->software,
									      request) &&
	       OSSL_PARAM_modified(request);
}

static void *read_numbers(const key *source)
{
	mlkem_numbers *self = (mlkem_numbers *)new_numbers(group_called(source->type, ""));

	if (self == NULL) {
		return NULL;
	}
	if (read_part(source, OSSL_PKEY_PARAM_PUB_KEY, self->public_key, sizeof self->public_key)) {
		self->outline.public_status = FPGAECC_OK;
	}
	if (SOFTWARE(source->type, keymgmt_has, KEYMGMT_HAS)(source->software,
							     OSSL_KEYMGMT_SELECT_PRIVATE_KEY)) {
		if (!make_room_for_secrets(self) ||
		    !read_part(source, OSSL_PKEY_PARAM_PRIV_KEY, self->secrets->private_key,
			       sizeof self->secrets->private_key)) {
			free_numbers(self);
			return NULL;
		}
		self->outline.private_status = FPGAECC_OK;
	}
	self->outline.is_standard = false; /* software's object may have a property query */
	return self;
}

/* Unlike an import, this gives just the key that software would have generated, with no self-test.
 */
static void *generate_again(const algorithm *type, mlkem_secrets *secrets)
{
	const OSSL_PARAM params[] = {
		OSSL_PARAM_octet_string(OSSL_PKEY_PARAM_ML_KEM_SEED, secrets->seed,
					sizeof secrets->seed),
		OSSL_PARAM_END,
	};
	void *generator = SOFTWARE(type, keymgmt_gen_init, KEYMGMT_GEN_INIT)(
		software_context(type), OSSL_KEYMGMT_SELECT_KEYPAIR, params);
	void *software = NULL;

	if (generator != NULL) {
		software = SOFTWARE(type, keymgmt_gen, KEYMGMT_GEN)(generator, NULL, NULL);
		SOFTWARE(type, keymgmt_gen_cleanup, KEYMGMT_GEN_CLEANUP)(generator);
	}
	return software;
}

static void *to_software(const key *source)
{
	mlkem_numbers *self = source->numbers;
	const OSSL_PARAM params[] = {
		OSSL_PARAM_octet_string(OSSL_PKEY_PARAM_PUB_KEY, self->public_key,
					FPGAECC_MLKEM_PUBLIC_KEY_BYTES(self->set)),
		OSSL_PARAM_END,
	};

	if (self->outline.private_status == FPGAECC_OK) {
		return generate_again(source->type, self->secrets);
	}
	return self->outline.public_status == FPGAECC_OK
		       ? software_import(source->type, OSSL_KEYMGMT_SELECT_PUBLIC_KEY, params)
		       : software_new(source->type);
}

static void get_public(public_value *out, const key_outline *numbers)
{
	const mlkem_numbers *self = (const mlkem_numbers *)numbers;

	out->len = FPGAECC_MLKEM_PUBLIC_KEY_BYTES(self->set);
	memcpy(out->data, self->public_key, out->len);
}

/* The modulus check of FIPS 203. The device makes it too, but software fails as early as this. */
static bool is_reduced(const uint8_t *vector, size_t len)
{
	uint32_t margins = 0;

	for (const uint8_t *at = vector; at < vector + len; at += 3) {
		const uint32_t pair = at[0] | (uint32_t)at[1] << 8 | (uint32_t)at[2] << 16;

		margins |= (Q - 1 - (pair & 0xfff)) | (Q - 1 - (pair >> 12));
	}
	return margins < 0x1000;
}

/* As in software, a key's value never changes once it has one. */
static bool set_public(key_outline *numbers, fpgaecc_bytes value)
{
	mlkem_numbers *self = (mlkem_numbers *)numbers;

	if (numbers->public_status == FPGAECC_OK ||
	    value.len != FPGAECC_MLKEM_PUBLIC_KEY_BYTES(self->set) ||
	    !is_reduced(value.data, value.len - RHO_BYTES)) {
		return false;
	}
	memcpy(self->public_key, value.data, value.len);
	numbers->public_status = FPGAECC_OK;
	return true;
}

fpgaecc_status mlkem_draw(uint8_t *out, size_t len, const given_seed *given, const algorithm *which)
{
	const unsigned strength = set_of(which) / 4;

	if (given->len == len) {
		memcpy(out, given->bytes, len);
		return FPGAECC_OK;
	}
	return RAND_priv_bytes_ex(which->owner->library, out, len, strength) > 0
		       ? FPGAECC_OK
		       : FPGAECC_ERR_RANDOM;
}

static void release_key(void *self)
{
	key_release(self);
}

static fpgaecc_status generate(generation *self, key **fresh)
{
	key *made = compact_generate(self);
	mlkem_numbers *numbers = made != NULL ? made->numbers : NULL;
	/* Not UNSUPPORTED, which for ML-KEM is no fallback. */
	fpgaecc_status status = self->has_other_params ? FPGAECC_ERR_FLAGS : FPGAECC_ERR_NO_MEMORY;
	guard key_guard;

	guard_resource(&key_guard, release_key, made);
	if (numbers != NULL && make_room_for_secrets(numbers)) {
		status = mlkem_draw(numbers->secrets->seed, FPGAECC_MLKEM_SEED_BYTES, &self->seed,
				    self->type);
		if (status == FPGAECC_OK) {
			status = offload_mlkem_keygen(numbers->secrets->private_key,
						      numbers->public_key, numbers->set,
						      numbers->secrets->seed);
		}
		if (status == FPGAECC_OK) {
			numbers->outline.private_status = numbers->outline.public_status =
				FPGAECC_OK;
			*fresh = key_hold(made);
		}
	}
	guard_end(&key_guard);
	return status;
}

static const compact_form compact = {
	.group_called = group_called,
	.free_group = free_group,
	.new_numbers = new_numbers,
	.to_software = to_software,
	.get_public = get_public,
	.set_public = set_public,
};

const family mlkem_family = {
	.read_numbers = read_numbers,
	.free_numbers = free_numbers,
	.compact = &compact,
	.generating = { OFFLOAD_MLKEM, "ML-KEM key generation" },
	.generate = generate,
};
