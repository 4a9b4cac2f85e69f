/* SPDX-License-Identifier: MIT */
/*
 * server_life STEP...: lives through the steps in order, with the module that OPENSSL_CONF loads.
 * See `steps` at the end; a step that starts with "sh:" is a shell command.
 *
 * Every result is compared with OpenSSL's big-number functions, which no module replaces, and every
 * step checks the library's counters. Any failure exits with 1.
 */
#define _GNU_SOURCE

#include <dirent.h>
#include <fcntl.h>
#include <grp.h>
#include <poll.h>
#include <pthread.h>
#include <spawn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <fpgaecc.h>
#include <openssl/async.h>
#include <openssl/core_names.h>
#include <openssl/ec.h>
#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/obj_mac.h>
#include <openssl/param_build.h>
#include <openssl/rand.h>
#include <openssl/rsa.h>

enum {
	BURST = 12, /* more than the device has slots */
	RSA_BITS = 512,
	RSA_ROUNDS = 3,
	FIELD_BYTES = 14,
	WORKERS = 2,
	DECOYS = 8,
	NOBODY = 65534,
	WATCHDOG_MILLISECONDS = 600000,
	/* Of the 32 KiB that OpenSSL gives an ASYNC job. The rest is for libssl and its callbacks.
	 */
	STACK_BUDGET = 24 * 1024,
	STACK_PAINT = 0xa5
};

static void require(bool ok, const char *what)
{
	if (!ok) {
		fprintf(stderr, "failed: %s\n", what);
		ERR_print_errors_fp(stderr);
		_exit(1);
	}
}

/* ---- Work ---- */

/* Makes the key of a random scalar on a small curve. */
static EVP_PKEY *ec_key(const EC_GROUP *group, BIGNUM *scalar, EC_POINT *point)
{
	unsigned char encoded[1 + 2 * FIELD_BYTES];
	OSSL_PARAM_BLD *builder = OSSL_PARAM_BLD_new();
	EVP_PKEY_CTX *ctx = EVP_PKEY_CTX_new_from_name(NULL, "EC", NULL);
	EVP_PKEY *key = NULL;

	require(BN_rand_range(scalar, EC_GROUP_get0_order(group)) &&
			EC_POINT_mul(group, point, scalar, NULL, NULL, NULL) &&
			EC_POINT_point2oct(group, point, POINT_CONVERSION_UNCOMPRESSED, encoded,
					   sizeof encoded, NULL) &&
			OSSL_PARAM_BLD_push_utf8_string(builder, OSSL_PKEY_PARAM_GROUP_NAME,
							SN_secp112r1, 0) &&
			OSSL_PARAM_BLD_push_BN(builder, OSSL_PKEY_PARAM_PRIV_KEY, scalar) &&
			OSSL_PARAM_BLD_push_octet_string(builder, OSSL_PKEY_PARAM_PUB_KEY, encoded,
							 sizeof encoded),
		"drawing a key");
	OSSL_PARAM *params = OSSL_PARAM_BLD_to_param(builder);
	require(EVP_PKEY_fromdata_init(ctx) > 0 &&
			EVP_PKEY_fromdata(ctx, &key, EVP_PKEY_KEYPAIR, params) > 0,
		"importing a key");
	OSSL_PARAM_free(params);
	OSSL_PARAM_BLD_free(builder);
	EVP_PKEY_CTX_free(ctx);
	return key;
}

