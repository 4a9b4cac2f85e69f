// SPDX-License-Identifier: GPL-2.0 OR MIT
/* ECDSA as an akcipher, whose source is a DER signature followed by the digest. */
#include "ecdsa.h"

#if FPGAECC_HAVE_ECDSA_INTERFACE && !FPGAECC_HAVE_SIG_ALG

#include <crypto/internal/akcipher.h>
#include <linux/overflow.h>

#define DER_INTEGER 0x02
#define DER_SEQUENCE 0x30
#define DER_ONE_LENGTH_BYTE 0x81

/* Takes a positive INTEGER, in its shortest form, from the front of [*der, end). */
static bool take_integer(struct fpgaecc_hw_int *integer, const u8 **der, const u8 *end)
{
	const u8 *value = *der + 2;
	unsigned int len;

	if (end - *der < 3 || (*der)[0] != DER_INTEGER)
		return false;

	len = (*der)[1];
	if (!len || len >= 0x80 || len > end - value)
		return false;
	if (value[0] >= 0x80 || (!value[0] && (len == 1 || value[1] < 0x80)))
		return false;

	*der = value + len;
	*integer = fpgaecc_hw_int(value, len);
	return true;
}

/* Takes only strict DER. How much else is tolerated is for the generic code to say. */
static bool take_signature(struct fpgaecc_hw_int *r, struct fpgaecc_hw_int *s, const u8 *der,
			   unsigned int len)
{
	unsigned int header = len < 2 + 0x80 ? 2 : 3;
	const u8 *end = der + len;

	if (len < header || der[0] != DER_SEQUENCE || der[header - 1] != len - header)
		return false;
	if (header == 3 && (der[1] != DER_ONE_LENGTH_BYTE || der[2] < 0x80))
		return false;

	der += header;
	return take_integer(r, &der, end) && take_integer(s, &der, end) && der == end;
}

static int on_device(struct fpgaecc_work *work, void *context)
{
	struct akcipher_request *req = context;
	struct fpgaecc_ecdsa *ecdsa = akcipher_tfm_ctx(crypto_akcipher_reqtfm(req));
	struct fpgaecc_hw_int r, s;
	unsigned int len;

	if (!ecdsa->has_key || check_add_overflow(req->src_len, req->dst_len, &len) ||
	    !fpgaecc_work_read(work, req->src, len))
		return -EINVAL;
	if (!take_signature(&r, &s, work->bytes, req->src_len))
		return -EBADMSG;

	return fpgaecc_ecdsa_verify(ecdsa, work,
				    fpgaecc_hw_int(work->bytes + req->src_len, req->dst_len), r, s);
}

static int fpgaecc_akcipher_verify(struct akcipher_request *req)
{
	struct fpgaecc_ecdsa *ecdsa = akcipher_tfm_ctx(crypto_akcipher_reqtfm(req));
	struct akcipher_request *sub;
	int err = fpgaecc_work_try(on_device, req, false);

	if (!fpgaecc_ecdsa_falls_back(ecdsa, err))
		return err;

	sub = akcipher_request_alloc(ecdsa->generic, GFP_KERNEL);
	if (!sub)
		return -ENOMEM;

	akcipher_request_set_callback(sub, 0, NULL, NULL);
	akcipher_request_set_crypt(sub, req->src, req->dst, req->src_len, req->dst_len);
	err = fpgaecc_ecdsa_prepare_generic(ecdsa) ?: crypto_akcipher_verify(sub);
	akcipher_request_free(sub);
	return err;
}

static int fpgaecc_akcipher_set_pub_key(struct crypto_akcipher *tfm, const void *key,
					unsigned int len)
{
	return fpgaecc_ecdsa_set_key(akcipher_tfm_ctx(tfm), key, len);
}

static unsigned int fpgaecc_akcipher_max_size(struct crypto_akcipher *tfm)
{
	struct fpgaecc_ecdsa *ecdsa = akcipher_tfm_ctx(tfm);

	return ecdsa->curve->n.len;
}

void *fpgaecc_ecdsa_alloc_generic(const char *name)
{
	return crypto_alloc_akcipher(name, 0, 0);
}

int fpgaecc_ecdsa_set_generic_key(void *generic, const void *key, unsigned int len)
{
	return crypto_akcipher_set_pub_key(generic, key, len);
}

static int fpgaecc_akcipher_init(struct crypto_akcipher *tfm)
{
	struct akcipher_alg *alg = crypto_akcipher_alg(tfm);

	return fpgaecc_ecdsa_init(akcipher_tfm_ctx(tfm),
				  container_of(alg, struct fpgaecc_alg, akcipher));
}

static void fpgaecc_akcipher_exit(struct crypto_akcipher *tfm)
{
	struct fpgaecc_ecdsa *ecdsa = akcipher_tfm_ctx(tfm);

	if (ecdsa->generic)
		crypto_free_akcipher(ecdsa->generic);
}

static int fpgaecc_akcipher_add(struct fpgaecc_alg *alg)
{
	alg->akcipher.verify = fpgaecc_akcipher_verify;
	alg->akcipher.set_pub_key = fpgaecc_akcipher_set_pub_key;
	alg->akcipher.max_size = fpgaecc_akcipher_max_size;
	alg->akcipher.init = fpgaecc_akcipher_init;
	alg->akcipher.exit = fpgaecc_akcipher_exit;
	fpgaecc_alg_describe(alg, &alg->akcipher.base, sizeof(struct fpgaecc_ecdsa));
	return crypto_register_akcipher(&alg->akcipher);
}

static void fpgaecc_akcipher_remove(struct fpgaecc_alg *alg)
{
	crypto_unregister_akcipher(&alg->akcipher);
}

const struct fpgaecc_family fpgaecc_ecdsa_family = {
	.name = "ecdsa-nist-",
	.covers = fpgaecc_ecdsa_covers,
	.smallest = { .opcode = FPGAECC_HW_OP_ECDSA_VERIFY },
	.add = fpgaecc_akcipher_add,
	.remove = fpgaecc_akcipher_remove,
};

#endif
