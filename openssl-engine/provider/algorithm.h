/* SPDX-License-Identifier: MIT */
/*
 * What the provider offers: a counterpart of each of the default provider's algorithms for RSA, EC,
 * DH, X25519, Ed25519 and ML-KEM, with the same names and the same functions. So it follows the
 * OpenSSL that is running. The default provider's algorithm, which is called `software` throughout,
 * checks every parameter and answers every request that the device has no part in.
 */
#ifndef PROVIDER_ALGORITHM_H
#define PROVIDER_ALGORITHM_H

#include <stdatomic.h>
#include <stdbool.h>

#include <openssl/provider.h>

#include "newer.h"

/* The second serves a preference where a program's own query speaks of `provider`. */
#define OWN_PROPERTY "provider=fpgaecc,fpgaecc.offload=yes"

typedef struct provider provider;
typedef struct family family;

typedef struct algorithm {
	provider *owner;
	int operation; /* OSSL_OP_* */
	const family *family;
	const char *names; /* with colons between them */
	const OSSL_DISPATCH *software;
} algorithm;

/* One loading of the module. Nothing that belongs to a library context is kept anywhere else. */
struct provider {
	OSSL_LIB_CTX *library; /* the program's own */
	const OSSL_DISPATCH *core;
	struct offer {
		size_t count;
		algorithm *algorithms;
		OSSL_ALGORITHM *list; /* the same for OpenSSL, then any others, then zeros */
	} offers[OSSL_OP_DECODER + 1];
	_Atomic(OSSL_PROVIDER *) software;
	_Atomic(struct named_group *) named_groups; /* see compact.h */
	_Atomic(OSSL_CALLBACK *) caching_callback;  /* see export_cache.h */
	atomic_uint preloaded_at;		    /* see preload.h */
};

/*
 * This provider's functions for one OSSL_OP_*. An algorithm gets those that its counterpart has. An
 * entry without a function stands for the counterpart's own, which must take no object.
 *
 * OpenSSL passes some functions only the provider, and not which algorithm it means. Each algorithm
 * therefore has a slot, with copies of these entry points that know the slot's number.
 */
typedef struct interface {
	int operation;
	const OSSL_DISPATCH *functions;
	const OSSL_DISPATCH *entry_points; /* those of slot 0, then those of slot 1... */
	size_t entry_point_count, slots;
} interface;

extern const interface keymgmt_interface, signature_interface, cipher_interface, exchange_interface,
	kem_interface, encoder_interface, decoder_interface;

#define FUNCTION(NAME, function)                             \
	{                                                    \
		OSSL_FUNC_##NAME, (void (*)(void))(function) \
	}

#define DEFINE_INTERFACE(name, OPERATION, slot_count)                          \
	const interface name = { OSSL_OP_##OPERATION, functions, entry_points, \
				 sizeof entry_points / sizeof entry_points[0], (slot_count) }

/* clang-format off */
/* These expand EACH(slot) for each slot. The numbers are octal. */
#define EIGHT_SLOTS(EACH, high)                                     \
	EACH(high##0) EACH(high##1) EACH(high##2) EACH(high##3)     \
	EACH(high##4) EACH(high##5) EACH(high##6) EACH(high##7)
#define FOR_8_SLOTS(EACH) EIGHT_SLOTS(EACH, 0)
#define FOR_16_SLOTS(EACH) EIGHT_SLOTS(EACH, 0) EIGHT_SLOTS(EACH, 01)
#define FOR_40_SLOTS(EACH)                                          \
	EIGHT_SLOTS(EACH, 0) EIGHT_SLOTS(EACH, 01) EIGHT_SLOTS(EACH, 02) \
	EIGHT_SLOTS(EACH, 03) EIGHT_SLOTS(EACH, 04)
#define FOR_112_SLOTS(EACH)                                         \
	FOR_40_SLOTS(EACH) EIGHT_SLOTS(EACH, 05) EIGHT_SLOTS(EACH, 06) EIGHT_SLOTS(EACH, 07) \
	EIGHT_SLOTS(EACH, 010) EIGHT_SLOTS(EACH, 011) EIGHT_SLOTS(EACH, 012) EIGHT_SLOTS(EACH, 013) \
	EIGHT_SLOTS(EACH, 014) EIGHT_SLOTS(EACH, 015)
/* clang-format on */

static inline const algorithm *algorithm_in(const provider *owner, int operation, size_t slot)
{
	return &owner->offers[operation].algorithms[slot];
}

/* Fills the offers. Call algorithms_free() whatever it returns. */
bool algorithms_list(provider *self);
void algorithms_free(provider *self);

/* The one that has this name, in either letter case, or NULL. */
const algorithm *algorithm_called(const provider *owner, int operation, const char *name);

/*
 * The default provider of the program's library context, or NULL while it has none. Once loaded, a
 * provider's context lives as long as the library context.
 */
OSSL_PROVIDER *software_provider(provider *owner);

/* That provider's context, or NULL. */
void *software_context(const algorithm *self);

/* The same, for making an object. With NULL it raises an error. */
void *require_software_context(const algorithm *self);

/* A table's entry for an OSSL_FUNC_* number. Its function is NULL if there is none. */
const OSSL_DISPATCH *dispatch_entry(const OSSL_DISPATCH *table, int function_id);

static inline const OSSL_DISPATCH *software_entry(const algorithm *self, int function_id)
{
	return dispatch_entry(self->software, function_id);
}

/* The same with its type, as in SOFTWARE(type, keymgmt_has, KEYMGMT_HAS)(key, selection). */
#define SOFTWARE(self, name, NAME) OSSL_FUNC_##name(software_entry(self, OSSL_FUNC_##NAME))

#endif
