/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* A device's capabilities, and the checks of a command against them. */
#ifndef FPGAECC_CORE_DESCRIPTION_H
#define FPGAECC_CORE_DESCRIPTION_H

#include "integer.h"
#include "status.h"

#define FPGAECC_HW_POLYNOMIAL_TERMS 4 /* excluding the constant term */
#define FPGAECC_HW_SIZES 4
#define FPGAECC_HW_OPCODES 32

/* A flag's bit in a command, such as FPGAECC_HW_FLAG(MASKED). */
#define FPGAECC_HW_FLAG(name) (1U << FPGAECC_HW_FLAG_##name)

struct fpgaecc_hw_engine {
	uint32_t kind, multiplier, contexts;
	uint32_t opcodes, flags;
	uint32_t modulus_bits, curve_bits, crt_prime_bits;
	uint32_t polynomial[FPGAECC_HW_POLYNOMIAL_TERMS];
	uint32_t cycle_bound;
	uint32_t curves;   /* bit n is set if the curve with id n is built in */
	char kind_name[8]; /* NUL-terminated; may be empty */
};

struct fpgaecc_hw_description {
	uint32_t version_major, version_minor;
	uint32_t slots, engines;
	bool long_slots;
	uint32_t cycle_bound; /* the largest of any engine */
	char name[4 * FPGAECC_REG_NAME_COUNT + 1];
	struct fpgaecc_hw_engine engine[FPGAECC_REG_ENGINE_COUNT];
};

struct fpgaecc_hw_command {
	uint8_t opcode, flags, curve;
	uint16_t size[FPGAECC_HW_SIZES];
};

/* The limit that applies to one of a command's sizes. */
enum fpgaecc_hw_limit {
	FPGAECC_HW_LIMIT_NONE,
	FPGAECC_HW_LIMIT_MODULUS,      /* at most the engine's modulus_bits */
	FPGAECC_HW_LIMIT_DEGREE,       /* less than modulus_bits */
	FPGAECC_HW_LIMIT_CRT_PRIME,    /* at most crt_prime_bits */
	FPGAECC_HW_LIMIT_CURVE,	       /* at most curve_bits */
	FPGAECC_HW_LIMIT_ORDER,	       /* at most curve_bits + 1 */
	FPGAECC_HW_LIMIT_BINARY_FIELD, /* exactly the degree of the engine's polynomial */
	FPGAECC_HW_LIMIT_BINARY_ORDER  /* at most that degree + 1 */
};

struct fpgaecc_hw_operation {
	uint8_t first_result; /* first result block of a long job; 0 for other jobs */
	uint8_t handovers;    /* how many times it is requeued for another engine */
	uint8_t binary_form;  /* the opcode that does the same on a binary curve, or 0 */
	uint8_t limit[FPGAECC_HW_SIZES];
};

/* Indexed by opcode. All zero where there is no such operation. */
extern const struct fpgaecc_hw_operation fpgaecc_hw_operations[FPGAECC_HW_OPCODES];

/*
 * Checks whether an engine supports the command's operation, flags and sizes. Returns
 * FPGAECC_HW_STATUS_OK, or the status with which the device would reject the command after
 * fpgaecc_hw_drop_hints().
 */
unsigned int fpgaecc_hw_admit(const struct fpgaecc_hw_description *device,
			      const struct fpgaecc_hw_command *command);

/*
 * Removes the curve id, KNOWN_PRIMES and VERIFYING from the command unless an engine supports them.
 * They are only optimisations, so a host may set them before it has chosen a device.
 */
void fpgaecc_hw_drop_hints(const struct fpgaecc_hw_description *device,
			   struct fpgaecc_hw_command *command);

/*
 * A slow job is an exponentiation with a large modulus and a long exponent. It can take millions of
 * cycles, so short jobs must not queue behind it. A few slow jobs saturate an engine's multiplier.
 */
bool fpgaecc_hw_is_slow(const struct fpgaecc_hw_command *command);

/*
 * Returns how many slow jobs a host should run at once, which is at least 1. If possible, the limit
 * leaves one slot free, and one context of each prime engine.
 */
uint32_t fpgaecc_hw_slow_limit(const struct fpgaecc_hw_description *device);

/* Whether a binary engine is built for this polynomial. fpgaecc_hw_admit() sees only its degree. */
bool fpgaecc_hw_has_field(const struct fpgaecc_hw_description *device,
			  struct fpgaecc_hw_int polynomial);

#endif
