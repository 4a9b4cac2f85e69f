/* SPDX-License-Identifier: MIT */
#include "curve_operands.h"

#include "field.h"

_Static_assert(MAX_CURVE_BYTES == FPGAECC_BLOCK_BYTES, "a curve's operand is one block");
_Static_assert(FPGAECC_BLOCK_BASE_Y == FPGAECC_BLOCK_BASE_X + 1 &&
		       FPGAECC_BLOCK_POINT_Y == FPGAECC_BLOCK_POINT_X + 1,
	       "y follows x");

/* A parameter is public, so its leading zeros need not cross the bus. */
static void send_parameter(struct operation *operation, unsigned block, fpgaecc_bytes value)
{
	fpgaecc_operation_input(operation, block, fpgaecc_integer_trim(value),
				FPGAECC_MAX_CURVE_BITS, FPGAECC_ERR_CURVE);
}

static uint8_t binary_counterpart(uint8_t opcode)
{
	switch (opcode) {
	case FPGAECC_HW_OP_POINT_MUL:
		return FPGAECC_HW_OP_BINARY_POINT_MUL;
	case FPGAECC_HW_OP_POINT_CHECK:
		return FPGAECC_HW_OP_BINARY_POINT_CHECK;
	case FPGAECC_HW_OP_ECDSA_SIGN:
		return FPGAECC_HW_OP_BINARY_ECDSA_SIGN;
	default:
		return FPGAECC_HW_OP_BINARY_ECDSA_VERIFY;
	}
}

void fpgaecc_send_curve(struct operation *operation, const fpgaecc_curve *curve,
			struct fpgaecc_hw_command command)
{
	if (curve->binary && operation->error == FPGAECC_OK) {
		operation_require(operation,
				  fpgaecc_has_binary_field(operation->device, curve_modulus(curve)),
				  FPGAECC_ERR_WRONG_FIELD);
		command.opcode = binary_counterpart(command.opcode);
	}
	if (curve->known) {
		command.flags |= 1U << FPGAECC_HW_FLAG_KNOWN_PRIMES;
	}
	command.curve = curve->id;
	command.size[0] = curve->field_bits;
	command.size[1] = curve->order_bits;
	fpgaecc_operation_command(operation, command);
	send_parameter(operation, FPGAECC_BLOCK_CURVE_P, curve_modulus(curve));
	send_parameter(operation, FPGAECC_BLOCK_CURVE_A, field_sized(curve, curve->a));
	send_parameter(operation, FPGAECC_BLOCK_CURVE_B, field_sized(curve, curve->b));
	send_parameter(operation, FPGAECC_BLOCK_CURVE_N, order_sized(curve, curve->n));
}

void fpgaecc_send_point(struct operation *operation, unsigned block, const fpgaecc_curve *curve,
			fpgaecc_bytes x, fpgaecc_bytes y)
{
	fpgaecc_operation_input(operation, block, x, curve->field_bits,
				FPGAECC_ERR_COORDINATE_RANGE);
	fpgaecc_operation_input(operation, block + 1, y, curve->field_bits,
				FPGAECC_ERR_COORDINATE_RANGE);
}

void fpgaecc_send_base_point(struct operation *operation, unsigned block,
			     const fpgaecc_curve *curve)
{
	send_parameter(operation, block, field_sized(curve, curve->gx));
	send_parameter(operation, block + 1, field_sized(curve, curve->gy));
}