/* One ECDH, which is one job. Returns 0 if it is refused. */
static int agree(void *unused)
{
	EC_GROUP *group = EC_GROUP_new_by_curve_name(NID_secp112r1);
	BIGNUM *number = BN_new();
	EC_POINT *point = EC_POINT_new(group);
	EC_POINT *peer_point = EC_POINT_new(group);
	EVP_PKEY *peer = ec_key(group, number, peer_point);
	EVP_PKEY *own = ec_key(group, number, point);
	EVP_PKEY_CTX *ctx = EVP_PKEY_CTX_new(own, NULL);
	unsigned char expected[FIELD_BYTES];
	unsigned char secret[FIELD_BYTES];
	size_t len = sizeof secret;

	(void)unused;
	require(EC_POINT_mul(group, point, NULL, peer_point, number, NULL) &&
			EC_POINT_get_affine_coordinates(group, point, number, NULL, NULL) &&
			BN_bn2binpad(number, expected, sizeof expected) > 0 &&
			EVP_PKEY_derive_init(ctx) > 0 && EVP_PKEY_derive_set_peer(ctx, peer) > 0,
		"preparing an ECDH");
	const bool done = EVP_PKEY_derive(ctx, secret, &len) > 0;
	require(!done || (len == sizeof secret && memcmp(secret, expected, len) == 0),
		"the secret");
	EVP_PKEY_CTX_free(ctx);
	EVP_PKEY_free(own);
	EVP_PKEY_free(peer);
	EC_POINT_free(peer_point);
	EC_POINT_free(point);
	BN_free(number);
	EC_GROUP_free(group);
	return done;
}

static int agree_without_pausing(void *unused)
{
	ASYNC_block_pause();
	const int done = agree(unused);
	ASYNC_unblock_pause();
	return done;
}

static EVP_PKEY *shared_rsa_key;

/* Signs random blocks. A job that took another's blinding factor would get them wrong. */
static int sign(void *unused)
{
	unsigned char block[RSA_BITS / 8] = { 0 };
	unsigned char signature[sizeof block];
	EVP_PKEY_CTX *ctx = EVP_PKEY_CTX_new(shared_rsa_key, NULL);
	BN_CTX *scratch = BN_CTX_new();
	BIGNUM *value = BN_new();
	BIGNUM *n = NULL;
	BIGNUM *e = NULL;

	(void)unused;
	require(EVP_PKEY_get_bn_param(shared_rsa_key, OSSL_PKEY_PARAM_RSA_N, &n) &&
			EVP_PKEY_get_bn_param(shared_rsa_key, OSSL_PKEY_PARAM_RSA_E, &e) &&
			EVP_PKEY_sign_init(ctx) > 0 &&
			EVP_PKEY_CTX_set_rsa_padding(ctx, RSA_NO_PADDING) > 0,
		"preparing to sign");
	for (int round = 0; round < RSA_ROUNDS; round++) {
		size_t len = sizeof signature;

		require(RAND_bytes(block + 1, sizeof block - 1) > 0 &&
				EVP_PKEY_sign(ctx, signature, &len, block, sizeof block) > 0,
			"signing");
		require(BN_bin2bn(signature, (int)len, value) != NULL &&
				BN_mod_exp(value, value, e, n, scratch) &&
				BN_bn2binpad(value, signature, sizeof signature) > 0 &&
				memcmp(signature, block, sizeof block) == 0,
			"the signature");
	}
	BN_free(e);
	BN_free(n);
	BN_free(value);
	BN_CTX_free(scratch);
	EVP_PKEY_CTX_free(ctx);
	return 1;
}

static void make_rsa_key(void)
{
	EVP_PKEY_free(shared_rsa_key);
	shared_rsa_key = EVP_RSA_gen(RSA_BITS);
	require(shared_rsa_key != NULL, "making an RSA key");
}

/* ---- Counters ---- */

/* What has been counted since the step began. */
static fpgaecc_stats counted(bool restart)
{
	static fpgaecc_stats start;
	fpgaecc_stats now = { .size = sizeof now };

	require(fpgaecc_get_stats(&now) == FPGAECC_OK, "reading the counters");
	if (restart)
		start = now;
	now.hardware -= start.hardware;
	now.fallback -= start.fallback;
	return now;
}

static void expect(uint64_t hardware, uint64_t fallback)
{
	const fpgaecc_stats stats = counted(false);
	char text[80];

	snprintf(text, sizeof text, "counting %d in hardware and %d in software",
		 (int)stats.hardware, (int)stats.fallback);
	require(stats.hardware == hardware && stats.fallback == fallback, text);
}

