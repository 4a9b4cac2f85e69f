/* SPDX-License-Identifier: MIT */
/* Fields with a modulus and an input, as the driver's RSA and Diffie-Hellman are given them. */
#include <crypto/power.h>

#include "driver_operand.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct input input = { data, size };
	struct fpgaecc_work *work = fpgaecc_work_new(NULL);
	struct scatterlist modulus, source;

	modulus.bytes = take_field(&input, &modulus.len);
	source.bytes = take_field(&input, &source.len);
	BIGNUM *n = BN_bin2bn(modulus.bytes, (int)modulus.len, NULL);
	const int bits = BN_num_bits(n);
	const bool taken = fpgaecc_power_set_modulus(&work->req.job, modulus.bytes, modulus.len);

	REQUIRE(taken == (bits > 0 && bits <= 8 * FPGAECC_MAX_BYTES));
	if (taken && source.len > 0 && fpgaecc_power_read(work, &source, source.len)) {
		REQUIRE(fpgaecc_bit_length(source.bytes, source.len) <= (size_t)bits);
		require_operand(&work->req.job, FPGAECC_BLOCK_MODULUS, BN_dup(n));
		require_operand(&work->req.job, FPGAECC_BLOCK_INPUT,
				BN_bin2bn(source.bytes, (int)source.len, NULL));
		/* The source serves as a destination of some length. */
		REQUIRE(fpgaecc_power_run(work, &source, source.len, 0) ==
			(source.len >= (size_t)BN_num_bytes(n)));
	}
	BN_free(n);
	free(source.bytes);
	free(modulus.bytes);
	free(work);
	return 0;
}
