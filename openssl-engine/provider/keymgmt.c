/* SPDX-License-Identifier: MIT */
/* Key management. Software answers whatever compact.h cannot from a key's numbers. */
#include <openssl/params.h>

#include "compact.h"
#include "export_cache.h"

static void *create(const algorithm *type)
{
	export_cache_note_new();
	return require_software_context(type) != NULL ? key_new(type, NULL, NULL) : NULL;
}

/* A decoder's reference is the address of a pointer to the key. */
static void *load(const void *reference, size_t size)
{
	return size == sizeof(void *) ? key_hold(*(void *const *)reference) : NULL;
}

static void destroy(void *data)
{
	if (data != NULL) {
		export_cache_note_free(data);
		key_release(data);
	}
}

/* What to ask of a key's software object, which lacks the private part of a stored key. */
static int in_software(const key *self, int selection)
{
	return self->stored != NULL && (selection & OSSL_KEYMGMT_SELECT_PRIVATE_KEY) != 0
		       ? (selection & ~OSSL_KEYMGMT_SELECT_PRIVATE_KEY) |
				 OSSL_KEYMGMT_SELECT_PUBLIC_KEY
		       : selection;
}

static int has(const void *data, int selection)
{
	key *self = (key *)data;

	if (self == NULL) {
		return 0;
	}
	if (key_is_compact(self)) {
		return compact_has(self, selection);
	}
	const void *software = key_software(self);
	return software != NULL && SOFTWARE(self->type, keymgmt_has,
					    KEYMGMT_HAS)(software, in_software(self, selection));
}

static int match(const void *first, const void *second, int selection)
{
	key *a = export_cache_current((key *)first);
	key *b = export_cache_current((key *)second);
	int result = 0;

	if (a != NULL && b != NULL && key_software(a) != NULL && key_software(b) != NULL) {
		result = SOFTWARE(a->type, keymgmt_match, KEYMGMT_MATCH)(a->software, b->software,
									 selection);
	}
	key_release(a);
	key_release(b);
	return result;
}

static int validate(const void *data, int selection, int thoroughness)
{
	key *self = (key *)data;

	if (selection == OSSL_KEYMGMT_SELECT_PUBLIC_KEY && compact_public_is_valid(self)) {
		return 1;
	}
	const void *software = key_software(self);
	return software != NULL && SOFTWARE(self->type, keymgmt_validate, KEYMGMT_VALIDATE)(
					   software, in_software(self, selection), thoroughness);
}

static int import(void *data, int selection, const OSSL_PARAM params[])
{
	key *self = data;
	int ok = compact_import(self, selection, params);

	if (!ok) {
		void *software = key_software_to_change(self);

		ok = software != NULL && SOFTWARE(self->type, keymgmt_import,
						  KEYMGMT_IMPORT)(software, selection, params);
	}
	if (ok) {
		export_cache_note_import(self, selection, params);
	}
	return ok;
}

static int export(void *data, int selection, OSSL_CALLBACK *recipient, void *argument)
{
	key *self = data;
	int result = 0;

	if (self != NULL && compact_export(&result, self, selection, recipient, argument)) {
		return result;
	}
	/* When a stored key refuses, OpenSSL runs the operation here even if it prefers software.
	 */
	return self != NULL && key_may_be_read(self, selection) && key_software(self) != NULL &&
	       export_cache_allows(self, selection, recipient) &&
	       key_export(self, selection, recipient, argument);
}

static void *duplicate(const void *data, int selection)
{
	key *self = (key *)data;
	key *copy = compact_duplicate(self, selection);

	if (copy == NULL && key_software(self) != NULL) {
		copy = key_wrap(self->type, SOFTWARE(self->type, keymgmt_dup, KEYMGMT_DUP)(
						    self->software, in_software(self, selection)));
	}
	if (copy != NULL && (selection & OSSL_KEYMGMT_SELECT_PRIVATE_KEY) != 0) {
		copy->stored = stored_hold(self->stored);
	}
	return copy;
}

static int get_params(void *data, OSSL_PARAM params[])
{
	key *self = data;

	export_cache_note_query(self, params);
	if (compact_get_params(self, params)) {
		return 1;
	}
	void *software = key_software(self);
	return software != NULL &&
	       SOFTWARE(self->type, keymgmt_get_params, KEYMGMT_GET_PARAMS)(software, params);
}

