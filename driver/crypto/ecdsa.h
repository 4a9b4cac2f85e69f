/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * ECDSA verification, apart from the interface through which a kernel asks for
 * it. That is in ecdsa_akcipher.c or in ecdsa_sig.c, whichever the kernel has.
 */
#ifndef FPGAECC_CRYPTO_ECDSA_H
#define FPGAECC_CRYPTO_ECDSA_H

#include <linux/mutex.h>

#include "algorithm.h"

/**
 * struct fpgaecc_ecdsa - an ECDSA transform
 * @curve: its curve
 * @generic: the generic transform, of the interface's type; NULL on a binary curve
 * @key: the public key as it was given, if @has_key
 * @has_key: the device, or failing that @generic, has found the public key valid
 * @lock: orders the requests that find @generic_lacks_key set
 * @generic_lacks_key: @generic has not been given @key yet
 *
 * The generic code spends a scalar multiplication on checking a key, and most
 * transforms verify one signature. So @generic gets the key only when needed.
 */
struct fpgaecc_ecdsa {
	const struct fpgaecc_hw_curve *curve;
	void *generic;
	u8 key[1 + 2 * FPGAECC_CURVE_MAX_BYTES];
	bool has_key;
	struct mutex lock; /* see above */
	bool generic_lacks_key;
};

int fpgaecc_ecdsa_init(struct fpgaecc_ecdsa *ecdsa, const struct fpgaecc_alg *alg);
int fpgaecc_ecdsa_set_key(struct fpgaecc_ecdsa *ecdsa, const u8 *key, unsigned int len);

/* Verifies on the device, under a key that the transform has. */
int fpgaecc_ecdsa_verify(struct fpgaecc_ecdsa *ecdsa, struct fpgaecc_work *work,
			 struct fpgaecc_hw_int digest, struct fpgaecc_hw_int r,
			 struct fpgaecc_hw_int s);

/*
 * Whether a request that has ended with @err must go to the generic transform. A
 * rejection does too: a device with a lasting fault would only repeat it.
 */
static inline bool fpgaecc_ecdsa_falls_back(const struct fpgaecc_ecdsa *ecdsa, int err)
{
	return ecdsa->generic && err;
}

/* Call this before giving a request to the generic transform. */
int fpgaecc_ecdsa_prepare_generic(struct fpgaecc_ecdsa *ecdsa);

bool fpgaecc_ecdsa_covers(const struct fpgaecc_hw_curve *curve);

/* The interface provides these. The first returns a transform or an ERR_PTR(). */
void *fpgaecc_ecdsa_alloc_generic(const char *name);
int fpgaecc_ecdsa_set_generic_key(void *generic, const void *key, unsigned int len);

#endif
