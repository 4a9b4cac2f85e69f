/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Scalar multiplication, which serves key generation and ECDH too, and point validation. */
#include "operations.h"

/* Masking adds a multiple of the number of points to the scalar, so it needs the cofactor too. */
static void put_cofactor(struct fpgaecc_hw_job *job, const struct fpgaecc_hw_curve *curve,
			 bool multiply)
{
	const bool masked = job->command.flags & FPGAECC_HW_FLAG(MASKED);
	uint16_t *size = job->command.size;

	fpgaecc_hw_require(job, curve->cofactor_bits > 0 || (!multiply && !masked),
			   FPGAECC_HW_STATUS_NO_COFACTOR);
	size[2] = multiply && curve->cofactor_bits > 1 ? curve->cofactor_bits : 0;
	size[3] = masked ? curve->cofactor_bits : 0;
	if (size[2] || size[3]) {
		fpgaecc_hw_put(job, FPGAECC_BLOCK_COFACTOR, curve->h, curve->cofactor_bits,
			       FPGAECC_HW_STATUS_BAD_CURVE);
	}
}

void fpgaecc_hw_point_mul(struct fpgaecc_hw_job *job, const struct fpgaecc_hw_curve *curve,
			  struct fpgaecc_hw_int scalar, const struct fpgaecc_hw_point *point,
			  unsigned int options)
{
	put_cofactor(job, curve, options & FPGAECC_HW_TIMES_COFACTOR);
	fpgaecc_hw_put_curve(job, FPGAECC_HW_OP_POINT_MUL, curve);
	fpgaecc_hw_put(job, FPGAECC_BLOCK_SCALAR, scalar, curve->order_bits,
		       FPGAECC_HW_STATUS_SCALAR_RANGE);
	fpgaecc_hw_put_point(job, FPGAECC_BLOCK_POINT_X, curve, point);
	fpgaecc_hw_fetch(job, FPGAECC_BLOCK_RESULT_X, curve->field_bits);
	if (!(options & FPGAECC_HW_X_ONLY)) {
		fpgaecc_hw_fetch(job, FPGAECC_BLOCK_RESULT_Y, curve->field_bits);
	}
	if (options & FPGAECC_HW_CHECK_FIRST || fpgaecc_hw_blinds_on_trust(job, curve)) {
		fpgaecc_hw_check_order_first(job, curve);
	}
}

void fpgaecc_hw_point_check(struct fpgaecc_hw_job *job, const struct fpgaecc_hw_curve *curve,
			    const struct fpgaecc_hw_point *point)
{
	fpgaecc_hw_put_curve(job, FPGAECC_HW_OP_POINT_CHECK, curve);
	fpgaecc_hw_put_point(job, FPGAECC_BLOCK_POINT_X, curve, point);
}
