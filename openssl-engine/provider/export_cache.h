/* SPDX-License-Identifier: MIT */
/*
 * Works around a bug in OpenSSL 3.0 to 4.0 that would give wrong results.
 *
 * To use one provider's key in another, OpenSSL exports it and caches the copy. If the key is then
 * changed, as by EVP_PKEY_set1_encoded_public_key(), every later use exports it again, frees the
 * new copy, and uses the stale one.
 *
 * When this provider is preferred, it creates every key of its families, including those read from
 * files, and runs all their operations. No key moves between providers, so nothing is cached. Keys
 * move only if a program asks for different providers in different calls. There are two cases:
 *
 * - The default provider's key is used here. The cached copy is compared with the new copy that
 *   OpenSSL has just freed. For a peer key or a key comparison, OpenSSL makes no other call in
 *   between, so both are copies of the same key, and the changes are applied. In other calls that
 *   is less certain, so a difference makes the call fail.
 * - This provider's key is used in another, whose copy cannot be updated. Once that copy is stale,
 *   exporting the key into the cache fails. OpenSSL then runs the operation here, or fails.
 */
#ifndef PROVIDER_EXPORT_CACHE_H
#define PROVIDER_EXPORT_CACHE_H

#include "key.h"

/* Event hooks. The first is for a new key or context, and the second for a freed context. */
void export_cache_note_new(void);
void export_cache_note_end(void);
void export_cache_note_import(key *self, int selection, const OSSL_PARAM params[]);
void export_cache_note_query(key *self, const OSSL_PARAM params[]);
void export_cache_note_change(key *self, const OSSL_PARAM params[]);
void export_cache_note_free(key *self);

/*
 * Call this on each key that OpenSSL passes to an operation or a comparison. Returns a new
 * reference to the key, or an up-to-date copy. Returns NULL on failure or if `self` is NULL.
 */
key *export_cache_current(key *self);

/*
 * Both raise an error when they return false. If a call has two keys, use the first function on the
 * second key before passing either key to export_cache_current().
 */
bool export_cache_check(key *self);
bool export_cache_allows(key *self, int selection, OSSL_CALLBACK *recipient);

#endif
