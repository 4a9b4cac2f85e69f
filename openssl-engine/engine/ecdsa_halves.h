/* SPDX-License-Identifier: MIT */
/*
 * ECDSA signing in two halves, which only the key methods have. Neither half can be masked, and
 * neither pauses: the caller's frames hold the nonce, where no guard can reach it.
 */
#ifndef ENGINE_ECDSA_HALVES_H
#define ENGINE_ECDSA_HALVES_H

#include "offload/curve.h"

/* The half that needs no digest: draws k, and gives 1 / k and r. */
fpgaecc_status ecdsa_first_half(BIGNUM *kinv, BIGNUM *r, const curve *c);

/* Raises EC_R_NEED_NEW_SETUP_VALUES if s comes out as 0. */
fpgaecc_status ecdsa_second_half(BIGNUM *s, const curve *c, const BIGNUM *private_key,
				 fpgaecc_bytes digest, const BIGNUM *kinv, const BIGNUM *r);

#endif
