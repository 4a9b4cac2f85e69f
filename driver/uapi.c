// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <linux/build_bug.h>
#include <linux/kernel.h>
#include <linux/slab.h>
#include <linux/string.h>
#include <linux/uaccess.h>

#include "queue.h"
#include "uapi.h"

#define FIRST_RESULT_WORD	(FPGAECC_BLOCK_RESULT * FPGAECC_HW_BLOCK_WORDS)

/* The UAPI header repeats these numbers so that it stands alone. */
static_assert(FPGAECC_IOC_MAX_ENGINES == FPGAECC_REG_ENGINE_COUNT);
static_assert(FPGAECC_IOC_BLOCKS == FPGAECC_HW_BLOCKS);
static_assert(FPGAECC_IOC_BLOCK_WORDS == FPGAECC_HW_BLOCK_WORDS);
static_assert(FPGAECC_IOC_FIRST_RESULT == FPGAECC_BLOCK_RESULT);
static_assert(FPGAECC_IOC_ACTIVITIES == FPGAECC_REG_ACTIVITY_COUNT);
static_assert(FIRST_RESULT_WORD + FPGAECC_IOC_RESULT_WORDS ==
	      FPGAECC_HW_BLOCKS * FPGAECC_HW_BLOCK_WORDS);
static_assert(sizeof_field(struct fpgaecc_ioc_info, name) >=
	      sizeof_field(struct fpgaecc_hw_description, name));

/* These sizes are part of the request numbers, on every architecture. */
static_assert(sizeof(struct fpgaecc_ioc_info) == 1152);
static_assert(sizeof(struct fpgaecc_ioc_job) == 96);
static_assert(sizeof(struct fpgaecc_ioc_run) == 640);
static_assert(sizeof(struct fpgaecc_ioc_collect) == 552);
static_assert(sizeof(struct fpgaecc_ioc_cancel) == 16);
static_assert(sizeof(struct fpgaecc_ioc_counters) == 64);

/* Whether what starts in the blocks from @first to before @end lies within them, in order. */
static bool ranges_fit(const u8 *words, unsigned int first, unsigned int end)
{
	unsigned int block, used = 0;

	for (block = first; block < end; block++) {
		if (!words[block])
			continue;
		if (block * FPGAECC_HW_BLOCK_WORDS < used)
			return false;
		used = block * FPGAECC_HW_BLOCK_WORDS + words[block];
	}
	return used <= end * FPGAECC_HW_BLOCK_WORDS;
}

int fpgaecc_import_job(struct fpgaecc_hw_job *job, const struct fpgaecc_ioc_job *in)
{
	const u32 __user *operands = u64_to_user_ptr(in->operands);
	unsigned int block;

	fpgaecc_hw_begin(job, NULL, NULL, in->flags);
	if (in->transfer || memchr_inv(in->reserved, 0, sizeof(in->reserved)) ||
	    !ranges_fit(in->words, 0, FPGAECC_BLOCK_RESULT) ||
	    !ranges_fit(in->words, FPGAECC_BLOCK_RESULT, FPGAECC_HW_BLOCKS))
		return -EINVAL;
	/* A 32-bit kernel would drop the upper half. */
	if (in->operands != (uintptr_t)in->operands)
		return -EFAULT;

	job->command.opcode = in->opcode;
	job->command.curve = in->curve;
	memcpy(job->command.size, in->size, sizeof(job->command.size));

	for (block = 0; block < FPGAECC_HW_BLOCKS; block++) {
		u32 *span;

		if (!in->words[block])
			continue;

		span = fpgaecc_hw_span(job, block, in->words[block]);
		if (block < FPGAECC_BLOCK_RESULT &&
		    copy_from_user(span, operands + block * FPGAECC_HW_BLOCK_WORDS,
				   in->words[block] * sizeof(u32)))
			return -EFAULT;
	}
	return 0;
}

int fpgaecc_export_outcome(struct fpgaecc_ioc_outcome __user *to, const struct fpgaecc_hw_job *job,
			   u64 id, int err)
{
	struct fpgaecc_ioc_outcome out = { .id = id, .error = -err };
	unsigned int block;

	if (!err) {
		out.status = job->code;
		out.cycles = job->cycles;
	}
	/* Only the spans of a job that succeeded have been set. The rest is old kernel memory. */
	for (block = FPGAECC_BLOCK_RESULT; block < FPGAECC_HW_BLOCKS; block++) {
		if (out.status == FPGAECC_HW_STATUS_OK)
			memcpy(&out.results[block * FPGAECC_HW_BLOCK_WORDS - FIRST_RESULT_WORD],
			       fpgaecc_hw_block(job, block), job->words[block] * sizeof(u32));
	}

	err = copy_to_user(to, &out, sizeof(out)) ? -EFAULT : 0;
	memzero_explicit(out.results, sizeof(out.results));
	return err;
}

static void export_engine(struct fpgaecc_ioc_engine *to, const struct fpgaecc_hw_engine *engine)
{
	to->kind = engine->kind;
	to->multiplier = engine->multiplier;
	to->contexts = engine->contexts;
	to->opcodes = engine->opcodes;
	to->flags = engine->flags;
	to->modulus_bits = engine->modulus_bits;
	to->curve_bits = engine->curve_bits;
	to->crt_prime_bits = engine->crt_prime_bits;
	memcpy(to->polynomial, engine->polynomial, sizeof(to->polynomial));
	to->cycle_bound = engine->cycle_bound;
	to->curves = engine->curves;
}

int fpgaecc_export_info(struct fpgaecc_ioc_info __user *to, const struct fpgaecc_device *fdev,
			u64 token, u32 max_jobs)
{
	const struct fpgaecc_hw_description *description = &fdev->description;
	struct fpgaecc_ioc_info *info;
	unsigned int i;
	int err;

	info = kzalloc(sizeof(*info), GFP_KERNEL);
	if (!info)
		return -ENOMEM;

	info->version = FPGAECC_IOC_VERSION;
	info->max_jobs = max_jobs;
	info->token = token;
	info->hw_major = description->version_major;
	info->hw_minor = description->version_minor;
	info->slots = description->slots;
	info->engines = description->engines;
	memcpy(info->name, description->name, sizeof(description->name));
	for (i = 0; i < description->engines; i++)
		export_engine(&info->engine[i], &description->engine[i]);

	err = copy_to_user(to, info, sizeof(*info)) ? -EFAULT : 0;
	kfree(info);
	return err;
}

int fpgaecc_export_counters(struct fpgaecc_ioc_counters __user *to,
			    const struct fpgaecc_device *fdev, u64 token)
{
	struct fpgaecc_ioc_counters out = { .token = token };
	struct fpgaecc_hw_counters counters;
	struct fpgaecc_stats stats;
	int err;

	err = fpgaecc_queue_read_counters(fdev->queue, &counters);
	if (err)
		return err;
	fpgaecc_queue_read_stats(fdev->queue, &stats);

	out.jobs = counters.jobs;
	out.cycles = counters.cycles;
	out.busy_cycles = counters.busy_cycles;
	out.resets = stats.resets;
	out.accesses = counters.accesses;
	memcpy(out.activity, counters.activity, sizeof(out.activity));
	return copy_to_user(to, &out, sizeof(out)) ? -EFAULT : 0;
}
