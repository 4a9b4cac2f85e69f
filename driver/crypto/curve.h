/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * Jobs on the prime and binary NIST curves, in the crypto API's format: a point is x
 * followed by y, each fpgaecc_curve_bytes() long. The functions that run a job return the
 * same values as fpgaecc_work_run().
 */
#ifndef FPGAECC_CRYPTO_CURVE_H
#define FPGAECC_CRYPTO_CURVE_H

#include "work.h"

/* The size of a coordinate or scalar on the largest curve. */
#define FPGAECC_CURVE_MAX_BYTES FPGAECC_HW_BYTES(571)

static inline unsigned int fpgaecc_curve_bytes(const struct fpgaecc_hw_curve *curve)
{
	return FPGAECC_HW_BYTES(curve->field_bits);
}

/* Iterates over the NIST curves. *@index starts at 0. Returns NULL after the last. */
const struct fpgaecc_hw_curve *fpgaecc_curve_next(unsigned int *index);

/* Whether @fdev supports the operation on this curve. @opcode is the prime-curve opcode. */
static inline bool fpgaecc_curve_runs_on(const struct fpgaecc_hw_curve *curve, u8 opcode,
					 const struct fpgaecc_device *fdev)
{
	return fpgaecc_hw_admit_curve(&fdev->description, opcode, curve) == FPGAECC_HW_STATUS_OK;
}

/* Writes the point @scalar * G to @work->bytes, where G is the base point. */
int fpgaecc_curve_public_key(struct fpgaecc_work *work, const struct fpgaecc_hw_curve *curve,
			     struct fpgaecc_hw_int scalar);

/* Writes the x coordinate of cofactor * @scalar * @peer to @work->bytes. */
int fpgaecc_curve_shared_secret(struct fpgaecc_work *work, const struct fpgaecc_hw_curve *curve,
				struct fpgaecc_hw_int scalar, const u8 *peer);

/* Succeeds if @point has order n. */
int fpgaecc_curve_check_point(struct fpgaecc_work *work, const struct fpgaecc_hw_curve *curve,
			      const u8 *point);

int fpgaecc_curve_verify(struct fpgaecc_work *work, const struct fpgaecc_hw_curve *curve,
			 const u8 *public_key, struct fpgaecc_hw_int digest,
			 struct fpgaecc_hw_int r, struct fpgaecc_hw_int s);

#endif
