// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Modular powers between scatterlists, for RSA and Diffie-Hellman. */
#include "power.h"
#include "reveal.h"

bool fpgaecc_power_set_modulus(struct fpgaecc_hw_job *job, const u8 *modulus, size_t len)
{
	size_t bits = fpgaecc_bit_length(modulus, len);

	if (!bits || bits > 8 * FPGAECC_MAX_BYTES)
		return false;

	job->command.size[0] = bits;
	fpgaecc_job_span(job, FPGAECC_BLOCK_RESULT, bits);
	return fpgaecc_job_put(job, FPGAECC_BLOCK_MODULUS, bits, modulus, len);
}

/*
 * Whether the input is 0, 1 or the modulus less one, which some kernels refuse.
 * The device takes only odd moduli, so the lowest bit need not be compared.
 */
static bool input_is_trivial(struct fpgaecc_hw_job *job)
{
	const u32 *modulus = fpgaecc_job_operand(job, FPGAECC_BLOCK_MODULUS);
	const u32 *input = fpgaecc_job_operand(job, FPGAECC_BLOCK_INPUT);
	u32 from_modulus = (input[0] ^ modulus[0]) >> 1;
	u32 from_zero = input[0] >> 1;
	unsigned int i;

	for (i = 1; i < job->words[FPGAECC_BLOCK_INPUT]; i++) {
		from_modulus |= input[i] ^ modulus[i];
		from_zero |= input[i];
	}
	return fpgaecc_reveal((from_zero == 0) | (from_modulus == 0));
}

bool fpgaecc_power_read(struct fpgaecc_work *work, struct scatterlist *src, unsigned int src_len)
{
	struct fpgaecc_hw_job *job = &work->req.job;

	return fpgaecc_work_read(work, src, src_len) &&
	       fpgaecc_job_put(job, FPGAECC_BLOCK_INPUT, job->command.size[0], work->bytes,
			       src_len) &&
	       !input_is_trivial(job);
}

bool fpgaecc_power_run(struct fpgaecc_work *work, struct scatterlist *dst, unsigned int dst_len,
		       unsigned int max_size)
{
	unsigned int len = DIV_ROUND_UP(work->req.job.command.size[0], 8);
	int nents = sg_nents_for_len(dst, dst_len);

	if (dst_len < max(len, max_size) || nents < 0 || fpgaecc_work_run(work))
		return false;

	fpgaecc_job_get(&work->req.job, FPGAECC_BLOCK_RESULT, work->bytes, len);
	sg_zero_buffer(dst, nents, dst_len - len, 0);
	sg_pcopy_from_buffer(dst, nents, work->bytes, len, dst_len - len);
	return true;
}
