/* SPDX-License-Identifier: MIT */
/* The kernel driver's conversions and range checks, called as its algorithms call them. */
#include "kernel.h"

#include "../../../driver/crypto/curve.h"
#include "../../../driver/crypto/power.h"
#include "secrecy.h"

static struct fpgaecc_device the_device;

struct fpgaecc_device *fpgaecc_device_find(const struct fpgaecc_hw_command *command)
{
	(void)command;
	return &the_device;
}

void fpgaecc_device_put(struct fpgaecc_device *fdev)
{
	(void)fdev;
}

/* In place of the driver's queue, which looks at no operand. */
int fpgaecc_run(struct fpgaecc_device *fdev, struct fpgaecc_request *req)
{
	(void)fdev;
	run_job(&req->job);
	fpgaecc_hw_conclude(&req->job);
	return 0;
}

static int attempt_power(struct fpgaecc_work *work, void *context)
{
	value *base = secret_operand();
	const value *exponent = secret_operand();
	const value *modulus = prime_operand();
	struct scatterlist list = { BOTH(base) };
	struct fpgaecc_hw_int input;

	REQUIRE(fpgaecc_power_read(work, &list, list.len, &input));
	fpgaecc_hw_mod_exp(&work->req.job, input, fpgaecc_hw_int(BOTH(exponent)), 8 * modulus->len,
			   fpgaecc_hw_int(BOTH(modulus)));
	REQUIRE(!fpgaecc_power_is_trivial(&work->req.job));
	REQUIRE(fpgaecc_power_run(work, &list, list.len, list.len) == 0);
	answer(BOTH(base));
	return 0;
}

static void power(void)
{
	REQUIRE(fpgaecc_work_try(attempt_power, NULL, true) == 0);
}

static int attempt_ecdh(struct fpgaecc_work *work, void *context)
{
	const struct fpgaecc_hw_curve *curve = fpgaecc_hw_find_curve(word_operand());
	const value *key = secret_operand();
	const struct fpgaecc_hw_int scalar = fpgaecc_hw_int(BOTH(key));

	REQUIRE(curve != NULL && fpgaecc_hw_int_is_scalar(scalar, curve->n));
	REQUIRE(fpgaecc_curve_shared_secret(work, curve, scalar, public_operand()->data) == 0);
	answer(work->bytes, fpgaecc_curve_bytes(curve));
	return 0;
}

static void ecdh(void)
{
	REQUIRE(fpgaecc_work_try(attempt_ecdh, NULL, true) == 0);
}

/* A deliberate leak: this function is for values whose length is public. */
static void leaky_length(void)
{
	const value *secret = secret_operand();

	REQUIRE(fpgaecc_hw_int_bits(fpgaecc_hw_int(BOTH(secret))) > 0);
}

int main(void)
{
	static const request requests[] = {
		{ "power", power },
		{ "ecdh", ecdh },
		{ "leaky_length", leaky_length },
		{ NULL, NULL },
	};

	the_device.description = *reset_device();
	serve_requests(requests);
	return 0;
}
