/* SPDX-License-Identifier: MIT */
#include "export_cache.h"

#include <string.h>

#include <openssl/dh.h>
#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/params.h>

#include "offload/errors.h"

/* All that can be changed in a key and makes a difference to an operation. None of it is secret. */
typedef struct changeable {
	size_t public_len; /* 0 if there is no public value */
	unsigned char public_value[OPENSSL_DH_MAX_MODULUS_BITS / 8];
	int cofactor; /* -1 if there is no such flag */
} changeable;

/* The key that this thread has just imported from the default provider, with no context made since.
 */
static _Thread_local const key *newest_copy;

/* That key, if it was freed unused. The cached copy of the same key is then the next to be used. */
static _Thread_local struct {
	const algorithm *type; /* NULL if there is none */
	bool is_last_call;
	changeable parts;
} discarded;

/* Where export_cache_allows() puts its recipient while this thread is looking for the cache's. */
static _Thread_local OSSL_CALLBACK **recipient_wanted;

static bool can_change(const key *self)
{
	return self->type->family->derive != NULL;
}

static void read_changeable(changeable *parts, key *source)
{
	OSSL_FUNC_keymgmt_get_params_fn *get =
		SOFTWARE(source->type, keymgmt_get_params, KEYMGMT_GET_PARAMS);
	OSSL_PARAM value[] = {
		OSSL_PARAM_octet_string(OSSL_PKEY_PARAM_ENCODED_PUBLIC_KEY, parts->public_value,
					sizeof parts->public_value),
		OSSL_PARAM_END,
	};
	OSSL_PARAM flag[] = {
		OSSL_PARAM_int(OSSL_PKEY_PARAM_USE_COFACTOR_ECDH, &parts->cofactor),
		OSSL_PARAM_END,
	};

	parts->public_len = 0;
	parts->cofactor = -1;
	ERR_set_mark();
	void *software = key_software(source);
	if (software != NULL && get(software, flag) &&
	    SOFTWARE(source->type, keymgmt_has, KEYMGMT_HAS)(software,
							     OSSL_KEYMGMT_SELECT_PUBLIC_KEY) &&
	    get(software, value)) {
		parts->public_len = value->return_size;
	}
	ERR_pop_to_mark();
}

void export_cache_note_new(void)
{
	newest_copy = NULL;
	discarded.is_last_call = false;
}

void export_cache_note_end(void)
{
	export_cache_note_new();
	discarded.type = NULL;
}

/*
 * The default provider exports these two parameters, and an EC_KEY or DH object never does. For a
 * comparison OpenSSL leaves out the options, which it never does for such an object. Its cache of
 * those objects has no fault.
 */
void export_cache_note_import(key *self, int selection, const OSSL_PARAM params[])
{
	self->imported =
		can_change(self) &&
		(self->type->family == &x25519_family ||
		 (selection & OSSL_KEYMGMT_SELECT_OTHER_PARAMETERS) == 0 ||
		 OSSL_PARAM_locate_const(params, OSSL_PKEY_PARAM_EC_GROUP_CHECK_TYPE) != NULL ||
		 OSSL_PARAM_locate_const(params, OSSL_PKEY_PARAM_FFC_GINDEX) != NULL);
	self->used = false;
	newest_copy = self;
}

/* OpenSSL asks for the size of each key that it assigns to an EVP_PKEY, and never of a copy. */
void export_cache_note_query(key *self, const OSSL_PARAM params[])
{
	if (self->imported && OSSL_PARAM_locate_const(params, OSSL_PKEY_PARAM_BITS) != NULL) {
		self->assigned = true;
	}
}

void export_cache_note_change(key *self, const OSSL_PARAM params[])
{
	self->outdated_elsewhere |=
		self->cached_elsewhere &&
		(OSSL_PARAM_locate_const(params, OSSL_PKEY_PARAM_ENCODED_PUBLIC_KEY) != NULL ||
		 OSSL_PARAM_locate_const(params, OSSL_PKEY_PARAM_USE_COFACTOR_ECDH) != NULL);
}

static bool is_copy(const key *self)
{
	return self->imported && !self->assigned;
}