static int open_descriptors(void)
{
	DIR *folder = opendir("/proc/self/fd");
	int count = 0;

	require(folder != NULL, "listing descriptors");
	while (readdir(folder) != NULL)
		count++;
	closedir(folder);
	return count;
}

/* ---- ASYNC jobs ---- */

static struct task {
	ASYNC_JOB *job; /* NULL unless it is paused */
	ASYNC_WAIT_CTX *wait;
} tasks[BURST];

static int (*task_work)(void *);

static void resume(struct task *task)
{
	int done = 0;
	const int state = ASYNC_start_job(&task->job, task->wait, &done, task_work, NULL, 0);

	require(state == ASYNC_PAUSE || (state == ASYNC_FINISH && done), "an ASYNC job");
	if (state == ASYNC_FINISH)
		ASYNC_WAIT_CTX_free(task->wait);
}

/* Returns how many paused. */
static int start_tasks(int (*work)(void *))
{
	int paused = 0;

	task_work = work;
	for (int i = 0; i < BURST; i++) {
		tasks[i] = (struct task){ .wait = ASYNC_WAIT_CTX_new() };
		resume(&tasks[i]);
		paused += tasks[i].job != NULL;
	}
	return paused;
}

/* Resumes each job when its descriptor is ready. Returns how often, so that a spin shows. */
static int finish_tasks(void)
{
	for (int wakeups = 0;;) {
		struct pollfd ready[BURST];
		size_t paused = 0;

		for (int i = 0; i < BURST; i++) {
			size_t count = 0;

			ready[i] = (struct pollfd){ .fd = -1, .events = POLLIN };
			require(tasks[i].job == NULL ||
					(ASYNC_WAIT_CTX_get_all_fds(tasks[i].wait, NULL, &count) &&
					 count == 1 &&
					 ASYNC_WAIT_CTX_get_all_fds(tasks[i].wait, &ready[i].fd,
								    &count)),
				"getting the one descriptor");
			paused += count;
		}
		if (paused == 0)
			return wakeups;
		require(poll(ready, BURST, WATCHDOG_MILLISECONDS) > 0, "waiting for a descriptor");
		for (int i = 0; i < BURST; i++) {
			if (ready[i].revents != 0) {
				resume(&tasks[i]);
				wakeups++;
			}
		}
	}
}

/* ---- Steps ---- */

static void in_device(void)
{
	require(agree(NULL), "an ECDH");
	expect(1, 0);
}

static void in_software(void)
{
	require(agree(NULL), "an ECDH");
	expect(0, 1);
}

static void refused(void)
{
	require(!agree(NULL), "having an ECDH refused");
	ERR_clear_error();
	expect(0, 0);
}

static void burst(void)
{
	require(start_tasks(agree) == BURST, "pausing every job");
	require(finish_tasks() == BURST, "waking each job once");
	expect(BURST, 0);
}

/* The device fails some or all of the jobs. */
static void troubled_burst(void)
{
	start_tasks(agree);
	require(finish_tasks() <= BURST, "waking each job at most once");
	const uint64_t fallback = counted(false).fallback;
	require(fallback > 0, "falling back");
	expect(BURST - fallback, fallback);
}

/* Jobs that are resumed before their descriptors are ready. */
static void impatient_burst(void)
{
	start_tasks(agree);
	for (int i = 0; i < BURST; i++) {
		if (tasks[i].job != NULL)
			resume(&tasks[i]);
	}
	finish_tasks();
	expect(BURST, 0);
}

static void unpausable_burst(void)
{
	require(start_tasks(agree_without_pausing) == 0, "never pausing");
	expect(BURST, 0);
}

static void rsa_burst(void)
{
	make_rsa_key();
	require(start_tasks(sign) == BURST, "pausing every job");
	finish_tasks();
	expect((uint64_t)BURST * RSA_ROUNDS, 0);
}

