/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Code shared by the key-agreement transforms. */
#ifndef FPGAECC_CRYPTO_KPP_H
#define FPGAECC_CRYPTO_KPP_H

#include <crypto/internal/kpp.h>

#include "algorithm.h"

/**
 * struct fpgaecc_kpp - a key-agreement transform
 * @generic: the software fallback, which has the same private key; NULL on a binary curve
 * @has_secret: a key has been set
 * @secret: the private key; 0 bits if the device cannot use it
 * @p: the Diffie-Hellman modulus
 * @g: the Diffie-Hellman generator; 0 bits if it is longer than p
 */
struct fpgaecc_kpp {
	struct crypto_kpp *generic;
	bool has_secret;
	struct fpgaecc_hw_part secret;
	struct fpgaecc_hw_part p;
	struct fpgaecc_hw_part g;
};

static inline const struct fpgaecc_alg *fpgaecc_kpp_alg(struct crypto_kpp *tfm)
{
	return container_of(crypto_kpp_alg(tfm), struct fpgaecc_alg, kpp);
}

/* Wipes the key, so that requests fail. */
void fpgaecc_kpp_forget(struct fpgaecc_kpp *kpp);

/*
 * Handles a request by calling fpgaecc_work_try() with @on_device and the context @req.
 * If that fails, falls back to software where allowed. A request without a source
 * computes the public key; any other computes the shared secret.
 */
int fpgaecc_kpp_compute(struct kpp_request *req,
			int (*on_device)(struct fpgaecc_work *work, void *context));

unsigned int fpgaecc_kpp_max_size(struct crypto_kpp *tfm);

/* Helpers for &struct fpgaecc_family. Set &kpp_alg.set_secret before calling the first. */
int fpgaecc_kpp_add(struct fpgaecc_alg *alg, int (*compute)(struct kpp_request *req));
void fpgaecc_kpp_remove(struct fpgaecc_alg *alg);

#endif
