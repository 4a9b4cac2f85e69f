/* SPDX-License-Identifier: MIT */
/*
 * The engine's key methods. Each is a copy of OpenSSL's own with the arithmetic replaced, so
 * OpenSSL still does the padding, blinding, encoding and range checks.
 *
 * A new key holds a reference to its engine. OpenSSL releases that under a lock which its exit
 * handler destroys, so freeing a key after that handler would crash. The methods that the engine
 * registers therefore only switch each new key to a second method, which belongs to no engine.
 *
 * Keys point to the methods, so each is created once and never freed, and the module is linked so
 * that it is never unloaded. NULL means out of memory.
 */
#ifndef ENGINE_METHODS_H
#define ENGINE_METHODS_H

#include <openssl/ec.h>
#include <openssl/rsa.h>

const RSA_METHOD *rsa_method(void);
const EC_KEY_METHOD *ec_method(void);

#endif
