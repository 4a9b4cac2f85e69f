/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* What the key-agreement transforms share. */
#ifndef FPGAECC_CRYPTO_KPP_H
#define FPGAECC_CRYPTO_KPP_H

#include <crypto/internal/kpp.h>

#include "algorithm.h"

/**
 * struct fpgaecc_kpp - a key-agreement transform
 * @generic: holds the same secret; NULL on a binary curve
 * @has_secret: a key has been set
 * @secret: the private key; 0 bits if the device cannot use it
 * @p: Diffie-Hellman's modulus
 * @g: and its generator; 0 bits if that is longer than p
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
 * Serves a request: by fpgaecc_work_try() with @on_device, whose context is @req, or
 * failing that by the generic transform, if it may. As there, a request without a
 * source asks for the public key.
 */
int fpgaecc_kpp_compute(struct kpp_request *req,
			int (*on_device)(struct fpgaecc_work *work, void *context));

unsigned int fpgaecc_kpp_max_size(struct crypto_kpp *tfm);

/* For &struct fpgaecc_family. The caller of the first has set &kpp_alg.set_secret. */
int fpgaecc_kpp_add(struct fpgaecc_alg *alg, int (*compute)(struct kpp_request *req));
void fpgaecc_kpp_remove(struct fpgaecc_alg *alg);

#endif