void export_cache_note_free(key *self)
{
	const bool is_discarded = self == newest_copy && is_copy(self) && !self->used;

	export_cache_note_new();
	if (is_discarded) {
		discarded.type = self->type;
		discarded.is_last_call = true;
		read_changeable(&discarded.parts, self);
	}
}

static key *changed_copy(key *old, const OSSL_PARAM changes[])
{
	const algorithm *type = old->type;
	key *copy = key_wrap(type, SOFTWARE(type, keymgmt_dup, KEYMGMT_DUP)(
					   key_software(old), OSSL_KEYMGMT_SELECT_ALL));

	if (copy != NULL &&
	    !SOFTWARE(type, keymgmt_set_params, KEYMGMT_SET_PARAMS)(copy->software, changes)) {
		key_release(copy);
		return NULL;
	}
	return copy;
}

/* Lists what the discarded copy had and this key has not. Returns false if that is nothing. */
static bool list_changes(OSSL_PARAM changes[3], key *self)
{
	changeable *now = &discarded.parts;
	changeable cached;
	size_t count = 0;

	if (discarded.type != self->type || !is_copy(self)) {
		return false;
	}
	read_changeable(&cached, self);
	if (now->public_len > 0 &&
	    (now->public_len != cached.public_len ||
	     memcmp(now->public_value, cached.public_value, now->public_len) != 0)) {
		changes[count++] = OSSL_PARAM_construct_octet_string(
			OSSL_PKEY_PARAM_ENCODED_PUBLIC_KEY, now->public_value, now->public_len);
	}
	if (now->cofactor != cached.cofactor) {
		changes[count++] =
			OSSL_PARAM_construct_int(OSSL_PKEY_PARAM_USE_COFACTOR_ECDH, &now->cofactor);
	}
	changes[count] = OSSL_PARAM_construct_end();
	return count > 0;
}

bool export_cache_check(key *self)
{
	OSSL_PARAM changes[3];

	if (list_changes(changes, self)) {
		offload_raise(OFFLOAD_REASON_OUTDATED, "it belongs to another provider");
		return false;
	}
	return true;
}

key *export_cache_current(key *self)
{
	OSSL_PARAM changes[3];
	key *current = NULL;

	if (self == NULL) {
		return NULL;
	}
	self->used = true;
	if (discarded.is_last_call && list_changes(changes, self)) {
		current = changed_copy(self, changes);
	} else if (export_cache_check(self)) {
		current = key_hold(self);
	}
	if (is_copy(self)) {
		export_cache_note_end();
	}
	return current;
}

/* The function through which OpenSSL fills the cache. Comparing two providers' keys shows it. */
static OSSL_CALLBACK *caching_callback(provider *owner)
{
	static const unsigned char value[FPGAECC_X25519_BYTES] = { 9 };
	OSSL_CALLBACK *found = owner->caching_callback;

	if (found == NULL) {
		ERR_set_mark();
		EVP_PKEY *ours = EVP_PKEY_new_raw_public_key_ex(
			owner->library, "X25519", "provider=fpgaecc", value, sizeof value);
		EVP_PKEY *theirs = EVP_PKEY_new_raw_public_key_ex(
			owner->library, "X25519", "provider=default", value, sizeof value);

		recipient_wanted = &found;
		(void)EVP_PKEY_eq(ours, theirs);
		recipient_wanted = NULL;
		EVP_PKEY_free(theirs);
		EVP_PKEY_free(ours);
		ERR_pop_to_mark();
		owner->caching_callback = found;
	}
	return found;
}

bool export_cache_allows(key *self, int selection, OSSL_CALLBACK *recipient)
{
	if (recipient_wanted != NULL) {
		*recipient_wanted = recipient;
		return true;
	}
	if (!can_change(self) || (selection & OSSL_KEYMGMT_SELECT_PUBLIC_KEY) == 0 ||
	    recipient != caching_callback(self->type->owner)) {
		return true;
	}
	if (self->outdated_elsewhere) {
		offload_raise(OFFLOAD_REASON_OUTDATED, "another provider has used it");
		return false;
	}
	self->cached_elsewhere = true;
	return true;
}
