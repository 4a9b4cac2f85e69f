/* SPDX-License-Identifier: MIT */
/* Usage: uapi [SCENARIO...]. The requests of /dev/fpgaecc0 on a sound device. */
#define _GNU_SOURCE
#include <signal.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/time.h>

#include "rig.h"

static void describes_itself(void)
{
	const int fd = open_node();
	const struct fpgaecc_ioc_info info = info_of(fd);
	struct fpgaecc_ioc_counters before = { 0 }, after = { 0 };

	CHECK(info.version == FPGAECC_IOC_VERSION && info.hw_major == FPGAECC_HW_VERSION_MAJOR);
	CHECK(info.slots == attribute("slots") && info.engines == attribute("engines"));
	CHECK(info.engine[0].modulus_bits == attribute("modulus_bits"));
	CHECK(strcmp(info.engine[0].kind_name, "prime") == 0);
	CHECK(info.long_slots == (strcmp(info.engine[info.engines - 1].kind_name, "mlkem") == 0));
	CHECK(all_zero(info.reserved, sizeof info.reserved));
	CHECK(all_zero(&info.engine[info.engines], sizeof info.engine[0]));

	const long long user_jobs = COUNTER("user_jobs");
	CHECK(ioctl(fd, FPGAECC_IOC_COUNTERS, &before) == 0);
	check_works(fd);
	CHECK(ioctl(fd, FPGAECC_IOC_COUNTERS, &after) == 0);
	CHECK(after.jobs == before.jobs + 1 && after.busy_cycles > before.busy_cycles);
	CHECK(after.cycles > before.cycles && after.resets == before.resets);
	CHECK(COUNTER("jobs") == (long long)after.jobs && COUNTER("user_jobs") == user_jobs + 1);
}

static void queues_up_to_its_limit(void)
{
	const int fd = open_node();
	const uint32_t limit = info_of(fd).max_jobs;
	struct fpgaecc_ioc_job extra = squaring(limit);
	struct fpgaecc_ioc_collect none = { 0 };
	bool *seen = calloc(limit, sizeof *seen);

	CHECK(events(fd, POLLIN | POLLOUT, 0) == POLLOUT);
	submit(fd, 0, limit);
	CHECK(FAILS(ioctl(fd, FPGAECC_IOC_SUBMIT, &extra), EAGAIN) && !events(fd, POLLOUT, 0));
	check_works(fd);
	for (uint32_t i = 0; i < limit; i++) {
		const struct fpgaecc_ioc_outcome outcome = collect(fd);

		CHECK(is_right(outcome) && outcome.id < limit && !seen[outcome.id]);
		seen[outcome.id] = true;
	}
	CHECK(FAILS(ioctl(fd, FPGAECC_IOC_COLLECT, &none), EAGAIN));
	CHECK(events(fd, POLLIN | POLLOUT, 0) == POLLOUT);
	free(seen);
}

static void check_refused(int fd, struct fpgaecc_ioc_job job, int error)
{
	CHECK(FAILS(ioctl(fd, FPGAECC_IOC_RUN, &(struct fpgaecc_ioc_run){ .job = job }), error));
	CHECK(FAILS(ioctl(fd, FPGAECC_IOC_SUBMIT, &job), error));
}

static void refuses_malformed_jobs(void)
{
	static const uint8_t overlong[][2] = {
		{ FPGAECC_BLOCK_MODULUS, 4 * FPGAECC_IOC_BLOCK_WORDS + 1 }, /* into the next */
		{ FPGAECC_IOC_FIRST_RESULT - 1, FPGAECC_IOC_BLOCK_WORDS + 1 },
		{ FPGAECC_IOC_FIRST_RESULT, FPGAECC_IOC_RESULT_WORDS + 1 },
		{ FPGAECC_IOC_BLOCKS - 1, FPGAECC_IOC_BLOCK_WORDS + 1 },
		{ FPGAECC_IOC_BLOCKS - 1, UINT8_MAX },
	};
	const int fd = open_node();
	const long long jobs = COUNTER("jobs");
	struct fpgaecc_ioc_job job;

	for (size_t i = 0; i < COUNT(overlong); i++) {
		job = squaring(0);
		job.words[overlong[i][0]] = overlong[i][1];
		check_refused(fd, job, EINVAL);
	}
	for (size_t i = 0; i < COUNT(job.reserved); i++) {
		job = squaring(0);
		job.reserved[i] = 1;
		check_refused(fd, job, EINVAL);
	}
	/* A long job needs long slots, and results within them. */
	job = squaring(0);
	job.first_result =
		info_of(fd).long_slots ? 2 * FPGAECC_IOC_BLOCKS : FPGAECC_IOC_FIRST_RESULT;
	job.upper_words = job.operands;
	check_refused(fd, job, EINVAL);
	job = squaring(0);
	job.transfer = 1;
	check_refused(fd, job, EINVAL);
	job = squaring(0);
	job.token = info_of(open_node()).token;
	check_refused(fd, job, EBADF);
	CHECK(COUNTER("jobs") == jobs);
}

