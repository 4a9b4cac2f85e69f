/* SPDX-License-Identifier: MIT */
/*
 * A process to be watched. It does what each line of its input says, and answers with its number.
 * After "fork" the child takes the lines, until it reads "exit".
 */
#define _GNU_SOURCE
#include <grp.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <openssl/evp.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../../lib/src/records.h"

/* One operation, which is one job if the device has the curve. */
static void make_key(const char *curve)
{
	EVP_PKEY_free(EVP_PKEY_Q_keygen(NULL, NULL, "EC", curve));
}

static void *make_keys(void *curve)
{
	for (;;) {
		make_key(curve);
	}
	return NULL;
}

static int set_name(const char *hex)
{
	char name[16] = "";

	return OPENSSL_hexstr2buf_ex((unsigned char *)name, sizeof name - 1, NULL, hex, 0) != 1 ||
	       prctl(PR_SET_NAME, name);
}

#define ALLOW(call) \
	BPF_JUMP(BPF_JMP | BPF_JEQ, SYS_##call, 0, 1), BPF_STMT(BPF_RET, SECCOMP_RET_ALLOW)

/* Any call that neither this program nor OpenSSL needs kills the process. */
static int enter_sandbox(void)
{
	/* clang-format off */
	struct sock_filter filter[] = {
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
		ALLOW(read), ALLOW(write), ALLOW(getpid), ALLOW(getrandom), ALLOW(futex),
		ALLOW(brk), ALLOW(munmap), ALLOW(exit_group),
		BPF_STMT(BPF_RET, SECCOMP_RET_KILL_PROCESS),
	};
	/* clang-format on */
	const struct sock_fprog program = { sizeof filter / sizeof filter[0], filter };

	return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) ||
	       prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program);
}

/* Fills a record with one byte, all but its magic number. */
static int scribble(const char *file, uint64_t magic, size_t size, int byte)
{
	char line[4200];
	void *start = NULL, *end = NULL;
	char *record = NULL;
	FILE *maps = fopen("/proc/self/maps", "r");

	while (maps != NULL && record == NULL && fgets(line, sizeof line, maps) != NULL) {
		if (strstr(line, file) && strstr(line, " rw-p ") &&
		    sscanf(line, "%p-%p", &start, &end) == 2) {
			record = memmem(start, (char *)end - (char *)start, &magic, sizeof magic);
		}
	}
	if (record != NULL) {
		memset(record + sizeof magic, byte, size - sizeof magic);
	}
	return maps == NULL || fclose(maps) || record == NULL;
}

static int obey(const char *verb, const char *argument)
{
	pthread_t thread;

	if (strcmp(verb, "load") == 0) {
		return !OPENSSL_init_crypto(OPENSSL_INIT_LOAD_CONFIG, NULL);
	}
	if (strcmp(verb, "key") == 0) {
		make_key(argument);
		return 0;
	}
	if (strcmp(verb, "thread") == 0) {
		return pthread_create(&thread, NULL, make_keys, "P-256");
	}
	if (strcmp(verb, "fork") == 0) {
		return fork() != 0 && wait(NULL) < 0;
	}
	if (strcmp(verb, "name") == 0) {
		return set_name(argument);
	}
	if (strcmp(verb, "chroot") == 0) {
		return chroot(argument) || chdir("/");
	}
	if (strcmp(verb, "user") == 0) {
		const uid_t id = (uid_t)strtoul(argument, NULL, 10);

		return setgroups(0, NULL) || setgid(id) || setuid(id);
	}
	if (strcmp(verb, "scribble") == 0) {
		const int byte = (int)strtol(argument, NULL, 10);

		return scribble("/libfpgaecc.so", LIBRARY_RECORD_MAGIC,
				sizeof(struct library_record), byte) ||
		       scribble("/fpgaecc.so", MODULE_RECORD_MAGIC, sizeof(struct module_record),
				byte);
	}
	if (strcmp(verb, "shell") == 0) {
		return system(argument); /* NOLINT(cert-env33-c) */
	}
	if (strcmp(verb, "sandbox") == 0) {
		return enter_sandbox();
	}
	if (strcmp(verb, "close") == 0) {
		closefrom(3);
		return 0;
	}
	if (strcmp(verb, "clearenv") == 0) {
		return clearenv();
	}
	if (strcmp(verb, "exit") == 0) {
		exit(0);
	}
	return strcmp(verb, "pid") != 0;
}

int main(void)
{
	char line[512];

	setvbuf(stdin, NULL, _IONBF, 0);
	while (fgets(line, sizeof line, stdin) != NULL) {
		const char *verb = strtok(line, " \n");

		if (verb == NULL || obey(verb, strtok(NULL, "\n")) != 0) {
			perror(line);
			return 1;
		}
		printf("%d\n", getpid());
		fflush(stdout);
	}
	_exit(0); /* Threads may still be in OpenSSL. */
}
