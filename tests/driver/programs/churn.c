/* SPDX-License-Identifier: MIT */
/*
 * Usage: churn ROUNDS bind|OVERLAY.dtbo KIND...
 *
 * Takes the device away and brings it back, by unbinding it or by removing its overlay, while other
 * processes use its node, its attributes and each KIND of transform. Those are driven through
 * crypto_compare with the files set-up-KIND and use-KIND, and the replies go to replies-KIND.
 * Starts and ends without a device. Prints in how many rounds it went with jobs pending.
 */
#define _GNU_SOURCE
#include <semaphore.h>
#include <sys/mman.h>

#include "rig.h"

#define COMPARE "/sys/kernel/debug/crypto_compare"
#define OVERLAY "/sys/kernel/debug/live_overlay"

#define USES_PER_TRANSFORM 5
#define TRANSFORM_USERS 3
#define USERS (3 + TRANSFORM_USERS)

/* A user makes one request for each nudge, so a slow host does not add to the work of a round. */
static struct {
	sem_t nudges[USERS];
	volatile bool stopping;
} * shared;

static unsigned user;
static char **kinds;
static unsigned kind_count;
static char text[1 << 16];

static void nudge_all(void)
{
	for (int i = 0, waiting; i < USERS; i++) {
		CHECK(sem_getvalue(&shared->nudges[i], &waiting) == 0);
		CHECK(waiting || sem_post(&shared->nudges[i]) == 0);
	}
}

/* Returns false when it is time to stop. */
static bool await_nudge(void)
{
	alarm(HANG_SECONDS);
	CHECK(shared->stopping || sem_wait(&shared->nudges[user]) == 0);
	return !shared->stopping;
}

static void send_file(const char *name, int to)
{
	const int from = open(name, O_RDONLY);
	const ssize_t length = read(from, text, sizeof text);

	CHECK(length > 0 && write(to, text, (size_t)length) == length);
	close(from);
}

/* ---- The users. Each function is called again and again. ---- */

static void send_steps(const char *prefix, const char *kind, int to)
{
	char name[64];

	snprintf(name, sizeof name, "%s-%s", prefix, kind);
	send_file(name, to);
}

static void use_transform(void)
{
	static unsigned turn;
	const char *kind = kinds[(turn++ + user * kind_count / TRANSFORM_USERS) % kind_count];
	const int fd = open(COMPARE, O_RDWR);
	unsigned uses = 0;
	char name[64];

	send_steps("set-up", kind, fd);
	do {
		send_steps("use", kind, fd);
	} while (++uses < USES_PER_TRANSFORM && await_nudge());

	snprintf(name, sizeof name, "replies-%s", kind);
	const int replies = open(name, O_WRONLY | O_CREAT | O_APPEND, 0600);
	const ssize_t length = read(fd, text, sizeof text);
	CHECK(length > 0 && write(replies, text, (size_t)length) == length);
	close(replies);
	close(fd);
}

static bool is_right_or_gone(struct fpgaecc_ioc_outcome outcome)
{
	return is_right(outcome) || is_failure(outcome, outcome.id, ENODEV);
}

/* Keeps one file until its device has gone. */
static void run_jobs(int fd)
{
	for (uint64_t id = 0; id == 0 || await_nudge(); id++) {
		struct fpgaecc_ioc_run run = { .job = squaring(id) };

		if (ioctl(fd, FPGAECC_IOC_RUN, &run)) {
			CHECK(errno == ENODEV);
			return;
		}
		CHECK(is_right_or_gone(run.outcome));
	}
}

/* Collects one outcome, and leaves the other jobs to the file's closing. */
static void submit_jobs(int fd)
{
	for (uint64_t id = 0; id < 4; id++) {
		struct fpgaecc_ioc_job job = squaring(id);

		if (ioctl(fd, FPGAECC_IOC_SUBMIT, &job)) {
			CHECK(errno == ENODEV);
			return;
		}
	}
	CHECK(is_right_or_gone(collect(fd)));
}

static void with_node(void (*use)(int fd))
{
	const int fd = open(NODE, O_RDWR);

	if (fd < 0) {
		CHECK(errno == ENOENT || errno == ENODEV);
		return;
	}
	use(fd);
	close(fd);
}

static void use_blocking_jobs(void)
{
	with_node(run_jobs);
}

static void use_queued_jobs(void)
{
	with_node(submit_jobs);
}