static void refuses_unknown_requests(void)
{
	const int fd = open_node();
	struct fpgaecc_ioc_run run = { .job = squaring(0) };

	CHECK(FAILS(ioctl(fd, _IO(FPGAECC_IOC_TYPE, 0x7f), &run), EINVAL));
	CHECK(FAILS(ioctl(fd, FPGAECC_IOC_RUN + (8U << _IOC_SIZESHIFT), &run), EINVAL));
	CHECK(!isatty(fd) && errno == ENOTTY);
	CHECK(FAILS(read(fd, &run, 1), EINVAL) && FAILS(write(fd, &run, 1), EINVAL));
	CHECK(mmap(NULL, 4096, PROT_READ, MAP_SHARED, fd, 0) == MAP_FAILED);
}

static void refuses_bad_pointers(void)
{
	static const unsigned long requests[] = { FPGAECC_IOC_INFO,   FPGAECC_IOC_RUN,
						  FPGAECC_IOC_SUBMIT, FPGAECC_IOC_COLLECT,
						  FPGAECC_IOC_CANCEL, FPGAECC_IOC_COUNTERS };
	const int fd = open_node();
	const size_t page = (size_t)getpagesize();
	char *memory =
		mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	char *edge = memory + page;
	struct fpgaecc_ioc_job job = squaring(0);
	const uint64_t operands[] = { 0, (uintptr_t)edge - 4, job.operands | 1ULL << 55,
				      UINT64_MAX - 3 };

	CHECK(mprotect(edge, page, PROT_NONE) == 0);
	submit(fd, 7, 1);
	CHECK(events(fd, POLLIN, HANG_SECONDS));
	for (size_t i = 0; i < COUNT(requests); i++) {
		CHECK(FAILS(ioctl(fd, requests[i], NULL), EFAULT));
		memset(memory, 0, page);
		CHECK(FAILS(ioctl(fd, requests[i], edge - 8), EFAULT));
	}
	/* The failed requests have not cost the outcome. */
	CHECK(is_right(collect(fd)));

	memcpy(edge - sizeof job, &job, sizeof job);
	CHECK(FAILS(ioctl(fd, FPGAECC_IOC_RUN, edge - sizeof job), EFAULT));
	for (size_t i = 0; i < COUNT(operands); i++) {
		job.operands = operands[i];
		check_refused(fd, job, EFAULT);
	}
}

/* The driver knows no opcode, so these are the device's own refusals. */
static void passes_any_command_on(void)
{
	const int fd = open_node();
	const long long declared = attribute("operations"), resets = COUNTER("resets");
	struct fpgaecc_ioc_job job;

	for (unsigned opcode = 0; opcode <= UINT8_MAX; opcode += opcode < 33 ? 1 : 37) {
		job = squaring(0);
		job.opcode = (uint8_t)opcode;
		memset(job.size, 0xff, sizeof job.size);
		job.words[FPGAECC_BLOCK_RESULT] = FPGAECC_IOC_RESULT_WORDS;

		const struct fpgaecc_ioc_outcome outcome = run_job(fd, job);
		const bool known = opcode < 32 && declared >> opcode & 1;
		/* This one has no sizes, and takes any scalar. */
		const bool valid = known && opcode == FPGAECC_HW_OP_ED25519_BASE_MUL;
		CHECK(!outcome.error && (outcome.status == FPGAECC_HW_STATUS_OK) == valid);
		CHECK((outcome.status != FPGAECC_HW_STATUS_BAD_OPCODE) == known);
		CHECK(valid || all_zero(outcome.results, sizeof outcome.results));
	}
	job = squaring(0);
	job.flags = 0x80;
	CHECK(run_job(fd, job).status == FPGAECC_HW_STATUS_BAD_FLAGS);
	job = squaring(0);
	job.curve = 0xee;
	CHECK(run_job(fd, job).status == FPGAECC_HW_STATUS_BAD_CURVE_ID);
	CHECK(COUNTER("resets") == resets);
}

static void keeps_files_apart(void)
{
	const int mine = open_node(), other = open_node();
	struct fpgaecc_ioc_collect request = { 0 };
	struct fpgaecc_ioc_job job;

	hold(mine, 1, 1);
	submit(mine, 2, 1);
	CHECK(events(mine, POLLIN, HANG_SECONDS));
	CHECK(FAILS(cancel(other, 1), ENOENT) && !events(other, POLLIN, 0));
	CHECK(FAILS(ioctl(other, FPGAECC_IOC_COLLECT, &request), EAGAIN));
	request.token = info_of(mine).token;
	CHECK(FAILS(ioctl(other, FPGAECC_IOC_COLLECT, &request), EBADF));

	/* A reopened file is another file too. */
	CHECK(FAILS(ioctl(other, FPGAECC_IOC_REOPEN, &request.token), EBADF));
	CHECK(FAILS(ioctl(mine, FPGAECC_IOC_REOPEN, NULL), EFAULT));
	const int again = ioctl(mine, FPGAECC_IOC_REOPEN, &request.token);
	CHECK(fcntl(again, F_GETFD) == FD_CLOEXEC && info_of(again).token != request.token);
	CHECK(FAILS(cancel(again, 1), ENOENT) && !events(again, POLLIN, 0) && close(again) == 0);

	/* The slot that job 2 has left is taken next. An operand that is left out reads as 0. */
	job = squaring(3);
	job.opcode = FPGAECC_HW_OP_MOD_ADD;
	job.words[FPGAECC_BLOCK_INPUT] = job.words[FPGAECC_BLOCK_SECOND] = 0;
	job.words[FPGAECC_BLOCK_RESULT] = FPGAECC_IOC_RESULT_WORDS;
	request.outcome = run_job(other, job);
	CHECK(request.outcome.status == FPGAECC_HW_STATUS_OK);
	CHECK(all_zero(request.outcome.results, sizeof request.outcome.results));
	CHECK(is_right(collect(mine)));
}

