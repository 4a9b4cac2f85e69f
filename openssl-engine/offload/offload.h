/* SPDX-License-Identifier: MIT */
/*
 * Runs operations in the device, for the engine and the provider alike. Nothing here knows how
 * OpenSSL was persuaded to call it, and policy.h decides what becomes of a failure.
 *
 * Every function may be called from any thread, and in a forked child. In an ASYNC job it may
 * pause, so hold no lock across it, and put a guard of pause.h on each secret that is on the stack.
 * Outputs hold a result only after FPGAECC_OK.
 */
#ifndef OFFLOAD_H
#define OFFLOAD_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "curve.h"
#include "nonce.h"
#include "number.h"

/* ---- RSA and finite-field Diffie-Hellman. `value` has the modulus's length, in and out. ---- */

/* value = value ^ exponent. The time depends on the exponent, but `value` may be secret. */
fpgaecc_status offload_public_power(number *value, const number *exponent, const number *modulus);

/* The same but quicker, for a signature, which must not be rejected on this result alone. */
fpgaecc_status offload_signature_power(number *value, const number *exponent,
				       const number *modulus);

/* The time depends on exponent_bits, a public bound. A longer exponent is FPGAECC_ERR_TOO_LARGE. */
fpgaecc_status offload_secret_power(number *value, const BIGNUM *exponent, int exponent_bits,
				    const number *modulus);

/* n and e are required. With more than two primes, leave out all of the last five. */
typedef struct offload_rsa_parts {
	const BIGNUM *n, *e, *d;
	const BIGNUM *p, *q, *dp, *dq, *qinv;
} offload_rsa_parts;

/*
 * A private key in each of the library's two forms, or the reason why that form is missing. For a
 * single operation set only `parts`, and neither open nor close the key.
 */
typedef struct offload_rsa_key {
	const offload_rsa_parts *parts;
	struct offload_rsa_form {
		fpgaecc_rsa_key *handle;
		fpgaecc_status status;
	} crt, exponent;
} offload_rsa_key;

/* Copies the parts. What is wrong with them shows in offload_rsa_private(). */
void offload_rsa_open(offload_rsa_key *key, const offload_rsa_parts *parts);
void offload_rsa_close(offload_rsa_key *key);

/*
 * value = value ^ d mod n, checked against e. CRT parts that turn out to be wrong are passed over
 * in favour of d, as OpenSSL does.
 */
fpgaecc_status offload_rsa_private(number *value, const offload_rsa_key *key);

/* ---- Elliptic curves. A private key has the order's length. ---- */

/* Draws a private key in [1, limit), as OpenSSL would in `library`, and computes its public key. */
fpgaecc_status offload_ec_keygen(number *private_key, point *public_key, const curve *c,
				 const BIGNUM *limit, OSSL_LIB_CTX *library);

/* product = k * the base point. */
fpgaecc_status offload_base_multiple(point *product, const curve *c, const number *k);

/* With FPGAECC_ERR_AT_INFINITY, OpenSSL's own errors for that have been raised. */
fpgaecc_status offload_ecdh(number *secret, const curve *c, fpgaecc_bytes private_key,
			    const point *peer, bool cofactor);

/* Both have the order's length. */
typedef struct ecdsa_signature {
	number r, s;
} ecdsa_signature;

fpgaecc_status offload_ecdsa_sign(ecdsa_signature *signature, const curve *c,
				  const nonce_inputs *inputs);

/* FPGAECC_OK only for a good signature. */
fpgaecc_status offload_ecdsa_verify(const ECDSA_SIG *signature, const curve *c,
				    const point *public_key, fpgaecc_bytes digest);

/* ---- X25519 ---- */

/* Gives the shared secret, or with a NULL peer the public key. */
fpgaecc_status offload_x25519(uint8_t result[FPGAECC_X25519_BYTES],
			      const uint8_t private_key[FPGAECC_X25519_BYTES], const uint8_t *peer);

/* ---- ML-KEM. Every string has the length that fpgaecc.h gives for the parameter set. ---- */

fpgaecc_status offload_mlkem_keygen(uint8_t *private_key, uint8_t *public_key, uint32_t set,
				    const uint8_t seed[FPGAECC_MLKEM_SEED_BYTES]);
fpgaecc_status offload_mlkem_encaps(uint8_t secret[FPGAECC_MLKEM_SECRET_BYTES], uint8_t *ciphertext,
				    uint32_t set, const uint8_t *public_key,
				    const uint8_t message[FPGAECC_MLKEM_MESSAGE_BYTES]);
fpgaecc_status offload_mlkem_decaps(uint8_t secret[FPGAECC_MLKEM_SECRET_BYTES], uint32_t set,
				    const uint8_t *private_key, const uint8_t *ciphertext);

#endif
