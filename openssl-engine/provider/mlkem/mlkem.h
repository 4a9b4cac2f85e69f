/* SPDX-License-Identifier: MIT */
/*
 * ML-KEM, for OpenSSL 3.5 and later. The default provider's hybrids, such as X25519MLKEM768, fetch
 * their two algorithms as a program would, and so use this provider's.
 *
 * Software expands the matrix whenever it creates a key object. To avoid that, a key that is
 * generated here or imported as a public key stays compact, and its operations create no software
 * context.
 */
#ifndef PROVIDER_MLKEM_H
#define PROVIDER_MLKEM_H

#include "../compact.h"
#include "../context.h"

typedef struct mlkem_secrets {
	uint8_t seed[FPGAECC_MLKEM_SEED_BYTES]; /* set only if the key was generated here */
	uint8_t private_key[FPGAECC_MLKEM_PRIVATE_KEY_BYTES(1024)];
} mlkem_secrets;

typedef struct mlkem_numbers {
	key_outline outline;
	uint32_t set;
	mlkem_secrets *secrets; /* in the secure heap, or NULL */
	uint8_t public_key[FPGAECC_MLKEM_PUBLIC_KEY_BYTES(1024)];
} mlkem_numbers;

/* ---- key.c ---- */

/* Copies the given seed if there is one, and otherwise generates random bytes. */
fpgaecc_status mlkem_draw(uint8_t *out, size_t len, const given_seed *given,
			  const algorithm *which);

/* ---- kem.c: the functions of OpenSSL's KEM ---- */

int mlkem_init(context *self, int function_id, key *new_key, const OSSL_PARAM params[]);
int mlkem_set_params(context *self, const OSSL_PARAM params[]);
int mlkem_encapsulate(context *self, unsigned char *out, size_t *out_len, unsigned char *secret,
		      size_t *secret_len);
int mlkem_decapsulate(context *self, unsigned char *secret, size_t *secret_len,
		      const unsigned char *in, size_t in_len);

#endif
