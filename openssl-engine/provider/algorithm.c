/* SPDX-License-Identifier: MIT */
#include "algorithm.h"

#include <stdio.h>
#include <string.h>

#include <openssl/crypto.h>

#include "family.h"
#include "offload/errors.h"
#include "spelling.h"
#include "stored/stored.h"

#define SOFTWARE_NAME "default"

static const interface *const interfaces[] = {
	&keymgmt_interface, &signature_interface, &cipher_interface,  &exchange_interface,
	&kem_interface,	    &encoder_interface,	  &decoder_interface,
};

/* An algorithm's first name, up to any hyphen, gives its family: RSA-PSS and RSA-SHA2-256 too. */
static const family *family_of(const char *names)
{
	static const struct {
		const char *stem;
		const family *family;
	} stems[] = {
		{ "RSA", &rsa_family },
		{ "EC", &ec_family },
		{ "ECDSA", &ec_family },
		{ "ECDH", &ec_family },
		{ "DH", &dh_family },
		{ "DHX", &dh_family },
		{ "X25519", &x25519_family },
		{ "ED25519", &ed25519_family },
		{ "ED25519ph", &ed25519_family },
		{ "ED25519ctx", &ed25519_family },
	};
	const struct text stem = { names, strcspn(names, ":-") };

	if (strncmp(names, MLKEM_STEM, strlen(MLKEM_STEM)) == 0) {
		return &mlkem_family;
	}
	for (size_t i = 0; i < sizeof stems / sizeof stems[0]; i++) {
		if (text_is(stem, stems[i].stem)) {
			return stems[i].family;
		}
	}
	return NULL;
}

const OSSL_DISPATCH *dispatch_entry(const OSSL_DISPATCH *table, int function_id)
{
	while (table->function_id != 0 && table->function_id != function_id) {
		table++;
	}
	return table;
}

/* NULL for a function that this provider does not know. OpenSSL does without it. */
static const OSSL_DISPATCH *own_entry(const interface *own, size_t slot,
				      const OSSL_DISPATCH *software)
{
	const size_t per_slot = own->entry_point_count / own->slots;
	const OSSL_DISPATCH *shared = dispatch_entry(own->functions, software->function_id);

	for (size_t i = slot * per_slot; i < (slot + 1) * per_slot; i++) {
		if (own->entry_points[i].function_id == software->function_id) {
			return &own->entry_points[i];
		}
	}
	if (shared->function_id == 0) {
		return NULL;
	}
	return shared->function != NULL ? shared : software;
}

static OSSL_DISPATCH *make_table(const interface *own, size_t slot, const OSSL_DISPATCH *software)
{
	const size_t most = (size_t)(dispatch_entry(software, 0) - software);
	OSSL_DISPATCH *table = OPENSSL_zalloc((most + 1) * sizeof *table);
	size_t count = 0;

	for (; table != NULL && software->function_id != 0; software++) {
		const OSSL_DISPATCH *entry = own_entry(own, slot, software);

		if (entry != NULL) {
			table[count++] = *entry;
		}
	}
	return table;
}

/* Keeps the properties that describe a file's format, and drops the provider's name and `fips`. */
static char *make_properties(const char *software)
{
	const size_t size = sizeof OWN_PROPERTY + 1 + strlen(software);
	char *properties = OPENSSL_malloc(size);
	size_t used = properties != NULL ? OPENSSL_strlcpy(properties, OWN_PROPERTY, size) : 0;

	while (properties != NULL && *software != '\0') {
		struct text item = { software, strcspn(software, ",") };

		software += item.len + (software[item.len] == ',');
		if (!text_take(&item, "provider=") && !text_take(&item, "fips=")) {
			used += (size_t)snprintf(properties + used, size - used, ",%.*s",
						 (int)item.len, item.start);
		}
	}
	return properties;
}

static interface interface_for(const family *keys, interface common)
{
	if (common.operation == OSSL_OP_SIGNATURE && keys->signature_functions != NULL) {
		common.functions = keys->signature_functions;
	}
	return common;
}

