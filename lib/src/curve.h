/* SPDX-License-Identifier: MIT */
/* Curves, and keys on them. */
#ifndef FPGAECC_CURVE_H
#define FPGAECC_CURVE_H

#include <stdatomic.h>

#include "core/curve.h"
#include "fpgaecc.h"

struct fpgaecc_curve {
	struct fpgaecc_hw_curve hw;
	const char *name;      /* NULL if it was made from numbers */
	bool has_prime_order;  /* its cofactor is known to be 1 */
	atomic_size_t holders; /* reference count: the caller, and each key */
	uint8_t numbers[];     /* what `hw` points to, unless the core's table has them */
};

struct fpgaecc_ec_key {
	fpgaecc_curve *curve;
	bool has_private, has_public;
	struct key_file *stored; /* borrowed, if it is a stored key, whose `scalar` is 0 */
	uint8_t scalar[FPGAECC_HW_MAX_CURVE_BYTES]; /* as long as n */
	/* As long as a coordinate. */
	uint8_t x[FPGAECC_HW_MAX_CURVE_BYTES], y[FPGAECC_HW_MAX_CURVE_BYTES];
};

/* Creates an empty key that holds a reference to the curve. Returns NULL if out of memory. */
fpgaecc_ec_key *fpgaecc_ec_key_create(const fpgaecc_curve *curve);

static inline struct fpgaecc_hw_int int_of(fpgaecc_bytes value)
{
	return fpgaecc_hw_int(value.data, value.len);
}

static inline struct fpgaecc_hw_int scalar_of(const fpgaecc_ec_key *key)
{
	return fpgaecc_hw_int(key->scalar, key->curve->hw.n.len);
}

static inline struct fpgaecc_hw_point point_of(const uint8_t *x, const uint8_t *y, size_t len)
{
	return (struct fpgaecc_hw_point){ { x, len }, { y, len } };
}

static inline size_t coordinate_len(const fpgaecc_curve *curve)
{
	return FPGAECC_HW_BYTES(curve->hw.field_bits);
}

static inline bool in_field(const struct fpgaecc_hw_curve *curve, struct fpgaecc_hw_int value)
{
	return curve->binary ? fpgaecc_hw_int_fits(value, curve->field_bits)
			     : fpgaecc_hw_int_less(value, curve->p);
}

#endif