static void cancels(void)
{
	const int fd = open_node();
	const uint32_t slots = info_of(fd).slots;
	const long long cancelled = COUNTER("cancelled_jobs"), resets = COUNTER("resets");

	hold(fd, 0, slots + 2);
	/* One that waits, then one that runs, whose slot goes to the last. */
	CHECK(cancel(fd, slots) == 0 && is_failure(collect(fd), slots, ECANCELED));
	CHECK(cancel(fd, 0) == 0 && is_failure(collect(fd), 0, ECANCELED));
	CHECK(is_right(collect(fd)) && FAILS(cancel(fd, 0), ENOENT));
	close(fd);
	CHECK(COUNTER("cancelled_jobs") == cancelled + slots + 1 && COUNTER("pending_jobs") == 0);
	CHECK(COUNTER("resets") == resets);
}

static void shares_slots_fairly(void)
{
	const int greedy = open_node(), modest = open_node();
	const uint32_t slots = info_of(greedy).slots;

	hold(greedy, 0, 3 * slots);
	submit(modest, 100, 1);
	/* One slot comes free, and only the first job to get it ends. */
	FAULT("-a", "1", "overrun");
	CHECK(cancel(greedy, 0) == 0 && is_right(collect(modest)));
	CHECK(is_failure(collect(greedy), 0, ECANCELED) && !events(greedy, POLLIN, 0));
	close(greedy);
	FAULT("none");
}

/* Forks a process that waits for `wanted`. It fails if it was woken before that came about. */
static pid_t start_waiter(int fd, short wanted)
{
	struct rusage before, after;
	char path[32], state = 0;
	const pid_t child = fork();

	if (child == 0) {
		getrusage(RUSAGE_SELF, &before);
		CHECK(events(fd, wanted, HANG_SECONDS) == wanted);
		getrusage(RUSAGE_SELF, &after);
		_exit(after.ru_nvcsw - before.ru_nvcsw > 2);
	}
	snprintf(path, sizeof path, "/proc/%d/stat", child);
	while (state != 'S') {
		FILE *file = fopen(path, "r");

		CHECK(file && fscanf(file, "%*d %*s %c", &state) == 1 && fclose(file) == 0);
	}
	return child;
}

static void wakes_only_for_the_event_awaited(void)
{
	const int fd = open_node();
	const struct fpgaecc_ioc_info info = info_of(fd);

	hold(fd, 0, info.max_jobs);
	const pid_t waiter = start_waiter(fd, POLLOUT);
	for (uint32_t id = info.slots; id < info.max_jobs; id++) {
		CHECK(cancel(fd, id) == 0);
		await_pending(info.max_jobs - 1 - (id - info.slots));
		usleep(1000); /* for the waiter to run, had it been woken */
	}
	CHECK(is_failure(collect(fd), info.slots, ECANCELED) && status_of(waiter) == 0);
}

static volatile sig_atomic_t signals;

static void count_signal(int number)
{
	signals += number == SIGPROF;
}

static void ignores_handled_signals(void)
{
	const int fd = open_node();
	const struct itimerval often = { { .tv_usec = 1000 }, { .tv_usec = 1000 } };

	/* Without SA_RESTART. */
	CHECK(sigaction(SIGPROF, &(struct sigaction){ .sa_handler = count_signal }, NULL) == 0);
	CHECK(setitimer(ITIMER_PROF, &often, NULL) == 0);
	while (signals < 10) {
		check_works(fd);
	}
}

int main(int argc, char **argv)
{
	static const struct scenario scenarios[] = {
		{ "describes-itself", describes_itself },
		{ "queues-up-to-its-limit", queues_up_to_its_limit },
		{ "refuses-malformed-jobs", refuses_malformed_jobs },
		{ "refuses-unknown-requests", refuses_unknown_requests },
		{ "refuses-bad-pointers", refuses_bad_pointers },
		{ "passes-any-command-on", passes_any_command_on },
		{ "keeps-files-apart", keeps_files_apart },
		{ "cancels", cancels },
		{ "shares-slots-fairly", shares_slots_fairly },
		{ "wakes-only-for-the-event-awaited", wakes_only_for_the_event_awaited },
		{ "ignores-handled-signals", ignores_handled_signals },
	};

	(void)argc;
	return run_scenarios(scenarios, COUNT(scenarios), argv);
}
