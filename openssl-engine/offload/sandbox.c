/* SPDX-License-Identifier: MIT */
#include "sandbox.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/resource.h>
#include <unistd.h>

#include <fpgaecc.h>

#include "clock.h"

enum {
	/*
	 * A look costs as much as a job. Programs enter their sandbox as they start, so in one that
	 * was chosen for offload a later look serves for a while.
	 */
	EAGER_LOOKS = 16,
	LOOK_LASTS_MILLISECONDS = 1000,
	/* Ours are among the last descriptors under this number, or under the process's limit. */
	DESCRIPTOR_CEILING = 1024,
	DESCRIPTOR_ROOM = 24
};

static atomic_bool sandboxed;
static _Thread_local unsigned looks;
static _Thread_local long long looks_again_at;

/* Above 1 while a signal handler that has interrupted a look calls exit() or fork(). */
static _Thread_local volatile unsigned depth;

/* It guards the rest. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pid_t watched; /* 0 until a module has loaded */
static pthread_t main_thread;
static bool is_unasked;
static long filters_at_load;

/*
 * /proc/self/status, or -1. It is opened beforehand, because a sandbox may kill for that too. An
 * eventfd beside it shows whether the program has closed them: unlike a file, pipe or socket that
 * has taken its number, it refuses a read of no bytes.
 */
static int status_file = -1, witness = -1;

/* Out of the way of a program that closes every descriptor and then opens its own. */
static int move_aside(int descriptor)
{
	struct rlimit limit = { 0 };

	getrlimit(RLIMIT_NOFILE, &limit);
	const int ceiling =
		limit.rlim_cur < DESCRIPTOR_CEILING ? (int)limit.rlim_cur : DESCRIPTOR_CEILING;
	const int high = fcntl(descriptor, F_DUPFD_CLOEXEC, ceiling - DESCRIPTOR_ROOM);

	close(descriptor);
	return high;
}

static bool files_are_ours(void)
{
	char nothing = 0;

	return read(witness, &nothing, 0) < 0 && errno == EINVAL;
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
	if (status_file < 0 || witness < 0) {
		close(status_file);
		close(witness);
		status_file = -1;
	}
}

/* The seccomp mode plus the number of filters, which Linux gives from 5.9. Each can only grow. */
static long read_filters(int file)
{
	static const char mode[] = "\nSeccomp:", count[] = "\nSeccomp_filters:";
	static char text[8192];
	const ssize_t len = read(file, text, sizeof text - 1);

	text[len > 0 ? len : 0] = '\0';
	char *at = strstr(text, mode);
	const long filters = at != NULL ? strtol(at + strlen(mode), &at, 10) : 0;

	return at != NULL && strncmp(at, count, strlen(count)) == 0
		       ? filters + strtol(at + strlen(count), NULL, 10)
		       : filters;
}

static bool is_forbidden(void)
{
	return errno == EACCES || errno == EPERM;
}

/* A thread may have filters of its own. Its file cannot be opened beforehand. */
static bool thread_has_new_filter(void)
{
	const int file = open("/proc/thread-self/status", O_RDONLY | O_CLOEXEC);

	if (file < 0) {
		return errno == EPERM;
	}
	const bool has = read_filters(file) > filters_at_load;

	close(file);
	return has;
}

/* Where there is no safe way to tell, the answer is yes. */
static bool has_new_filter(void)
{
	/* A child of clone() has missed the handlers. */
	if (getpid() != watched) {
		return true;
	}
	if (status_file >= 0 && !files_are_ours()) {
		if (is_unasked) {
			return true;
		}
		open_files();
		if (status_file < 0 && is_forbidden()) {
			return true;
		}
	}
	if (status_file < 0) {
		return false;
	}
	if (read_filters(status_file) > filters_at_load) {
		return true;
	}
	lseek(status_file, 0, SEEK_SET);
	return !pthread_equal(pthread_self(), main_thread) && thread_has_new_filter();
}

/* Takes the lock, and keeps it until end_look(). */
static void look(void)
{
	int cancels = 0;

	if (depth++ > 0) {
		return;
	}
	pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancels);
	pthread_mutex_lock(&lock);
	if (!sandboxed && watched != 0 && has_new_filter()) {
		sandboxed = true;
		fpgaecc_note_sandbox();
	}
	pthread_setcancelstate(cancels, NULL);
}

static void end_look(void)
{
	if (depth == 1) {
		pthread_mutex_unlock(&lock);
	}
	depth--;
}

static void after_fork_in_child(void)
{
	if (!sandboxed && status_file >= 0) {
		close(status_file);
		close(witness);
		open_files();
	}
	watched = getpid();
	main_thread = pthread_self();
	looks = 0;
	looks_again_at = 0;
	end_look();
}

void offload_watch_for_sandbox(bool unasked)
{
	pthread_mutex_lock(&lock);
	if (watched == 0 && pthread_atfork(look, end_look, after_fork_in_child) == 0) {
		watched = getpid();
		if (gettid() == watched) {
			main_thread = pthread_self();
		}
		is_unasked = unasked;
		open_files();
		if (!unasked && status_file >= 0) {
			filters_at_load = read_filters(status_file);
			lseek(status_file, 0, SEEK_SET);
		}
	}
	pthread_mutex_unlock(&lock);
}

bool offload_is_sandboxed(void)
{
	if (!sandboxed && (looks_again_at == 0 || milliseconds() >= looks_again_at)) {
		look();
		if (looks < EAGER_LOOKS) {
			looks++;
		} else if (!is_unasked) {
			looks_again_at = milliseconds() + LOOK_LASTS_MILLISECONDS;
		}
		end_look();
	}
	return sandboxed;
}

bool offload_was_sandboxed(void)
{
	return sandboxed;
}
