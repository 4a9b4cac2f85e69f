/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#include "description.h"

/* A power is slow if both its exponent and its modulus have more bits than these. */
#define QUICK_EXPONENT_BITS 64
#define QUICK_MODULUS_BITS 544

static bool within(const struct fpgaecc_hw_engine *engine, enum fpgaecc_hw_limit limit,
		   uint32_t size)
{
	switch (limit) {
	case FPGAECC_HW_LIMIT_MODULUS:
		return size <= engine->modulus_bits;
	case FPGAECC_HW_LIMIT_DEGREE:
		return size < engine->modulus_bits;
	case FPGAECC_HW_LIMIT_CRT_PRIME:
		return size <= engine->crt_prime_bits;
	case FPGAECC_HW_LIMIT_CURVE:
		return size <= engine->curve_bits;
	case FPGAECC_HW_LIMIT_ORDER:
		return size <= engine->curve_bits + 1;
	case FPGAECC_HW_LIMIT_BINARY_FIELD:
		return size == engine->polynomial[0];
	case FPGAECC_HW_LIMIT_BINARY_ORDER:
		return size <= engine->polynomial[0] + 1;
	case FPGAECC_HW_LIMIT_NONE:
		break;
	}
	return true;
}

/* How an engine that has the command's operation and flags would answer its sizes. */
static unsigned int judge_sizes(const struct fpgaecc_hw_engine *engine,
				const struct fpgaecc_hw_command *command)
{
	const uint8_t *limit = fpgaecc_hw_operations[command->opcode].limit;

	for (unsigned int i = 0; i < FPGAECC_HW_SIZES; i++) {
		if (!within(engine, limit[i], command->size[i])) {
			return limit[i] == FPGAECC_HW_LIMIT_BINARY_FIELD
				       ? FPGAECC_HW_STATUS_WRONG_FIELD
				       : FPGAECC_HW_STATUS_BAD_SIZE;
		}
	}
	return FPGAECC_HW_STATUS_OK;
}

/* The flags that only save time. */
#define HINTS (FPGAECC_HW_FLAG(KNOWN_PRIMES) | FPGAECC_HW_FLAG(VERIFYING))

static bool has_opcode(const struct fpgaecc_hw_engine *engine, uint8_t opcode)
{
	return opcode < FPGAECC_HW_OPCODES && (engine->opcodes >> opcode & 1);
}

unsigned int fpgaecc_hw_admit(const struct fpgaecc_hw_description *device,
			      const struct fpgaecc_hw_command *command)
{
	unsigned int answer = FPGAECC_HW_STATUS_BAD_OPCODE;

	for (uint32_t i = 0; i < device->engines && answer != FPGAECC_HW_STATUS_OK; i++) {
		const struct fpgaecc_hw_engine *engine = &device->engine[i];

		if (!has_opcode(engine, command->opcode)) {
			continue;
		}
		if (!(command->flags & ~engine->flags & ~HINTS)) {
			answer = judge_sizes(engine, command);
		} else if (answer == FPGAECC_HW_STATUS_BAD_OPCODE) {
			answer = FPGAECC_HW_STATUS_BAD_FLAGS;
		}
	}
	return answer;
}

void fpgaecc_hw_drop_hints(const struct fpgaecc_hw_description *device,
			   struct fpgaecc_hw_command *command)
{
	uint32_t held = 0;
	uint32_t flags = ~HINTS;

	for (uint32_t i = 0; i < device->engines; i++) {
		if (has_opcode(&device->engine[i], command->opcode)) {
			held |= device->engine[i].curves;
			flags |= device->engine[i].flags;
		}
	}
	command->flags &= (uint8_t)flags;
	if (command->curve >= 32 || !(held >> command->curve & 1)) {
		command->curve = FPGAECC_HW_CURVE_EXPLICIT;
	}
}

bool fpgaecc_hw_is_slow(const struct fpgaecc_hw_command *command)
{
	const uint16_t *size = command->size;
	const bool is_big = size[0] > QUICK_MODULUS_BITS;
	const bool has_long_exponent = is_big && size[1] > QUICK_EXPONENT_BITS;

	switch (command->opcode) {
	case FPGAECC_HW_OP_MOD_EXP:
		return has_long_exponent;
	case FPGAECC_HW_OP_RSA_PRIVATE:
		return is_big;
	case FPGAECC_HW_OP_RSA_CRT:
		return has_long_exponent || size[2] > QUICK_MODULUS_BITS ||
		       size[3] > QUICK_MODULUS_BITS;
	default:
		return false;
	}
}

uint32_t fpgaecc_hw_slow_limit(const struct fpgaecc_hw_description *device)
{
	uint32_t limit = 0;

	for (uint32_t i = 0; i < device->engines; i++) {
		const struct fpgaecc_hw_engine *engine = &device->engine[i];

		if (engine->kind == FPGAECC_HW_KIND_PRIME) {
			limit += engine->contexts > 1 ? engine->contexts - 1 : 1;
		}
	}
	limit = limit < device->slots ? limit : device->slots - 1;
	return limit > 0 ? limit : 1;
}

/* `polynomial` has no leading zero byte. */
static bool is_built_for(const struct fpgaecc_hw_engine *engine, struct fpgaecc_hw_int polynomial)
{
	bool same = engine->kind == FPGAECC_HW_KIND_BINARY &&
		    polynomial.len == engine->polynomial[0] / 8 + 1;

	for (size_t i = 0; same && i < polynomial.len; i++) {
		uint32_t byte = i == 0; /* the constant term, which unused exponents repeat */

		for (unsigned int term = 0; term < FPGAECC_HW_POLYNOMIAL_TERMS; term++) {
			if (engine->polynomial[term] / 8 == i) {
				byte |= 1U << (engine->polynomial[term] % 8);
			}
		}
		same = byte == polynomial.data[polynomial.len - 1 - i];
	}
	return same;
}

bool fpgaecc_hw_has_field(const struct fpgaecc_hw_description *device,
			  struct fpgaecc_hw_int polynomial)
{
	for (uint32_t i = 0; i < device->engines; i++) {
		if (is_built_for(&device->engine[i], fpgaecc_hw_int_trim(polynomial))) {
			return true;
		}
	}
	return false;
}
