/* SPDX-License-Identifier: MIT */
/*
 * A key has two forms: the numbers that the device takes, and the default provider's object. Each
 * is created from the other on first use. Most keys start as the object. The ephemeral keys of a
 * handshake start as numbers, and never need the object: see compact.h.
 *
 * Threads may share a key as long as none changes it.
 */
#ifndef PROVIDER_KEY_H
#define PROVIDER_KEY_H

#include "family.h"
#include "offload/stored.h"

struct key {
	const algorithm *type;
	atomic_int references;
	_Atomic(void *) software;
	_Atomic(void *) numbers;
	stored_key *stored; /* set if only the driver has the private part */

	/* For export_cache.c. */
	bool imported, outdated_elsewhere;
	atomic_bool used, assigned, cached_elsewhere;
};

/* Takes ownership of both forms, even on failure. If both are NULL, the key is empty. */
key *key_new(const algorithm *type, void *software, void *numbers);

/* The same for an object that a software function returned. Returns NULL if that is NULL. */
key *key_wrap(const algorithm *type, void *software);

/* These increment and decrement the reference count. Both ignore NULL. */
key *key_hold(key *self);
void key_release(key *self);

/* Passes a reference to the key to the callback of a decoder or a loader. */
int key_deliver(key *self, const char *type_name, OSSL_CALLBACK *deliver, void *recipient);

/* False, with an error raised, if the selection includes the private part of a stored key. */
bool key_may_be_read(const key *self, int selection);

/* These are valid until the key changes. NULL means failure. */
void *key_software(key *self);
const void *key_numbers(key *self);

/* Returns the software object for the caller to modify, and frees the numbers. */
void *key_software_to_change(key *self);

/* Exports from the software object, and wipes the exported numbers after the callback. */
int key_export(const key *self, int selection, OSSL_CALLBACK *callback, void *argument);

/* The same for every part of the key. Raises no error. */
bool key_read(const key *self, OSSL_CALLBACK *reader, void *argument);

/* A new software object: empty, or with these parameters imported. */
void *software_new(const algorithm *type);
void *software_import(const algorithm *type, int selection, const OSSL_PARAM params[]);

/* Returns the named parameter as a BIGNUM, or NULL if absent. Clears *ok if memory runs out. */
BIGNUM *read_number(bool *ok, const OSSL_PARAM params[], const char *name, bool secret);

#endif
