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

/* Whether u is 0, 1 or -1, also with p added, or one of the two values of order 8. */
static bool has_small_order(const u8 *u)
{
	static const u8 order_8[][KEY_BYTES] = {
		{ 0xe0, 0xeb, 0x7a, 0x7c, 0x3b, 0x41, 0xb8, 0xae, 0x16, 0x56, 0xe3,
		  0xfa, 0xf1, 0x9f, 0xc4, 0x6a, 0xda, 0x09, 0x8d, 0xeb, 0x9c, 0x32,
		  0xb1, 0xfd, 0x86, 0x62, 0x05, 0x16, 0x5f, 0x49, 0xb8, 0x00 },
		{ 0x5f, 0x9c, 0x95, 0xbc, 0xa3, 0x50, 0x8c, 0x24, 0xb1, 0xd0, 0xb1,
		  0x55, 0x9c, 0x83, 0xef, 0x5b, 0x04, 0x44, 0x5c, 0xc4, 0x58, 0x1c,
		  0x8e, 0x86, 0xd8, 0x22, 0x4e, 0xdd, 0xd0, 0x9f, 0x11, 0x57 },
	};
	u8 value[KEY_BYTES];

	memcpy(value, u, KEY_BYTES);
	value[KEY_BYTES - 1] &= 0x7f;
	if (value[0] <= 1 && !memchr_inv(value + 1, 0, KEY_BYTES - 1))
		return true;
	if (value[0] >= 0xec && value[0] <= 0xee && value[KEY_BYTES - 1] == 0x7f &&
	    !memchr_inv(value + 1, 0xff, KEY_BYTES - 2))
		return true;
	return !memcmp(value, order_8[0], KEY_BYTES) || !memcmp(value, order_8[1], KEY_BYTES);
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
	else if (job->status != FPGAECC_HW_STATUS_AT_INFINITY)
		return err;
	else if (req->src && has_small_order(work->bytes))
		memset(work->bytes, 0, KEY_BYTES); /* as in RFC 7748 */
	else
		return -EIO;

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
