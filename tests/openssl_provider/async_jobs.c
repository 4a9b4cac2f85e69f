/* SPDX-License-Identifier: MIT */
/*
 * async_jobs SCENARIO: ASYNC jobs and their wait contexts, with the module that OPENSSL_CONF loads.
 * Any failure exits with 1.
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <poll.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <fpgaecc.h>
#include <openssl/async.h>
#include <openssl/core_names.h>
#include <openssl/ec.h>
#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/rsa.h>

enum {
	CROWD = FPGAECC_MAX_JOBS + 8,
	SECRET_BYTES = 32,
	/* Of a job's 32 KiB, what lies below its first frame for certain. */
	STACK_BYTES = 28 * 1024,
	WATCHDOG_MILLISECONDS = 600000
};

#define REQUIRE(condition) require(condition, #condition)

static void require(bool ok, const char *what)
{
	if (!ok) {
		fprintf(stderr, "failed: %s\n", what);
		ERR_print_errors_fp(stderr);
		exit(1);
	}
}

static EVP_PKEY *key;

/* The job's own, which a program frees with its connection. */
static EVP_PKEY_CTX *context;
static const unsigned char *stack_top;

static int sign(void *unused)
{
	const unsigned char digest[SECRET_BYTES] = { 1 };
	unsigned char signature[128];
	size_t len = sizeof signature;

	(void)unused;
	stack_top = __builtin_frame_address(0);
	return EVP_PKEY_sign_init(context) > 0 &&
	       EVP_PKEY_sign(context, signature, &len, digest, sizeof digest) > 0;
}

static int descriptor_of(ASYNC_WAIT_CTX *wait)
{
	size_t count = 0;
	int fd = -1;

	REQUIRE(ASYNC_WAIT_CTX_get_all_fds(wait, NULL, &count) && count == 1 &&
		ASYNC_WAIT_CTX_get_all_fds(wait, &fd, &count));
	return fd;
}

static bool is_readable(int fd, int milliseconds)
{
	return poll(&(struct pollfd){ .fd = fd, .events = POLLIN }, 1, milliseconds) == 1;
}

/* Returns false once the job has ended well. */
static bool pauses(ASYNC_JOB **job, ASYNC_WAIT_CTX *wait, int (*work)(void *))
{
	int done = 0;
	const int state = ASYNC_start_job(job, wait, &done, work, NULL, 0);

	REQUIRE(state == ASYNC_PAUSE || (state == ASYNC_FINISH && done));
	return state == ASYNC_PAUSE;
}

/* HAProxy registers a descriptor when it is added, and drops it only when told or at the end. */
static void one_descriptor(void)
{
	ASYNC_WAIT_CTX *wait = ASYNC_WAIT_CTX_new();
	int first = -1;

	key = EVP_EC_gen("P-256");
	context = EVP_PKEY_CTX_new(key, NULL);
	for (int turn = 0; turn < 3; turn++) {
		ASYNC_JOB *job = NULL;
		size_t added = 0;
		size_t removed = 0;

		REQUIRE(pauses(&job, wait, sign));
		REQUIRE(ASYNC_WAIT_CTX_get_changed_fds(wait, NULL, &added, NULL, &removed));
		REQUIRE(added == (turn == 0) && removed == 0);
		first = turn == 0 ? descriptor_of(wait) : first;
		REQUIRE(is_readable(first, WATCHDOG_MILLISECONDS) && !pauses(&job, wait, sign));
		REQUIRE(descriptor_of(wait) == first && !is_readable(first, 0));
	}
	ASYNC_WAIT_CTX_free(wait);
}

/* The cheapest job there is: 2 ^ 3. */
static int cube(void *unused)
{
	unsigned char block[64] = { [63] = 2 };
	size_t len = sizeof block;
	EVP_PKEY_CTX *own = EVP_PKEY_CTX_new(key, NULL);
	const bool ok = EVP_PKEY_encrypt_init(own) > 0 &&
			EVP_PKEY_CTX_set_rsa_padding(own, RSA_NO_PADDING) > 0 &&
			EVP_PKEY_encrypt(own, block, &len, block, sizeof block) > 0 &&
			block[63] == 8;

	(void)unused;
	EVP_PKEY_CTX_free(own);
	return ok;
}

