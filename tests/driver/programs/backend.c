/* SPDX-License-Identifier: MIT */
/* Usage: backend [SCENARIO...]. What libfpgaecc does only on a device node. */
#define _GNU_SOURCE
#include <signal.h>
#include <sys/ptrace.h>

#include "rig.h"

#define NOBODY 65534

static fpgaecc_device *device;

/* Opens the default device, and returns the descriptor that the library has taken. */
static int open_device(void)
{
	const int next = dup(STDIN_FILENO);

	close(next);
	CHECK_OK(fpgaecc_open(&device, NULL, 0));
	CHECK(fcntl(next, F_GETFD) == FD_CLOEXEC);
	return next;
}

static fpgaecc_job *held_job(void)
{
	static uint8_t result;
	fpgaecc_job *job = NULL;

	FAULT("overrun");
	CHECK(square(device, &result, 5, &job) == FPGAECC_PENDING);
	FAULT("none");
	return job;
}

/* With the base point as the peer. The first call makes the key. */
static void ecdh_p256(void)
{
	static const uint8_t scalar[32] = { 1 };
	fpgaecc_curve_params params = { .size = sizeof params };
	fpgaecc_curve *curve = NULL;
	static fpgaecc_ec_key *key;
	static uint8_t x[32], y[32];
	uint8_t secret[32];

	if (!key) {
		CHECK_OK(fpgaecc_curve_by_name(&curve, "P-256"));
		CHECK_OK(fpgaecc_curve_get_params(curve, &params));
		memcpy(x, params.gx.data, sizeof x);
		memcpy(y, params.gy.data, sizeof y);
		CHECK_OK(fpgaecc_ec_key_new(&key, curve, scalar, sizeof scalar, NULL, NULL, 0, 0));
		fpgaecc_curve_free(curve);
	}
	CHECK_OK(fpgaecc_ecdh(device, secret, sizeof secret, key, x, y, sizeof x, 0, NULL));
}

static void one_system_call_and_one_interrupt_a_job(void)
{
	const unsigned jobs = 3;
	const long long interrupts = COUNTER("interrupts");
	unsigned stops = 0;
	pid_t child = fork();

	if (child == 0) {
		open_device();
		ecdh_p256();
		CHECK(ptrace(PTRACE_TRACEME, 0, NULL, NULL) == 0 && raise(SIGSTOP) == 0);
		for (unsigned i = 0; i < jobs; i++) {
			ecdh_p256();
		}
		_exit(0);
	}
	int status = status_of(child);
	for (; WIFSTOPPED(status); stops++) {
		CHECK(ptrace(PTRACE_SYSCALL, child, NULL, NULL) == 0);
		status = status_of(child);
	}
	/* One for the signal, two for each call, and one for the exit. */
	CHECK(status == 0 && stops == 1 + 2 * jobs + 1);
	CHECK(COUNTER("interrupts") - interrupts == 1 + jobs);
}

/* The jobs wait behind others that fill every slot, as they do when the device is the limit. */
static void small_jobs_share_interrupts(void)
{
	const int fd = open_node();
	const uint32_t slots = info_of(fd).slots, jobs = 4 * slots;

	hold(fd, jobs, slots);
	submit(fd, 0, jobs);
	const long long interrupts = COUNTER("interrupts");
	for (uint64_t id = jobs; id < jobs + slots; id++) {
		CHECK(cancel(fd, id) == 0);
	}
	for (uint32_t i = 0; i < jobs + slots; i++) {
		const struct fpgaecc_ioc_outcome outcome = collect(fd);

		CHECK(outcome.id >= jobs || is_right(outcome));
	}
	CHECK(COUNTER("interrupts") - interrupts <= slots + jobs / 2);
}

static void survives_a_closed_descriptor(void)
{
	const int fd = open_device();
	fpgaecc_job *job = held_job();

	close(fd);
	CHECK_OK(fpgaecc_job_wait(job));
	check_square(device, 6);
	close(fd);
	check_square(device, 7);
}