static int set_params(void *data, const OSSL_PARAM params[])
{
	key *self = data;

	if (self->stored != NULL &&
	    OSSL_PARAM_locate_const(params, OSSL_PKEY_PARAM_ENCODED_PUBLIC_KEY) != NULL) {
		return key_may_be_read(self, OSSL_KEYMGMT_SELECT_PRIVATE_KEY);
	}
	export_cache_note_change(self, params);
	if (compact_set_params(self, params)) {
		return 1;
	}
	void *software = key_software_to_change(self);
	return software != NULL &&
	       SOFTWARE(self->type, keymgmt_set_params, KEYMGMT_SET_PARAMS)(software, params);
}

/* For both of the functions that list a key's parameters. */
static const OSSL_PARAM *list(const algorithm *type, int function_id)
{
	return OSSL_FUNC_keymgmt_gettable_params(software_entry(type, function_id))(
		software_context(type));
}

#define TYPE(slot) algorithm_in(owner, OSSL_OP_KEYMGMT, slot)

#define DEFINE_ENTRY_POINTS(slot)                                                                \
	static void *new_##slot(void *owner)                                                     \
	{                                                                                        \
		return create(TYPE(slot));                                                       \
	}                                                                                        \
	static const OSSL_PARAM *gettable_##slot(void *owner)                                    \
	{                                                                                        \
		return list(TYPE(slot), OSSL_FUNC_KEYMGMT_GETTABLE_PARAMS);                      \
	}                                                                                        \
	static const OSSL_PARAM *settable_##slot(void *owner)                                    \
	{                                                                                        \
		return list(TYPE(slot), OSSL_FUNC_KEYMGMT_SETTABLE_PARAMS);                      \
	}                                                                                        \
	static void *gen_init_##slot(void *owner, int selection, const OSSL_PARAM params[])      \
	{                                                                                        \
		return generation_new(TYPE(slot), selection, params);                            \
	}                                                                                        \
	static const OSSL_PARAM *gen_gettable_##slot(void *self, void *owner)                    \
	{                                                                                        \
		return generation_list(self, TYPE(slot), OSSL_FUNC_KEYMGMT_GEN_GETTABLE_PARAMS); \
	}                                                                                        \
	static const OSSL_PARAM *gen_settable_##slot(void *self, void *owner)                    \
	{                                                                                        \
		return generation_list(self, TYPE(slot), OSSL_FUNC_KEYMGMT_GEN_SETTABLE_PARAMS); \
	}

#define ENTRY_POINTS(slot)                                                                     \
	FUNCTION(KEYMGMT_NEW, new_##slot), FUNCTION(KEYMGMT_GETTABLE_PARAMS, gettable_##slot), \
		FUNCTION(KEYMGMT_SETTABLE_PARAMS, settable_##slot),                            \
		FUNCTION(KEYMGMT_GEN_INIT, gen_init_##slot),                                   \
		FUNCTION(KEYMGMT_GEN_GETTABLE_PARAMS, gen_gettable_##slot),                    \
		FUNCTION(KEYMGMT_GEN_SETTABLE_PARAMS, gen_settable_##slot),

FOR_16_SLOTS(DEFINE_ENTRY_POINTS)
static const OSSL_DISPATCH entry_points[] = { FOR_16_SLOTS(ENTRY_POINTS) };

static const OSSL_DISPATCH functions[] = {
	FUNCTION(KEYMGMT_LOAD, load),
	FUNCTION(KEYMGMT_FREE, destroy),
	FUNCTION(KEYMGMT_DUP, duplicate),
	FUNCTION(KEYMGMT_HAS, has),
	FUNCTION(KEYMGMT_MATCH, match),
	FUNCTION(KEYMGMT_VALIDATE, validate),
	FUNCTION(KEYMGMT_IMPORT, import),
	FUNCTION(KEYMGMT_EXPORT, export),
	FUNCTION(KEYMGMT_GET_PARAMS, get_params),
	FUNCTION(KEYMGMT_SET_PARAMS, set_params),
	FUNCTION(KEYMGMT_GEN_SET_TEMPLATE, generation_set_template),
	FUNCTION(KEYMGMT_GEN_GET_PARAMS, generation_get_params),
	FUNCTION(KEYMGMT_GEN_SET_PARAMS, generation_set_params),
	FUNCTION(KEYMGMT_GEN, generation_run),
	FUNCTION(KEYMGMT_GEN_CLEANUP, generation_free),
	FUNCTION(KEYMGMT_IMPORT_TYPES, NULL),
	FUNCTION(KEYMGMT_EXPORT_TYPES, NULL),
	FUNCTION(KEYMGMT_QUERY_OPERATION_NAME, NULL),
	{ 0, NULL },
};

DEFINE_INTERFACE(keymgmt_interface, KEYMGMT, 16);
