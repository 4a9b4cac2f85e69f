// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Turns the crypto API's big-endian strings into jobs, and runs those. */
#include <linux/bitops.h>
#include <linux/printk.h>
#include <linux/ratelimit.h>
#include <linux/slab.h>
#include <linux/string.h>

#include "compat.h"
#include "job.h"
#include "reveal.h"

size_t fpgaecc_bit_length(const u8 *value, size_t len)
{
	while (len && !*value) {
		value++;
		len--;
	}
	return len ? 8 * (len - 1) + fls(*value) : 0;
}

size_t fpgaecc_from_hex(u8 *value, size_t room, const char *hex)
{
	size_t len = strlen(hex) / 2;

	return WARN_ON_ONCE(len > room || hex2bin(value, hex, len)) ? 0 : len;
}

unsigned int fpgaecc_words_from_hex(u32 *words, const char *hex)
{
	u8 value[FPGAECC_BLOCK_BYTES];
	size_t i, len = fpgaecc_from_hex(value, sizeof(value), hex);

	memset(words, 0, round_up(len, sizeof(*words)));
	for (i = 0; i < len; i++)
		words[i / 4] |= (u32)value[len - 1 - i] << (8 * (i % 4));
	return DIV_ROUND_UP(len, sizeof(*words));
}

void fpgaecc_job_span(struct fpgaecc_hw_job *job, unsigned int block, unsigned int bits)
{
	job->words[block] = DIV_ROUND_UP(bits, 32);
}

bool fpgaecc_job_put(struct fpgaecc_hw_job *job, unsigned int block, unsigned int bits,
		     const u8 *value, size_t len)
{
	u32 *words = fpgaecc_job_operand(job, block);
	u32 excess = 0;
	size_t i;

	fpgaecc_job_span(job, block, bits);
	memset(words, 0, job->words[block] * sizeof(*words));
	for (i = 0; i < len; i++) {
		u32 byte = value[len - 1 - i];

		if (i < DIV_ROUND_UP(bits, 8))
			words[i / 4] |= byte << (8 * (i % 4));
		if (i >= bits / 8)
			excess |= byte >> (i == bits / 8 ? bits % 8 : 0);
	}
	return fpgaecc_reveal(!excess);
}

void fpgaecc_job_put_hex(struct fpgaecc_hw_job *job, unsigned int block, const char *hex)
{
	job->words[block] = fpgaecc_words_from_hex(fpgaecc_job_operand(job, block), hex);
}

void fpgaecc_job_get(struct fpgaecc_hw_job *job, unsigned int block, u8 *value, size_t len)
{
	const u32 *words = fpgaecc_job_operand(job, block);
	size_t i;

	for (i = 0; i < len; i++)
		value[len - 1 - i] = words[i / 4] >> (8 * (i % 4));
}

struct fpgaecc_work *fpgaecc_work_new(const struct fpgaecc_hw_job *key)
{
	struct fpgaecc_work *work = kzalloc(sizeof(*work), GFP_KERNEL);

	if (work && key)
		work->req.job = *key;
	return work;
}

bool fpgaecc_work_read(struct fpgaecc_work *work, struct scatterlist *src, size_t len)
{
	int nents = sg_nents_for_len(src, len);

	return len <= sizeof(work->bytes) && nents > 0 &&
	       sg_copy_to_buffer(src, nents, work->bytes, len) == len;
}

bool fpgaecc_work_write(struct fpgaecc_work *work, struct scatterlist *dst, size_t len)
{
	int nents = sg_nents_for_len(dst, len);

	return nents >= 0 && sg_copy_from_buffer(dst, nents, work->bytes, len) == len;
}

static int status_to_error(u8 code)
{
	switch (code) {
	case FPGAECC_HW_STATUS_OK:
		return 0;
	case FPGAECC_HW_STATUS_SIGNATURE_RANGE:
		return -EBADMSG;
	case FPGAECC_HW_STATUS_WRONG_FIELD:
		return -ENODEV;
	case FPGAECC_HW_STATUS_CHECK_FAILED:
	case FPGAECC_HW_STATUS_ABORTED:
		return -EIO;
	default:
		return -EINVAL;
	}
}

int fpgaecc_work_run(struct fpgaecc_work *work)
{
	struct fpgaecc_device *fdev = work->fdev ?: fpgaecc_device_find(&work->req.job.command);
	int err;

	if (!fdev)
		return -ENODEV;

	fpgaecc_hw_settle_curve(&fdev->description, &work->req.job.command);
	err = fpgaecc_run(fdev, &work->req);
	if (err && err != -ENODEV)
		pr_warn_ratelimited("fpgaecc%d: a crypto API job failed: %d\n", fdev->index, err);
	if (!work->fdev)
		fpgaecc_device_put(fdev);
	return err ?: status_to_error(work->req.job.code);
}
