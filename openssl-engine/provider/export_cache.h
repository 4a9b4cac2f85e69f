/* SPDX-License-Identifier: MIT */
/*
 * Keeps a fault of OpenSSL 3.0 to 4.0 from giving a wrong result.
 *
 * To use one provider's key in another, OpenSSL exports it and caches the copy. If the key is then
 * changed, as by EVP_PKEY_set1_encoded_public_key(), every later use exports it again, frees the
 * new copy, and goes on with the old one.
 *
 * Where this provider is preferred, it makes every key of its families, from a file too, and does
 * all that can be done with them. No key crosses, so nothing is cached. Keys cross only if a
 * program asks for different providers in different calls, and this file is for those:
 *
 * - A copy of the default provider's key is compared with the new copy that OpenSSL has just thrown
 *   away. For a peer or a comparison, OpenSSL makes no other call in between, so the two are copies
 *   of one key, and the old one is brought up to date. Elsewhere that is less sure, and a
 * difference fails the call.
 * - Another provider's copy of a key is out of reach. So once that is outdated the key refuses to
 *   be exported into the cache. OpenSSL then runs the operation here, or fails.
 */
#ifndef PROVIDER_EXPORT_CACHE_H
#define PROVIDER_EXPORT_CACHE_H

#include "key.h"

/* These events are reported. The first is a new key or context, and the second a context's end. */
void export_cache_note_new(void);
void export_cache_note_end(void);
void export_cache_note_import(key *self, int selection, const OSSL_PARAM params[]);
void export_cache_note_query(key *self, const OSSL_PARAM params[]);
void export_cache_note_change(key *self, const OSSL_PARAM params[]);
void export_cache_note_free(key *self);

/*
 * For each key that OpenSSL hands to an operation or a comparison: holds the key, or makes a copy
 * that is up to date. NULL means failure, or that `self` was NULL.
 */
key *export_cache_current(key *self);

/* If either says no, it has raised an error. The first is for a call's second key, beforehand. */
bool export_cache_check(key *self);
bool export_cache_allows(key *self, int selection, OSSL_CALLBACK *recipient);

#endif