/* Frees the wait contexts of every other paused job, as SSL_free() does. */
static void abandon(void)
{
	const int descriptors = open_descriptors();

	require(start_tasks(agree) == BURST, "pausing every job");
	for (int i = 0; i < BURST; i += 2) {
		ASYNC_WAIT_CTX_free(tasks[i].wait);
		tasks[i].job = NULL;
	}
	require(finish_tasks() == BURST / 2, "waking the others once");
	require(open_descriptors() == descriptors, "closing every descriptor");
	require(counted(false).hardware >= BURST / 2 && counted(false).fallback == 0,
		"the counters");
}

static void leave_pending(void)
{
	require(start_tasks(agree) == BURST, "pausing every job");
}

static void *agree_in_thread(void *unused)
{
	require(agree(unused), "an ECDH");
	return NULL;
}

static void threads(void)
{
	pthread_t workers[BURST];

	for (int i = 0; i < BURST; i++)
		require(pthread_create(&workers[i], NULL, agree_in_thread, NULL) == 0, "a thread");
	for (int i = 0; i < BURST; i++)
		pthread_join(workers[i], NULL);
	expect(BURST, 0);
}

static void await_success(pid_t child)
{
	int status = 0;

	require(child > 0 && waitpid(child, &status, 0) == child && status == 0, "a child");
}

/* The child takes the remaining steps. The parent stays only to pass on how they went. */
static void fork_and_go_on(void)
{
	const pid_t child = fork();

	if (child != 0) {
		await_success(child);
		exit(0);
	}
}

/* A child frees the connections that it inherits. The parent's jobs must not notice. */
static void free_in_child(void)
{
	leave_pending();
	const pid_t child = fork();
	if (child == 0) {
		for (int i = 0; i < BURST; i++)
			ASYNC_WAIT_CTX_free(tasks[i].wait);
		counted(true);
		in_device();
		exit(0);
	}
	await_success(child);
	require(finish_tasks() == BURST, "waking each job once");
	expect(BURST, 0);
}

static int decoys[DECOYS];

/* Puts empty files in the place of whatever was open. Nothing may write to them or close them. */
static void close_all(void)
{
	closefrom(STDERR_FILENO + 1);
	for (int i = 0; i < DECOYS; i++) {
		char name[] = "decoy-XXXXXX";

		decoys[i] = mkstemp(name);
		require(decoys[i] >= 0 && unlink(name) == 0, "making a decoy");
	}
}

static void check_decoys(void)
{
	for (int i = 0; i < DECOYS && decoys[i] > 0; i++) {
		struct stat file;

		require(fstat(decoys[i], &file) == 0 && S_ISREG(file.st_mode) && file.st_size == 0,
			"leaving the application's descriptors alone");
	}
}

/* Only root has any to drop. */
static void drop_privileges(void)
{
	require(geteuid() != 0 ||
			(setgroups(0, NULL) == 0 && setgid(NOBODY) == 0 && setuid(NOBODY) == 0),
		"dropping privileges");
}

/* A worker is busy until `stop` reads end of file. It says when its first burst is done. */
static pid_t start_worker(const int stop[2])
{
	int ready[2];
	char byte = 0;

	require(pipe(ready) == 0, "a pipe");
	const pid_t worker = fork();
	if (worker == 0) {
		struct pollfd stopped = { .fd = stop[0], .events = POLLIN };

		close(stop[1]);
		do {
			counted(true);
			burst();
			require(write(ready[1], &byte, 1) == 1, "reporting");
		} while (poll(&stopped, 1, 0) == 0);
		exit(0);
	}
	close(ready[1]);
	require(read(ready[0], &byte, 1) == 1, "hearing from a worker");
	return worker;
}

