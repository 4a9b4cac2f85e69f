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
	return 0;
}

static void power(void)
{
	struct fpgaecc_work *work = fpgaecc_work_new(NULL);
	struct fpgaecc_hw_job *job = &work->req.job;
	value *base = secret_operand();
	const value *exponent = secret_operand();
	const value *modulus = prime_operand();
	struct scatterlist list = { BOTH(base) };

	job->command.opcode = FPGAECC_HW_OP_MOD_EXP;
	REQUIRE(fpgaecc_power_set_modulus(job, BOTH(modulus)));
	job->command.size[1] = job->command.size[0];
	REQUIRE(fpgaecc_job_put(job, FPGAECC_BLOCK_EXPONENT, job->command.size[1], BOTH(exponent)));
	REQUIRE(fpgaecc_power_read(work, &list, list.len));
	REQUIRE(fpgaecc_power_run(work, &list, list.len, list.len));
	answer(BOTH(base));
	free(work);
}

static void ecdh(void)
{
	struct fpgaecc_work *work = fpgaecc_work_new(NULL);
	const char *name = word_operand();
	struct fpgaecc_curve curve;
	unsigned int index = 0;

	do {
		REQUIRE(fpgaecc_curve_next(&curve, &index));
	} while (strcmp(curve.numbers->names[0], name) != 0);
	fpgaecc_curve_put(&work->req.job, &curve);
	REQUIRE(fpgaecc_curve_put_scalar(&work->req.job, &curve, secret_operand()->data));
	REQUIRE(fpgaecc_curve_put_point(&work->req.job, &curve, public_operand()->data));
	REQUIRE(fpgaecc_curve_shared_secret(work, &curve) == 0);
	answer(work->bytes, fpgaecc_curve_bytes(&curve));
	free(work);
}

/* A deliberate leak: this function is for values whose length is public. */
static void leaky_length(void)
{
	const value *secret = secret_operand();

	REQUIRE(fpgaecc_bit_length(BOTH(secret)) > 0);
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
