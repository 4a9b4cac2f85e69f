/* SPDX-License-Identifier: MIT */
/*
 * Reads a private key, and uses it in each way that a job can end. Prints in hexadecimal every
 * block that the library frees, and after each step the stack that the step has used. With an
 * argument, the key is not freed but printed. The library's allocator is wrapped.
 */
#define _GNU_SOURCE
#include <string.h>
#include <ucontext.h>

#include "check.h"
#include "secret_memory.h"

static fpgaecc_device *device;
static fpgaecc_ed25519_key *key;
static fpgaecc_job *job;
static uint8_t private_key[FPGAECC_ED25519_KEY_BYTES], signature[FPGAECC_ED25519_SIGNATURE_BYTES];
static uint8_t stack[1 << 17];

void __real_fpgaecc_secret_free(void *block, size_t size);
void __wrap_fpgaecc_secret_free(void *block, size_t size);

static void print(const void *memory, size_t size)
{
	for (size_t i = 0; i < size; i++) {
		printf("%02x", ((const uint8_t *)memory)[i]);
	}
	putchar('\n');
}

void __wrap_fpgaecc_secret_free(void *block, size_t size)
{
	print(block, size);
	__real_fpgaecc_secret_free(block, size);
}

static void start_key(void)
{
	CHECK(fpgaecc_ed25519_key_new(device, &key, private_key, 0, &job) == FPGAECC_PENDING);
}

static void start_signature(void)
{
	CHECK(fpgaecc_ed25519_sign(device, signature, key, (const uint8_t *)"abc", 3, NULL, 0, 0,
				   &job) == FPGAECC_PENDING);
}

static void collect(void)
{
	CHECK_OK(fpgaecc_job_wait(job));
	fpgaecc_job_free(job);
}

static void abandon(void)
{
	fpgaecc_job_free(job);
}

static void sign(void)
{
	CHECK_OK(fpgaecc_ed25519_sign(device, signature, key, (const uint8_t *)"abc", 3, NULL, 0, 0,
				      NULL));
}

/* A refused job never reaches the simulator, whose own frames would cover the library's. */
static void start_one_too_many(void)
{
	fpgaecc_ed25519_key *other = NULL;
	fpgaecc_job *refused = NULL;

	CHECK(fpgaecc_ed25519_key_new(device, &other, private_key, 0, &refused) ==
	      FPGAECC_ERR_TOO_MANY_JOBS);
	CHECK(fpgaecc_ed25519_sign(device, signature, key, (const uint8_t *)"abc", 3, NULL, 0, 0,
				   &refused) == FPGAECC_ERR_TOO_MANY_JOBS);
}

static void run_on_own_stack(void (*step)(void))
{
	ucontext_t caller, callee;

	CHECK(getcontext(&callee) == 0);
	callee.uc_stack =
		(stack_t){ .ss_sp = memset(stack, 0, sizeof stack), .ss_size = sizeof stack };
	callee.uc_link = &caller;
	makecontext(&callee, step, 0);
	CHECK(swapcontext(&caller, &callee) == 0);
	print(stack, sizeof stack);
}

int main(int argc, char **argv)
{
	static void (*const steps[])(void) = { start_key,	abandon,	 start_key,
					       collect,		start_signature, abandon,
					       start_signature, collect,	 sign };

	(void)argv;
	CHECK(fread(private_key, sizeof private_key, 1, stdin) == 1);
	CHECK_OK(fpgaecc_open(&device, "sim:prime", 0));
	for (size_t i = 0; i < sizeof steps / sizeof steps[0]; i++) {
		run_on_own_stack(steps[i]);
	}
	for (size_t i = 0; i < FPGAECC_MAX_JOBS; i++) {
		CHECK(fpgaecc_mod_add(device, signature, 1, NULL, 0, NULL, 0, (const uint8_t *)"a",
				      1, 0, &job) == FPGAECC_PENDING);
	}
	run_on_own_stack(start_one_too_many);
	if (argc > 1) {
		print(key, 128);
	} else {
		fpgaecc_ed25519_key_free(key);
	}
	return 0;
}