/* New workers start and work while the old ones still keep the device full. */
static void reload(void)
{
	pid_t workers[2 * WORKERS];
	int stop[2];

	require(pipe(stop) == 0, "a pipe");
	for (int i = 0; i < 2 * WORKERS; i++)
		workers[i] = start_worker(stop);
	close(stop[1]);
	for (int i = 0; i < 2 * WORKERS; i++)
		await_success(workers[i]);
}

static void *do_each_kind_of_work(void *top)
{
	unsigned char signature[RSA_BITS / 8];
	size_t len = sizeof signature;

	*(void **)top = __builtin_frame_address(0);
	require(agree(NULL) && sign(NULL), "working");
	EVP_PKEY *key = EVP_EC_gen(SN_secp112r1);
	EVP_MD_CTX *ctx = EVP_MD_CTX_new();
	require(EVP_DigestSignInit(ctx, NULL, EVP_sha256(), NULL, key) > 0 &&
			EVP_DigestSign(ctx, signature, &len, NULL, 0) > 0 &&
			EVP_DigestVerifyInit(ctx, NULL, EVP_sha256(), NULL, key) > 0 &&
			EVP_DigestVerify(ctx, signature, len, NULL, 0) > 0,
		"ECDSA");
	EVP_MD_CTX_free(ctx);
	EVP_PKEY_free(key);
	return NULL;
}

/* An ASYNC job's stack has no guard page, so its use is measured on a thread's. */
static void measure_stack(void)
{
	static _Alignas(4096) unsigned char stack[256 * 1024];
	unsigned char *top = NULL;
	const unsigned char *deepest = stack;
	pthread_attr_t attributes;
	pthread_t thread;

	make_rsa_key();
	memset(stack, STACK_PAINT, sizeof stack);
	require(pthread_attr_init(&attributes) == 0 &&
			pthread_attr_setstack(&attributes, stack, sizeof stack) == 0 &&
			pthread_create(&thread, &attributes, do_each_kind_of_work, &top) == 0 &&
			pthread_join(thread, NULL) == 0,
		"a thread");
	while (*deepest == STACK_PAINT)
		deepest++;
	printf("stack: %d bytes\n", (int)(top - deepest));
	fflush(stdout);
	require(top - deepest <= STACK_BUDGET, "keeping to the budget");
	expect(1 + RSA_ROUNDS + 3, 0);
}

static void run_shell(char *command)
{
	char *arguments[] = { "sh", "-ec", command, NULL };
	pid_t child = 0;

	require(posix_spawnp(&child, "sh", NULL, NULL, arguments, environ) == 0, command);
	await_success(child);
}

static const struct {
	const char *name;
	void (*run)(void);
} steps[] = {
	{ "device", in_device },
	{ "software", in_software },
	{ "refused", refused },
	{ "burst", burst },
	{ "troubled-burst", troubled_burst },
	{ "impatient-burst", impatient_burst },
	{ "unpausable-burst", unpausable_burst },
	{ "rsa-burst", rsa_burst },
	{ "abandon", abandon },
	{ "leave-pending", leave_pending },
	{ "threads", threads },
	{ "fork", fork_and_go_on },
	{ "free-in-child", free_in_child },
	{ "close-all", close_all },
	{ "drop-privileges", drop_privileges },
	{ "reload", reload },
	{ "measure-stack", measure_stack },
};

static void take_step(char *name)
{
	if (strncmp(name, "sh:", strlen("sh:")) == 0) {
		run_shell(name + strlen("sh:"));
		return;
	}
	for (size_t i = 0; i < sizeof steps / sizeof steps[0]; i++) {
		if (strcmp(name, steps[i].name) == 0) {
			counted(true);
			steps[i].run();
			return;
		}
	}
	require(false, name);
}

int main(int argc, char **argv)
{
	require(OPENSSL_init_crypto(OPENSSL_INIT_LOAD_CONFIG, NULL), "loading the configuration");
	for (int i = 1; i < argc; i++) {
		printf("%s\n", argv[i]);
		fflush(stdout);
		take_step(argv[i]);
		check_decoys();
	}
	return 0;
}
