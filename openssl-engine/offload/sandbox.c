/* SPDX-License-Identifier: MIT */
#include "sandbox.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "clock.h"

enum {
	/*
	 * A look costs as much as a job. Programs enter their sandbox as they start, so in one that
	 * was chosen for offload a later look serves for a while.
	 */
	EAGER_LOOKS = 16,
	LOOK_LASTS_MILLISECONDS = 1000,
	/* Out of the way of a program that closes every descriptor and then opens its own. */
	FIRST_DESCRIPTOR = 1000
};

static atomic_bool sandboxed;
static atomic_llong looks_again_at;

/* The lock guards the rest. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pid_t watched; /* 0 until a module has loaded */
static bool always_looks;
static unsigned looks;
static long filters_at_load;

/*
 * /proc/self/status, or -1. It is opened beforehand, because a sandbox may kill for that too. An
 * eventfd beside it shows whether the program has closed them: unlike a file, pipe or socket that
 * has taken its number, it refuses a read of no bytes.
 */
static int status_file = -1, witness = -1;

static int move_aside(int descriptor)
{
	const int high = fcntl(descriptor, F_DUPFD_CLOEXEC, FIRST_DESCRIPTOR);

	if (high < 0) {
		return descriptor;
	}
	close(descriptor);
	return high;
}

static bool files_are_ours(void)
{
	char nothing = 0;

	return status_file >= 0 && read(witness, &nothing, 0) < 0 && errno == EINVAL;
}

/* A process that cannot, as in a chroot, is not watched. */
static void open_files(void)
{
	status_file = open("/proc/self/status", O_RDONLY | O_CLOEXEC);
	if (status_file < 0) {
		return;
	}
	status_file = move_aside(status_file);
	witness = move_aside(eventfd(0, EFD_CLOEXEC));
	if (witness < 0) {
		close(status_file);
		status_file = -1;
	}
}

/* The seccomp mode plus the number of filters, which Linux gives from 5.9. Each can only grow. */
static long read_filters(void)
{
	static const char mode[] = "\nSeccomp:", count[] = "\nSeccomp_filters:";
	static char text[8192];
	const ssize_t len = status_file >= 0 ? read(status_file, text, sizeof text - 1) : 0;

	text[len > 0 ? len : 0] = '\0';
	char *at = strstr(text, mode);
	const long filters = at != NULL ? strtol(at + strlen(mode), &at, 10) : 0;

	return at != NULL && strncmp(at, count, strlen(count)) == 0
		       ? filters + strtol(at + strlen(count), NULL, 10)
		       : filters;
}

static void look(void)
{
	/* A child of clone(), such as vsftpd's, has missed the handlers and cannot be looked at. */
	sandboxed = sandboxed || getpid() != watched;
	if (!sandboxed && status_file >= 0 && !files_are_ours()) {
		open_files();
		sandboxed = status_file < 0 && (errno == EACCES || errno == EPERM);
	}
	sandboxed = sandboxed || read_filters() > filters_at_load;
	if (!sandboxed && status_file >= 0) {
		lseek(status_file, 0, SEEK_SET);
	}
}

static void before_fork(void)
{
	pthread_mutex_lock(&lock);
	look();
}

static void after_fork_in_parent(void)
{
	pthread_mutex_unlock(&lock);
}

static void after_fork_in_child(void)
{
	if (!sandboxed && status_file >= 0) {
		close(status_file);
		close(witness);
		open_files();
	}
	watched = getpid();
	looks = 0;
	looks_again_at = 0;
	pthread_mutex_unlock(&lock);
}

void offload_watch_for_sandbox(bool unasked)
{
	pthread_mutex_lock(&lock);
	if (watched == 0 &&
	    pthread_atfork(before_fork, after_fork_in_parent, after_fork_in_child) == 0) {
		watched = getpid();
		open_files();
		always_looks = unasked;
		filters_at_load = unasked ? 0 : read_filters();
		lseek(status_file, 0, SEEK_SET);
	}
	pthread_mutex_unlock(&lock);
}

bool offload_is_sandboxed(void)
{
	if (!sandboxed && (looks_again_at == 0 || milliseconds() >= looks_again_at)) {
		pthread_mutex_lock(&lock);
		if (watched != 0) {
			look();
		}
		if (looks < EAGER_LOOKS) {
			looks++;
		} else if (!always_looks) {
			looks_again_at = milliseconds() + LOOK_LASTS_MILLISECONDS;
		}
		pthread_mutex_unlock(&lock);
	}
	return sandboxed;
}
