/* SPDX-License-Identifier: MIT */
/*
 * ECDSA's nonces. They are never BIGNUMs, which drop leading zero words in a time that shows them.
 * The top word of a P-521 nonce is zero once in 512, and with 32-bit words that of a K-163 nonce
 * once in 4. Signatures that are known to have such nonces give the key away.
 */
#ifndef OFFLOAD_NONCE_H
#define OFFLOAD_NONCE_H

#include "curve.h"

/*
 * Draws a nonce that is uniform in [1, n), at the order's length, from OpenSSL's private generator.
 * The private key, unless NULL, and the digest are hashed in, which guards against a weak
 * generator. Chains on *status, like the functions of number.h.
 */
void nonce_draw(fpgaecc_status *status, number *nonce, const curve *c, const BIGNUM *private_key,
		const uint8_t *digest, size_t digest_len);

#endif
