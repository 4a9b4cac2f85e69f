/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * The part of ECDSA verification that is common to both crypto API interfaces. The rest
 * is in ecdsa_akcipher.c or ecdsa_sig.c, depending on the kernel version.
 */
#ifndef FPGAECC_CRYPTO_ECDSA_H
#define FPGAECC_CRYPTO_ECDSA_H

#include <linux/mutex.h>

#include "algorithm.h"

/**
 * struct fpgaecc_ecdsa - an ECDSA transform
 * @curve: its curve
 * @generic: the software fallback, an akcipher or sig transform; NULL on a binary curve
 * @key: the public key as the caller set it; valid if @has_key
 * @has_key: the public key has been validated, by the device or else by @generic
 * @lock: serialises setting @generic's key from concurrent requests
 * @generic_lacks_key: @generic has not been given @key yet
 *
 * The generic code needs a scalar multiplication to validate a key, and most
 * transforms verify only one signature, so @generic's key is set lazily.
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

/* Verifies on the device. The transform must have a key. */
int fpgaecc_ecdsa_verify(struct fpgaecc_ecdsa *ecdsa, struct fpgaecc_work *work,
			 struct fpgaecc_hw_int digest, struct fpgaecc_hw_int r,
			 struct fpgaecc_hw_int s);

/*
 * Whether a request that returned @err must fall back to software. A rejected signature
 * does too, because a device with a permanent fault would reject it again on a retry.
 */
static inline bool fpgaecc_ecdsa_falls_back(const struct fpgaecc_ecdsa *ecdsa, int err)
{
	return ecdsa->generic && err;
}

/* Call this before giving a request to the generic transform. */
int fpgaecc_ecdsa_prepare_generic(struct fpgaecc_ecdsa *ecdsa);

bool fpgaecc_ecdsa_covers(const struct fpgaecc_hw_curve *curve);

/* Defined in ecdsa_akcipher.c or ecdsa_sig.c. The first returns a transform or ERR_PTR(). */
void *fpgaecc_ecdsa_alloc_generic(const char *name);
int fpgaecc_ecdsa_set_generic_key(void *generic, const void *key, unsigned int len);

#endif
