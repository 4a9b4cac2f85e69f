/* SPDX-License-Identifier: MIT */
/* Fields with a modulus and an input, as the driver's RSA and Diffie-Hellman are given them. */
#include <crypto/power.h>

#include "driver_operand.h"

static int compute(struct fpgaecc_work *work, void *context)
{
	struct scatterlist *modulus = context, *source = modulus + 1;
	struct fpgaecc_hw_job *job = &work->req.job;
	BIGNUM *n = BN_bin2bn(modulus->bytes, (int)modulus->len, NULL);
	BIGNUM *base = BN_bin2bn(source->bytes, (int)source->len, NULL);
	const int bits = BN_num_bits(n);
	struct fpgaecc_hw_int number = { 0 };
	const bool read = fpgaecc_power_read(work, source, source->len, &number);

	REQUIRE(read == (BN_num_bits(base) <= FPGAECC_HW_MAX_MODULUS_BITS));
	fpgaecc_hw_require(job, read, FPGAECC_HW_STATUS_OPERAND_RANGE);
	fpgaecc_hw_mod_exp(job, number, fpgaecc_hw_int("\3", 1), 8,
			   fpgaecc_hw_int(modulus->bytes, modulus->len));
	const bool taken = job->status == FPGAECC_HW_STATUS_PENDING;
	REQUIRE(taken == (BN_is_odd(n) && bits > 1 && bits <= FPGAECC_HW_MAX_MODULUS_BITS &&
			  BN_num_bits(base) <= bits));
	if (taken) {
		require_operand(job, FPGAECC_BLOCK_MODULUS, BN_dup(n));
		require_operand(job, FPGAECC_BLOCK_INPUT, BN_dup(base));
		REQUIRE(BN_rshift1(base, base) && BN_rshift1(n, n));
		REQUIRE(fpgaecc_power_is_trivial(job) ==
			(BN_is_zero(base) || BN_cmp(base, n) == 0));
		/* The source serves as a destination of some length. */
		REQUIRE((fpgaecc_power_run(work, source, source->len, 0) == 0) ==
			(8 * source->len >= (size_t)bits));
	}
	BN_free(base);
	BN_free(n);
	return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct input input = { data, size };
	struct scatterlist fields[2];

	for (int i = 0; i < 2; i++) {
		fields[i].bytes = take_field(&input, &fields[i].len);
	}
	REQUIRE(fields[1].len == 0 || fpgaecc_work_try(compute, fields, false) == 0);
	free(fields[1].bytes);
	free(fields[0].bytes);
	return 0;
}
