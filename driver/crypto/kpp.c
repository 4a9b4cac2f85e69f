// SPDX-License-Identifier: GPL-2.0 OR MIT
/* What the key-agreement transforms share. */
#include <linux/string.h>

#include "kpp.h"

void fpgaecc_kpp_forget(struct fpgaecc_kpp *kpp)
{
	kpp->has_secret = false;
	memzero_explicit(&kpp->secret, sizeof(kpp->secret));
}

static int in_software(struct fpgaecc_kpp *kpp, struct kpp_request *req)
{
	struct kpp_request *sub = kpp_request_alloc(kpp->generic, GFP_KERNEL);
	int err;

	if (!sub)
		return -ENOMEM;

	fpgaecc_count_fallback();
	kpp_request_set_callback(sub, 0, NULL, NULL);
	kpp_request_set_input(sub, req->src, req->src_len);
	kpp_request_set_output(sub, req->dst, req->dst_len);
	err = req->src ? crypto_kpp_compute_shared_secret(sub) :
			 crypto_kpp_generate_public_key(sub);
	req->dst_len = sub->dst_len;
	kpp_request_free(sub);
	return err;
}

int fpgaecc_kpp_compute(struct kpp_request *req,
			int (*on_device)(struct fpgaecc_work *work, void *context))
{
	struct crypto_kpp *tfm = crypto_kpp_reqtfm(req);
	struct fpgaecc_kpp *kpp = kpp_tfm_ctx(tfm);
	int err;

	if (!kpp->has_secret)
		return -EINVAL;

	err = kpp->secret.bits ? fpgaecc_work_try(on_device, req, true) : -ENODEV;
	if (kpp->generic && fpgaecc_secret_falls_back(fpgaecc_kpp_alg(tfm)->name, err))
		return in_software(kpp, req);
	return err;
}

unsigned int fpgaecc_kpp_max_size(struct crypto_kpp *tfm)
{
	struct fpgaecc_kpp *kpp = kpp_tfm_ctx(tfm);

	if (kpp->generic)
		return crypto_kpp_maxsize(kpp->generic);
	return 2 * fpgaecc_curve_bytes(fpgaecc_kpp_alg(tfm)->curve);
}

static int fpgaecc_kpp_init(struct crypto_kpp *tfm)
{
	const struct fpgaecc_alg *alg = fpgaecc_kpp_alg(tfm);
	struct fpgaecc_kpp *kpp = kpp_tfm_ctx(tfm);
	char name[CRYPTO_MAX_ALG_NAME];

	if (!fpgaecc_alg_has_generic(alg))
		return 0;

	fpgaecc_alg_generic_name(alg, name);
	kpp->generic = crypto_alloc_kpp(name, 0, 0);
	return PTR_ERR_OR_ZERO(kpp->generic);
}

static void fpgaecc_kpp_exit(struct crypto_kpp *tfm)
{
	struct fpgaecc_kpp *kpp = kpp_tfm_ctx(tfm);

	if (kpp->generic)
		crypto_free_kpp(kpp->generic);
	fpgaecc_kpp_forget(kpp);
}

int fpgaecc_kpp_add(struct fpgaecc_alg *alg, int (*compute)(struct kpp_request *req))
{
	alg->kpp.generate_public_key = compute;
	alg->kpp.compute_shared_secret = compute;
	alg->kpp.max_size = fpgaecc_kpp_max_size;
	alg->kpp.init = fpgaecc_kpp_init;
	alg->kpp.exit = fpgaecc_kpp_exit;
	fpgaecc_alg_describe(alg, &alg->kpp.base, sizeof(struct fpgaecc_kpp));
	return crypto_register_kpp(&alg->kpp);
}

void fpgaecc_kpp_remove(struct fpgaecc_alg *alg)
{
	crypto_unregister_kpp(&alg->kpp);
}
