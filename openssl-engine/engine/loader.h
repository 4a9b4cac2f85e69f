/* SPDX-License-Identifier: MIT */
/* The engine's entry points for loading a stored key. */
#ifndef ENGINE_LOADER_H
#define ENGINE_LOADER_H

#include <stdbool.h>

#include <openssl/engine.h>

/* Handles ENGINE_load_private_key(), ENGINE_load_public_key() and OSSL_STORE URIs. */
bool loader_attach(ENGINE *engine);

#endif
