/* SPDX-License-Identifier: MIT */
/* Converts an EC_GROUP and its points to the form that libfpgaecc takes. */
#ifndef OFFLOAD_CURVE_H
#define OFFLOAD_CURVE_H

#include <fpgaecc.h>
#include <openssl/ec.h>

#include "number.h"

/* Threads may share one. */
typedef struct curve {
	const EC_GROUP *group; /* owned by the caller; must outlive this struct */
	fpgaecc_curve *handle;
	size_t field_len;
	number order;
	int order_bits;
} curve;

/* Both coordinates have the field's length. */
typedef struct point {
	number x, y;
} point;

/* Copies the group's parameters. Call curve_close() whatever the status. */
fpgaecc_status curve_open(curve *c, const EC_GROUP *group);
void curve_close(curve *c);

/* Like the functions of number.h, these do nothing unless *status is FPGAECC_OK. */

/* The affine coordinates of a public point. */
void curve_point(fpgaecc_status *status, const curve *c, point *out, const EC_POINT *value);

/* Pads a private key to the order's length. Its range is checked only when it is used. */
void curve_scalar(fpgaecc_status *status, const curve *c, number *out, const BIGNUM *value);

/* The digest's leftmost bits, as many as the order has, reduced modulo the order. */
void curve_reduce_digest(fpgaecc_status *status, const curve *c, number *out, fpgaecc_bytes digest);

#endif
