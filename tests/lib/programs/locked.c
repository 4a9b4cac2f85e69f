/* SPDX-License-Identifier: MIT */
/* Asks the kernel about the pages that hold keys and jobs. mmap() is wrapped, to count its calls.
 */
#define _GNU_SOURCE
#include <inttypes.h>
#include <stdbool.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "check.h"

#define NOBODY 65534
#define MANY_KEYS 64

static const uint8_t number[] = { 0xc5 };
static unsigned mappings;

void *__real_mmap(void *at, size_t len, int protection, int flags, int fd, off_t offset);
void *__wrap_mmap(void *at, size_t len, int protection, int flags, int fd, off_t offset);

void *__wrap_mmap(void *at, size_t len, int protection, int flags, int fd, off_t offset)
{
	mappings++;
	return __real_mmap(at, len, protection, flags, fd, offset);
}

/* " lo" means locked, and " dd" left out of core dumps. */
static bool has_flag(const void *memory, const char *flag)
{
	FILE *maps = fopen("/proc/self/smaps", "r");
	char line[512];
	bool inside = false, found = false;

	CHECK(maps);
	while (fgets(line, sizeof line, maps)) {
		char *rest = NULL;
		const uintptr_t start = strtoumax(line, &rest, 16);

		if (*rest == '-') {
			inside = start <= (uintptr_t)memory &&
				 (uintptr_t)memory < strtoumax(rest + 1, NULL, 16);
		}
		found |= inside && strncmp(line, "VmFlags:", 8) == 0 && strstr(line, flag);
	}
	CHECK(fclose(maps) == 0);
	return found;
}

static bool is_protected(const void *memory)
{
	return has_flag(memory, " lo") && has_flag(memory, " dd");
}

static fpgaecc_rsa_key *rsa_key(void)
{
	const fpgaecc_bytes part = { number, sizeof number };
	const fpgaecc_rsa_params params = {
		.size = sizeof params, .n = part, .e = part, .d = part
	};
	fpgaecc_rsa_key *key = NULL;

	CHECK_OK(fpgaecc_rsa_key_new(&key, &params, 0));
	return key;
}

static void go_past_the_limit(fpgaecc_device *device)
{
	fpgaecc_rsa_key *key = NULL;

	CHECK(setrlimit(RLIMIT_MEMLOCK, &(struct rlimit){ 0, 0 }) == 0);
	CHECK(getuid() != 0 || setuid(NOBODY) == 0);
	for (unsigned i = 0; i < MANY_KEYS; i++) {
		key = rsa_key();
	}
	CHECK(!has_flag(key, " lo") && has_flag(key, " dd"));
	check_square(device, 5);
}

int main(void)
{
	fpgaecc_device *device = NULL;
	fpgaecc_curve *curve = NULL;
	fpgaecc_ec_key *ec = NULL;
	fpgaecc_job *job = NULL;
	uint8_t result = 0;
	int status = -1;

	CHECK_OK(fpgaecc_open(&device, "sim:prime", 0));
	CHECK_OK(fpgaecc_curve_by_name(&curve, "P-256"));
	CHECK_OK(fpgaecc_ec_key_new(&ec, curve, number, sizeof number, NULL, NULL, 0, 0));
	CHECK(square(device, &result, 3, &job) == FPGAECC_PENDING);
	const fpgaecc_rsa_key *rsa = rsa_key();
	CHECK(is_protected(ec) && is_protected(rsa) && is_protected(job) && !is_protected(curve));

	for (unsigned i = 0; i < MANY_KEYS; i++) {
		check_square(device, i);
		fpgaecc_rsa_key_free(rsa_key());
	}
	CHECK(mappings == 1);

	const pid_t child = fork();
	if (child == 0) {
		CHECK(is_protected(ec) && is_protected(rsa));
		go_past_the_limit(device);
		_exit(0);
	}
	CHECK(child > 0 && waitpid(child, &status, 0) == child && status == 0);
	puts("ok");
	return 0;
}
