/* SPDX-License-Identifier: MIT */
/* Stored keys as legacy OpenSSL objects, with only the public part and their own key methods. */
#ifndef ENGINE_STORED_KEYS_H
#define ENGINE_STORED_KEYS_H

#include <stdbool.h>

#include <openssl/evp.h>

/* Call this once, before stored_key_load(). */
bool stored_methods_make(void);

/* `uri` is "fpgaecc:NAME" or "NAME". Returns NULL after raising an error. */
EVP_PKEY *stored_key_load(const char *uri, bool only_public);

#endif
