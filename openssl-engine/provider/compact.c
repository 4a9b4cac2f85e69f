/* SPDX-License-Identifier: MIT */
#include "compact.h"

#include <string.h>

#include <openssl/evp.h>
#include <openssl/params.h>

static const compact_form *form_of(const algorithm *type)
{
	return type->family->compact;
}

/* ---- Named groups. Their list only grows, so it needs no lock. ---- */

static const named_group *find(const named_group *list, const algorithm *type, const char *name)
{
	while (list != NULL && (list->type != type || strcmp(list->name, name) != 0)) {
		list = list->next;
	}
	return list;
}

const named_group *named_group_find(const algorithm *type, const char *name)
{
	return find(type->owner->named_groups, type, name);
}

static bool ask_sizes(named_group *group, key *sample)
{
	static const char *const names[KEY_SIZE_COUNT] = {
		OSSL_PKEY_PARAM_BITS,
		OSSL_PKEY_PARAM_SECURITY_BITS,
		OSSL_PKEY_PARAM_MAX_SIZE,
		OSSL_PKEY_PARAM_SECURITY_CATEGORY,
	};
	OSSL_PARAM request[KEY_SIZE_COUNT + 1] = { 0 };

	for (size_t i = 0; i < KEY_SIZE_COUNT; i++) {
		request[i] = OSSL_PARAM_construct_int(names[i], &group->sizes[i].value);
	}
	const bool ok = sample != NULL && key_software(sample) != NULL &&
			SOFTWARE(group->type, keymgmt_get_params,
				 KEYMGMT_GET_PARAMS)(sample->software, request);
	for (size_t i = 0; i < KEY_SIZE_COUNT; i++) {
		group->sizes[i].name = names[i];
		group->sizes[i].is_known = OSSL_PARAM_modified(&request[i]);
	}
	return ok;
}

const named_group *named_group_add(named_group *made, key *sample)
{
	const algorithm *type = made->type;
	const named_group *first = NULL;
	const bool has_sizes = ask_sizes(made, sample);

	key_release(sample);
	made->next = NULL;
	while (has_sizes && first == NULL) {
		if (atomic_compare_exchange_strong(&type->owner->named_groups, &made->next, made)) {
			return made;
		}
		first = find(made->next, type, made->name);
	}
	form_of(type)->free_group(made);
	return first;
}

void named_groups_free(provider *owner)
{
	named_group *next = NULL;

	for (named_group *each = owner->named_groups; each != NULL; each = next) {
		next = each->next;
		form_of(each->type)->free_group(each);
	}
}

static const key_outline *outline_of(key *self)
{
	return form_of(self->type) != NULL ? key_numbers(self) : NULL;
}

const named_group *named_group_of(key *self)
{
	const key_outline *outline = outline_of(self);

	return outline != NULL ? outline->group : NULL;
}

const named_group *standard_group_of(key *self)
{
	const key_outline *outline = outline_of(self);

	return outline != NULL && outline->is_standard ? outline->group : NULL;
}

/* ---- Keys ---- */

static key *new_key(const named_group *group)
{
	key_outline *numbers = group != NULL ? form_of(group->type)->new_numbers(group) : NULL;

	return numbers != NULL ? key_new(group->type, NULL, numbers) : NULL;
}

bool compact_has(const key *self, int selection)
{
	const key_outline *outline = self->numbers;

	return ((selection & OSSL_KEYMGMT_SELECT_PUBLIC_KEY) == 0 ||
		outline->public_status == FPGAECC_OK) &&
	       ((selection & OSSL_KEYMGMT_SELECT_PRIVATE_KEY) == 0 ||
		outline->private_status == FPGAECC_OK);
}

bool compact_public_is_valid(key *self)
{
	const key_outline *outline = outline_of(self);

	return outline != NULL && outline->group != NULL && outline->group->every_value_is_valid &&
	       outline->public_status == FPGAECC_OK;
}

static bool set_public(const algorithm *type, key_outline *numbers, const OSSL_PARAM *param)
{
	return param->data_type == OSSL_PARAM_OCTET_STRING && param->data != NULL &&
	       form_of(type)->set_public(numbers, (fpgaecc_bytes){ param->data, param->data_size });
}

static size_t count_params(const OSSL_PARAM params[])
{
	size_t count = 0;

	while (params != NULL && params[count].key != NULL) {
		count++;
	}
	return count;
}