static void spares_a_replaced_descriptor(void)
{
	const int fd = open_device(), own = open_node();
	const uint64_t token = info_of(own).token;

	submit(own, 1, 1);
	CHECK(dup2(own, fd) == fd);
	check_square(device, 8);
	fpgaecc_close(device);
	CHECK(info_of(fd).token == token && is_right(collect(fd)));
}

static void survives_an_unbind(void)
{
	uint8_t result = 0;

	open_device();
	fpgaecc_job *job = held_job();
	unbind_device();
	CHECK(fpgaecc_job_wait(job) == FPGAECC_ERR_NO_DEVICE);
	CHECK(square(device, &result, 9, NULL) == FPGAECC_ERR_NO_DEVICE);
	bind_device();
	check_square(device, 10);
}

static void reports_a_dead_bus(void)
{
	fpgaecc_counters counters = { .size = sizeof counters };
	uint8_t result = 0;

	open_device();
	FAULT("dead-bus");
	CHECK(square(device, &result, 11, NULL) == FPGAECC_ERR_BUS && result == 0);
	FAULT("none");
	check_square(device, 12);
	CHECK_OK(fpgaecc_get_counters(device, &counters));
	CHECK(counters.resets == 1 && counters.failed == 1 && counters.succeeded == 1);
}

static void repeats_a_failed_job(void)
{
	fpgaecc_counters counters = { .size = sizeof counters };
	uint8_t result = 0, expected = 0;
	fpgaecc_job *job = NULL;

	open_device();
	CHECK_OK(square(device, &expected, 11, NULL));
	FAULT("fail-check");
	CHECK(square(device, &result, 11, NULL) == FPGAECC_ERR_CHECK_FAILED && result == 0);
	FAULT("overrun");
	CHECK(square(device, &result, 11, &job) == FPGAECC_PENDING);
	FAULT("none");
	CHECK(fpgaecc_job_wait(job) == FPGAECC_OK && result == expected);
	CHECK_OK(fpgaecc_get_counters(device, &counters));
	CHECK(counters.repeats == 2 && counters.overruled == 1 && counters.failed == 1);
}

static void child_may_drop_its_privileges(void)
{
	fpgaecc_device *second = NULL;

	open_device();
	pid_t child = fork();
	if (child == 0) {
		CHECK(setgid(NOBODY) == 0 && setuid(NOBODY) == 0);
		check_square(device, 13);
		CHECK(fpgaecc_open(&second, NODE, 0) == FPGAECC_ERR_PERMISSION);
		for (int generation = 0; generation < 2; generation++) {
			const pid_t next = fork();

			check_square(device, 14);
			if (next != 0) {
				CHECK(status_of(next) == 0);
				break;
			}
		}
		_exit(0);
	}
	CHECK(status_of(child) == 0);
}

static void refuses_other_devices(void)
{
	CHECK(fpgaecc_open(&device, "/dev/null", 0) == FPGAECC_ERR_NOT_FPGAECC);
	CHECK(fpgaecc_open(&device, "/dev/fpgaecc9", 0) == FPGAECC_ERR_NO_DEVICE);
}

int main(int argc, char **argv)
{
	static const struct scenario scenarios[] = {
		{ "one-call-and-interrupt-a-job", one_system_call_and_one_interrupt_a_job },
		{ "small-jobs-share-interrupts", small_jobs_share_interrupts },
		{ "survives-a-closed-descriptor", survives_a_closed_descriptor },
		{ "spares-a-replaced-descriptor", spares_a_replaced_descriptor },
		{ "survives-an-unbind", survives_an_unbind },
		{ "reports-a-dead-bus", reports_a_dead_bus },
		{ "repeats-a-failed-job", repeats_a_failed_job },
		{ "child-may-drop-its-privileges", child_may_drop_its_privileges },
		{ "refuses-other-devices", refuses_other_devices },
	};

	(void)argc;
	return run_scenarios(scenarios, COUNT(scenarios), argv);
}
