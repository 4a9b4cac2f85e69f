/* SPDX-License-Identifier: MIT */
/* What the guest's test programs share: raw jobs, the counters, faults and binding. */
#ifndef RIG_H
#define RIG_H

#include <errno.h>
#include <fcntl.h>
#include <linux/fpgaecc.h>
#include <poll.h>
#include <stdbool.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../../lib/programs/check.h"
#include "fpgaecc_regs.h"

#define NODE "/dev/fpgaecc0"
#define CLASS "/sys/class/misc/fpgaecc0/"
#define DRIVER "/sys/bus/platform/drivers/fpgaecc/"
#define DEVICE "a0000000.fpgaecc"

/* A bound on hangs, not a check of speed. */
#define HANG_SECONDS 120

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define FAILS(call, error) ((call) == -1 && errno == (error))

static inline int open_node(void)
{
	int fd = open(NODE, O_RDWR | O_CLOEXEC);

	CHECK(fd >= 0);
	return fd;
}

static inline struct fpgaecc_ioc_info info_of(int fd)
{
	struct fpgaecc_ioc_info info;

	memset(&info, 0xff, sizeof info);
	CHECK(ioctl(fd, FPGAECC_IOC_INFO, &info) == 0);
	return info;
}

/* ---- Jobs ---- */

#define PRIME 4294967291U

typedef uint32_t slot_image[FPGAECC_IOC_BLOCKS][FPGAECC_IOC_BLOCK_WORDS];

static inline uint32_t factor_of(uint64_t id)
{
	return (uint32_t)((id + 1) * 0x9e3779b9U % PRIME);
}

/* Squares a number that follows from the id. */
static inline struct fpgaecc_ioc_job squaring_in(slot_image image, uint64_t id)
{
	struct fpgaecc_ioc_job job = {
		.id = id,
		.operands = (uintptr_t)image,
		.opcode = FPGAECC_HW_OP_MOD_MUL,
		.size = { 32 },
		.words = { [FPGAECC_BLOCK_MODULUS] = 1,
			   [FPGAECC_BLOCK_INPUT] = 1,
			   [FPGAECC_BLOCK_SECOND] = 1,
			   [FPGAECC_BLOCK_RESULT] = 1 },
	};

	image[FPGAECC_BLOCK_MODULUS][0] = PRIME;
	image[FPGAECC_BLOCK_INPUT][0] = image[FPGAECC_BLOCK_SECOND][0] = factor_of(id);
	return job;
}

/* The operands last until the next call. */
static inline struct fpgaecc_ioc_job squaring(uint64_t id)
{
	static slot_image image;

	return squaring_in(image, id);
}

static inline bool all_zero(const void *memory, size_t bytes)
{
	const char *start = memory;

	return !start[0] && memcmp(start, start + 1, bytes - 1) == 0;
}

/* Whether this is the whole and only outcome of squaring(outcome.id). */
static inline bool is_right(struct fpgaecc_ioc_outcome outcome)
{
	const uint64_t factor = factor_of(outcome.id);

	return !outcome.error && outcome.status == FPGAECC_HW_STATUS_OK && outcome.cycles > 0 &&
	       outcome.results[0] == factor * factor % PRIME &&
	       all_zero(outcome.reserved, sizeof outcome.reserved) &&
	       all_zero(outcome.results + 1, sizeof outcome.results - sizeof outcome.results[0]);
}

static inline bool is_failure(struct fpgaecc_ioc_outcome outcome, uint64_t id, uint32_t error)
{
	return outcome.id == id && outcome.error == error && !outcome.status && !outcome.cycles &&
	       all_zero(outcome.results, sizeof outcome.results);
}

static inline struct fpgaecc_ioc_outcome run_job(int fd, struct fpgaecc_ioc_job job)
{
	struct fpgaecc_ioc_run run = { .job = job };

	memset(&run.outcome, 0xff, sizeof run.outcome);
	CHECK(ioctl(fd, FPGAECC_IOC_RUN, &run) == 0 && run.outcome.id == job.id);
	return run.outcome;
}

static inline void check_works(int fd)
{
	static uint64_t id = 1000;

	CHECK(is_right(run_job(fd, squaring(id++))));
}

static inline void submit(int fd, uint64_t first_id, uint32_t count)
{
	for (uint64_t id = first_id; id < first_id + count; id++) {
		struct fpgaecc_ioc_job job = squaring(id);

		CHECK(ioctl(fd, FPGAECC_IOC_SUBMIT, &job) == 0);
	}
}

