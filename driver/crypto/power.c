// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Modular powers between scatterlists, for RSA and Diffie-Hellman. */
#include <linux/minmax.h>
#include <linux/string.h>

#include "core/reveal.h"
#include "power.h"

bool fpgaecc_power_read(struct fpgaecc_work *work, struct scatterlist *src, size_t len,
			struct fpgaecc_hw_int *number)
{
	const size_t kept = min(len, sizeof(work->bytes)), surplus = len - kept;
	int nents = sg_nents_for_len(src, len);
	size_t at, piece;

	if (nents < 0)
		return false;

	for (at = 0; at < surplus; at += piece) {
		piece = min(surplus - at, sizeof(work->bytes));
		sg_pcopy_to_buffer(src, nents, work->bytes, piece, at);
		if (memchr_inv(work->bytes, 0, piece))
			return false;
	}
	sg_pcopy_to_buffer(src, nents, work->bytes, kept, surplus);
	*number = fpgaecc_hw_int(work->bytes, kept);
	return true;
}

/* The device takes only odd moduli, so the lowest bit need not be compared. */
bool fpgaecc_power_is_trivial(const struct fpgaecc_hw_job *job)
{
	u32 from_zero = 0, from_modulus = 0;
	unsigned int i;

	if (job->status != FPGAECC_HW_STATUS_PENDING)
		return false;

	for (i = 0; i < job->words[FPGAECC_BLOCK_MODULUS]; i++) {
		u32 input = fpgaecc_hw_word(job, FPGAECC_BLOCK_INPUT, i);
		u32 compared = i ? ~0U : ~1U;

		from_zero |= input & compared;
		from_modulus |= (input ^ fpgaecc_hw_word(job, FPGAECC_BLOCK_MODULUS, i)) & compared;
	}
	return fpgaecc_reveal((from_zero == 0) | (from_modulus == 0));
}

int fpgaecc_power_run(struct fpgaecc_work *work, struct scatterlist *dst, unsigned int dst_len,
		      unsigned int max_size)
{
	unsigned int len = FPGAECC_HW_BYTES(work->req.job.command.size[0]);
	int nents = sg_nents_for_len(dst, dst_len);
	int err;

	if (dst_len < max(len, max_size))
		return -EOVERFLOW;
	if (nents < 0)
		return -EINVAL;

	err = fpgaecc_work_run(work);
	if (err)
		return err;

	fpgaecc_hw_get(&work->req.job, FPGAECC_BLOCK_RESULT, work->bytes, len);
	sg_zero_buffer(dst, nents, dst_len - len, 0);
	sg_pcopy_from_buffer(dst, nents, work->bytes, len, dst_len - len);
	return 0;
}
