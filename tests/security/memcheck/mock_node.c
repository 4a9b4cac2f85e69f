/* SPDX-License-Identifier: MIT */
/* Makes any character device answer as the driver's node does, with one job at a time. */
#define _GNU_SOURCE
#include <errno.h>
#include <linux/fpgaecc.h>
#include <stdarg.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "secrecy.h"

#define FIRST_RESULT_WORD ((size_t)FPGAECC_BLOCK_RESULT * FPGAECC_HW_BLOCK_WORDS)

static void describe(struct fpgaecc_ioc_info *info)
{
	const struct fpgaecc_hw_description *device = reset_device();

	*info = (struct fpgaecc_ioc_info){ .version = FPGAECC_IOC_VERSION,
					   .max_jobs = 1,
					   .token = 1,
					   .hw_major = device->version_major,
					   .slots = 1,
					   .engines = 1 };
	/* The driver's structure starts as the job code's does. */
	memcpy(info->engine, device->engine, sizeof device->engine[0]);
}

static void run(struct fpgaecc_ioc_outcome *outcome, const struct fpgaecc_ioc_job *in)
{
	struct fpgaecc_hw_job job = {
		.command = { .opcode = in->opcode, .flags = in->flags, .curve = in->curve },
		.first_result = FPGAECC_BLOCK_RESULT,
	};

	job.data = job.page;
	memcpy(job.command.size, in->size, sizeof in->size);
	for (unsigned block = 0; block < FPGAECC_IOC_BLOCKS; block++) {
		fpgaecc_hw_span(&job, block, in->words[block]);
	}
	/* NOLINTNEXTLINE(performance-no-int-to-ptr): the interface has pointers as integers */
	memcpy(job.data, (const void *)(uintptr_t)in->operands, FIRST_RESULT_WORD * 4);
	run_job(&job);
	*outcome = (struct fpgaecc_ioc_outcome){ .id = in->id, .status = job.code };
	memcpy(outcome->results, &job.data[FIRST_RESULT_WORD], sizeof outcome->results);
}

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): libc's are reserved */
int ioctl(int fd, unsigned long number, ...)
{
	static struct fpgaecc_ioc_outcome submitted;
	va_list arguments;

	(void)fd;
	va_start(arguments, number);
	void *argument = va_arg(arguments, void *);
	va_end(arguments);
	if (number == FPGAECC_IOC_INFO) {
		describe(argument);
	} else if (number == FPGAECC_IOC_RUN) {
		struct fpgaecc_ioc_run *both = argument;

		run(&both->outcome, &both->job);
	} else if (number == FPGAECC_IOC_SUBMIT) {
		run(&submitted, argument);
	} else if (number == FPGAECC_IOC_COLLECT) {
		((struct fpgaecc_ioc_collect *)argument)->outcome = submitted;
	} else {
		REQUIRE(number == FPGAECC_IOC_COUNTERS);
	}
	return 0;
}

/* As if there were no sysfs, which would say what the device really is. */
/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): libc's are reserved */
ssize_t readlink(const char *path, char *target, size_t room)
{
	(void)path;
	memset(target, 0, room);
	errno = ENOENT;
	return -1;
}
