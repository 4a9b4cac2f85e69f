/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * Jobs on the NIST curves, over prime and binary fields alike.
 *
 * A point is x followed by y, each of fpgaecc_curve_bytes(). The functions that
 * run a job return what fpgaecc_work_run() does, and expect fpgaecc_curve_put()
 * to have been called on it.
 */
#ifndef FPGAECC_CRYPTO_CURVE_H
#define FPGAECC_CRYPTO_CURVE_H

#include "curve_table.h"
#include "job.h"

/* A coordinate or scalar on the largest curve. */
#define FPGAECC_CURVE_MAX_BYTES DIV_ROUND_UP(571, 8)

/**
 * struct fpgaecc_curve - a curve of the table
 * @numbers: its entry
 * @binary: it is over GF(2^m)
 * @field_bits: the length of p, or m
 * @order_bits: the length of n
 */
struct fpgaecc_curve {
	const struct named_curve *numbers;
	bool binary;
	u16 field_bits;
	u16 order_bits;
};

static inline unsigned int fpgaecc_curve_bytes(const struct fpgaecc_curve *curve)
{
	return DIV_ROUND_UP(curve->field_bits, 8);
}

static inline unsigned int fpgaecc_curve_order_bytes(const struct fpgaecc_curve *curve)
{
	return DIV_ROUND_UP(curve->order_bits, 8);
}

/* Steps through NIST's curves. *@index starts at 0. Returns false after the last. */
bool fpgaecc_curve_next(struct fpgaecc_curve *curve, unsigned int *index);

/* Whether @fdev has the curve's field, and the operation whose prime form is @opcode. */
bool fpgaecc_curve_runs_on(const struct fpgaecc_curve *curve, u8 opcode,
			   const struct fpgaecc_device *fdev);

/* Sets the sizes and the curve, without its base point, in a zeroed job. */
void fpgaecc_curve_put(struct fpgaecc_hw_job *job, const struct fpgaecc_curve *curve);

/* Sets the cofactor. Returns its bits, for the caller to put among the sizes. */
unsigned int fpgaecc_curve_put_cofactor(struct fpgaecc_hw_job *job,
					const struct fpgaecc_curve *curve);

/* Sets the private key, of fpgaecc_curve_order_bytes(). Returns false unless it is in [1, n). */
bool fpgaecc_curve_put_scalar(struct fpgaecc_hw_job *job, const struct fpgaecc_curve *curve,
			      const u8 *scalar);

/* Sets the point. Returns false if a coordinate is longer than the field's elements. */
bool fpgaecc_curve_put_point(struct fpgaecc_hw_job *job, const struct fpgaecc_curve *curve,
			     const u8 *point);

/* Leaves the job's scalar times the base point in @work->bytes. */
int fpgaecc_curve_public_key(struct fpgaecc_work *work, const struct fpgaecc_curve *curve);

/* Leaves x of the cofactor times the job's scalar times its point in @work->bytes. */
int fpgaecc_curve_shared_secret(struct fpgaecc_work *work, const struct fpgaecc_curve *curve);

/* Succeeds if the job's point has order n. */
int fpgaecc_curve_check_point(struct fpgaecc_work *work, const struct fpgaecc_curve *curve);

/* Verifies the job's r and s under its point. Returns -EKEYREJECTED if they do not match. */
int fpgaecc_curve_verify(struct fpgaecc_work *work, const struct fpgaecc_curve *curve,
			 const u8 *digest, unsigned int len);

#endif
