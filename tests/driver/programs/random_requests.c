/* SPDX-License-Identifier: MIT */
/*
 * Usage: random_requests SEED CALLS. Each of several threads makes that many random calls on a few
 * shared descriptors of /dev/fpgaecc0. Prints how often each request had each result.
 *
 * The seed fixes each thread's calls, but not how the threads interleave.
 */
#define _GNU_SOURCE
#include <pthread.h>
#include <stdatomic.h>
#include <sys/mman.h>

#include "rig.h"

#define THREADS 3
#define FILES 3
#define PAGE_BYTES 4096
#define KERNEL_ADDRESS 0xffffffc080000000

/* Jobs with these ids are sound squarings. The others have ids from IDS to 2 * IDS. */
#define IDS 16

enum kind {
	INFO,
	RUN,
	SUBMIT,
	COLLECT,
	CANCEL,
	COUNTERS,
	UNKNOWN,
	KINDS
};

#define ERROR(name) (1ULL << (name))
#define ARGUMENT_ERRORS (ERROR(EFAULT) | ERROR(EBADF))

static const struct {
	const char *name;
	unsigned long number;
	uint64_t errors;
} requests[KINDS] = {
	[INFO] = { "INFO", FPGAECC_IOC_INFO, ERROR(EFAULT) },
	[RUN] = { "RUN", FPGAECC_IOC_RUN, ARGUMENT_ERRORS | ERROR(EINVAL) },
	[SUBMIT] = { "SUBMIT", FPGAECC_IOC_SUBMIT,
		     ARGUMENT_ERRORS | ERROR(EINVAL) | ERROR(EAGAIN) },
	[COLLECT] = { "COLLECT", FPGAECC_IOC_COLLECT, ARGUMENT_ERRORS | ERROR(EAGAIN) },
	[CANCEL] = { "CANCEL", FPGAECC_IOC_CANCEL, ARGUMENT_ERRORS | ERROR(ENOENT) },
	[COUNTERS] = { "COUNTERS", FPGAECC_IOC_COUNTERS, ARGUMENT_ERRORS },
	[UNKNOWN] = { "unknown", 0, ERROR(EINVAL) | ERROR(ENOTTY) },
};

union argument {
	uint64_t token;
	struct fpgaecc_ioc_info info;
	struct fpgaecc_ioc_job job;
	struct fpgaecc_ioc_run run;
	struct fpgaecc_ioc_collect collect;
	struct fpgaecc_ioc_cancel cancel;
};

struct caller {
	pthread_t thread;
	unsigned short state[3];
	/* A writable page, a read-only one of zeros, and one without access. */
	char *pages;
	slot_image image;
};

static int files[FILES];
static unsigned long calls;
static atomic_uint results[KINDS][64], right_squares, refusals, cancellations;

static uint32_t random_word(struct caller *caller)
{
	return (uint32_t)jrand48(caller->state);
}

static uint32_t below(struct caller *caller, uint32_t limit)
{
	return (uint32_t)((uint64_t)random_word(caller) * limit >> 32);
}

static bool one_in(struct caller *caller, uint32_t cases)
{
	return below(caller, cases) == 0;
}

/* Where `bytes` cannot all be written, and mostly not read either. */
static char *bad_address(struct caller *caller, size_t bytes)
{
	const uintptr_t read_only = (uintptr_t)caller->pages + PAGE_BYTES;
	const uintptr_t part = below(caller, (uint32_t)bytes) & ~7U;
	const uintptr_t choices[] = {
		0, read_only, read_only + PAGE_BYTES - part, (uintptr_t)KERNEL_ADDRESS, -part,
	};

	/* NOLINTNEXTLINE(performance-no-int-to-ptr) */
	return (char *)choices[below(caller, COUNT(choices))];
}

/* Sizes between these would be taken, and cost minutes to simulate. */
static uint16_t random_size(struct caller *caller)
{
	return (uint16_t)(one_in(caller, 8) ? random_word(caller) | 0x4000 : below(caller, 70));
}