/* 2 ** (2 ** exponent_bits - 1) mod (2 ** bits - 1), which is 2 ** (bits - 1) for powers of two. */
static inline void submit_power(int fd, uint64_t id, uint16_t bits, uint16_t exponent_bits)
{
	static slot_image image;
	const struct fpgaecc_ioc_job job = {
		.id = id,
		.operands = (uintptr_t)image,
		.opcode = FPGAECC_HW_OP_MOD_EXP,
		.size = { bits, exponent_bits },
		.words = { [FPGAECC_BLOCK_MODULUS] = bits / 32,
			   [FPGAECC_BLOCK_INPUT] = 1,
			   [FPGAECC_BLOCK_EXPONENT] = exponent_bits / 32,
			   [FPGAECC_BLOCK_RESULT] = bits / 32 },
	};

	memset(image, 0xff, sizeof image);
	image[FPGAECC_BLOCK_INPUT][0] = 2;
	CHECK(ioctl(fd, FPGAECC_IOC_SUBMIT, &job) == 0);
}

static inline int cancel(int fd, uint64_t id)
{
	return ioctl(fd, FPGAECC_IOC_CANCEL, &(struct fpgaecc_ioc_cancel){ .id = id });
}

static inline int events(int fd, short wanted, int seconds)
{
	struct pollfd request = { .fd = fd, .events = wanted };

	CHECK(poll(&request, 1, 1000 * seconds) >= 0);
	return request.revents;
}

/* Waits for the next outcome. */
static inline struct fpgaecc_ioc_outcome collect(int fd)
{
	struct fpgaecc_ioc_collect request = { 0 };

	CHECK(events(fd, POLLIN, HANG_SECONDS) & POLLIN);
	memset(&request.outcome, 0xff, sizeof request.outcome);
	CHECK(ioctl(fd, FPGAECC_IOC_COLLECT, &request) == 0);
	return request.outcome;
}

/* ---- The driver and the board ---- */

/* Returns -1, with errno set, if the attribute cannot be read. */
static inline long long attribute(const char *name)
{
	char path[128], text[32] = "";

	snprintf(path, sizeof path, CLASS "%s", name);
	int fd = open(path, O_RDONLY);
	CHECK(fd >= 0);
	ssize_t length = read(fd, text, sizeof text - 1);
	close(fd);
	return length < 0 ? -1 : strtoll(text, NULL, 0);
}

#define COUNTER(name) attribute("counters/" name)

static inline void await_pending(long long jobs)
{
	while (COUNTER("pending_jobs") != jobs) {
		usleep(10000);
	}
}

static inline void write_driver(const char *file)
{
	int fd = open(file, O_WRONLY);

	CHECK(write(fd, DEVICE, strlen(DEVICE)) > 0);
	close(fd);
}

static inline void unbind_device(void)
{
	write_driver(DRIVER "unbind");
}

static inline void bind_device(void)
{
	write_driver(DRIVER "bind");
}

static inline int status_of(pid_t child)
{
	int status = -1;

	CHECK(child > 0 && waitpid(child, &status, 0) == child);
	return status;
}

/* Runs board-fault with these arguments. */
#define FAULT(...)                                                               \
	do {                                                                     \
		pid_t child_ = fork();                                           \
		if (child_ == 0) {                                               \
			execlp("board-fault", "board-fault", __VA_ARGS__, NULL); \
			_exit(1);                                                \
		}                                                                \
		CHECK(status_of(child_) == 0);                                   \
	} while (0)

/* Submits jobs that stay in their slots until they are aborted. */
static inline void hold(int fd, uint64_t first_id, uint32_t count)
{
	FAULT("overrun");
	submit(fd, first_id, count);
	FAULT("none");
}

/* ---- Scenarios ---- */

struct scenario {
	const char *name;
	void (*run)(void);
};

/* Runs the scenarios that the arguments name, or all, each in a process of its own. */
static inline int run_scenarios(const struct scenario *scenarios, size_t count, char **argv)
{
	for (const struct scenario *scenario = scenarios; scenario < scenarios + count;
	     scenario++) {
		bool chosen = !argv[1];

		for (char **name = argv + 1; *name; name++) {
			chosen |= strcmp(*name, scenario->name) == 0;
		}
		if (!chosen) {
			continue;
		}
		pid_t child = fork();
		if (child == 0) {
			alarm(HANG_SECONDS);
			scenario->run();
			_exit(0);
		}
		int status = status_of(child);
		dprintf(STDOUT_FILENO, "%s %s\n", status ? "FAILED" : "passed", scenario->name);
		if (status) {
			return 1;
		}
	}
	return 0;
}

#endif