/* The group of a peer's key, which for EC is a name and a value, and for ML-KEM only a value. */
static const named_group *group_of_peer(const algorithm *type, int selection,
					const OSSL_PARAM params[])
{
	const OSSL_PARAM *name = OSSL_PARAM_locate_const(params, OSSL_PKEY_PARAM_GROUP_NAME);

	if (type->family == &mlkem_family && (selection & OSSL_KEYMGMT_SELECT_KEYPAIR) != 0 &&
	    count_params(params) == 1) {
		return form_of(type)->group_called(type, "");
	}
	if (type->family == &ec_family &&
	    (selection & EVP_PKEY_PUBLIC_KEY) == EVP_PKEY_PUBLIC_KEY && count_params(params) == 2 &&
	    name != NULL && name->data_type == OSSL_PARAM_UTF8_STRING && name->data != NULL) {
		return form_of(type)->group_called(type, name->data);
	}
	return NULL;
}

bool compact_import(key *self, int selection, const OSSL_PARAM params[])
{
	const algorithm *type = self->type;
	const OSSL_PARAM *value = OSSL_PARAM_locate_const(params, OSSL_PKEY_PARAM_PUB_KEY);

	if (self->software != NULL || self->numbers != NULL || value == NULL) {
		return false;
	}
	const named_group *group = group_of_peer(type, selection, params);
	key_outline *numbers = group != NULL ? form_of(type)->new_numbers(group) : NULL;

	if (numbers != NULL && !set_public(type, numbers, value)) {
		type->family->free_numbers(numbers);
		return false;
	}
	self->numbers = numbers;
	return numbers != NULL;
}

/* The public part of an ML-KEM key, which is how a hybrid reads it. */
bool compact_export(int *result, key *self, int selection, OSSL_CALLBACK *recipient, void *argument)
{
	public_value value;

	if (self->type->family != &mlkem_family || !key_is_compact(self) ||
	    (selection & OSSL_KEYMGMT_SELECT_KEYPAIR) != OSSL_KEYMGMT_SELECT_PUBLIC_KEY ||
	    !compact_has(self, selection)) {
		return false;
	}
	form_of(self->type)->get_public(&value, self->numbers);
	const OSSL_PARAM params[] = {
		OSSL_PARAM_octet_string(OSSL_PKEY_PARAM_PUB_KEY, value.data, value.len),
		OSSL_PARAM_END,
	};
	*result = recipient(params, argument);
	return true;
}

/* Not for X25519: in early versions of OpenSSL, a copy of its parameters claims a public value. */
key *compact_duplicate(key *self, int selection)
{
	return self->type->family == &ec_family &&
			       selection == OSSL_KEYMGMT_SELECT_DOMAIN_PARAMETERS
		       ? new_key(standard_group_of(self))
		       : NULL;
}

static bool get_param(const key *self, OSSL_PARAM *param)
{
	const key_outline *outline = self->numbers;
	public_value value;

	if (param->data_type == OSSL_PARAM_INTEGER && param->data_size == sizeof(int)) {
		for (size_t i = 0; i < KEY_SIZE_COUNT; i++) {
			const struct key_size *size = &outline->group->sizes[i];

			if (strcmp(param->key, size->name) == 0) {
				return !size->is_known || OSSL_PARAM_set_int(param, size->value);
			}
		}
	}
	if (param->data_type != OSSL_PARAM_OCTET_STRING || outline->public_status != FPGAECC_OK ||
	    strcmp(param->key, OSSL_PKEY_PARAM_ENCODED_PUBLIC_KEY) != 0) {
		return false;
	}
	form_of(self->type)->get_public(&value, outline);
	return (param->data == NULL || param->data_size >= value.len) &&
	       OSSL_PARAM_set_octet_string(param, value.data, value.len);
}

bool compact_get_params(key *self, OSSL_PARAM params[])
{
	if (!key_is_compact(self) || params == NULL) {
		return false;
	}
	while (params->key != NULL && get_param(self, params)) {
		params++;
	}
	return params->key == NULL;
}

bool compact_set_params(key *self, const OSSL_PARAM params[])
{
	return key_is_compact(self) && params != NULL && params[0].key != NULL &&
	       params[1].key == NULL &&
	       strcmp(params->key, OSSL_PKEY_PARAM_ENCODED_PUBLIC_KEY) == 0 &&
	       set_public(self->type, self->numbers, params);
}

key *compact_generate(const generation *self)
{
	if (form_of(self->type) == NULL || self->has_other_params) {
		return NULL;
	}
	return new_key(self->template != NULL
			       ? standard_group_of(self->template)
			       : form_of(self->type)->group_called(self->type, self->group));
}
