/* SPDX-License-Identifier: MIT */
#include "child.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define LONGEST_SILENCE_MS (3600 * 1000)

/* Returns false if the output did not end. */
static bool read_all(struct child *child, int input)
{
	const size_t room = sizeof child->text - 1;
	struct pollfd waited = { .fd = input, .events = POLLIN };
	size_t used = 0;
	ssize_t length = 1;

	while (length > 0 && poll(&waited, 1, LONGEST_SILENCE_MS) > 0) {
		if (used == room) {
			used /= 2;
			memmove(child->text, child->text + room - used, used);
		}
		length = read(input, child->text + used, room - used);
		used += length > 0 ? (size_t)length : 0;
	}
	child->text[used] = '\0';
	return length == 0;
}

static int start(pid_t *pid, const char *const *words, int output)
{
	posix_spawn_file_actions_t actions;

	posix_spawn_file_actions_init(&actions);
	posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
	posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
	const int error =
		posix_spawnp(pid, words[0], &actions, NULL, (char *const *)words, environ);

	posix_spawn_file_actions_destroy(&actions);
	close(output);
	return error;
}

void child_run(struct child *child, const char *const *words)
{
	int ends[2] = { -1, -1 }, status = -1;
	pid_t pid = 0;
	const int error = pipe2(ends, O_CLOEXEC) == 0 ? start(&pid, words, ends[1]) : errno;

	if (error != 0) {
		snprintf(child->text, sizeof child->text, "cannot run %s: %s\n", words[0],
			 strerror(error));
	} else {
		if (!read_all(child, ends[0])) {
			kill(pid, SIGKILL);
		}
		waitpid(pid, &status, 0);
	}
	close(ends[0]);
	child->succeeded = status == 0;
}
