/* SPDX-License-Identifier: MIT */
#include "key.h"

#include <string.h>

#include <openssl/core_object.h>
#include <openssl/crypto.h>
#include <openssl/err.h>
#include <openssl/params.h>

#include "compact.h"
#include "offload/errors.h"

static void free_forms(const algorithm *type, void *software, void *numbers)
{
	if (software != NULL) {
		SOFTWARE(type, keymgmt_free, KEYMGMT_FREE)(software);
	}
	if (numbers != NULL) {
		type->family->free_numbers(numbers);
	}
}

key *key_new(const algorithm *type, void *software, void *numbers)
{
	key *self = OPENSSL_malloc(sizeof *self);

	if (self == NULL) {
		free_forms(type, software, numbers);
		return NULL;
	}
	*self = (key){ .type = type, .references = 1, .software = software, .numbers = numbers };
	return self;
}

key *key_wrap(const algorithm *type, void *software)
{
	return software != NULL ? key_new(type, software, NULL) : NULL;
}

key *key_hold(key *self)
{
	if (self != NULL) {
		self->references++;
	}
	return self;
}

void key_release(key *self)
{
	if (self != NULL && --self->references == 0) {
		free_forms(self->type, self->software, self->numbers);
		stored_release(self->stored);
		OPENSSL_free(self);
	}
}

int key_deliver(key *self, const char *type_name, OSSL_CALLBACK *deliver, void *recipient)
{
	int object_type = OSSL_OBJECT_PKEY;
	void *reference = self;
	const OSSL_PARAM object[] = {
		OSSL_PARAM_int(OSSL_OBJECT_PARAM_TYPE, &object_type),
		OSSL_PARAM_construct_utf8_string(OSSL_OBJECT_PARAM_DATA_TYPE, (char *)type_name, 0),
		OSSL_PARAM_octet_string(OSSL_OBJECT_PARAM_REFERENCE, &reference, sizeof reference),
		OSSL_PARAM_END,
	};

	return deliver(object, recipient);
}

bool key_may_be_read(const key *self, int selection)
{
	if (self->stored != NULL && (selection & OSSL_KEYMGMT_SELECT_PRIVATE_KEY) != 0) {
		offload_raise(OFFLOAD_REASON_KEY_SECRET, STORED_SCHEME ":%s",
			      self->stored->info.name);
		return false;
	}
	return true;
}

void *software_new(const algorithm *type)
{
	void *software = require_software_context(type);

	return software != NULL ? SOFTWARE(type, keymgmt_new, KEYMGMT_NEW)(software) : NULL;
}

void *software_import(const algorithm *type, int selection, const OSSL_PARAM params[])
{
	void *object = software_new(type);

	if (object != NULL &&
	    !SOFTWARE(type, keymgmt_import, KEYMGMT_IMPORT)(object, selection, params)) {
		free_forms(type, object, NULL);
		return NULL;
	}
	return object;
}

void *key_software(key *self)
{
	void *first = self->software;

	self->used = true;
	if (first != NULL) {
		return first;
	}
	void *made = self->numbers != NULL ? self->type->family->compact->to_software(self)
					   : software_new(self->type);
	if (made == NULL || atomic_compare_exchange_strong(&self->software, &first, made)) {
		return made;
	}
	free_forms(self->type, made, NULL);
	return first; /* another thread's */
}

const void *key_numbers(key *self)
{
	void *first = self->numbers;

	self->used = true;
	if (first != NULL) {
		return first;
	}
	void *made = key_software(self) != NULL ? self->type->family->read_numbers(self) : NULL;
	if (made == NULL || atomic_compare_exchange_strong(&self->numbers, &first, made)) {
		return made;
	}
	free_forms(self->type, NULL, made);
	return first; /* another thread's */
}

void *key_software_to_change(key *self)
{
	void *software = key_software(self);

	if (software != NULL) {
		free_forms(self->type, NULL, atomic_exchange(&self->numbers, NULL));
	}
	return software;
}

struct recipient {
	OSSL_CALLBACK *callback;
	void *argument;
};

/* The parameters are software's temporary copies, which it wipes only if the key's own are secure.
 */
static int pass_and_wipe(const OSSL_PARAM params[], void *data)
{
	const struct recipient *to = data;
	const int result = to->callback(params, to->argument);

	for (; params->key != NULL; params++) {
		if (params->data_type == OSSL_PARAM_UNSIGNED_INTEGER ||
		    strcmp(params->key, OSSL_PKEY_PARAM_PRIV_KEY) == 0) {
			OPENSSL_cleanse(params->data, params->data_size);
		}
	}
	return result;
}

int key_export(const key *self, int selection, OSSL_CALLBACK *callback, void *argument)
{
	return SOFTWARE(self->type, keymgmt_export,
			KEYMGMT_EXPORT)(self->software, selection, pass_and_wipe,
					&(struct recipient){ callback, argument });
}

bool key_read(const key *self, OSSL_CALLBACK *reader, void *argument)
{
	ERR_set_mark();
	const int ok = key_export(self, OSSL_KEYMGMT_SELECT_ALL, reader, argument);
	ERR_pop_to_mark();
	return ok;
}

BIGNUM *read_number(bool *ok, const OSSL_PARAM params[], const char *name, bool secret)
{
	const OSSL_PARAM *param = OSSL_PARAM_locate_const(params, name);

	if (param == NULL) {
		return NULL;
	}
	BIGNUM *value = secret ? BN_secure_new() : BN_new();
	if (value != NULL && secret) {
		BN_set_flags(value, BN_FLG_CONSTTIME);
	}
	if (value == NULL || !OSSL_PARAM_get_BN(param, &value)) {
		BN_clear_free(value);
		*ok = false;
		return NULL;
	}
	return value;
}