static void mutate(struct caller *caller, struct fpgaecc_ioc_job *job)
{
	const uint32_t block = below(caller, FPGAECC_IOC_BLOCKS);
	const uint8_t byte = (uint8_t)random_word(caller);

	switch (below(caller, 10)) {
	case 0:
		job->opcode = one_in(caller, 4) ? byte : byte % 32;
		break;
	case 1:
		job->flags = one_in(caller, 4) ? byte : byte % 8;
		break;
	case 2:
		*(one_in(caller, 2) ? &job->curve : &job->transfer) = byte;
		break;
	case 3:
		job->size[below(caller, COUNT(job->size))] = random_size(caller);
		break;
	case 4:
		job->words[block] = byte;
		break;
	case 5:
		/* Just within, at or just past the end of some block. */
		job->words[block] =
			(uint8_t)(FPGAECC_IOC_BLOCK_WORDS * (1 + byte % 4) - 1 + below(caller, 3));
		break;
	case 6:
		job->reserved[below(caller, COUNT(job->reserved))] = 1U << byte % 32;
		break;
	case 7:
		job->operands = (uintptr_t)bad_address(caller, sizeof(slot_image));
		break;
	default:
		job->words[block] = 1 + byte % 3;
		caller->image[block][byte % 3] = random_word(caller) | byte >> 7;
		break;
	}
}

static struct fpgaecc_ioc_job random_job(struct caller *caller)
{
	struct fpgaecc_ioc_job job = squaring_in(caller->image, below(caller, IDS));

	if (one_in(caller, 3)) {
		return job;
	}
	job.id += IDS;
	do {
		mutate(caller, &job);
	} while (one_in(caller, 2));
	return job;
}

static void check_outcome(const struct fpgaecc_ioc_outcome *outcome)
{
	CHECK(outcome->id < 2ULL * IDS && all_zero(outcome->reserved, sizeof outcome->reserved));
	if (outcome->error) {
		CHECK(is_failure(*outcome, outcome->id, ECANCELED));
		cancellations++;
	} else if (outcome->id < IDS) {
		CHECK(is_right(*outcome));
		right_squares++;
	} else if (outcome->status != FPGAECC_HW_STATUS_OK) {
		CHECK(all_zero(outcome->results, sizeof outcome->results));
		refusals++;
	}
}

/* A known request with one bit of its size or direction changed, or with another number or type. */
static unsigned long unknown_request(struct caller *caller)
{
	const unsigned long known = requests[below(caller, UNKNOWN)].number;
	const unsigned long changed = known ^ 1UL << (5 + below(caller, 27));

	/* FPGAECC_IOC_LONGER() gives some larger sizes a meaning. */
	return _IOC_SIZE(changed) >= _IOC_SIZE(known) + FPGAECC_BLOCK_BYTES ? changed + 8 : changed;
}

static void make_request(struct caller *caller, int fd, enum kind kind)
{
	const unsigned long number =
		kind == UNKNOWN ? unknown_request(caller) : requests[kind].number;
	const size_t bytes = kind == UNKNOWN ? sizeof(union argument) : _IOC_SIZE(number);
	const bool misplaced = one_in(caller, 10), cut_short = one_in(caller, 10);
	/* At any alignment, and sometimes running into the read-only page. */
	const size_t room = cut_short ? below(caller, (uint32_t)bytes) : bytes + below(caller, 8);
	char *place = caller->pages + PAGE_BYTES - room;
	union argument argument;

	memset(&argument, 0, sizeof argument);
	if (kind == RUN || kind == SUBMIT) {
		argument.job = random_job(caller);
		/* What is cut off reads as zeros, and that is another job. */
		argument.job.id |= room < sizeof argument.job ? IDS : 0;
	} else if (kind == CANCEL) {
		argument.cancel.id = below(caller, 2 * IDS);
	}
	if (one_in(caller, 10)) {
		argument.token = info_of(files[below(caller, FILES)]).token;
	}
	/* An id of 0, as zeros would give it, is a squaring's. */
	if ((kind == RUN || kind == SUBMIT) && room < 2 * sizeof(uint64_t)) {
		place = NULL;
	} else {
		memcpy(place, &argument, room < bytes ? room : bytes);
	}
	if (misplaced) {
		place = kind == SUBMIT ? NULL : bad_address(caller, bytes);
	}

	const int error = ioctl(fd, number, place) ? errno : 0;
	if (error >= 64 || (error && !(requests[kind].errors & ERROR(error)))) {
		fprintf(stderr, "%s (%#lx): %s\n", requests[kind].name, number, strerror(error));
		abort();
	}
	results[kind][error]++;
	if (!error && (kind == RUN || kind == COLLECT)) {
		CHECK(place && !misplaced && !cut_short);
		memcpy(&argument, place, bytes);
		check_outcome(kind == RUN ? &argument.run.outcome : &argument.collect.outcome);
	}
}

