/* SPDX-License-Identifier: MIT */
/*
 * ECDSA signing in two steps, which only the EC_KEY_METHOD interface has. Neither step can be
 * masked. Neither pauses an ASYNC job, because the nonce is in the caller's stack frames, where a
 * guard (see pause.h) cannot wipe it.
 */
#ifndef ENGINE_ECDSA_HALVES_H
#define ENGINE_ECDSA_HALVES_H

#include "offload/curve.h"

/* The step that needs no digest: generates the nonce k, and computes 1 / k and r. */
fpgaecc_status ecdsa_first_half(BIGNUM *kinv, BIGNUM *r, const curve *c);

/* Raises EC_R_NEED_NEW_SETUP_VALUES if s comes out as 0. */
fpgaecc_status ecdsa_second_half(BIGNUM *s, const curve *c, const BIGNUM *private_key,
				 fpgaecc_bytes digest, const BIGNUM *kinv, const BIGNUM *r);

#endif
