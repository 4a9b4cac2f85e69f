/* SPDX-License-Identifier: MIT */
/* X25519's keys and agreement. */
#include <string.h>
#include <strings.h>

#include <openssl/crypto.h>
#include <openssl/err.h>
#include <openssl/params.h>
#include <openssl/rand.h>

#include "compact.h"
#include "context.h"
#include "offload/pause.h"

#define GROUP_NAME "X25519"

typedef struct x25519_numbers {
	key_outline outline;
	uint8_t private_key[FPGAECC_X25519_BYTES], public_key[FPGAECC_X25519_BYTES];
} x25519_numbers;

/* There is only one, so it need not be named. */
static const named_group *group_called(const algorithm *type, const char *name)
{
	if (name[0] != '\0' && strcasecmp(name, GROUP_NAME) != 0) {
		return NULL;
	}
	const named_group *found = named_group_find(type, GROUP_NAME);
	named_group *made = found == NULL ? OPENSSL_malloc(sizeof *made) : NULL;

	if (made == NULL) {
		return found;
	}
	*made = (named_group){ .type = type,
			       .name = GROUP_NAME,
			       .secret_len = FPGAECC_X25519_BYTES,
			       .every_value_is_valid = true };
	return named_group_add(made, key_new(type, NULL, NULL));
}

static void free_group(named_group *group)
{
	OPENSSL_free(group);
}

static key_outline *new_numbers(const named_group *group)
{
	key_outline *self = OPENSSL_secure_zalloc(sizeof(x25519_numbers));

	if (self != NULL) {
		*self = (key_outline){ group, true, FPGAECC_ERR_NO_PRIVATE_KEY,
				       FPGAECC_ERR_NO_PUBLIC_KEY };
	}
	return self;
}

static void *read_numbers(const key *source)
{
	const algorithm *type = source->type;
	x25519_numbers *self = (x25519_numbers *)new_numbers(group_called(type, ""));

	if (self == NULL) {
		return NULL;
	}
	OSSL_PARAM request[] = {
		OSSL_PARAM_octet_string(OSSL_PKEY_PARAM_PRIV_KEY, self->private_key,
					FPGAECC_X25519_BYTES),
		OSSL_PARAM_octet_string(OSSL_PKEY_PARAM_PUB_KEY, self->public_key,
					FPGAECC_X25519_BYTES),
		OSSL_PARAM_END,
	};
	const bool ok =
		SOFTWARE(type, keymgmt_get_params, KEYMGMT_GET_PARAMS)(source->software, request);
	if (ok && OSSL_PARAM_modified(&request[0])) {
		self->outline.private_status = FPGAECC_OK;
	}
	if (ok && SOFTWARE(type, keymgmt_has, KEYMGMT_HAS)(source->software,
							   OSSL_KEYMGMT_SELECT_PUBLIC_KEY)) {
		self->outline.public_status = FPGAECC_OK;
	}
	self->outline.is_standard = false; /* software's object may have a property query */
	return self;
}

static void free_numbers(void *numbers)
{
	OPENSSL_secure_clear_free(numbers, sizeof(x25519_numbers));
}

/* Imports whatever values there are into software's object. */
static bool import_values(const algorithm *type, void *software, const x25519_numbers *values)
{
	const OSSL_PARAM params[] = {
		OSSL_PARAM_octet_string(OSSL_PKEY_PARAM_PRIV_KEY, (void *)values->private_key,
					FPGAECC_X25519_BYTES),
		OSSL_PARAM_octet_string(OSSL_PKEY_PARAM_PUB_KEY, (void *)values->public_key,
					FPGAECC_X25519_BYTES),
		OSSL_PARAM_END,
	};
	const bool has_private = values->outline.private_status == FPGAECC_OK;

	return values->outline.public_status != FPGAECC_OK ||
	       SOFTWARE(type, keymgmt_import, KEYMGMT_IMPORT)(software, OSSL_KEYMGMT_SELECT_KEYPAIR,
							      &params[has_private ? 0 : 1]);
}

