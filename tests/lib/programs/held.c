/* SPDX-License-Identifier: MIT */
/*
 * Usage: held SCENARIO. Linked with --wrap for the library's allocator and sem_wait. Looks for a
 * secret in the blocks that the library still holds.
 */
#define _GNU_SOURCE
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "check.h"

#define MAX_BLOCKS 16

/* One repeated byte looks the same in the caller's order and in the device's. */
static const uint8_t secret[] = { 0x5b, 0x5b, 0x5b, 0x5b, 0x5b, 0x5b, 0x5b, 0x5b };
static const uint8_t modulus[] = { 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xc5 };

static fpgaecc_device *device;
static _Atomic(void *) blocks[MAX_BLOCKS];
static _Atomic size_t job_bytes; /* only jobs are allocated */
static _Thread_local bool oversleeps;
static sem_t asleep, wake;

void *__real_fpgaecc_secret_alloc(size_t size);
void *__wrap_fpgaecc_secret_alloc(size_t size);
void __real_fpgaecc_secret_free(void *block, size_t size);
void __wrap_fpgaecc_secret_free(void *block, size_t size);
int __real_sem_wait(sem_t *semaphore);
int __wrap_sem_wait(sem_t *semaphore);

static bool replace_block(void *old, void *new)
{
	for (size_t i = 0; i < MAX_BLOCKS; i++) {
		void *expected = old;

		if (atomic_compare_exchange_strong(&blocks[i], &expected, new)) {
			return true;
		}
	}
	return false;
}

void *__wrap_fpgaecc_secret_alloc(size_t size)
{
	void *block = __real_fpgaecc_secret_alloc(size);

	job_bytes = size;
	CHECK(replace_block(NULL, block));
	return block;
}

void __wrap_fpgaecc_secret_free(void *block, size_t size)
{
	replace_block(block, NULL);
	__real_fpgaecc_secret_free(block, size);
}

/* Stands for a thread that is slow to wake: it sleeps once, until it is told to go on. */
int __wrap_sem_wait(sem_t *semaphore)
{
	if (oversleeps) {
		oversleeps = false;
		CHECK(sem_post(&asleep) == 0 && __real_sem_wait(&wake) == 0);
	}
	return __real_sem_wait(semaphore);
}

static bool secret_is_held(void)
{
	for (size_t i = 0; i < MAX_BLOCKS; i++) {
		void *block = blocks[i];

		if (block && memmem(block, job_bytes, secret, sizeof secret)) {
			return true;
		}
	}
	return false;
}

/* The secret is both an operand and the result. */
static fpgaecc_status add_zero(uint8_t *result, fpgaecc_job **job)
{
	return fpgaecc_mod_add(device, result, sizeof secret, secret, sizeof secret, NULL, 0,
			       modulus, sizeof modulus, 0, job);
}

/* It takes millions of cycles, and is never let finish. */
static fpgaecc_job *submit_long_job(const uint8_t *base, size_t base_len)
{
	static uint8_t ones[FPGAECC_MAX_MODULUS_BITS / 8];
	fpgaecc_job *job = NULL;

	memset(ones, 0xff, sizeof ones);
	CHECK(fpgaecc_mod_exp(device, ones, sizeof ones, base, base_len, ones, sizeof ones, ones,
			      sizeof ones, 0, &job) == FPGAECC_PENDING);
	return job;
}

static void end_running_job(void (*end)(fpgaecc_job *job))
{
	fpgaecc_job *job = submit_long_job(secret, sizeof secret);

	CHECK(fpgaecc_job_poll(job) == FPGAECC_PENDING && secret_is_held());
	end(job);
	CHECK(!secret_is_held());
}

static void cancel_ended_job(void)
{
	uint8_t result[sizeof secret];
	fpgaecc_job *job = NULL;

	CHECK(add_zero(result, &job) == FPGAECC_PENDING);
	while (fpgaecc_job_cycles(job) == 0) {
		check_square(device, 2);
	}
	CHECK(secret_is_held());
	fpgaecc_job_cancel(job);
	CHECK(!secret_is_held());
}

static void *call_until_overslept(void *unused)
{
	for (oversleeps = true; oversleeps;) {
		uint8_t result[sizeof secret] = { 0 };

		CHECK_OK(add_zero(result, NULL));
		CHECK(memcmp(result, secret, sizeof secret) == 0);
	}
	return unused;
}

static void fork_before_a_caller_wakes(void)
{
	fpgaecc_counters counters = { .size = sizeof counters };
	pthread_t caller;
	int fd = -1, status = 0;

	/* The descriptor's thread drives the device for the long job, so the caller sleeps. */
	CHECK(sem_init(&asleep, 0, 0) == 0 && sem_init(&wake, 0, 0) == 0);
	CHECK_OK(fpgaecc_device_fd(device, &fd));
	submit_long_job(modulus, sizeof modulus);
	usleep(10000);
	CHECK(pthread_create(&caller, NULL, call_until_overslept, NULL) == 0);
	CHECK(sem_wait(&asleep) == 0);
	do {
		usleep(1000);
		CHECK_OK(fpgaecc_get_counters(device, &counters));
	} while (counters.succeeded + 1 < counters.submitted);
	CHECK(secret_is_held());

	pid_t child = fork();
	if (child == 0) {
		CHECK(!secret_is_held());
		check_square(device, 2);
		exit(0);
	}
	CHECK(child > 0 && waitpid(child, &status, 0) == child && status == 0);
	CHECK(sem_post(&wake) == 0 && pthread_join(caller, NULL) == 0);
}

int main(int argc, char **argv)
{
	CHECK(argc == 2);
	CHECK_OK(fpgaecc_open(&device, "sim:prime", 0));
	if (strcmp(argv[1], "freed") == 0) {
		end_running_job(fpgaecc_job_free);
	} else if (strcmp(argv[1], "cancelled") == 0) {
		end_running_job(fpgaecc_job_cancel);
	} else if (strcmp(argv[1], "cancelled-late") == 0) {
		cancel_ended_job();
	} else {
		CHECK(strcmp(argv[1], "forked") == 0);
		fork_before_a_caller_wakes();
	}
	check_square(device, 3);
	fpgaecc_close(device);
	puts("ok");
	return 0;
}