static bool make_offer(provider *self, const interface *own, const OSSL_ALGORITHM *software)
{
	struct offer *offer = &self->offers[own->operation];

	offer->algorithms = OPENSSL_zalloc(own->slots * sizeof *offer->algorithms);
	offer->list =
		OPENSSL_zalloc((own->slots + REFERENCE_DECODER_COUNT + 1) * sizeof *offer->list);
	if (offer->algorithms == NULL || offer->list == NULL) {
		return false;
	}
	for (; software != NULL && software->algorithm_names != NULL; software++) {
		const char *names = software->algorithm_names;
		const size_t slot = offer->count;

		if (family_of(names) == NULL) {
			continue;
		}
		if (slot == own->slots) {
			offload_raise(OFFLOAD_REASON_FAILED,
				      "this OpenSSL has more than %zu algorithms like %s",
				      own->slots, names);
			return false;
		}
		const interface chosen = interface_for(family_of(names), *own);
		offer->algorithms[slot] = (algorithm){ self, own->operation, family_of(names),
						       names, software->implementation };
		offer->list[slot] =
			(OSSL_ALGORITHM){ names, make_properties(software->property_definition),
					  make_table(&chosen, slot, software->implementation),
					  software->algorithm_description };
		offer->count++;
		if (offer->list[slot].property_definition == NULL ||
		    offer->list[slot].implementation == NULL) {
			return false;
		}
	}
	if (own == &decoder_interface) {
		memcpy(offer->list + offer->count, reference_decoders, sizeof reference_decoders);
	}
	return true;
}

/*
 * The program may load the default provider later, and must not find it loaded by this one. So its
 * algorithms are listed in a library context of their own. They are constants of libcrypto.
 */
bool algorithms_list(provider *self)
{
	OSSL_LIB_CTX *scratch = OSSL_LIB_CTX_new();
	OSSL_PROVIDER *software =
		scratch != NULL ? OSSL_PROVIDER_load(scratch, SOFTWARE_NAME) : NULL;
	bool ok = software != NULL;

	for (size_t i = 0; ok && i < sizeof interfaces / sizeof(const interface *); i++) {
		int no_cache = 0;

		ok = make_offer(self, interfaces[i],
				OSSL_PROVIDER_query_operation(software, interfaces[i]->operation,
							      &no_cache));
	}
	if (software != NULL) {
		OSSL_PROVIDER_unload(software);
	}
	OSSL_LIB_CTX_free(scratch);
	return ok;
}

void algorithms_free(provider *self)
{
	for (size_t i = 0; i < sizeof self->offers / sizeof self->offers[0]; i++) {
		for (size_t slot = 0; slot < self->offers[i].count; slot++) {
			OPENSSL_free((void *)self->offers[i].list[slot].property_definition);
			OPENSSL_free((void *)self->offers[i].list[slot].implementation);
		}
		OPENSSL_free(self->offers[i].list);
		OPENSSL_free(self->offers[i].algorithms);
	}
}

static bool is_called(const char *names, const char *name)
{
	for (;;) {
		const struct text first = { names, strcspn(names, ":") };

		if (text_is(first, name)) {
			return true;
		}
		if (names[first.len] == '\0') {
			return false;
		}
		names += first.len + 1;
	}
}

const algorithm *algorithm_called(const provider *owner, int operation, const char *name)
{
	const OSSL_ALGORITHM *list = owner->offers[operation].list;

	for (size_t slot = 0; slot < owner->offers[operation].count; slot++) {
		if (is_called(list[slot].algorithm_names, name)) {
			return algorithm_in(owner, operation, slot);
		}
	}
	return NULL;
}

static int note_if_software(OSSL_PROVIDER *candidate, void *data)
{
	provider *owner = data;

	if (strcmp(OSSL_PROVIDER_get0_name(candidate), SOFTWARE_NAME) == 0) {
		owner->software = candidate;
	}
	return 1;
}

OSSL_PROVIDER *software_provider(provider *owner)
{
	if (owner->software == NULL) {
		OSSL_PROVIDER_do_all(owner->library, note_if_software, owner);
	}
	return owner->software;
}

void *software_context(const algorithm *self)
{
	const OSSL_PROVIDER *software = software_provider(self->owner);

	return software != NULL ? OSSL_PROVIDER_get0_provider_ctx(software) : NULL;
}

void *require_software_context(const algorithm *self)
{
	void *found = software_context(self);

	if (found == NULL) {
		offload_raise(OFFLOAD_REASON_FAILED,
			      "load the default provider into the same library context");
	}
	return found;
}