static void *to_software(const key *self)
{
	void *software = software_new(self->type);

	if (software != NULL && !import_values(self->type, software, self->numbers)) {
		SOFTWARE(self->type, keymgmt_free, KEYMGMT_FREE)(software);
		return NULL;
	}
	return software;
}

static void get_public(public_value *out, const key_outline *numbers)
{
	out->len = FPGAECC_X25519_BYTES;
	memcpy(out->data, ((const x25519_numbers *)numbers)->public_key, out->len);
}

/* As in software, the key loses its private part. */
static bool set_public(key_outline *numbers, fpgaecc_bytes value)
{
	x25519_numbers *self = (x25519_numbers *)numbers;

	if (value.len != FPGAECC_X25519_BYTES) {
		return false;
	}
	memcpy(self->public_key, value.data, value.len);
	OPENSSL_cleanse(self->private_key, sizeof self->private_key);
	numbers->public_status = FPGAECC_OK;
	numbers->private_status = FPGAECC_ERR_NO_PRIVATE_KEY;
	return true;
}

static fpgaecc_status draw_values(x25519_numbers *values, OSSL_LIB_CTX *library)
{
	if (RAND_priv_bytes_ex(library, values->private_key, FPGAECC_X25519_BYTES, 0) <= 0) {
		return FPGAECC_ERR_RANDOM;
	}
	/* Stored clamped as RFC 7748 describes, like software's keys. */
	values->private_key[0] &= 0xf8;
	values->private_key[FPGAECC_X25519_BYTES - 1] &= 0x7f;
	values->private_key[FPGAECC_X25519_BYTES - 1] |= 0x40;
	return offload_x25519(values->public_key, values->private_key, NULL);
}

static key *key_with(generation *self, x25519_numbers *values)
{
	key *made = compact_generate(self);

	if (made != NULL) {
		x25519_numbers *numbers = made->numbers;

		values->outline.group = numbers->outline.group;
		*numbers = *values;
		return made;
	}
	made = generation_empty_key(self);
	if (made != NULL && !import_values(self->type, made->software, values)) {
		key_release(made);
		return NULL;
	}
	return made;
}

static fpgaecc_status generate(generation *self, key **fresh)
{
	x25519_numbers values = { .outline = { NULL, true, FPGAECC_OK, FPGAECC_OK } };
	guard values_guard;

	guard_secret(&values_guard, &values, sizeof values);
	fpgaecc_status status = draw_values(&values, self->type->owner->library);
	if (status == FPGAECC_OK) {
		*fresh = key_with(self, &values);
		status = *fresh != NULL ? FPGAECC_OK : FPGAECC_ERR_NO_MEMORY;
	}
	guard_end(&values_guard);
	return status;
}

static fpgaecc_status derive(context *self, number *secret)
{
	const x25519_numbers *own = key_numbers(self->key);
	const x25519_numbers *peer = key_numbers(self->peer);

	if (own == NULL || peer == NULL) {
		return FPGAECC_ERR_NO_MEMORY;
	}
	if (own->outline.private_status != FPGAECC_OK ||
	    peer->outline.public_status != FPGAECC_OK) {
		return FPGAECC_ERR_ARGUMENT;
	}
	secret->len = FPGAECC_X25519_BYTES;
	const fpgaecc_status status =
		offload_x25519(secret->data, own->private_key, peer->public_key);

	if (status == FPGAECC_ERR_AT_INFINITY) {
		ERR_raise(ERR_LIB_PROV, PROV_R_FAILED_DURING_DERIVATION);
	}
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

const family x25519_family = {
	.read_numbers = read_numbers,
	.free_numbers = free_numbers,
	.compact = &compact,
	.generating = { OFFLOAD_X25519, "X25519" },
	.generate = generate,
	.deriving = { OFFLOAD_X25519, "X25519" },
	.derive = derive,
};
