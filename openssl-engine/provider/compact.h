/* SPDX-License-Identifier: MIT */
/*
 * Keys that have no software object, because creating one would cost more than all the rest of an
 * offloaded key exchange. An EC, X25519 or ML-KEM key is *compact* as long as it has a named group
 * and default options, and has been used only for what a handshake needs.
 *
 * The functions here take a key of any family, and handle only requests that would certainly
 * succeed in software. False or NULL means that the caller must use software. No error is raised.
 */
#ifndef PROVIDER_COMPACT_H
#define PROVIDER_COMPACT_H

#include "generation.h"

/* The number of size parameters that OpenSSL queries on each new key. */
enum {
	KEY_SIZE_COUNT = 4
};

/* Each is built once per provider instance, so groups can be compared by address. */
typedef struct named_group {
	const algorithm *type;
	const char *name;
	size_t secret_len;
	bool every_value_is_valid; /* any public value that a key accepts is fully valid */
	struct key_size {
		const char *name;
		bool is_known; /* the running OpenSSL has this parameter */
		int value;
	} sizes[KEY_SIZE_COUNT];
	struct named_group *next;
} named_group;

/* The first member of the `numbers` struct of each family that has compact keys. */
typedef struct key_outline {
	const named_group *group; /* or NULL */
	bool is_standard;	  /* it has a named group and default options */
	/* FPGAECC_OK, or why the device cannot use that part of the key. */
	fpgaecc_status private_status, public_status;
} key_outline;

typedef struct public_value {
	size_t len;
	unsigned char data[FPGAECC_MLKEM_PUBLIC_KEY_BYTES(1024)]; /* longer than any point */
} public_value;

struct compact_form {
	/* The name is empty if key generation was given no group name. */
	const named_group *(*group_called)(const algorithm *type, const char *name);
	void (*free_group)(named_group *group);
	key_outline *(*new_numbers)(const named_group *group);
	void *(*to_software)(const key *self);
	/* For OSSL_PKEY_PARAM_ENCODED_PUBLIC_KEY. */
	void (*get_public)(public_value *out, const key_outline *numbers);
	bool (*set_public)(key_outline *numbers, fpgaecc_bytes value);
};

/* ---- Named groups ---- */

const named_group *named_group_find(const algorithm *type, const char *name);

/*
 * Takes ownership of both arguments, and reads the sizes from the sample key. Returns the group of
 * that name, which another thread may have added first, or NULL on failure.
 */
const named_group *named_group_add(named_group *made, key *sample);

void named_groups_free(provider *owner);

/* A key's group, whether the key is compact or not. */
const named_group *named_group_of(key *self);
const named_group *standard_group_of(key *self);

/* ---- Keys ---- */

static inline bool key_is_compact(const key *self)
{
	return self->software == NULL && self->numbers != NULL;
}

/* For a compact key only. */
bool compact_has(const key *self, int selection);

bool compact_public_is_valid(key *self);
bool compact_import(key *self, int selection, const OSSL_PARAM params[]);
bool compact_export(int *result, key *self, int selection, OSSL_CALLBACK *recipient,
		    void *argument);
key *compact_duplicate(key *self, int selection);
bool compact_get_params(key *self, OSSL_PARAM params[]);
bool compact_set_params(key *self, const OSSL_PARAM params[]);

/* Creates the key for this generator, without its public and private values. */
key *compact_generate(const generation *self);

#endif
