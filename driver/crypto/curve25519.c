// SPDX-License-Identifier: GPL-2.0 OR MIT
/* X25519, whose strings are little-endian. The device clamps the scalar and masks u. */
#include <linux/random.h>
#include <linux/string.h>

#include "kpp.h"

#define KEY_BYTES FPGAECC_HW_X25519_BYTES

/* Like the generic code, this keeps the old key if the new one is bad. */
static int set_key(struct fpgaecc_kpp *kpp, const void *key, unsigned int len)
{
	int err = crypto_kpp_set_secret(kpp->generic, key, len);

	if (!err && len == KEY_BYTES)
		kpp->has_secret = fpgaecc_hw_set_part(&kpp->secret, fpgaecc_hw_int(key, len),
						      8 * KEY_BYTES);
	return err;
}

/* An empty key asks for a new one. It is drawn here, so that both transforms can have it. */
static int fpgaecc_curve25519_set_secret(struct crypto_kpp *tfm, const void *key, unsigned int len)
{
	struct fpgaecc_kpp *kpp = kpp_tfm_ctx(tfm);
	u8 drawn[KEY_BYTES];
	int err;

	if (len)
		return set_key(kpp, key, len);

	err = get_random_bytes_wait(drawn, sizeof(drawn)) ?: set_key(kpp, drawn, sizeof(drawn));
	memzero_explicit(drawn, sizeof(drawn));
	return err;
}

/* Like the generic code, this ignores the source's length and fills a short destination. */
static int on_device(struct fpgaecc_work *work, void *context)
{
	struct kpp_request *req = context;
	const struct fpgaecc_kpp *kpp = kpp_tfm_ctx(crypto_kpp_reqtfm(req));
	struct fpgaecc_hw_job *job = &work->req.job;
	unsigned int len = min_t(unsigned int, KEY_BYTES, req->dst_len);
	int err;

	if (req->src && !fpgaecc_work_read(work, req->src, KEY_BYTES))
		return -EINVAL;

	fpgaecc_hw_x25519(job, kpp->secret.data, req->src ? work->bytes : fpgaecc_hw_x25519_base);
	err = fpgaecc_work_run(work);
	if (!err)
		fpgaecc_hw_get_string(job, FPGAECC_BLOCK_RESULT_X, work->bytes, KEY_BYTES);
	else if (job->status == FPGAECC_HW_STATUS_AT_INFINITY && work->last_attempt)
		memset(work->bytes, 0, KEY_BYTES); /* what RFC 7748 gives for a u of small order */
	else
		return err;

	return fpgaecc_work_write(work, req->dst, len) ? 0 : -EINVAL;
}

static int fpgaecc_curve25519_compute(struct kpp_request *req)
{
	return fpgaecc_kpp_compute(req, on_device);
}

static int fpgaecc_curve25519_add(struct fpgaecc_alg *alg)
{
	alg->kpp.set_secret = fpgaecc_curve25519_set_secret;
	return fpgaecc_kpp_add(alg, fpgaecc_curve25519_compute);
}

const struct fpgaecc_family fpgaecc_curve25519_family = {
	.name = "curve25519",
	.smallest = { .opcode = FPGAECC_HW_OP_X25519 },
	.add = fpgaecc_curve25519_add,
	.remove = fpgaecc_kpp_remove,
};
