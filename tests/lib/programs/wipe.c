/* SPDX-License-Identifier: MIT */
/* Looks for a secret in every key and job that is freed. Their allocator and getrandom() are
 * wrapped. */
#define _GNU_SOURCE
#include <string.h>
#include <sys/types.h>

#include "check.h"
#include "secret_memory.h"

/* One repeated byte looks the same in the caller's order and in the device's. */
static const uint8_t secret[] = { 0x5b, 0x5b, 0x5b, 0x5b, 0x5b, 0x5b, 0x5b, 0x5b };
static const uint8_t modulus[] = { 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xc5 };
static unsigned blocks, blocks_with_secret;

void __real_fpgaecc_secret_free(void *block, size_t size);
void __wrap_fpgaecc_secret_free(void *block, size_t size);
ssize_t __wrap_getrandom(void *out, size_t len, unsigned flags);

/* So that generated keys and nonces are the secret too. */
ssize_t __wrap_getrandom(void *out, size_t len, unsigned flags)
{
	(void)flags;
	memset(out, secret[0], len);
	return (ssize_t)len;
}

void __wrap_fpgaecc_secret_free(void *block, size_t size)
{
	blocks++;
	blocks_with_secret += memmem(block, size, secret, sizeof secret) != NULL;
	__real_fpgaecc_secret_free(block, size);
}

/* The secret is both an operand and the result. */
static fpgaecc_status add_zero(fpgaecc_device *device, fpgaecc_job **job)
{
	static uint8_t result[sizeof modulus];

	return fpgaecc_mod_add(device, result, sizeof result, secret, sizeof secret, NULL, 0,
			       modulus, sizeof modulus, 0, job);
}

static void use_keys(fpgaecc_device *device)
{
	const fpgaecc_rsa_params params = {
		.size = sizeof params,
		.n = { modulus, sizeof modulus },
		.e = { modulus, 1 },
		.d = { secret, sizeof secret },
	};
	uint8_t x[32], y[32];
	fpgaecc_rsa_key *rsa = NULL;
	fpgaecc_curve *curve = NULL;
	fpgaecc_ec_key *ec = NULL;
	fpgaecc_job *job = NULL;

	CHECK_OK(fpgaecc_rsa_key_new(&rsa, &params, 0));
	CHECK(fpgaecc_rsa_private(device, x, sizeof x, rsa, secret, 1, 0, NULL) ==
	      FPGAECC_ERR_CHECK_FAILED);
	fpgaecc_rsa_key_free(rsa);

	CHECK_OK(fpgaecc_curve_by_name(&curve, "P-256"));
	CHECK_OK(fpgaecc_ec_key_new(&ec, curve, secret, sizeof secret, NULL, NULL, 0, 0));
	CHECK(fpgaecc_ecdsa_sign(device, x, y, sizeof x, ec, NULL, 0, 0, &job) == FPGAECC_PENDING);
	fpgaecc_job_free(job);
	CHECK(fpgaecc_x25519_keygen(device, x, y, 0, &job) == FPGAECC_PENDING);
	fpgaecc_job_free(job);
	fpgaecc_ec_key_free(ec);
	fpgaecc_curve_free(curve);
}

int main(void)
{
	fpgaecc_device *device = NULL;
	fpgaecc_job *never_collected = NULL, *pending_at_close = NULL;

	CHECK_OK(fpgaecc_open(&device, "sim:prime", 0));
	CHECK(add_zero(device, &never_collected) == FPGAECC_PENDING);
	use_keys(device);
	CHECK_OK(add_zero(device, NULL));
	fpgaecc_job_free(never_collected);
	CHECK(add_zero(device, &pending_at_close) == FPGAECC_PENDING);
	fpgaecc_close(device);
	fpgaecc_job_free(pending_at_close);
	CHECK(blocks == 8 && blocks_with_secret == 0);

	/* The search does find a block that was not wiped. */
	fpgaecc_secret_free(memcpy(fpgaecc_secret_alloc(sizeof secret), secret, sizeof secret),
			    sizeof secret);
	CHECK(blocks_with_secret == 1);
	puts("ok");
	return 0;
}
