/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Modular multiplication, addition, subtraction and exponentiation; multiplication in GF(2^m). */
#include "operations.h"

/* Sets the modulus, and size 0 to its length. Says whether the job has not failed so far. */
static bool put_modulus(struct fpgaecc_hw_job *job, struct fpgaecc_hw_int modulus)
{
	if (!fpgaecc_hw_require(job, fpgaecc_hw_int_readable(modulus),
				FPGAECC_HW_STATUS_NULL_POINTER)) {
		return false;
	}
	fpgaecc_hw_require(job, fpgaecc_hw_int_is_modulus(modulus), FPGAECC_HW_STATUS_BAD_MODULUS);
	fpgaecc_hw_put(job, FPGAECC_BLOCK_MODULUS, fpgaecc_hw_int_trim(modulus),
		       FPGAECC_HW_MAX_MODULUS_BITS, FPGAECC_HW_STATUS_BAD_SIZE);
	job->command.size[0] = (uint16_t)fpgaecc_hw_int_bits(modulus);
	return job->status == FPGAECC_HW_STATUS_PENDING;
}

static void put_reduced(struct fpgaecc_hw_job *job, unsigned int block, struct fpgaecc_hw_int value)
{
	fpgaecc_hw_put(job, block, value, job->command.size[0], FPGAECC_HW_STATUS_OPERAND_RANGE);
}

static void put_pair(struct fpgaecc_hw_job *job, uint8_t opcode, struct fpgaecc_hw_int a,
		     struct fpgaecc_hw_int b)
{
	fpgaecc_hw_set_opcode(job, opcode);
	put_reduced(job, FPGAECC_BLOCK_INPUT, a);
	put_reduced(job, FPGAECC_BLOCK_SECOND, b);
	fpgaecc_hw_fetch(job, FPGAECC_BLOCK_RESULT, job->command.size[0]);
}

void fpgaecc_hw_mod_combine(struct fpgaecc_hw_job *job, uint8_t opcode, struct fpgaecc_hw_int a,
			    struct fpgaecc_hw_int b, struct fpgaecc_hw_int modulus)
{
	if (put_modulus(job, modulus)) {
		put_pair(job, opcode, a, b);
	}
}

void fpgaecc_hw_gf2m_mul(struct fpgaecc_hw_job *job, struct fpgaecc_hw_int a,
			 struct fpgaecc_hw_int b, struct fpgaecc_hw_int polynomial)
{
	if (put_modulus(job, polynomial)) {
		const bool built_for_it = fpgaecc_hw_has_field(job->device, polynomial);

		job->command.size[0]--; /* the degree */
		put_pair(job, built_for_it ? FPGAECC_HW_OP_FIELD_MUL : FPGAECC_HW_OP_POLY_MUL, a,
			 b);
	}
	/* No engine takes every polynomial, and none is built for this one. */
	if (job->status == FPGAECC_HW_STATUS_BAD_OPCODE) {
		job->status = FPGAECC_HW_STATUS_WRONG_FIELD;
	}
}

void fpgaecc_hw_mod_exp(struct fpgaecc_hw_job *job, struct fpgaecc_hw_int base,
			struct fpgaecc_hw_int exponent, size_t max_exponent_bits,
			struct fpgaecc_hw_int modulus)
{
	const bool is_public = job->command.flags & FPGAECC_HW_FLAG(PUBLIC_EXPONENT);
	size_t bits = max_exponent_bits < FPGAECC_HW_MAX_MODULUS_BITS ? max_exponent_bits
								      : FPGAECC_HW_MAX_MODULUS_BITS;

	if (!put_modulus(job, modulus) ||
	    !fpgaecc_hw_require(job, fpgaecc_hw_int_readable(exponent),
				FPGAECC_HW_STATUS_NULL_POINTER)) {
		return;
	}
	if (is_public) {
		exponent = fpgaecc_hw_int_trim(exponent);
	}
	if (exponent.len <= bits / 8) {
		bits = is_public ? fpgaecc_hw_int_bits(exponent) : 8 * exponent.len;
	}
	job->command.size[1] = (uint16_t)bits;
	fpgaecc_hw_put(job, FPGAECC_BLOCK_EXPONENT, exponent, bits, FPGAECC_HW_STATUS_BAD_SIZE);
	fpgaecc_hw_set_opcode(job, FPGAECC_HW_OP_MOD_EXP);
	put_reduced(job, FPGAECC_BLOCK_INPUT, base);
	fpgaecc_hw_fetch(job, FPGAECC_BLOCK_RESULT, job->command.size[0]);
}