/* Closes a file, with its jobs, under the threads that are using it. */
static void reopen(int fd)
{
	const int fresh = open_node();

	CHECK(dup2(fresh, fd) == fd);
	close(fresh);
}

static void *make_calls(void *context)
{
	static const enum kind usual[] = { INFO,   RUN,	    RUN,     SUBMIT, SUBMIT,   SUBMIT,
					   SUBMIT, COLLECT, COLLECT, CANCEL, COUNTERS, UNKNOWN };
	struct caller *caller = context;

	for (unsigned long call = 0; call < calls; call++) {
		const int fd = files[below(caller, FILES)];

		if (one_in(caller, 400)) {
			reopen(fd);
		} else if (one_in(caller, 400)) {
			/* Enough to fill the slots, the backlog and at times the file. */
			for (int i = 0; i < 100; i++) {
				make_request(caller, fd, i % 5 ? SUBMIT : CANCEL);
			}
		} else if (one_in(caller, 20)) {
			CHECK(!(events(fd, POLLIN | POLLOUT, 0) & ~(POLLIN | POLLOUT)));
		} else {
			make_request(caller, fd, usual[below(caller, COUNT(usual))]);
		}
	}
	return NULL;
}

static void start(struct caller *caller, unsigned long seed, unsigned short index)
{
	caller->state[0] = index;
	caller->state[1] = (unsigned short)seed;
	caller->state[2] = (unsigned short)(seed >> 16);
	caller->pages = mmap(NULL, 3UL * PAGE_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	CHECK(mprotect(caller->pages, PAGE_BYTES, PROT_READ | PROT_WRITE) == 0);
	CHECK(mprotect(caller->pages + PAGE_BYTES, PAGE_BYTES, PROT_READ) == 0);
	CHECK(pthread_create(&caller->thread, NULL, make_calls, caller) == 0);
}

static long long ended_jobs(void)
{
	return COUNTER("user_jobs") + COUNTER("cancelled_jobs");
}

int main(int argc, char **argv)
{
	static struct caller callers[THREADS];
	const long long before = ended_jobs();
	const long long failed = COUNTER("failed_jobs"), resets = COUNTER("resets");

	CHECK(argc == 3);
	calls = strtoul(argv[2], NULL, 0);
	for (int i = 0; i < FILES; i++) {
		files[i] = open_node();
	}
	for (unsigned short i = 0; i < THREADS; i++) {
		start(&callers[i], strtoul(argv[1], NULL, 0), i);
	}
	for (int i = 0; i < THREADS; i++) {
		CHECK(pthread_join(callers[i].thread, NULL) == 0);
	}
	for (int i = 0; i < FILES; i++) {
		close(files[i]);
	}

	/* Each accepted job has ended, once. A RUN may find its bad pointer after its job. */
	const long long extra = ended_jobs() - before - results[RUN][0] - results[SUBMIT][0];
	CHECK(extra >= 0 && extra <= results[RUN][EFAULT] && COUNTER("pending_jobs") == 0);
	CHECK(COUNTER("failed_jobs") == failed && COUNTER("resets") == resets);
	check_works(open_node());

	for (int kind = 0; kind < KINDS; kind++) {
		for (int error = 0; error < 64; error++) {
			if (error ? requests[kind].errors & ERROR(error) : kind != UNKNOWN) {
				printf("%s %s: %u\n", requests[kind].name,
				       error ? strerrorname_np(error) : "success",
				       results[kind][error]);
			}
		}
	}
	printf("right squares: %u\nrefusals: %u\ncancellations: %u\n", right_squares, refusals,
	       cancellations);
	return 0;
}
