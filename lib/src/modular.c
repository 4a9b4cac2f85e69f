/* SPDX-License-Identifier: MIT */
/* Modular multiplication, addition, subtraction and exponentiation; multiplication in GF(2^m). */
#include "operation.h"

_Static_assert(FPGAECC_MAX_MODULUS_BITS == FPGAECC_HW_MAX_MODULUS_BITS, "the core's limit");

static void receive(fpgaecc_job *operation, uint8_t *result, size_t result_len)
{
	fpgaecc_operation_output(operation, FPGAECC_BLOCK_RESULT, result, result_len,
				 operation->hw.command.size[0]);
}

static fpgaecc_status combine(fpgaecc_device *device, uint8_t *result, size_t result_len,
			      uint8_t opcode, struct fpgaecc_hw_int a, struct fpgaecc_hw_int b,
			      struct fpgaecc_hw_int modulus, uint32_t flags, fpgaecc_job **job)
{
	struct call call = call_of(device, flags, 0, job);

	for (fpgaecc_job *operation; (operation = fpgaecc_call_next(&call));) {
		fpgaecc_hw_mod_combine(&operation->hw, opcode, a, b, modulus);
		receive(operation, result, result_len);
	}
	return call.status;
}

fpgaecc_status fpgaecc_mod_mul(fpgaecc_device *device, uint8_t *result, size_t result_len,
			       const uint8_t *a, size_t a_len, const uint8_t *b, size_t b_len,
			       const uint8_t *modulus, size_t modulus_len, uint32_t flags,
			       fpgaecc_job **job)
{
	return combine(device, result, result_len, FPGAECC_HW_OP_MOD_MUL, fpgaecc_hw_int(a, a_len),
		       fpgaecc_hw_int(b, b_len), fpgaecc_hw_int(modulus, modulus_len), flags, job);
}

fpgaecc_status fpgaecc_mod_add(fpgaecc_device *device, uint8_t *result, size_t result_len,
			       const uint8_t *a, size_t a_len, const uint8_t *b, size_t b_len,
			       const uint8_t *modulus, size_t modulus_len, uint32_t flags,
			       fpgaecc_job **job)
{
	return combine(device, result, result_len, FPGAECC_HW_OP_MOD_ADD, fpgaecc_hw_int(a, a_len),
		       fpgaecc_hw_int(b, b_len), fpgaecc_hw_int(modulus, modulus_len), flags, job);
}

fpgaecc_status fpgaecc_mod_sub(fpgaecc_device *device, uint8_t *result, size_t result_len,
			       const uint8_t *a, size_t a_len, const uint8_t *b, size_t b_len,
			       const uint8_t *modulus, size_t modulus_len, uint32_t flags,
			       fpgaecc_job **job)
{
	return combine(device, result, result_len, FPGAECC_HW_OP_MOD_SUB, fpgaecc_hw_int(a, a_len),
		       fpgaecc_hw_int(b, b_len), fpgaecc_hw_int(modulus, modulus_len), flags, job);
}

fpgaecc_status fpgaecc_gf2m_mul(fpgaecc_device *device, uint8_t *result, size_t result_len,
				const uint8_t *a, size_t a_len, const uint8_t *b, size_t b_len,
				const uint8_t *polynomial, size_t polynomial_len, uint32_t flags,
				fpgaecc_job **job)
{
	struct call call = call_of(device, flags, 0, job);

	for (fpgaecc_job *operation; (operation = fpgaecc_call_next(&call));) {
		fpgaecc_hw_gf2m_mul(&operation->hw, fpgaecc_hw_int(a, a_len),
				    fpgaecc_hw_int(b, b_len),
				    fpgaecc_hw_int(polynomial, polynomial_len));
		receive(operation, result, result_len);
	}
	return call.status;
}

/* The longest exponent that some engine takes. */
static size_t exponent_limit(const struct fpgaecc_hw_description *device)
{
	size_t limit = 0;

	for (uint32_t i = 0; i < device->engines; i++) {
		const struct fpgaecc_hw_engine *engine = &device->engine[i];

		if (engine->opcodes & FPGAECC_OP_MOD_EXP && engine->modulus_bits > limit) {
			limit = engine->modulus_bits;
		}
	}
	return limit;
}

fpgaecc_status fpgaecc_mod_exp(fpgaecc_device *device, uint8_t *result, size_t result_len,
			       const uint8_t *base, size_t base_len, const uint8_t *exponent,
			       size_t exponent_len, const uint8_t *modulus, size_t modulus_len,
			       uint32_t flags, fpgaecc_job **job)
{
	const uint32_t if_public = flags & FPGAECC_PUBLIC_EXPONENT ? FPGAECC_VERIFYING : 0;
	struct call call =
		call_of(device, flags, FPGAECC_PUBLIC_EXPONENT | FPGAECC_MASKED | if_public, job);

	for (fpgaecc_job *operation; (operation = fpgaecc_call_next(&call));) {
		fpgaecc_hw_mod_exp(&operation->hw, fpgaecc_hw_int(base, base_len),
				   fpgaecc_hw_int(exponent, exponent_len),
				   exponent_limit(operation->hw.device),
				   fpgaecc_hw_int(modulus, modulus_len));
		receive(operation, result, result_len);
	}
	return call.status;
}