/* More jobs than the library has handles, all on one wait context, resumed last first. */
static void crowd(void)
{
	static ASYNC_JOB *jobs[CROWD];
	ASYNC_WAIT_CTX *wait = ASYNC_WAIT_CTX_new();
	int paused = 0;

	context = EVP_PKEY_CTX_new_from_name(NULL, "RSA", NULL);
	REQUIRE(EVP_PKEY_keygen_init(context) > 0 &&
		EVP_PKEY_CTX_ctrl_str(context, "bits", "512") > 0 &&
		EVP_PKEY_CTX_ctrl_str(context, "e", "3") > 0 && EVP_PKEY_keygen(context, &key) > 0);
	for (int i = 0; i < CROWD; i++) {
		paused += pauses(&jobs[i], wait, cube);
	}
	REQUIRE(paused == FPGAECC_MAX_JOBS);
	while (paused > 0) {
		REQUIRE(is_readable(descriptor_of(wait), WATCHDOG_MILLISECONDS));
		for (int i = CROWD; i-- > 0;) {
			paused -= jobs[i] != NULL && !pauses(&jobs[i], wait, cube);
		}
	}
	REQUIRE(!is_readable(descriptor_of(wait), 0));
	ASYNC_WAIT_CTX_free(wait);
}

/* What the module gave the library. */
static unsigned char nonce_given[SECRET_BYTES], key_given[SECRET_BYTES];
static int live_handles;

#define REAL(function) ((__typeof__(function) *)dlsym(RTLD_NEXT, #function))

fpgaecc_status fpgaecc_ecdsa_sign_with_nonce(fpgaecc_device *device, uint8_t *r, uint8_t *s,
					     size_t signature_len, const fpgaecc_ec_key *signer,
					     const uint8_t *digest, size_t digest_len,
					     const uint8_t *nonce, size_t nonce_len, uint32_t flags,
					     fpgaecc_job **job)
{
	REQUIRE(nonce_len == SECRET_BYTES &&
		fpgaecc_ec_key_get_private(signer, key_given, SECRET_BYTES) == FPGAECC_OK);
	/* Byte by byte, so that no vector register carries a copy to the stack. */
	for (volatile size_t i = 0; i < nonce_len; i++) {
		nonce_given[i] = nonce[i];
	}
	live_handles++;
	return REAL(fpgaecc_ecdsa_sign_with_nonce)(device, r, s, signature_len, signer, digest,
						   digest_len, nonce, nonce_len, flags, job);
}

void fpgaecc_ec_key_free(fpgaecc_ec_key *signer)
{
	live_handles -= signer != NULL;
	REAL(fpgaecc_ec_key_free)(signer);
}

static bool stack_holds(const unsigned char secret[SECRET_BYTES])
{
	return memmem(stack_top - STACK_BYTES, STACK_BYTES, secret, SECRET_BYTES) != NULL;
}

static void abandoned(void)
{
	ASYNC_WAIT_CTX *wait = ASYNC_WAIT_CTX_new();
	ASYNC_JOB *job = NULL;

	key = EVP_EC_gen("P-256");
	context = EVP_PKEY_CTX_new(key, NULL);
	live_handles = 0;
	REQUIRE(pauses(&job, wait, sign) && stack_holds(nonce_given));
	ASYNC_WAIT_CTX_free(wait);
	REQUIRE(!stack_holds(nonce_given) && !stack_holds(key_given) && live_handles == 0);
}

int main(int argc, char **argv)
{
	REQUIRE(argc == 2 && OPENSSL_init_crypto(OPENSSL_INIT_LOAD_CONFIG, NULL));
	if (strcmp(argv[1], "one-descriptor") == 0) {
		one_descriptor();
	} else if (strcmp(argv[1], "crowd") == 0) {
		crowd();
	} else {
		REQUIRE(strcmp(argv[1], "abandoned") == 0);
		abandoned();
	}
	EVP_PKEY_CTX_free(context);
	EVP_PKEY_free(key);
	return 0;
}
