// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The cofactor ECDH of SP 800-56A on the NIST curves. The device checks the peer's point. */
#include <crypto/ecdh.h>

#include "kpp.h"

static const struct fpgaecc_hw_curve *curve_of(struct crypto_kpp *tfm)
{
	return fpgaecc_kpp_alg(tfm)->curve;
}

/* Returns false if the key is of the wrong length or out of range. */
static bool keep_key(struct crypto_kpp *tfm, const struct ecdh *params)
{
	const struct fpgaecc_hw_int key = fpgaecc_hw_int(params->key, params->key_size);
	const struct fpgaecc_hw_curve *curve = curve_of(tfm);
	struct fpgaecc_kpp *kpp = kpp_tfm_ctx(tfm);

	return key.len == curve->n.len && fpgaecc_hw_int_is_scalar(key, curve->n) &&
	       fpgaecc_hw_set_part(&kpp->secret, key, curve->order_bits);
}

static int set_generic_key(struct crypto_kpp *generic, const struct ecdh *params)
{
	char packed[sizeof(struct kpp_secret) + sizeof(short) + FPGAECC_CURVE_MAX_BYTES];
	unsigned int len = crypto_ecdh_key_len(params);
	int err;

	if (WARN_ON_ONCE(len > sizeof(packed)))
		return -EINVAL;

	err = crypto_ecdh_encode_key(packed, len, params) ?:
	      crypto_kpp_set_secret(generic, packed, len);
	memzero_explicit(packed, sizeof(packed));
	return err;
}

/* The generic transform does not give up a key that it has drawn, so both get a new one. */
static int make_key(struct crypto_kpp *tfm)
{
	struct fpgaecc_kpp *kpp = kpp_tfm_ctx(tfm);
	const struct fpgaecc_hw_curve *curve = curve_of(tfm);
	struct ecdh params = { .key = (char *)kpp->secret.data, .key_size = curve->n.len };
	int err = -EIO;

	if (fpgaecc_hw_int_draw(kpp->secret.data, curve->n, &fpgaecc_kernel_random))
		err = kpp->generic ? set_generic_key(kpp->generic, &params) : 0;
	if (err)
		fpgaecc_kpp_forget(kpp);
	else
		kpp->secret.bits = curve->order_bits;
	return err;
}

static int fpgaecc_ecdh_set_secret(struct crypto_kpp *tfm, const void *packed, unsigned int len)
{
	struct fpgaecc_kpp *kpp = kpp_tfm_ctx(tfm);
	struct ecdh params;
	int err;

	fpgaecc_kpp_forget(kpp);
	err = kpp->generic ? crypto_kpp_set_secret(kpp->generic, packed, len) : 0;
	if (!err)
		err = crypto_ecdh_decode_key(packed, len, &params);
	if (err)
		return err;

	/* Some kernels accept a key that is out of range. */
	if (params.key_size)
		err = keep_key(tfm, &params) ? 0 : -EINVAL;
	else
		err = make_key(tfm);
	kpp->has_secret = !err;
	return err;
}

/* A public key is x and y, and a shared secret is x. A short destination gets the start. */
static int on_device(struct fpgaecc_work *work, void *context)
{
	struct kpp_request *req = context;
	const struct fpgaecc_hw_curve *curve = curve_of(crypto_kpp_reqtfm(req));
	const struct fpgaecc_kpp *kpp = kpp_tfm_ctx(crypto_kpp_reqtfm(req));
	const struct fpgaecc_hw_int secret = fpgaecc_hw_part(&kpp->secret);
	unsigned int len = fpgaecc_curve_bytes(curve);
	int err;

	if (!req->src) {
		err = fpgaecc_curve_public_key(work, curve, secret);
		len *= 2;
	} else if (req->src_len == 2 * len && fpgaecc_work_read(work, req->src, req->src_len)) {
		err = fpgaecc_curve_shared_secret(work, curve, secret, work->bytes);
	} else {
		err = -EINVAL;
	}
	if (err)
		return err;

	return fpgaecc_work_write(work, req->dst, min(len, req->dst_len)) ? 0 : -EINVAL;
}

static int fpgaecc_ecdh_compute(struct kpp_request *req)
{
	return fpgaecc_kpp_compute(req, on_device);
}

static bool fpgaecc_ecdh_covers(const struct fpgaecc_hw_curve *curve)
{
	unsigned int bits = curve->field_bits;

	return curve->binary || bits == 192 || bits == 256 || bits == 384;
}

static int fpgaecc_ecdh_add(struct fpgaecc_alg *alg)
{
	alg->kpp.set_secret = fpgaecc_ecdh_set_secret;
	return fpgaecc_kpp_add(alg, fpgaecc_ecdh_compute);
}

const struct fpgaecc_family fpgaecc_ecdh_family = {
	.name = "ecdh-nist-",
	.covers = fpgaecc_ecdh_covers,
	.smallest = { .opcode = FPGAECC_HW_OP_POINT_MUL },
	.add = fpgaecc_ecdh_add,
	.remove = fpgaecc_kpp_remove,
};
