/* SPDX-License-Identifier: MIT */
/*
 * sandboxed STEP...
 *
 * Takes the steps in order, then prints the process's counts of hardware jobs and fallbacks.
 */
#define _GNU_SOURCE

#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <signal.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <fpgaecc.h>
#include <openssl/err.h>
#include <openssl/evp.h>

#define LOAD_NUMBER BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr))
#define ANSWER(action) BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_##action)
#define IF_CALL(name, action) BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_##name, 0, 1), ANSWER(action)
#define COUNT(array) (sizeof(array) / sizeof(array)[0])

enum {
	NOBODY = 65534,
	LAST_DESCRIPTOR = 1010
};

static EVP_PKEY *rsa;
static int pipe_ends[2] = { -1, -1 };

static void require(int ok)
{
	if (ok <= 0) {
		ERR_print_errors_fp(stderr);
		_exit(1);
	}
}

static void load(void)
{
	require(OPENSSL_init_crypto(OPENSSL_INIT_LOAD_CONFIG, NULL));
	rsa = EVP_PKEY_Q_keygen(NULL, NULL, "RSA", (size_t)512);
}

/* Two operations. */
static void work(void)
{
	static const unsigned char digest[20] = { 1 };
	unsigned char signature[64];
	size_t len = sizeof signature;
	EVP_PKEY *fresh = EVP_PKEY_Q_keygen(NULL, NULL, "EC", "secp112r1");
	EVP_PKEY_CTX *context = EVP_PKEY_CTX_new(rsa, NULL);

	require(fresh != NULL && EVP_PKEY_sign_init(context) > 0 &&
		EVP_PKEY_sign(context, signature, &len, digest, sizeof digest) > 0);
	EVP_PKEY_CTX_free(context);
	EVP_PKEY_free(fresh);
}

static void install(struct sock_filter *rules, unsigned short count)
{
	require(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
		prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){ count, rules }) ==
			0);
}

/* Kills for any call that OpenSSL alone does not make. */
static void sandbox(void)
{
	struct sock_filter rules[] = {
		LOAD_NUMBER,
		IF_CALL(read, ALLOW),
		IF_CALL(write, ALLOW),
		IF_CALL(brk, ALLOW),
		IF_CALL(futex, ALLOW),
		IF_CALL(getpid, ALLOW),
		IF_CALL(getrandom, ALLOW),
		IF_CALL(exit_group, ALLOW),
		ANSWER(KILL_PROCESS),
	};

	install(rules, COUNT(rules));
}

/* Like a service manager's, it allows nearly everything. */
static void mild_filter(void)
{
	struct sock_filter rules[] = { LOAD_NUMBER, IF_CALL(reboot, KILL_PROCESS), ANSWER(ALLOW) };

	install(rules, COUNT(rules));
}

/* Allows files and processes, but not what the library does for a device. */
static void deny_list(void)
{
	struct sock_filter rules[] = { LOAD_NUMBER, IF_CALL(ioctl, KILL_PROCESS),
				       IF_CALL(mlock, KILL_PROCESS), IF_CALL(mlock2, KILL_PROCESS),
				       ANSWER(ALLOW) };

	install(rules, COUNT(rules));
}

static void *work_behind_own_filter(void *unused)
{
	deny_list();
	work();
	return unused;
}

static void filtered_thread(void)
{
	pthread_t thread;

	require(pthread_create(&thread, NULL, work_behind_own_filter, NULL) == 0 &&
		pthread_join(thread, NULL) == 0);
}

static void go_on_in_child(pid_t child)
{
	int status = 0;

	if (child != 0) {
		require(waitpid(child, &status, 0) == child);
		_exit(WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status));
	}
}

static void fork_plainly(void)
{
	go_on_in_child(fork());
}

static void clone_without_handlers(void)
{
	go_on_in_child((pid_t)syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0));
}

/* Into the working folder, which has neither the device nor /proc. */
static void confine(void)
{
	require(chroot(".") == 0);
	/* A user namespace may have no other user to become. */
	(void)!setuid(NOBODY);
}

/* Every number then belongs to a pipe, whose one byte must still be there at the end. */
static void replace_descriptors(void)
{
	closefrom(STDERR_FILENO + 1);
	require(pipe2(pipe_ends, O_NONBLOCK) == 0 && write(pipe_ends[1], "", 1) == 1);
	for (int number = pipe_ends[1] + 1; number <= LAST_DESCRIPTOR; number++) {
		require(dup2(pipe_ends[0], number) == number);
	}
}

int main(int argc, char **argv)
{
	static const struct {
		const char *name;
		void (*take)(void);
	} steps[] = {
		{ "load", load },
		{ "work", work },
		{ "sandbox", sandbox },
		{ "mild-filter", mild_filter },
		{ "fork", fork_plainly },
		{ "clone", clone_without_handlers },
		{ "confine", confine },
		{ "deny-list", deny_list },
		{ "filtered-thread", filtered_thread },
		{ "replace-descriptors", replace_descriptors },
	};
	fpgaecc_stats stats = { .size = sizeof stats };
	char line[64];

	for (int i = 1; i < argc; i++) {
		size_t step = 0;

		while (strcmp(argv[i], steps[step].name) != 0) {
			require(++step < COUNT(steps));
		}
		steps[step].take();
	}
	require(pipe_ends[0] < 0 || read(pipe_ends[0], line, sizeof line) == 1);
	require(fpgaecc_get_stats(&stats) == FPGAECC_OK);
	const int len =
		snprintf(line, sizeof line, "%d %d\n", (int)stats.hardware, (int)stats.fallback);
	_exit(write(STDOUT_FILENO, line, (size_t)len) != len);
}
