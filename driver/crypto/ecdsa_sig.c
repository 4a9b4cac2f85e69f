// SPDX-License-Identifier: GPL-2.0 OR MIT
/* ECDSA as a sig algorithm. The kernel's x962 and p1363 templates decode the signature. */
#include "ecdsa.h"

#if FPGAECC_HAVE_ECDSA_INTERFACE && FPGAECC_HAVE_SIG_ALG

#include <crypto/internal/ecc.h>
#include <crypto/internal/sig.h>
#include <crypto/sha2.h>

static_assert(sizeof_field(struct ecdsa_raw_sig, r) >= FPGAECC_CURVE_MAX_BYTES);

/*
 * Writes r or s to @bytes, most significant first. Digits past n's own may hold
 * anything: the templates do not set them.
 */
static struct fpgaecc_hw_int from_digits(u8 *bytes, const struct fpgaecc_hw_curve *curve,
					 const u64 *digits)
{
	size_t i, len = round_up(curve->n.len, sizeof(*digits));

	for (i = 0; i < len; i++)
		bytes[len - 1 - i] = digits[i / 8] >> (8 * (i % 8));
	return fpgaecc_hw_int(bytes, len);
}

/* The interface has no request structure of its own. */
struct verification {
	struct fpgaecc_ecdsa *ecdsa;
	const struct ecdsa_raw_sig *signature;
	struct fpgaecc_hw_int digest;
};

static int on_device(struct fpgaecc_work *work, void *context)
{
	const struct verification *req = context;
	struct fpgaecc_hw_int r, s;

	r = from_digits(work->bytes, req->ecdsa->curve, req->signature->r);
	s = from_digits(work->bytes + r.len, req->ecdsa->curve, req->signature->s);
	return fpgaecc_ecdsa_verify(req->ecdsa, work, req->digest, r, s);
}

static int fpgaecc_sig_verify(struct crypto_sig *tfm, const void *src, unsigned int src_len,
			      const void *digest, unsigned int digest_len)
{
	struct fpgaecc_ecdsa *ecdsa = crypto_sig_ctx(tfm);
	struct verification req = { ecdsa, src, fpgaecc_hw_int(digest, digest_len) };
	int err = -EINVAL;

	if (ecdsa->has_key && src_len == sizeof(struct ecdsa_raw_sig))
		err = fpgaecc_work_try(on_device, &req, false);
	if (!fpgaecc_ecdsa_falls_back(ecdsa, err))
		return err;

	return fpgaecc_ecdsa_prepare_generic(ecdsa) ?:
	       crypto_sig_verify(ecdsa->generic, src, src_len, digest, digest_len);
}

static int fpgaecc_sig_set_pub_key(struct crypto_sig *tfm, const void *key, unsigned int len)
{
	return fpgaecc_ecdsa_set_key(crypto_sig_ctx(tfm), key, len);
}

/* The templates take the length of r and s from this. The generic code knows it without a key. */
static unsigned int fpgaecc_sig_key_size(struct crypto_sig *tfm)
{
	struct fpgaecc_ecdsa *ecdsa = crypto_sig_ctx(tfm);

	if (ecdsa->generic)
		return crypto_sig_keysize(ecdsa->generic);
	return FPGAECC_SIG_KEY_SIZE(ecdsa->curve->order_bits);
}

static unsigned int fpgaecc_sig_digest_size(struct crypto_sig *tfm)
{
	return SHA512_DIGEST_SIZE;
}

void *fpgaecc_ecdsa_alloc_generic(const char *name)
{
	return crypto_alloc_sig(name, 0, 0);
}

int fpgaecc_ecdsa_set_generic_key(void *generic, const void *key, unsigned int len)
{
	return crypto_sig_set_pubkey(generic, key, len);
}

static int fpgaecc_sig_init(struct crypto_sig *tfm)
{
	struct sig_alg *alg = crypto_sig_alg(tfm);

	return fpgaecc_ecdsa_init(crypto_sig_ctx(tfm), container_of(alg, struct fpgaecc_alg, sig));
}

static void fpgaecc_sig_exit(struct crypto_sig *tfm)
{
	struct fpgaecc_ecdsa *ecdsa = crypto_sig_ctx(tfm);

	if (ecdsa->generic)
		crypto_free_sig(ecdsa->generic);
}

static int fpgaecc_sig_add(struct fpgaecc_alg *alg)
{
	alg->sig.verify = fpgaecc_sig_verify;
	alg->sig.set_pub_key = fpgaecc_sig_set_pub_key;
	alg->sig.key_size = fpgaecc_sig_key_size;
	alg->sig.digest_size = fpgaecc_sig_digest_size;
	alg->sig.init = fpgaecc_sig_init;
	alg->sig.exit = fpgaecc_sig_exit;
	fpgaecc_alg_describe(alg, &alg->sig.base, sizeof(struct fpgaecc_ecdsa));
	return crypto_register_sig(&alg->sig);
}

static void fpgaecc_sig_remove(struct fpgaecc_alg *alg)
{
	crypto_unregister_sig(&alg->sig);
}

const struct fpgaecc_family fpgaecc_ecdsa_family = {
	.name = "ecdsa-nist-",
	.covers = fpgaecc_ecdsa_covers,
	.smallest = { .opcode = FPGAECC_HW_OP_ECDSA_VERIFY },
	.add = fpgaecc_sig_add,
	.remove = fpgaecc_sig_remove,
};

#endif
