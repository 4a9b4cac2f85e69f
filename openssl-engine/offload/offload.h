/* SPDX-License-Identifier: MIT */
/*
 * Runs operations on OpenSSL's numbers and curves in the device. Nothing here knows how OpenSSL
 * was persuaded to call it: that is the business of methods/, engine/ and provider/.
 *
 * Every function may be called from any thread, and in a forked child. In an ASYNC job it may
 * pause, so hold no lock across it. Outputs hold a result only after OFFLOAD_DONE.
 */
#ifndef OFFLOAD_H
#define OFFLOAD_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <openssl/bn.h>
#include <openssl/ec.h>

#include "settings.h"

typedef enum offload_result {
	OFFLOAD_DONE,	  /* the device did it */
	OFFLOAD_SOFTWARE, /* the caller must do it; if that is a fallback, it has been counted */
	OFFLOAD_ERROR	  /* bad input, or a forbidden fallback; OpenSSL's error queue says which */
} offload_result;

/*
 * For a form of an operation that the device is never asked for. Counts the fallback, or if the
 * settings forbid it raises an error and returns false.
 */
bool offload_leave_to_software(offload_operation operation, const char *description);

/* ---- RSA and finite-field Diffie-Hellman ---- */

/* Only n is required. p and q may be two of many primes only if the CRT parts are left NULL. */
typedef struct offload_rsa_key {
	const BIGNUM *n, *e, *d;
	const BIGNUM *p, *q, *dp, *dq, *qinv;
} offload_rsa_key;

/*
 * result = input ^ d mod n, checked against e unless that is NULL or 0. CRT parts that turn out to
 * be wrong are passed over in favour of d, as OpenSSL does.
 */
offload_result offload_rsa_private(BIGNUM *result, const BIGNUM *input, const offload_rsa_key *key);

/* result = input ^ e mod n. The input may be secret. */
offload_result offload_rsa_public(BIGNUM *result, const BIGNUM *input, const BIGNUM *e,
				  const BIGNUM *n);

typedef struct offload_dh_group {
	const BIGNUM *p;
	const BIGNUM *q;  /* the subgroup's order, or NULL */
	int private_bits; /* the length that the parameters ask of private keys, or 0 */
} offload_dh_group;

/* result = base ^ private_key mod p. */
offload_result offload_dh_power(BIGNUM *result, const BIGNUM *base, const BIGNUM *private_key,
				const offload_dh_group *group);

/* ---- Elliptic curves ---- */

/* Draws a private key in [1, limit) from OpenSSL's generator and computes its public key. */
offload_result offload_ec_keygen(BIGNUM *private_key, EC_POINT *public_key, const EC_GROUP *group,
				 const BIGNUM *limit);

/* secret_len is the length of a coordinate. */
offload_result offload_ecdh(uint8_t *secret, size_t secret_len, const EC_GROUP *group,
			    const BIGNUM *private_key, const EC_POINT *peer, bool cofactor);

/* Signs with a nonce from OpenSSL's generator. */
offload_result offload_ecdsa_sign(BIGNUM *r, BIGNUM *s, const EC_GROUP *group,
				  const BIGNUM *private_key, const uint8_t *digest,
				  size_t digest_len);

/*
 * The half of a signature that needs no digest: draws k, and gives 1 / k and r. Neither half can be
 * masked, so both fail if that is asked for.
 */
offload_result offload_ecdsa_sign_setup(BIGNUM *kinv, BIGNUM *r, const EC_GROUP *group);

/* The other half. Fails with EC_R_NEED_NEW_SETUP_VALUES if s comes out as 0. */
offload_result offload_ecdsa_sign_finish(BIGNUM *s, const EC_GROUP *group,
					 const BIGNUM *private_key, const uint8_t *digest,
					 size_t digest_len, const BIGNUM *kinv, const BIGNUM *r);

/* A wrong signature, out-of-range r and s included, is OFFLOAD_DONE with *valid false. */
offload_result offload_ecdsa_verify(bool *valid, const EC_GROUP *group, const EC_POINT *public_key,
				    const uint8_t *digest, size_t digest_len, const BIGNUM *r,
				    const BIGNUM *s);

/* ---- X25519 ---- */

#define OFFLOAD_X25519_BYTES 32

/* Gives the shared secret, or with a NULL peer the public key. A secret of zeros is an error. */
offload_result offload_x25519(uint8_t *result, const uint8_t *private_key, const uint8_t *peer);

#endif
