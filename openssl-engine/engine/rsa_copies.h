/* SPDX-License-Identifier: MIT */
/*
 * A pool of copies of an RSA private key. Each copy has one user at a time. Copies are created on
 * demand, and freed with the key.
 */
#ifndef ENGINE_RSA_COPIES_H
#define ENGINE_RSA_COPIES_H

#include <stdatomic.h>
#include <stdbool.h>

#include <openssl/rsa.h>

typedef struct rsa_copy {
	RSA *key;
	atomic_bool lent;
	struct rsa_copy *next;
} rsa_copy;

/* Call this once per process, before the other functions. */
bool rsa_copies_set_up(void);

/* Call these from the RSA method's init and finish callbacks. */
bool rsa_copies_attach(RSA *rsa);
void rsa_copies_free(RSA *rsa);

/* Returns a copy that uses `method`, or NULL if the key lacks a component or memory ran out. */
rsa_copy *rsa_copy_borrow(RSA *rsa, const RSA_METHOD *method);

/* NULL is ignored. */
void rsa_copy_return(rsa_copy *copy);

#endif
