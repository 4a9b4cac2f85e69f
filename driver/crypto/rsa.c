// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Raw RSA. The kernel's templates add the padding. */
#include <crypto/internal/akcipher.h>
#include <crypto/internal/rsa.h>
#include <linux/slab.h>

#include "algorithm.h"
#include "mask.h"
#include "power.h"

#define MAX_PRIME_BITS ((FPGAECC_BLOCK_CRT_Q - FPGAECC_BLOCK_CRT_P) * FPGAECC_BLOCK_BYTES * 8)

/**
 * struct fpgaecc_rsa - an RSA transform
 * @generic: holds the same key
 * @key: an RSA_CRT job, of which the public operation uses a part
 * @has_public: @key holds n and e
 * @has_private: @key holds the rest too
 */
struct fpgaecc_rsa {
	struct crypto_akcipher *generic;
	struct fpgaecc_hw_job key;
	bool has_public;
	bool has_private;
};

static bool put_public(struct fpgaecc_hw_job *job, const struct rsa_key *key)
{
	size_t e_bits = fpgaecc_bit_length(key->e, key->e_sz);

	if (!fpgaecc_power_set_modulus(job, key->n, key->n_sz) || e_bits > job->command.size[0])
		return false;

	job->command.size[1] = e_bits;
	return fpgaecc_job_put(job, FPGAECC_BLOCK_EXPONENT, e_bits, key->e, key->e_sz);
}

/* The primes' lengths count as public. The other parts are sent at those lengths. */
static bool put_private(struct fpgaecc_hw_job *job, const struct rsa_key *key)
{
	size_t p_bits = fpgaecc_bit_length(key->p, key->p_sz);
	size_t q_bits = fpgaecc_bit_length(key->q, key->q_sz);

	if (p_bits > MAX_PRIME_BITS || q_bits > MAX_PRIME_BITS)
		return false;

	job->command.opcode = FPGAECC_HW_OP_RSA_CRT;
	job->command.size[2] = p_bits;
	job->command.size[3] = q_bits;
	return fpgaecc_job_put(job, FPGAECC_BLOCK_CRT_P, p_bits, key->p, key->p_sz) &&
	       fpgaecc_job_put(job, FPGAECC_BLOCK_CRT_Q, q_bits, key->q, key->q_sz) &&
	       fpgaecc_job_put(job, FPGAECC_BLOCK_CRT_DP, p_bits, key->dp, key->dp_sz) &&
	       fpgaecc_job_put(job, FPGAECC_BLOCK_CRT_DQ, q_bits, key->dq, key->dq_sz) &&
	       fpgaecc_job_put(job, FPGAECC_BLOCK_CRT_QINV, p_bits, key->qinv, key->qinv_sz);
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

	rsa->has_public = !err && put_public(&rsa->key, &key);
	rsa->has_private = rsa->has_public && private && put_private(&rsa->key, &key);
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

static void make_public(struct fpgaecc_hw_job *job)
{
	job->command.opcode = FPGAECC_HW_OP_MOD_EXP;
	job->command.flags = BIT(FPGAECC_HW_FLAG_PUBLIC_EXPONENT);
	job->command.size[2] = 0;
	job->command.size[3] = 0;
	memset(&job->words[FPGAECC_BLOCK_CRT_P], 0, FPGAECC_BLOCK_RESULT - FPGAECC_BLOCK_CRT_P);
}

static bool on_device(struct fpgaecc_rsa *rsa, struct akcipher_request *req, bool private)
{
	struct fpgaecc_work *work;
	bool done;

	if (!(private ? rsa->has_private : rsa->has_public))
		return false;

	work = fpgaecc_work_new(&rsa->key);
	if (!work)
		return false;

	if (!private)
		make_public(&work->req.job);
	done = (!private || !fpgaecc_mask(&work->req.job, NULL)) &&
	       fpgaecc_power_read(work, req->src, req->src_len) &&
	       fpgaecc_power_run(work, req->dst, req->dst_len,
				 crypto_akcipher_maxsize(rsa->generic));
	kfree_sensitive(work);
	return done;
}

static int apply_key(struct akcipher_request *req, bool private)
{
	struct fpgaecc_rsa *rsa = akcipher_tfm_ctx(crypto_akcipher_reqtfm(req));
	struct akcipher_request *sub;
	int err;

	if (on_device(rsa, req, private))
		return 0;

	fpgaecc_count_fallback();
	if (private)
		fpgaecc_mask_note_fallback(fpgaecc_rsa_family.name);
	sub = akcipher_request_alloc(rsa->generic, GFP_KERNEL);
	if (!sub)
		return -ENOMEM;

	akcipher_request_set_callback(sub, 0, NULL, NULL);
	akcipher_request_set_crypt(sub, req->src, req->dst, req->src_len, req->dst_len);
	err = private ? crypto_akcipher_decrypt(sub) : crypto_akcipher_encrypt(sub);
	req->dst_len = sub->dst_len;
	akcipher_request_free(sub);
	return err;
}

static int fpgaecc_rsa_encrypt(struct akcipher_request *req)
{
	return apply_key(req, false);
}

static int fpgaecc_rsa_decrypt(struct akcipher_request *req)
{
	return apply_key(req, true);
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
