/* SPDX-License-Identifier: MIT */
/*
 * Runs operations on the device, for both the engine and the provider. Nothing here depends on
 * which of them calls it. policy.h decides how a failure is handled.
 *
 * Every function may be called from any thread, and in a forked child. In an ASYNC job it may
 * pause, so hold no lock across the call, and put a guard (see pause.h) on each secret on the
 * stack. Outputs are valid only after FPGAECC_OK.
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

/*
 * The same but faster, for verifying a signature: the device skips its result check. Repeat the
 * call with offload_public_power() before rejecting the signature.
 */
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
 * A private key in the library's two forms, with CRT and with d. Each has a handle, or a status
 * that says why not. For a single operation, set only `parts` and do not open or close the key.
 */
typedef struct offload_rsa_key {
	const offload_rsa_parts *parts;
	struct offload_rsa_form {
		fpgaecc_rsa_key *handle;
		fpgaecc_status status;
	} crt, exponent;
} offload_rsa_key;

/* Copies the parts. Any error in them is reported later, by offload_rsa_private(). */
void offload_rsa_open(offload_rsa_key *key, const offload_rsa_parts *parts);
void offload_rsa_close(offload_rsa_key *key);

/* value = value ^ d mod n, checked with e. Like OpenSSL, uses d if the CRT parts are wrong. */
fpgaecc_status offload_rsa_private(number *value, const offload_rsa_key *key);

/* ---- Elliptic curves. A private key has the order's length. ---- */

/* Generates a private key in [1, limit), as OpenSSL would in `library`, and its public key. */
fpgaecc_status offload_ec_keygen(number *private_key, point *public_key, const curve *c,
				 const BIGNUM *limit, OSSL_LIB_CTX *library);

/* product = k * the base point. */
fpgaecc_status offload_base_multiple(point *product, const curve *c, const number *k);

/* On FPGAECC_ERR_AT_INFINITY, this has already raised OpenSSL's errors for that case. */
fpgaecc_status offload_ecdh(number *secret, const curve *c, fpgaecc_bytes private_key,
			    const point *peer, bool cofactor);

/* Both have the order's length. */
typedef struct ecdsa_signature {
	number r, s;
} ecdsa_signature;

fpgaecc_status offload_ecdsa_sign(ecdsa_signature *signature, const curve *c,
				  const nonce_inputs *inputs);

/* Returns FPGAECC_OK only for a valid signature. */
fpgaecc_status offload_ecdsa_verify(const ECDSA_SIG *signature, const curve *c,
				    const point *public_key, fpgaecc_bytes digest);

/* ---- X25519 ---- */

/* Computes the shared secret, or the public key if `peer` is NULL. */
fpgaecc_status offload_x25519(uint8_t result[FPGAECC_X25519_BYTES],
			      const uint8_t private_key[FPGAECC_X25519_BYTES], const uint8_t *peer);

/* ---- ML-KEM. Every buffer has the length that fpgaecc.h gives for the parameter set. ---- */

fpgaecc_status offload_mlkem_keygen(uint8_t *private_key, uint8_t *public_key, uint32_t set,
				    const uint8_t seed[FPGAECC_MLKEM_SEED_BYTES]);
fpgaecc_status offload_mlkem_encaps(uint8_t secret[FPGAECC_MLKEM_SECRET_BYTES], uint8_t *ciphertext,
				    uint32_t set, const uint8_t *public_key,
				    const uint8_t message[FPGAECC_MLKEM_MESSAGE_BYTES]);
fpgaecc_status offload_mlkem_decaps(uint8_t secret[FPGAECC_MLKEM_SECRET_BYTES], uint32_t set,
				    const uint8_t *private_key, const uint8_t *ciphertext);

#endif