/* Keeps an attribute open until its device has gone. */
static void use_attribute(void)
{
	const int fd = open(CLASS "counters/cycles", O_RDONLY);

	while (fd >= 0 && pread(fd, text, sizeof text, 0) > 0 && await_nudge()) {
	}
	CHECK(shared->stopping || errno == ENOENT || errno == ENODEV);
	close(fd);
}

static pid_t start_user(void (*use)(void))
{
	const pid_t child = fork();

	if (child) {
		user++;
		return child;
	}
	while (await_nudge()) {
		use();
	}
	_exit(0);
}

/* ---- The rounds ---- */

/* It holds its slot for millions of cycles, so the device goes first. */
static void submit_long_job(int fd)
{
	static slot_image image;
	const struct fpgaecc_ioc_job job = {
		.operands = (uintptr_t)image,
		.opcode = FPGAECC_HW_OP_MOD_EXP,
		.size = { 2048, 2048 },
		.words = { [FPGAECC_BLOCK_MODULUS] = 64,
			   [FPGAECC_BLOCK_INPUT] = 1,
			   [FPGAECC_BLOCK_EXPONENT] = 64,
			   [FPGAECC_BLOCK_RESULT] = 64 },
	};

	memset(image, 0xff, sizeof image);
	CHECK(ioctl(fd, FPGAECC_IOC_SUBMIT, &job) == 0);
}

static void await_more(const char *counter, long long than)
{
	while (attribute(counter) <= than) {
		nudge_all();
		usleep(40000);
	}
}

/*
 * Once both kinds of user have had an answer, adds from no long job to more than there are slots,
 * so that the others' jobs are caught in the device in some rounds and waiting in others.
 */
static uint32_t load(int fd, unsigned long round)
{
	const uint32_t long_jobs = (uint32_t)(round % (info_of(fd).slots + 2));

	await_more("counters/kernel_jobs", COUNTER("kernel_jobs"));
	await_more("counters/user_jobs", 0);
	for (uint32_t i = 0; i < long_jobs; i++) {
		submit_long_job(fd);
	}
	CHECK(COUNTER("failed_jobs") == 0 && COUNTER("resets") == 0);
	await_more("counters/pending_jobs", long_jobs);
	return long_jobs;
}

/* Returns whether a long job was cut short. `overlay` is NULL for bind and unbind. */
static bool come_and_go(const char *overlay, unsigned long round)
{
	const int applied = overlay ? open(OVERLAY, O_WRONLY) : -1;
	bool cut_short = false;

	/* In some rounds the users race with the probe too. */
	if (round % 3 == 0) {
		nudge_all();
	}
	if (overlay) {
		send_file(overlay, applied);
	} else {
		bind_device();
	}
	const int fd = open_node();
	const uint32_t long_jobs = load(fd, round);
	if (overlay) {
		close(applied);
	} else {
		unbind_device();
	}

	CHECK(FAILS(access(NODE, F_OK), ENOENT) && events(fd, POLLIN, 0) & POLLHUP);
	for (uint32_t i = 0; i < long_jobs; i++) {
		const struct fpgaecc_ioc_outcome outcome = collect(fd);

		CHECK(outcome.status == FPGAECC_HW_STATUS_OK || is_failure(outcome, 0, ENODEV));
		cut_short |= outcome.error == ENODEV;
	}
	close(fd);
	return cut_short;
}

int main(int argc, char **argv)
{
	void (*const uses[])(void) = { use_blocking_jobs, use_queued_jobs, use_attribute };
	pid_t users[USERS];
	unsigned cut_short = 0;

	CHECK(argc >= 4);
	const unsigned long rounds = strtoul(argv[1], NULL, 0);
	const char *overlay = strcmp(argv[2], "bind") == 0 ? NULL : argv[2];

	kinds = argv + 3;
	kind_count = (unsigned)argc - 3;
	shared = mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1,
		      0);
	CHECK(shared != MAP_FAILED);
	for (size_t i = 0; i < USERS; i++) {
		CHECK(sem_init(&shared->nudges[i], 1, 0) == 0);
		users[i] = start_user(i < COUNT(uses) ? uses[i] : use_transform);
	}

	for (unsigned long round = 0; round < rounds; round++) {
		alarm(HANG_SECONDS);
		cut_short += come_and_go(overlay, round);
		CHECK(waitpid(-1, NULL, WNOHANG) == 0);
	}
	shared->stopping = true;
	nudge_all();
	for (size_t i = 0; i < USERS; i++) {
		CHECK(status_of(users[i]) == 0);
	}
	printf("%u\n", cut_short);
	return 0;
}
