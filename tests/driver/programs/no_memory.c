/* SPDX-License-Identifier: MIT */
/*
 * Usage: no_memory [SCENARIO...]. Repeats a call with its first allocation failing, then its
 * second, and so on until none is left to fail. Needs the debug kernel's failslab.
 */
#define _GNU_SOURCE
#include <linux/keyctl.h>
#include <sys/syscall.h>

#include "rig.h"

#define FAILSLAB "/sys/kernel/debug/failslab/"

static int fail_nth;

static void set(const char *path, const char *value)
{
	const int fd = open(path, O_WRONLY);

	CHECK(write(fd, value, strlen(value)) > 0);
	close(fd);
}

/* `call` returns whether it succeeded. `tidy` follows each, with all allocations working. */
static void starve(bool (*call)(void), void (*tidy)(bool succeeded))
{
	unsigned failures = 0;
	char left[16] = "0";

	set(FAILSLAB "ignore-gfp-wait", "N");
	set(FAILSLAB "verbose", "0");
	fail_nth = open("/proc/thread-self/fail-nth", O_RDWR);
	for (unsigned nth = 1; left[0] == '0'; nth++) {
		char number[16];
		const int length = snprintf(number, sizeof number, "%u", nth);

		alarm(HANG_SECONDS);
		CHECK(write(fail_nth, number, (size_t)length) == length);
		const bool succeeded = call();
		CHECK(pread(fail_nth, left, sizeof left, 0) > 0 && write(fail_nth, "0", 1) == 1);
		CHECK(succeeded || left[0] == '0');
		failures += !succeeded;
		tidy(succeeded);
	}
	CHECK(failures > 0);
}

static int file = -1;

static bool use_a_file(void)
{
	struct fpgaecc_ioc_run run = { .job = squaring(1) };
	struct fpgaecc_ioc_info info;

	file = open(NODE, O_RDWR);
	if (file < 0 || ioctl(file, FPGAECC_IOC_INFO, &info) ||
	    ioctl(file, FPGAECC_IOC_SUBMIT, &run.job) || ioctl(file, FPGAECC_IOC_RUN, &run)) {
		CHECK(errno == ENOMEM);
		return false;
	}
	CHECK(is_right(run.outcome));
	return true;
}

static void close_the_file(bool succeeded)
{
	if (file >= 0) {
		check_works(file);
		CHECK(!succeeded || is_right(collect(file)));
		close(file);
	}
	CHECK(COUNTER("pending_jobs") == 0);
}

static void requests(void)
{
	starve(use_a_file, close_the_file);
}

static struct fpgaecc_ioc_run signing;

static bool use_a_key(void)
{
	static struct fpgaecc_ioc_key key = {
		FPGAECC_IOC_KEY_EC, FPGAECC_IOC_USE_SIGN, "P-256", { 65, 0, 32 }, { 4, [65] = 1 }
	};
	struct fpgaecc_ioc_open_key request = { .name = "starved" };

	signing.job = (struct fpgaecc_ioc_job){ .opcode = FPGAECC_IOC_ECDSA,
						.operands = (uintptr_t)key.data,
						.input_len = 1 };
	signing.job.key = (int32_t)syscall(SYS_add_key, FPGAECC_IOC_KEY_TYPE, request.name, &key,
					   offsetof(struct fpgaecc_ioc_key, data) + 65 + 32,
					   KEY_SPEC_USER_KEYRING);
	signing.job.key_fd = signing.job.key < 0 ? -1 : ioctl(file, FPGAECC_IOC_OPEN_KEY, &request);
	if (signing.job.key_fd < 0 || ioctl(file, FPGAECC_IOC_RUN, &signing)) {
		CHECK(errno == ENOMEM);
		return false;
	}
	return signing.outcome.status == FPGAECC_HW_STATUS_OK;
}

/* A key that is left over keeps the module from unloading. */
static void delete_the_key(bool succeeded)
{
	(void)succeeded;
	CHECK(signing.job.key_fd < 0 || close(signing.job.key_fd) == 0);
	CHECK(signing.job.key < 0 || syscall(SYS_keyctl, KEYCTL_REVOKE, signing.job.key) == 0);
}

static void stored_keys(void)
{
	file = open_node();
	starve(use_a_key, delete_the_key);
}

static bool try_to_bind(void)
{
	return write(file, DEVICE, strlen(DEVICE)) > 0;
}

static void unbind_if_bound(bool succeeded)
{
	CHECK(succeeded == (access(CLASS, F_OK) == 0));
	if (succeeded) {
		CHECK(COUNTER("kernel_jobs") > 0);
		unbind_device();
	}
	CHECK(FAILS(access(NODE, F_OK), ENOENT));
}

static void probe(void)
{
	file = open(DRIVER "bind", O_WRONLY);
	unbind_device();
	starve(try_to_bind, unbind_if_bound);
	bind_device();
	check_works(open_node());
}

int main(int argc, char **argv)
{
	static const struct scenario scenarios[] = {
		{ "requests", requests },
		{ "stored-keys", stored_keys },
		{ "probe", probe },
	};

	(void)argc;
	return run_scenarios(scenarios, COUNT(scenarios), argv);
}
