/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Elliptic curves over prime and binary fields, and the steps that jobs on them share. */
#ifndef FPGAECC_CORE_CURVE_H
#define FPGAECC_CORE_CURVE_H

#include "job.h"

#define FPGAECC_HW_MAX_CURVE_BYTES FPGAECC_BLOCK_BYTES
#define FPGAECC_HW_CURVE_NAMES 4

/*
 * p, n and h have no leading zero byte, and the others have the length of a coordinate. None is
 * longer than FPGAECC_HW_MAX_CURVE_BYTES.
 */
struct fpgaecc_hw_curve {
	/* For a named curve: its canonical name, then aliases or NULL. */
	const char *names[FPGAECC_HW_CURVE_NAMES];
	bool binary;	     /* p is the field's polynomial */
	uint8_t id;	     /* its id as a built-in curve, or 0 */
	uint16_t field_bits; /* of a coordinate; a binary field's polynomial has one more */
	uint16_t order_bits;
	uint16_t cofactor_bits; /* 0 if the cofactor is unknown */
	struct fpgaecc_hw_int p, a, b, gx, gy, n, h;
};

struct fpgaecc_hw_point {
	struct fpgaecc_hw_int x, y;
};

/* Returns the named curve at `index`, or NULL past the last one. */
const struct fpgaecc_hw_curve *fpgaecc_hw_named_curve(size_t index);

/* Returns the named curve with exactly this canonical name, or NULL. */
const struct fpgaecc_hw_curve *fpgaecc_hw_find_curve(const char *name);

/*
 * Like fpgaecc_hw_admit(), for an operation on this curve. Here and below, pass the prime-curve
 * opcode; it is converted to the binary-curve opcode if necessary.
 */
unsigned int fpgaecc_hw_admit_curve(const struct fpgaecc_hw_description *device, uint8_t opcode,
				    const struct fpgaecc_hw_curve *curve);

/*
 * Completes the command, and adds p, a, b and n as operands unless the curve is built into the
 * device. Returns the result of fpgaecc_hw_set_opcode().
 */
bool fpgaecc_hw_put_curve(struct fpgaecc_hw_job *job, uint8_t opcode,
			  const struct fpgaecc_hw_curve *curve);

/*
 * Whether the job is masked and the curve's order is unverified. Masking adds a multiple of the
 * order to the scalar, so a wrong order would give a wrong result that is still on the curve.
 */
static inline bool fpgaecc_hw_blinds_on_trust(const struct fpgaecc_hw_job *job,
					      const struct fpgaecc_hw_curve *curve)
{
	return job->command.flags & FPGAECC_HW_FLAG(MASKED) && !curve->names[0];
}

/* Prepends a command that checks that the point at POINT_X has order n. Call this last. */
void fpgaecc_hw_check_order_first(struct fpgaecc_hw_job *job, const struct fpgaecc_hw_curve *curve);

/* Puts x in `block` and y in the next block. A null point means the base point. */
void fpgaecc_hw_put_point(struct fpgaecc_hw_job *job, unsigned int block,
			  const struct fpgaecc_hw_curve *curve,
			  const struct fpgaecc_hw_point *point);

#endif
