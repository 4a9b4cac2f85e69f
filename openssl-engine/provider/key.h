/* SPDX-License-Identifier: MIT */
/*
 * A key has two forms: the numbers that the device takes, and the default provider's object. Each
 * is made from the other when it is first needed. Most keys start as the object. The short-lived
 * keys of a handshake start as numbers, and never need more: see compact.h.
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
	stored_key *stored; /* if the driver has the private part, and neither form does */

	/* For export_cache.c. */
	bool imported, outdated_elsewhere;
	atomic_bool used, assigned, cached_elsewhere;
};

/* Takes over either form, also on failure. With neither, the key is empty. */
key *key_new(const algorithm *type, void *software, void *numbers);

/* The same for the result of a software function, so NULL gives NULL. */
key *key_wrap(const algorithm *type, void *software);

/* Both ignore NULL. */
key *key_hold(key *self);
void key_release(key *self);

/* Hands a reference to the key to the callback of a decoder or a loader. */
int key_deliver(key *self, const char *type_name, OSSL_CALLBACK *deliver, void *recipient);

/* False, with an error raised, if the selection includes the private part of a stored key. */
bool key_may_be_read(const key *self, int selection);

/* These are valid until the key changes. NULL means failure. */
void *key_software(key *self);
const void *key_numbers(key *self);

/* The software object, for the caller to change. */
void *key_software_to_change(key *self);

/* Exports from the software object, and wipes the exported numbers once the callback has returned.
 */
int key_export(const key *self, int selection, OSSL_CALLBACK *callback, void *argument);

/* The same for all that it holds. Leaves no error behind. */
bool key_read(const key *self, OSSL_CALLBACK *reader, void *argument);

/* A new software object: empty, or with these parameters imported. */
void *software_new(const algorithm *type);
void *software_import(const algorithm *type, int selection, const OSSL_PARAM params[]);

/* A number among exported parameters, or NULL if it is absent. Running out of memory clears *ok. */
BIGNUM *read_number(bool *ok, const OSSL_PARAM params[], const char *name, bool secret);

#endif
