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
	/* A curve of the table has its main name first, and then others or NULL. */
	const char *names[FPGAECC_HW_CURVE_NAMES];
	bool binary;	     /* p is the field's polynomial */
	uint8_t id;	     /* under which a device may hold this curve of the table, or 0 */
	uint16_t field_bits; /* of a coordinate. A binary field's polynomial has one more. */
	uint16_t order_bits;
	uint16_t cofactor_bits; /* 0 if the cofactor is unknown */
	struct fpgaecc_hw_int p, a, b, gx, gy, n, h;
};

struct fpgaecc_hw_point {
	struct fpgaecc_hw_int x, y;
};

/* The table of named curves. NULL past the last. */
const struct fpgaecc_hw_curve *fpgaecc_hw_named_curve(size_t index);

/* The curve of the table with exactly this main name, or NULL. */
const struct fpgaecc_hw_curve *fpgaecc_hw_find_curve(const char *name);

/*
 * Like fpgaecc_hw_admit(), for an operation on this curve. Here and below, `opcode` is that for a
 * prime curve, and a binary curve gets its counterpart.
 */
unsigned int fpgaecc_hw_admit_curve(const struct fpgaecc_hw_description *device, uint8_t opcode,
				    const struct fpgaecc_hw_curve *curve);

/*
 * Completes the command, and sends p, a, b and n unless the device holds them. Returns what
 * fpgaecc_hw_set_opcode() does.
 */
bool fpgaecc_hw_put_curve(struct fpgaecc_hw_job *job, uint8_t opcode,
			  const struct fpgaecc_hw_curve *curve);

/*
 * Whether the job is masked with an order that nothing vouches for. Masking adds a multiple of the
 * order to the scalar, so a false one would give a false result that is still on the curve.
 */
static inline bool fpgaecc_hw_blinds_on_trust(const struct fpgaecc_hw_job *job,
					      const struct fpgaecc_hw_curve *curve)
{
	return job->command.flags & FPGAECC_HW_FLAG(MASKED) && !curve->names[0];
}

/* Call it last. The job then runs only after a check that the point at POINT_X has order n. */
void fpgaecc_hw_check_order_first(struct fpgaecc_hw_job *job, const struct fpgaecc_hw_curve *curve);

/* Sends x to `block` and y to the one after it. A null point stands for the base point. */
void fpgaecc_hw_put_point(struct fpgaecc_hw_job *job, unsigned int block,
			  const struct fpgaecc_hw_curve *curve,
			  const struct fpgaecc_hw_point *point);

#endif
