/* SPDX-License-Identifier: MIT */
/* Usage: stir DEVICE. Long jobs through the library; on a node, through bare ioctls too. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <errno.h>
#include <fcntl.h>
#include <linux/fpgaecc.h>
#include <poll.h>
#include <string.h>
#include <sys/ioctl.h>

#include "../lib/programs/check.h"
#include "operation.h"

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define BLOCK ((size_t)FPGAECC_BLOCK_BYTES)
#define UNTOUCHED 0xee

/* A part of 0 bytes ends its list. */
struct part {
	unsigned block;
	size_t len;
};

/* The numbers are those of this folder's operations.toml and job.rdl. */
static const struct shape {
	uint8_t opcode;
	struct part in[3], out[4];
} shapes[] = {
	{ 28, { { 0, 28 * BLOCK } }, { { 28, 4 * BLOCK } } },
	{ 29, { { 0, 63 * BLOCK } }, { { 63, BLOCK } } },
	{ 30, { { 0, BLOCK } }, { { 1, 63 * BLOCK } } },
	{ 31, { { 0, 3168 }, { 25, 1568 } }, { { 38, 1568 }, { 51, 1501 }, { 63, 32 } } },
	{ 29, { { 0, 32 * BLOCK + 1 } }, { { 63, 2 } } },
	{ 30, { { 0, 3 } }, { { 1, 3168 } } },
	{ 29, { { 0, 1022 } }, { { 63, 7 } } },
};

/* A job's operands and results, each at its place in the slot. */
struct sample {
	const struct shape *shape;
	uint8_t in[FPGAECC_HW_LONG_BYTES], out[FPGAECC_HW_LONG_BYTES];
	uint8_t expected[FPGAECC_HW_LONG_BYTES]; /* UNTOUCHED between the results */
	fpgaecc_job *job;
};

static void prepare(struct sample *sample, const struct shape *shape)
{
	static uint32_t seed;
	uint32_t words[FPGAECC_HW_LONG_BYTES / 4];
	uint32_t stirred = 0;

	*sample = (struct sample){ .shape = shape };
	memset(sample->out, UNTOUCHED, sizeof sample->out);
	memset(sample->expected, UNTOUCHED, sizeof sample->expected);
	for (const struct part *part = shape->in; part->len; part++) {
		for (size_t i = 0; i < part->len; i++) {
			seed = seed * 69069 + 1;
			sample->in[part->block * BLOCK + i] = (uint8_t)(seed >> 24) | 1;
		}
	}
	memcpy(words, sample->in, sizeof words);
	for (size_t i = 0; i < COUNT(words); i++) {
		const uint32_t addend = 4 * i < shape->out[0].block * BLOCK ? words[i] : 1;

		words[i] = stirred;
		stirred = 33 * stirred + addend;
	}
	for (const struct part *part = shape->out; part->len; part++) {
		memcpy(&sample->expected[part->block * BLOCK], &words[part->block * BLOCK / 4],
		       part->len);
	}
}

static bool is_right(const struct sample *sample)
{
	return memcmp(sample->out, sample->expected, sizeof sample->out) == 0;
}

/* ---- The library ---- */

/* What core/ and lib/src/ would have for these operations. */
static fpgaecc_status stir(fpgaecc_device *device, struct sample *sample, bool is_long,
			   fpgaecc_job **job)
{
	struct call call = call_of(device, 0, 0, job);

	call.is_long = is_long;
	for (fpgaecc_job *operation; (operation = fpgaecc_call_next(&call));) {
		fpgaecc_hw_set_opcode(&operation->hw, sample->shape->opcode);
		for (const struct part *part = sample->shape->in; part->len; part++) {
			fpgaecc_hw_put_string(&operation->hw, part->block,
					      &sample->in[part->block * BLOCK], part->len);
		}
		for (const struct part *part = sample->shape->out; part->len; part++) {
			fpgaecc_hw_fetch(&operation->hw, part->block, 8 * part->len);
			fpgaecc_operation_output_string(operation, part->block,
							&sample->out[part->block * BLOCK],
							part->len);
		}
	}
	return call.status;
}

