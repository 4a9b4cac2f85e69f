// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Raw RSA. The kernel's templates add the padding. */
#include <crypto/internal/akcipher.h>
#include <crypto/internal/rsa.h>
#include <linux/string.h>

#include "algorithm.h"
#include "power.h"

/**
 * struct fpgaecc_rsa - an RSA transform
 * @generic: holds the same key
 * @has_private_key: that is a private one
 * @key: as much of it as the device can use; n has 0 bits if that is nothing
 */
struct fpgaecc_rsa {
	struct crypto_akcipher *generic;
	bool has_private_key;
	struct fpgaecc_hw_rsa_key key;
};

/* d is left out, so a key whose primes the device cannot take stays with the generic code. */
static void keep_key(struct fpgaecc_rsa *rsa, const struct rsa_key *key)
{
	const struct fpgaecc_hw_rsa_numbers public = {
		.n = { key->n, key->n_sz },
		.e = { key->e, key->e_sz },
	};
	const struct fpgaecc_hw_rsa_numbers whole = {
		.n = public.n,
		.e = public.e,
		.p = { key->p, key->p_sz },
		.q = { key->q, key->q_sz },
		.dp = { key->dp, key->dp_sz },
		.dq = { key->dq, key->dq_sz },
		.qinv = { key->qinv, key->qinv_sz },
	};

	if (fpgaecc_hw_int_bits(public.e) <= fpgaecc_hw_int_bits(public.n) &&
	    fpgaecc_hw_rsa_set_key(&rsa->key, &whole) != FPGAECC_HW_STATUS_OK)
		fpgaecc_hw_rsa_set_key(&rsa->key, &public);
}

static int set_key(struct crypto_akcipher *tfm, const void *der, unsigned int len, bool private)
{
	struct fpgaecc_rsa *rsa = akcipher_tfm_ctx(tfm);
	struct rsa_key key = {};
	int err;

	memzero_explicit(&rsa->key, sizeof(rsa->key));
	if (private)
		err = crypto_akcipher_set_priv_key(rsa->generic, der, len) ?:
		      rsa_parse_priv_key(&key, der, len);
	else
		err = crypto_akcipher_set_pub_key(rsa->generic, der, len) ?:
		      rsa_parse_pub_key(&key, der, len);

	rsa->has_private_key = private && !err;
	if (!err)
		keep_key(rsa, &key);
	return err;
}

static int fpgaecc_rsa_set_pub_key(struct crypto_akcipher *tfm, const void *der, unsigned int len)
{
	return set_key(tfm, der, len, false);
}

static int fpgaecc_rsa_set_priv_key(struct crypto_akcipher *tfm, const void *der, unsigned int len)
{
	return set_key(tfm, der, len, true);
}

static int on_device(struct fpgaecc_work *work, struct akcipher_request *req, bool private)
{
	struct fpgaecc_rsa *rsa = akcipher_tfm_ctx(crypto_akcipher_reqtfm(req));
	struct fpgaecc_hw_job *job = &work->req.job;
	struct fpgaecc_hw_int input;

	if (!rsa->key.n.bits)
		return -ENODEV;
	if (!fpgaecc_power_read(work, req->src, req->src_len, &input))
		return -EINVAL;

	if (private)
		fpgaecc_hw_rsa_private(job, &rsa->key, input);
	else
		fpgaecc_hw_rsa_public(job, &rsa->key, input);
	if (fpgaecc_power_is_trivial(job))
		return -EINVAL;

	return fpgaecc_power_run(work, req->dst, req->dst_len,
				 crypto_akcipher_maxsize(rsa->generic));
}

static int encrypt_on_device(struct fpgaecc_work *work, void *req)
{
	return on_device(work, req, false);
}

static int decrypt_on_device(struct fpgaecc_work *work, void *req)
{
	return on_device(work, req, true);
}

static int in_software(struct akcipher_request *req, bool private)
{
	struct fpgaecc_rsa *rsa = akcipher_tfm_ctx(crypto_akcipher_reqtfm(req));
	struct akcipher_request *sub = akcipher_request_alloc(rsa->generic, GFP_KERNEL);
	int err;

	if (!sub)
		return -ENOMEM;

	fpgaecc_count_fallback();
	akcipher_request_set_callback(sub, 0, NULL, NULL);
	akcipher_request_set_crypt(sub, req->src, req->dst, req->src_len, req->dst_len);
	err = private ? crypto_akcipher_decrypt(sub) : crypto_akcipher_encrypt(sub);
	req->dst_len = sub->dst_len;
	akcipher_request_free(sub);
	return err;
}

static int fpgaecc_rsa_encrypt(struct akcipher_request *req)
{
	int err = fpgaecc_work_try(encrypt_on_device, req, false);

	return err && err != -EINTR ? in_software(req, false) : err;
}

static int fpgaecc_rsa_decrypt(struct akcipher_request *req)
{
	struct fpgaecc_rsa *rsa = akcipher_tfm_ctx(crypto_akcipher_reqtfm(req));
	int err;

	if (!rsa->has_private_key)
		return -EINVAL;

	err = fpgaecc_work_try(decrypt_on_device, req, true);
	if (fpgaecc_secret_falls_back(fpgaecc_rsa_family.name, err))
		return in_software(req, true);
	return err;
}

static unsigned int fpgaecc_rsa_max_size(struct crypto_akcipher *tfm)
{
	struct fpgaecc_rsa *rsa = akcipher_tfm_ctx(tfm);

	return crypto_akcipher_maxsize(rsa->generic);
}

static int fpgaecc_rsa_init(struct crypto_akcipher *tfm)
{
	struct fpgaecc_rsa *rsa = akcipher_tfm_ctx(tfm);

	rsa->generic = crypto_alloc_akcipher("rsa-generic", 0, 0);
	return PTR_ERR_OR_ZERO(rsa->generic);
}

static void fpgaecc_rsa_exit(struct crypto_akcipher *tfm)
{
	struct fpgaecc_rsa *rsa = akcipher_tfm_ctx(tfm);

	crypto_free_akcipher(rsa->generic);
	memzero_explicit(&rsa->key, sizeof(rsa->key));
}

static int fpgaecc_rsa_add(struct fpgaecc_alg *alg)
{
	alg->akcipher.encrypt = fpgaecc_rsa_encrypt;
	alg->akcipher.decrypt = fpgaecc_rsa_decrypt;
	alg->akcipher.set_pub_key = fpgaecc_rsa_set_pub_key;
	alg->akcipher.set_priv_key = fpgaecc_rsa_set_priv_key;
	alg->akcipher.max_size = fpgaecc_rsa_max_size;
	alg->akcipher.init = fpgaecc_rsa_init;
	alg->akcipher.exit = fpgaecc_rsa_exit;
	fpgaecc_alg_describe(alg, &alg->akcipher.base, sizeof(struct fpgaecc_rsa));
	return crypto_register_akcipher(&alg->akcipher);
}

static void fpgaecc_rsa_remove(struct fpgaecc_alg *alg)
{
	crypto_unregister_akcipher(&alg->akcipher);
}

const struct fpgaecc_family fpgaecc_rsa_family = {
	.name = "rsa",
	.smallest = { .opcode = FPGAECC_HW_OP_MOD_EXP, .size = { 512 } },
	.add = fpgaecc_rsa_add,
	.remove = fpgaecc_rsa_remove,
};
