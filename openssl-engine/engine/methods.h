/* SPDX-License-Identifier: MIT */
/*
 * The engine's key methods. Each is a copy of OpenSSL's own with the arithmetic replaced, so
 * padding, blinding, encoding and range checks stay OpenSSL's.
 *
 * OpenSSL ties a new key to its engine, and releases that under a lock which is gone once its exit
 * handler has run. A key that is freed later would crash. So the methods that the engine offers
 * only move each new key to a second method that no engine owns.
 *
 * Keys point at the methods, so each is made once and never freed, and the module is linked so that
 * it is never unloaded. NULL means out of memory.
 */
#ifndef ENGINE_METHODS_H
#define ENGINE_METHODS_H

#include <openssl/ec.h>
#include <openssl/rsa.h>

const RSA_METHOD *rsa_method(void);
const EC_KEY_METHOD *ec_method(void);

#endif