static fpgaecc_counters counters_of(fpgaecc_device *device)
{
	fpgaecc_counters counters = { .size = sizeof counters };

	CHECK(fpgaecc_get_counters(device, &counters) == FPGAECC_OK);
	return counters;
}

static void runs_every_shape(fpgaecc_device *device)
{
	static struct sample samples[2 * COUNT(shapes)];
	const uint64_t jobs = counters_of(device).device_jobs;

	for (size_t i = 0; i < COUNT(shapes); i++) {
		prepare(samples, &shapes[i]);
		CHECK(stir(device, samples, i > 0, NULL) == FPGAECC_OK && is_right(samples));
	}
	/* More than there are slots, short and long mixed. */
	for (size_t i = 0; i < COUNT(samples); i++) {
		prepare(&samples[i], &shapes[i % COUNT(shapes)]);
		CHECK(stir(device, &samples[i], i > 0, &samples[i].job) == FPGAECC_PENDING);
	}
	for (size_t i = 0; i < COUNT(samples); i++) {
		CHECK(fpgaecc_job_wait(samples[i].job) == FPGAECC_OK && is_right(&samples[i]));
		CHECK(fpgaecc_job_core_cycles(samples[i].job) == 0);
		fpgaecc_job_free(samples[i].job);
	}
	CHECK(counters_of(device).device_jobs == jobs + COUNT(shapes) + COUNT(samples));

	/* The outcome of a long job that was dropped is not in the way of a short one's. */
	CHECK(stir(device, &samples[2], true, &samples[2].job) == FPGAECC_PENDING);
	fpgaecc_job_free(samples[2].job);
	prepare(samples, &shapes[0]);
	CHECK(stir(device, samples, false, &samples->job) == FPGAECC_PENDING);
	CHECK(fpgaecc_job_wait(samples->job) == FPGAECC_OK && is_right(samples));
	fpgaecc_job_free(samples->job);
	CHECK(counters_of(device).resets == 0);
}

static void refuses_what_does_not_fit(fpgaecc_device *device)
{
	static const struct shape overlong[] = {
		{ 28, { { 0, 28 * BLOCK + 1 } }, { { 28, 4 } } },
		{ 29, { { 0, 63 * BLOCK + 1 } }, { { 63, 4 } } },
		{ 30, { { 0, 4 } }, { { 1, 63 * BLOCK + 1 } } },
	};
	static struct sample sample;
	const uint64_t submitted = counters_of(device).submitted;

	for (size_t i = 0; i < COUNT(overlong); i++) {
		sample.shape = &overlong[i];
		CHECK(stir(device, &sample, true, NULL) == FPGAECC_ERR_TOO_LARGE);
	}
	sample.shape = &shapes[COUNT(shapes) - 1];
	CHECK(stir(device, &sample, false, NULL) == FPGAECC_ERR_TOO_LARGE);
	CHECK(counters_of(device).submitted == submitted);
}

/* ---- The ioctls ---- */

#define FAILS(call, error) ((call) == -1 && errno == (error))

static uint8_t lengths[FPGAECC_HW_LONG_BLOCKS];
static union {
	struct fpgaecc_ioc_run run;
	struct fpgaecc_ioc_collect collect;
	uint8_t bytes[2 * FPGAECC_HW_LONG_BYTES];
} exchange;

/* Moves every block of the slot. */
static struct fpgaecc_ioc_job whole_slot(const struct sample *sample)
{
	struct fpgaecc_ioc_job job = {
		.operands = (uintptr_t)sample->in,
		.opcode = sample->shape->opcode,
		.first_result = sample->shape->out[0].block,
		.upper_words = (uintptr_t)&lengths[FPGAECC_IOC_BLOCKS],
	};

	memset(lengths, FPGAECC_IOC_BLOCK_WORDS, sizeof lengths);
	memcpy(job.words, lengths, sizeof job.words);
	return job;
}

static int run(int fd, struct fpgaecc_ioc_job job, unsigned more_blocks)
{
	memset(&exchange, UNTOUCHED, sizeof exchange);
	exchange.run.job = job;
	return ioctl(fd, FPGAECC_IOC_LONGER(FPGAECC_IOC_RUN, more_blocks), &exchange);
}

