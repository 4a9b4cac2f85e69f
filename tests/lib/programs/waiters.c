/* SPDX-License-Identifier: MIT */
/*
 * Usage: waiters DEVICE with-worker|without-worker. Many threads each wait for a few jobs. Prints
 * how often, for each job, one of them went to sleep.
 */
#define _GNU_SOURCE
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/resource.h>

#include "check.h"

#define THREADS 400
#define JOBS_EACH 3
#define STACK_BYTES ((size_t)256 * 1024)

static fpgaecc_device *device;
static pthread_barrier_t start;
static atomic_long switches;

static void *run(void *argument)
{
	uint8_t results[JOBS_EACH - 1];
	fpgaecc_job *jobs[JOBS_EACH - 1];
	struct rusage usage;

	for (unsigned i = 0; i < JOBS_EACH - 1; i++) {
		CHECK(square(device, &results[i], 20 + i, &jobs[i]) == FPGAECC_PENDING);
	}
	pthread_barrier_wait(&start);
	for (unsigned i = 0; i < JOBS_EACH - 1; i++) {
		CHECK(fpgaecc_job_wait(jobs[i]) == FPGAECC_OK && is_square(results[i], 20 + i));
		fpgaecc_job_free(jobs[i]);
	}
	check_square(device, 19);
	CHECK(getrusage(RUSAGE_THREAD, &usage) == 0);
	switches += usage.ru_nvcsw;
	return argument;
}

int main(int argc, char **argv)
{
	pthread_t threads[THREADS];
	pthread_attr_t small;
	int fd = -1;

	CHECK(argc == 3);
	CHECK_OK(fpgaecc_open(&device, argv[1], 0));
	if (strcmp(argv[2], "with-worker") == 0) {
		CHECK_OK(fpgaecc_device_fd(device, &fd));
	}
	pthread_barrier_init(&start, NULL, THREADS);
	pthread_attr_init(&small);
	pthread_attr_setstacksize(&small, STACK_BYTES);
	for (unsigned i = 0; i < THREADS; i++) {
		CHECK(pthread_create(&threads[i], &small, run, NULL) == 0);
	}
	for (unsigned i = 0; i < THREADS; i++) {
		CHECK(pthread_join(threads[i], NULL) == 0);
	}
	fpgaecc_close(device);
	printf("%ld ok\n", switches / THREADS / JOBS_EACH);
	return 0;
}
