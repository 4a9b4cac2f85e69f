/* SPDX-License-Identifier: MIT */
/*
 * ECDSA nonces. They are never BIGNUMs, which strip leading zero words and so reveal them through
 * timing. The top word is zero in 1 of 512 P-521 nonces and, with 32-bit words, in 1 of 4 K-163
 * nonces. The private key can be recovered from signatures that are known to have such nonces.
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
	/* For an RFC 6979 nonce: the digest's name and the property query. Otherwise NULL. */
	const char *deterministic_digest, *properties;
} nonce_inputs;

/*
 * Generates a nonce in [1, n), padded to the order's length. Unless it is deterministic, it is
 * uniform and comes from the library context's private random generator, with the key and the
 * digest hashed in to protect against a weak generator.
 */
fpgaecc_status nonce_draw(number *nonce, const curve *c, const nonce_inputs *inputs);

#endif
