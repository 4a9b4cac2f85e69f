/* SPDX-License-Identifier: MIT */
/* Curves and keys on them. Both are plain values: they hold no pointer that needs freeing. */
#ifndef FPGAECC_CURVE_H
#define FPGAECC_CURVE_H

#include "integer.h"

#define MAX_CURVE_BYTES (FPGAECC_MAX_CURVE_BITS / 8)

/* Each number has the length that its bit count gives; a, b, gx and gy are coordinates. */
struct fpgaecc_curve {
	const char *name;
	bool binary;
	bool known;	     /* the table has a curve with the same numbers */
	uint8_t id;	     /* under which a device may hold that curve; else 0 */
	uint16_t field_bits; /* of a coordinate. A binary field's polynomial has one more. */
	uint16_t order_bits;
	uint16_t cofactor_bits; /* 0 if the cofactor is unknown */
	uint8_t p[MAX_CURVE_BYTES], a[MAX_CURVE_BYTES], b[MAX_CURVE_BYTES];
	uint8_t gx[MAX_CURVE_BYTES], gy[MAX_CURVE_BYTES];
	uint8_t n[MAX_CURVE_BYTES], h[MAX_CURVE_BYTES];
};

struct fpgaecc_ec_key {
	fpgaecc_curve curve;
	bool has_private, has_public;
	uint8_t scalar[MAX_CURVE_BYTES];		/* as long as n */
	uint8_t x[MAX_CURVE_BYTES], y[MAX_CURVE_BYTES]; /* as long as a coordinate */
};

static inline fpgaecc_bytes field_sized(const fpgaecc_curve *curve, const uint8_t *data)
{
	return integer(data, BYTES_FOR(curve->field_bits));
}

static inline fpgaecc_bytes order_sized(const fpgaecc_curve *curve, const uint8_t *data)
{
	return integer(data, BYTES_FOR(curve->order_bits));
}

/* The field's prime or polynomial. */
static inline fpgaecc_bytes curve_modulus(const fpgaecc_curve *curve)
{
	return integer(curve->p, BYTES_FOR(curve->field_bits + curve->binary));
}

static inline bool in_field(bool binary, fpgaecc_bytes modulus, fpgaecc_bytes value)
{
	return binary ? fpgaecc_integer_fits(value, fpgaecc_integer_bits(modulus) - 1)
		      : fpgaecc_integer_less(value, modulus);
}

static inline fpgaecc_bytes curve_cofactor(const fpgaecc_curve *curve)
{
	return integer(curve->h, BYTES_FOR(curve->cofactor_bits));
}

#endif
