/* SPDX-License-Identifier: MIT */
/* The ways in which a program asks the engine for a stored key. */
#ifndef ENGINE_LOADER_H
#define ENGINE_LOADER_H

#include <stdbool.h>

#include <openssl/engine.h>

/* Serves ENGINE_load_private_key() and ENGINE_load_public_key(), and the URIs of OSSL_STORE. */
bool loader_attach(ENGINE *engine);

#endif
