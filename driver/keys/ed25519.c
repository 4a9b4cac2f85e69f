// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <crypto/hash.h>
#include <linux/string.h>

#include "crypto/work.h"
#include "ed25519.h"

static int digest(void *context, u8 out[FPGAECC_HW_SHA512_BYTES],
		  const struct fpgaecc_hw_int *parts, size_t count)
{
	struct crypto_shash *hash = crypto_alloc_shash("sha512", 0, 0);
	SHASH_DESC_ON_STACK(desc, hash);
	size_t i;
	int err;

	if (IS_ERR(hash))
		return PTR_ERR(hash);

	desc->tfm = hash;
	err = crypto_shash_init(desc);
	for (i = 0; i < count && !err; i++)
		err = parts[i].len ? crypto_shash_update(desc, parts[i].data, parts[i].len) : 0;
	err = err ?: crypto_shash_final(desc, out);
	shash_desc_zero(desc);
	crypto_free_shash(hash);
	return err;
}

static const struct fpgaecc_hw_sha512 sha512 = { .digest = digest };

struct expansion {
	struct fpgaecc_key *stored;
	struct fpgaecc_device *fdev;
	u8 flags;
};

/*
 * Two signatures of one message under different public keys give the private key away. So a
 * key signs only once the device has derived the public key that it was stored with.
 */
static int expand(struct fpgaecc_work *work, void *context)
{
	const struct expansion *expansion = context;
	struct fpgaecc_key *stored = expansion->stored;
	struct fpgaecc_hw_ed25519_key *key = &stored->ed25519;
	struct fpgaecc_hw_job *job = &work->req.job;
	int err;

	work->fdev = expansion->fdev;
	fpgaecc_hw_begin(job, &work->fdev->description, &fpgaecc_kernel_random, expansion->flags);
	fpgaecc_hw_ed25519_expand(job, &sha512, key, fpgaecc_key_secret(stored).data);
	if (job->status != FPGAECC_HW_STATUS_PENDING)
		return -ERANGE;

	err = fpgaecc_work_run(work);
	if (err)
		return job->status == FPGAECC_HW_STATUS_CHECK_FAILED ? -EBADMSG : err;

	fpgaecc_hw_ed25519_take_public_key(job, key);
	stored->expanded = !memcmp(key->public_key, stored->part[0].data, sizeof(key->public_key));
	return stored->expanded ? 0 : -EBADMSG;
}

int fpgaecc_key_start_signing(struct fpgaecc_hw_job *job, struct fpgaecc_signing *signing,
			      struct fpgaecc_key *stored, struct fpgaecc_device *fdev)
{
	struct expansion expansion = { stored, fdev, job->command.flags };
	int err = 0;

	mutex_lock(&stored->mutex);
	if (!stored->expanded)
		err = fpgaecc_work_try(expand, &expansion, true);
	mutex_unlock(&stored->mutex);

	if (!err)
		fpgaecc_hw_ed25519_sign(job, &sha512, &signing->nonce, &stored->ed25519,
					&signing->message);
	return err;
}

unsigned int fpgaecc_key_finish_signing(struct fpgaecc_hw_job *job,
					const struct fpgaecc_signing *signing,
					const struct fpgaecc_key *stored)
{
	__le32 halves[2][FPGAECC_HW_ED25519_KEY_BYTES / 4];
	const unsigned int status = fpgaecc_hw_ed25519_finish(job, &sha512, (u8 *)halves,
							      &signing->nonce, &stored->ed25519,
							      &signing->message);
	u32 *s = fpgaecc_hw_span(job, FPGAECC_BLOCK_RESULT_Y, ARRAY_SIZE(halves[1]));
	size_t i;

	for (i = 0; status == FPGAECC_HW_STATUS_OK && i < ARRAY_SIZE(halves[1]); i++)
		s[i] = le32_to_cpu(halves[1][i]);
	return status;
}
