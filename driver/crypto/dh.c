// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Diffie-Hellman. The kernel's ffdhe templates add the named groups. */
#include <crypto/dh.h>

#include "kpp.h"
#include "power.h"

/* The exponent is as long as the caller's buffer, or as p if that is shorter. */
static void keep_key(struct fpgaecc_kpp *kpp, const struct dh *params)
{
	const struct fpgaecc_hw_int p = fpgaecc_hw_int(params->p, params->p_size);
	size_t bits = fpgaecc_hw_int_bits(p);
	size_t len = min_t(size_t, params->key_size, FPGAECC_HW_BYTES(bits));

	kpp->has_secret = true;
	if (FPGAECC_DH_HAS_Q(params) || !fpgaecc_hw_set_part(&kpp->p, p, bits))
		return;

	fpgaecc_hw_set_part(&kpp->secret, fpgaecc_hw_int(params->key, params->key_size), 8 * len);

	/* keyctl passes the peer's value as g, so g must not decide who gets the key. */
	if (!fpgaecc_hw_set_part(&kpp->g, fpgaecc_hw_int(params->g, params->g_size), bits))
		kpp->g.bits = 0;
}

static int fpgaecc_dh_set_secret(struct crypto_kpp *tfm, const void *packed, unsigned int len)
{
	struct fpgaecc_kpp *kpp = kpp_tfm_ctx(tfm);
	struct dh params;
	int err;

	fpgaecc_kpp_forget(kpp);
	err = crypto_kpp_set_secret(kpp->generic, packed, len) ?:
	      crypto_dh_decode_key(packed, len, &params);
	if (!err)
		keep_key(kpp, &params);
	return err;
}

static int on_device(struct fpgaecc_work *work, void *context)
{
	struct kpp_request *req = context;
	struct crypto_kpp *tfm = crypto_kpp_reqtfm(req);
	const struct fpgaecc_kpp *kpp = kpp_tfm_ctx(tfm);
	struct fpgaecc_hw_int base = fpgaecc_hw_part(&kpp->g);

	if (req->src ? !fpgaecc_power_read(work, req->src, req->src_len, &base) : !kpp->g.bits)
		return -EINVAL;

	fpgaecc_hw_mod_exp(&work->req.job, base, fpgaecc_hw_part(&kpp->secret), kpp->secret.bits,
			   fpgaecc_hw_part(&kpp->p));
	if (req->src && fpgaecc_power_is_trivial(&work->req.job))
		return -EINVAL;

	return fpgaecc_power_run(work, req->dst, req->dst_len, fpgaecc_kpp_max_size(tfm));
}

static int fpgaecc_dh_compute(struct kpp_request *req)
{
	return fpgaecc_kpp_compute(req, on_device);
}

static int fpgaecc_dh_add(struct fpgaecc_alg *alg)
{
	alg->kpp.set_secret = fpgaecc_dh_set_secret;
	return fpgaecc_kpp_add(alg, fpgaecc_dh_compute);
}

const struct fpgaecc_family fpgaecc_dh_family = {
	.name = "dh",
	.smallest = { .opcode = FPGAECC_HW_OP_MOD_EXP, .size = { 1536 } },
	.add = fpgaecc_dh_add,
	.remove = fpgaecc_kpp_remove,
};
