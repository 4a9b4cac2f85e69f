/* SPDX-License-Identifier: MIT */
/*
 * Uses the engine as long-lived programs do: from threads, across fork, and loaded more than once.
 * The unit of work is one ECDH on a small curve, which must match software's.
 */
#define _POSIX_C_SOURCE 200809L
#define OPENSSL_API_COMPAT 10101

#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include <openssl/ec.h>
#include <openssl/engine.h>
#include <openssl/err.h>
#include <openssl/obj_mac.h>

enum {
	THREADS = 8,
	ROUNDS = 3,
	SECRET_BYTES = 14
};

static ENGINE *engine;

static void require(int ok, const char *what)
{
	if (!ok) {
		fprintf(stderr, "failed: %s\n", what);
		ERR_print_errors_fp(stderr);
		_exit(1);
	}
}

/* The engine is nobody's default, so only keys that name it use it. */
static void load_engine(void)
{
	engine = ENGINE_by_id("fpgaecc");
	require(engine != NULL, "loading the engine");
}

static EC_KEY *software_key(void)
{
	EC_KEY *key = EC_KEY_new_by_curve_name(NID_secp112r1);

	require(key != NULL && EC_KEY_generate_key(key), "making a key");
	return key;
}

static void agree(void)
{
	unsigned char ours[SECRET_BYTES];
	unsigned char theirs[SECRET_BYTES];
	EC_KEY *own = software_key();
	EC_KEY *peer = software_key();
	EC_KEY *offloaded = EC_KEY_new_method(engine);

	require(offloaded != NULL && EC_KEY_set_group(offloaded, EC_KEY_get0_group(own)) &&
			EC_KEY_set_private_key(offloaded, EC_KEY_get0_private_key(own)),
		"moving a key to the engine");
	require(ECDH_compute_key(ours, sizeof ours, EC_KEY_get0_public_key(peer), offloaded,
				 NULL) == SECRET_BYTES,
		"ECDH in the engine");
	require(ECDH_compute_key(theirs, sizeof theirs, EC_KEY_get0_public_key(own), peer, NULL) ==
			SECRET_BYTES,
		"ECDH in software");
	require(memcmp(ours, theirs, sizeof ours) == 0, "comparing the secrets");
	EC_KEY_free(offloaded);
	EC_KEY_free(peer);
	EC_KEY_free(own);
}

static void *agree_together(void *barrier)
{
	pthread_barrier_wait(barrier);
	for (int round = 0; round < ROUNDS; round++)
		agree();
	return NULL;
}

/* The threads start at once, so they also race to open the device. */
static void threads(void)
{
	pthread_t workers[THREADS];
	pthread_barrier_t barrier;

	require(pthread_barrier_init(&barrier, NULL, THREADS) == 0, "making a barrier");
	for (int i = 0; i < THREADS; i++)
		require(pthread_create(&workers[i], NULL, agree_together, &barrier) == 0,
			"starting a thread");
	for (int i = 0; i < THREADS; i++)
		pthread_join(workers[i], NULL);
}

static void in_child(void (*work)(void))
{
	int status = 0;
	const pid_t child = fork();

	require(child >= 0, "fork");
	if (child == 0) {
		work();
		exit(0);
	}
	require(waitpid(child, &status, 0) == child && status == 0, "the child");
}

static void agree_around_a_child(void)
{
	agree();
	in_child(agree);
	agree();
}

/* One child from before the device is open, then a child and a grandchild from after. */
static void forks(void)
{
	in_child(agree);
	agree();
	in_child(agree_around_a_child);
	agree();
	agree();
}

/* The device is missing at first, and then there. */
static void late_device(void)
{
	require(setenv("FPGAECC_DEVICE", "sim:absent", 1) == 0, "setenv");
	agree();
	require(setenv("FPGAECC_DEVICE", "sim:prime", 1) == 0, "setenv");
	agree();
}

/* Dropping the last reference makes OpenSSL call dlclose(). */
static void reload(void)
{
	for (int round = 0; round < ROUNDS; round++) {
		agree();
		ENGINE_free(engine);
		load_engine();
	}
}

/* Reuses its keys, so that nearly all its time is spent inside the device. */
static void *agree_for_ever(void *started)
{
	unsigned char secret[SECRET_BYTES];
	EC_KEY *peer = software_key();
	EC_KEY *key = EC_KEY_new_method(engine);

	require(key != NULL && EC_KEY_set_group(key, EC_KEY_get0_group(peer)) &&
			EC_KEY_generate_key(key),
		"making a key in the engine");
	for (;;) {
		sem_post(started);
		require(ECDH_compute_key(secret, sizeof secret, EC_KEY_get0_public_key(peer), key,
					 NULL) == SECRET_BYTES,
			"ECDH in the engine");
	}
	return NULL;
}

/* Forks, and then exits, while another thread has a job in the device. */
static void busy(void)
{
	static sem_t started;
	pthread_t worker;

	require(sem_init(&started, 0, 0) == 0 &&
			pthread_create(&worker, NULL, agree_for_ever, &started) == 0,
		"starting a thread");
	for (int round = 0; round < ROUNDS; round++) {
		require(sem_wait(&started) == 0, "waiting for the thread");
		in_child(agree);
	}
}

int main(int argc, char **argv)
{
	static const struct {
		const char *name;
		void (*run)(void);
	} scenarios[] = {
		{ "threads", threads }, { "forks", forks }, { "late-device", late_device },
		{ "reload", reload },	{ "busy", busy },
	};

	for (size_t i = 0; argc == 2 && i < sizeof scenarios / sizeof scenarios[0]; i++) {
		if (strcmp(argv[1], scenarios[i].name) != 0)
			continue;
		/* OpenSSL's own exit handler is not safe while a thread still uses OpenSSL. */
		if (scenarios[i].run == busy)
			require(OPENSSL_init_crypto(OPENSSL_INIT_NO_ATEXIT, NULL), "initialising");
		load_engine();
		scenarios[i].run();
		return 0;
	}
	fprintf(stderr, "usage: lifecycle SCENARIO\n");
	return 2;
}
