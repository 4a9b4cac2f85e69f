// SPDX-License-Identifier: GPL-2.0 OR MIT
/* ECDSA verification, apart from the interface through which a kernel asks for it. */
#include <linux/kmod.h>
#include <linux/string.h>

#include "ecdsa.h"

#if FPGAECC_HAVE_ECDSA_INTERFACE

#define UNCOMPRESSED_POINT 0x04

bool fpgaecc_ecdsa_covers(const struct fpgaecc_hw_curve *curve)
{
	unsigned int bits = curve->field_bits;

	if (curve->binary)
		return true;
	return IS_ENABLED(CONFIG_CRYPTO_ECDSA) &&
	       (bits == 192 || bits == 256 || bits == 384 || (bits == 521 && FPGAECC_HAVE_P521));
}

int fpgaecc_ecdsa_init(struct fpgaecc_ecdsa *ecdsa, const struct fpgaecc_alg *alg)
{
	char name[CRYPTO_MAX_ALG_NAME];

	ecdsa->curve = alg->curve;
	mutex_init(&ecdsa->lock);
	if (!fpgaecc_alg_has_generic(alg))
		return 0;

	/* No symbol pulls the generic module in, and its driver names are not among its aliases. */
	fpgaecc_alg_generic_name(alg, name);
	if (IS_MODULE(CONFIG_CRYPTO_ECDSA) && !crypto_has_alg(name, 0, CRYPTO_NOLOAD))
		request_module("crypto-ecdsa-generic");

	ecdsa->generic = fpgaecc_ecdsa_alloc_generic(name);
	return PTR_ERR_OR_ZERO(ecdsa->generic);
}

static unsigned int key_len(const struct fpgaecc_ecdsa *ecdsa)
{
	return 1 + 2 * fpgaecc_curve_bytes(ecdsa->curve);
}

static int check_key(struct fpgaecc_work *work, void *context)
{
	const struct fpgaecc_ecdsa *ecdsa = context;

	return fpgaecc_curve_check_point(work, ecdsa->curve, ecdsa->key + 1);
}

int fpgaecc_ecdsa_set_key(struct fpgaecc_ecdsa *ecdsa, const u8 *key, unsigned int len)
{
	bool well_formed = len == key_len(ecdsa) && key[0] == UNCOMPRESSED_POINT;
	int err = -EINVAL;

	if (well_formed) {
		memcpy(ecdsa->key, key, len);
		err = fpgaecc_work_try(check_key, ecdsa, false);
	}
	ecdsa->generic_lacks_key = !err;
	if (err && ecdsa->generic)
		err = fpgaecc_ecdsa_set_generic_key(ecdsa->generic, key, len);
	ecdsa->has_key = well_formed && !err;
	return err;
}

int fpgaecc_ecdsa_prepare_generic(struct fpgaecc_ecdsa *ecdsa)
{
	int err = 0;

	fpgaecc_count_fallback();
	mutex_lock(&ecdsa->lock);
	if (ecdsa->generic_lacks_key)
		err = fpgaecc_ecdsa_set_generic_key(ecdsa->generic, ecdsa->key, key_len(ecdsa));
	if (!err)
		ecdsa->generic_lacks_key = false;
	mutex_unlock(&ecdsa->lock);
	return err;
}

int fpgaecc_ecdsa_verify(struct fpgaecc_ecdsa *ecdsa, struct fpgaecc_work *work,
			 struct fpgaecc_hw_int digest, struct fpgaecc_hw_int r,
			 struct fpgaecc_hw_int s)
{
	unsigned int bits = ecdsa->curve->order_bits;

	/* The generic code would not cut a digest to 521 bits, but no hash is that long. */
	if (!digest.len || (ecdsa->generic && bits % 8 && digest.len > bits / 8))
		return -EINVAL;

	return fpgaecc_curve_verify(work, ecdsa->curve, ecdsa->key + 1, digest, r, s);
}

#endif
