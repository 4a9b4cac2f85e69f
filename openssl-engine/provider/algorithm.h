/* SPDX-License-Identifier: MIT */
/*
 * The provider's algorithms. Each mirrors one of the default provider's algorithms for RSA, EC, DH,
 * X25519, Ed25519 or ML-KEM, with the same names and functions, so the list matches the OpenSSL
 * version that is running. The default provider's algorithm is called `software` throughout. It
 * checks every parameter and handles every request that does not involve the device.
 */
#ifndef PROVIDER_ALGORITHM_H
#define PROVIDER_ALGORITHM_H

#include <stdatomic.h>
#include <stdbool.h>

#include <openssl/provider.h>

#include "newer.h"

/* The second property keeps this provider preferred if a program's query overrides `provider`. */
#define OWN_PROPERTY "provider=fpgaecc,fpgaecc.offload=yes"

typedef struct provider provider;
typedef struct family family;

typedef struct algorithm {
	provider *owner;
	int operation; /* OSSL_OP_* */
	const family *family;
	const char *names; /* separated by colons */
	const OSSL_DISPATCH *software;
} algorithm;

/* One loaded instance of the provider. All state that belongs to a library context is here. */
struct provider {
	OSSL_LIB_CTX *library; /* the program's own */
	const OSSL_DISPATCH *core;
	struct offer {
		size_t count;
		algorithm *algorithms;
		OSSL_ALGORITHM *list; /* for OpenSSL: `algorithms`, any extras, a terminator */
	} offers[OSSL_OP_DECODER + 1];
	_Atomic(OSSL_PROVIDER *) software;
	_Atomic(struct named_group *) named_groups; /* see compact.h */
	_Atomic(OSSL_CALLBACK *) caching_callback;  /* see export_cache.h */
	atomic_uint preloaded_at;		    /* see preload.h */
};

/*
 * This provider's functions for one OSSL_OP_*. An algorithm gets only those that its software
 * counterpart has. A NULL function means that the counterpart's is used directly, so that one must
 * take no key or context.
 *
 * OpenSSL passes some functions only the provider, and not the algorithm. So each algorithm has a
 * numbered slot, and each slot has its own copies of these entry points with the number built in.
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
	EIGHT_SLOTS(EACH, 010) EIGHT_SLOTS(EACH, 011) EIGHT_SLOTS(EACH, 012) \
	EIGHT_SLOTS(EACH, 013) EIGHT_SLOTS(EACH, 014) EIGHT_SLOTS(EACH, 015)
/* clang-format on */

static inline const algorithm *algorithm_in(const provider *owner, int operation, size_t slot)
{
	return &owner->offers[operation].algorithms[slot];
}

/* Fills the offers. Call algorithms_free() whatever it returns. */
bool algorithms_list(provider *self);
void algorithms_free(provider *self);

/* Looks up an algorithm by name, ignoring case. Returns NULL if there is none. */
const algorithm *algorithm_called(const provider *owner, int operation, const char *name);

/*
 * The default provider of the program's library context, or NULL if it is not loaded yet. Once
 * loaded, a provider's context lives as long as the library context.
 */
OSSL_PROVIDER *software_provider(provider *owner);

/* That provider's context, or NULL. */
void *software_context(const algorithm *self);

/* The same, but raises an error if it returns NULL. Use it when creating an object. */
void *require_software_context(const algorithm *self);

/* A table's entry for an OSSL_FUNC_* number. Its function is NULL if there is none. */
const OSSL_DISPATCH *dispatch_entry(const OSSL_DISPATCH *table, int function_id);

static inline const OSSL_DISPATCH *software_entry(const algorithm *self, int function_id)
{
	return dispatch_entry(self->software, function_id);
}

/* The same as a typed function, as in SOFTWARE(type, keymgmt_has, KEYMGMT_HAS)(key, selection). */
#define SOFTWARE(self, name, NAME) OSSL_FUNC_##name(software_entry(self, OSSL_FUNC_##NAME))

#endif
