/* SPDX-License-Identifier: MIT */
/*
 * ECDSA's nonces. They are never BIGNUMs, which drop leading zero words in a time that shows them.
 * The top word of a P-521 nonce is zero once in 512, and with 32-bit words that of a K-163 nonce
 * once in 4. Signatures that are known to have such nonces give the key away.
 */
#ifndef OFFLOAD_NONCE_H
#define OFFLOAD_NONCE_H

#include "curve.h"

/* A real curve never needs a second nonce. The bound is for degenerate explicit parameters. */
enum {
	NONCE_MAX_TRIES = 64
};

typedef struct nonce_inputs {
	OSSL_LIB_CTX *library;
	fpgaecc_bytes private_key, digest; /* empty if they are not known yet */
	/* For RFC 6979's nonce: the digest's name, and the query for fetching. Otherwise NULL. */
	const char *deterministic_digest, *properties;
} nonce_inputs;

/*
 * Gives a nonce in [1, n), at the order's length. Unless it is deterministic it is uniform, from
 * the library context's private generator, and the key and the digest are hashed in to guard
 * against a weak generator.
 */
fpgaecc_status nonce_draw(number *nonce, const curve *c, const nonce_inputs *inputs);

#endif
