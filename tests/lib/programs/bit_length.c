/* SPDX-License-Identifier: MIT */
/* On a 32-bit machine a real buffer can have more bits than a size_t counts. */
#include "check.h"
#include "core/integer.h"

int main(void)
{
	/* Only the first byte is read. */
	const uint8_t top = 0x80;

	CHECK(fpgaecc_hw_int_bits(fpgaecc_hw_int(&top, 513)) == 4104);
	CHECK(fpgaecc_hw_int_bits(fpgaecc_hw_int(&top, SIZE_MAX / 8 + 33)) >
	      FPGAECC_MAX_MODULUS_BITS);
	puts("ok");
	return 0;
}