/* The outcome has room for 64 blocks, of which the last was not asked for. */
static void check_outcome(const struct fpgaecc_ioc_outcome *outcome, const uint8_t *expected)
{
	static const uint8_t zeros[BLOCK];
	const uint8_t *results = (const uint8_t *)(outcome + 1) - sizeof outcome->results;

	CHECK(outcome->status == FPGAECC_HW_STATUS_OK &&
	      memcmp(results, expected, 63 * BLOCK) == 0);
	CHECK(memcmp(results + 63 * BLOCK, zeros, BLOCK) == 0 && results[64 * BLOCK] == UNTOUCHED);
}

static void moves_long_results(int fd)
{
	static struct sample sample;
	struct fpgaecc_ioc_job job;

	prepare(&sample, &shapes[2]);
	job = whole_slot(&sample);
	CHECK(run(fd, job, 60) == 0);
	check_outcome(&exchange.run.outcome, &sample.expected[BLOCK]);
	CHECK(run(fd, job, 59) == 0 && FAILS(run(fd, job, 58), EMSGSIZE));
	CHECK(FAILS(run(fd, job, FPGAECC_IOC_MAX_MORE_BLOCKS + 1), EINVAL));

	CHECK(ioctl(fd, FPGAECC_IOC_SUBMIT, &job) == 0);
	CHECK(poll(&(struct pollfd){ .fd = fd, .events = POLLIN }, 1, 120000) == 1);
	exchange.collect.token = 0;
	CHECK(FAILS(ioctl(fd, FPGAECC_IOC_COLLECT, &exchange), EMSGSIZE));
	CHECK(ioctl(fd, FPGAECC_IOC_LONGER(FPGAECC_IOC_COLLECT, 60), &exchange) == 0);
	check_outcome(&exchange.collect.outcome, &sample.expected[BLOCK]);
}

static void refuses_bad_layouts(int fd)
{
	static struct sample sample;
	struct fpgaecc_ioc_job job;

	prepare(&sample, &shapes[1]);
	for (uint32_t first = 0; first <= 0x100; first += first < 64 ? 64 : 0xc0) {
		job = whole_slot(&sample);
		job.first_result = first;
		CHECK(FAILS(run(fd, job, 60), EINVAL));
	}
	/* Into the next operand, on the other page, into the results, and out of the slot. */
	for (size_t i = 0; i < 4; i++) {
		job = whole_slot(&sample);
		++*(uint8_t *[]){ &lengths[40], &job.words[31], &lengths[62], &lengths[63] }[i];
		CHECK(FAILS(run(fd, job, 60), EINVAL));
	}
	job = whole_slot(&sample);
	job.upper_words = 0;
	CHECK(FAILS(run(fd, job, 60), EFAULT));

	/* Calling an operand a result does not make it one. */
	job = whole_slot(&sample);
	job.first_result = 62;
	CHECK(run(fd, job, 0) == 0 && exchange.run.outcome.status == FPGAECC_HW_STATUS_BAD_SIZE);
}

int main(int argc, char **argv)
{
	fpgaecc_engine_info engine = { .size = sizeof engine };
	fpgaecc_device *device = NULL;

	CHECK(argc == 2 && fpgaecc_open(&device, argv[1], 0) == FPGAECC_OK);
	CHECK(fpgaecc_get_engine_info(device, &engine, 0) == FPGAECC_OK);
	runs_every_shape(device);
	refuses_what_does_not_fit(device);
	printf("library %s\n", engine.kind);
	fpgaecc_close(device);

	if (argv[1][0] == '/') {
		const int fd = open(argv[1], O_RDWR);
		struct fpgaecc_ioc_info info;

		CHECK(ioctl(fd, FPGAECC_IOC_INFO, &info) == 0 && info.long_slots == 1);
		moves_long_results(fd);
		refuses_bad_layouts(fd);
		printf("ioctls %s\n", info.engine[0].kind_name);
	}
	return 0;
}
