// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <linux/build_bug.h>
#include <linux/kernel.h>
#include <linux/slab.h>
#include <linux/string.h>
#include <linux/uaccess.h>

#include "queue.h"
#include "uapi.h"

/* The UAPI header repeats these numbers so that it stands alone. */
static_assert(FPGAECC_IOC_MAX_ENGINES == FPGAECC_REG_ENGINE_COUNT);
static_assert(FPGAECC_IOC_BLOCKS == FPGAECC_HW_PAGE_BLOCKS);
static_assert(FPGAECC_IOC_BLOCK_WORDS == FPGAECC_HW_BLOCK_WORDS);
static_assert(FPGAECC_IOC_FIRST_RESULT == FPGAECC_BLOCK_RESULT);
static_assert(FPGAECC_IOC_ACTIVITIES == FPGAECC_REG_ACTIVITY_COUNT);
static_assert(FPGAECC_OUTCOME_BLOCKS + FPGAECC_BLOCK_RESULT == FPGAECC_HW_PAGE_BLOCKS);
static_assert(FPGAECC_OUTCOME_BLOCKS + FPGAECC_IOC_MAX_MORE_BLOCKS == FPGAECC_HW_LONG_BLOCKS);
static_assert(sizeof(struct fpgaecc_ioc_engine) == sizeof(struct fpgaecc_hw_engine));
static_assert(sizeof_field(struct fpgaecc_ioc_info, name) >=
	      sizeof_field(struct fpgaecc_hw_description, name));

/* These sizes are part of the request numbers, on every architecture. */
static_assert(sizeof(struct fpgaecc_ioc_info) == 1152);
static_assert(sizeof(struct fpgaecc_ioc_job) == 96);
static_assert(sizeof(struct fpgaecc_ioc_run) == 640);
static_assert(sizeof(struct fpgaecc_ioc_collect) == 552);
static_assert(sizeof(struct fpgaecc_ioc_cancel) == 16);
static_assert(sizeof(struct fpgaecc_ioc_counters) == 64);
static_assert(sizeof(struct fpgaecc_ioc_open_key) == 4232);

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

int fpgaecc_copy_from_address(void *to, u64 from, size_t offset, size_t len)
{
	/* A 32-bit kernel would drop the upper half. */
	if (from != (uintptr_t)from)
		return -EFAULT;
	return copy_from_user(to, (const u8 __user *)u64_to_user_ptr(from) + offset, len) ?
	       -EFAULT : 0;
}

int fpgaecc_import_job(struct fpgaecc_hw_job *job, u32 *room, const struct fpgaecc_ioc_job *in)
{
	u8 words[FPGAECC_HW_LONG_BLOCKS];
	unsigned int block, blocks;

	fpgaecc_hw_begin(job, NULL, NULL, in->flags);
	job->once = true; /* Only its owner knows what an outcome means. */
	if (in->transfer || in->key || in->key_fd || in->input_len || in->reserved[0])
		return -EINVAL;

	memcpy(words, in->words, sizeof(in->words));
	if (in->first_result || in->upper_words) {
		if (!room || !in->first_result || in->first_result >= FPGAECC_HW_LONG_BLOCKS)
			return -EINVAL;
		if (fpgaecc_copy_from_address(words + FPGAECC_IOC_BLOCKS, in->upper_words, 0,
					      FPGAECC_IOC_BLOCKS))
			return -EFAULT;
		fpgaecc_hw_lengthen(job, room);
		job->first_result = in->first_result;
	}
	blocks = fpgaecc_hw_blocks(job);
	if (!ranges_fit(words, 0, job->first_result) ||
	    !ranges_fit(words, job->first_result, blocks))
		return -EINVAL;

	job->command.opcode = in->opcode;
	job->command.curve = in->curve;
	memcpy(job->command.size, in->size, sizeof(job->command.size));

	for (block = 0; block < blocks; block++) {
		u32 *span;

		if (!words[block])
			continue;

		span = fpgaecc_hw_span(job, block, words[block]);
		if (block < job->first_result &&
		    fpgaecc_copy_from_address(span, in->operands, block * FPGAECC_BLOCK_BYTES,
					      words[block] * sizeof(u32)))
			return -EFAULT;
	}
	return 0;
}

int fpgaecc_export_outcome(struct fpgaecc_ioc_outcome __user *to, unsigned int blocks,
			   const struct fpgaecc_hw_job *job, u64 id, int err)
{
	const size_t head = offsetof(struct fpgaecc_ioc_outcome, results);
	const struct fpgaecc_ioc_outcome out = {
		.id = id,
		.error = -err,
		.status = err ? 0 : job->code,
		.cycles = err ? 0 : job->cycles,
	};
	/* Only the spans of a job that succeeded have been set. The rest is old kernel memory. */
	u64 left = out.status == FPGAECC_HW_STATUS_OK ? fpgaecc_hw_results(job) : 0;
	u8 __user *results = (u8 __user *)to + head;

	if (fpgaecc_hw_result_blocks(job) > blocks)
		return -EMSGSIZE;
	if (copy_to_user(to, &out, head) ||
	    clear_user(results, (size_t)blocks * FPGAECC_BLOCK_BYTES))
		return -EFAULT;

	while (left) {
		const size_t block = fpgaecc_hw_take_lowest(&left);

		if (copy_to_user(results + (block - job->first_result) * FPGAECC_BLOCK_BYTES,
				 fpgaecc_hw_block(job, block), job->words[block] * sizeof(u32)))
			return -EFAULT;
	}
	return 0;
}

int fpgaecc_export_info(struct fpgaecc_ioc_info __user *to, const struct fpgaecc_device *fdev,
			u64 token, u32 max_jobs)
{
	const struct fpgaecc_hw_description *description = &fdev->description;
	struct fpgaecc_ioc_info *info;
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
	info->long_slots = description->long_slots;
	memcpy(info->engine, description->engine, description->engines * sizeof(info->engine[0]));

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
