/* SPDX-License-Identifier: MIT */
/*
 * Copies of an RSA private key, each lent to one user at a time. They are made as they are needed,
 * and freed with the key.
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

/* Once in a process, before the rest. */
bool rsa_copies_set_up(void);

/* When a key takes and leaves the method. */
bool rsa_copies_attach(RSA *rsa);
void rsa_copies_free(RSA *rsa);

/* A copy that has this method. NULL if the key lacks any of its parts, or memory ran out. */
rsa_copy *rsa_copy_borrow(RSA *rsa, const RSA_METHOD *method);

/* NULL is ignored. */
void rsa_copy_return(rsa_copy *copy);

#endif
