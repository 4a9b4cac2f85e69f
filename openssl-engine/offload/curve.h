/* SPDX-License-Identifier: MIT */
/* An EC_GROUP with its points and scalars in libfpgaecc's terms, for one operation. */
#ifndef OFFLOAD_CURVE_H
#define OFFLOAD_CURVE_H

#include <stdbool.h>

#include <fpgaecc.h>
#include <openssl/ec.h>

#include "number.h"

typedef struct curve {
	const EC_GROUP *group;
	const BIGNUM *order;
	bool binary;
	size_t field_len, order_len;
	fpgaecc_curve *handle;
	BN_CTX *scratch; /* started, and wiped by curve_close() */
} curve;

typedef struct point {
	number x, y;
} point;

/* Copies the group's parameters. Call curve_close() whatever the status. */
fpgaecc_status curve_open(curve *c, const EC_GROUP *group);
void curve_close(curve *c);

/* The rest chain on *status, like the functions of number.h. */

/* A BIGNUM that is valid until curve_close(); NULL on failure. */
BIGNUM *curve_temporary(fpgaecc_status *status, const curve *c);

/* The affine coordinates of a public point. */
void curve_point(fpgaecc_status *status, const curve *c, point *out, const EC_POINT *value);

/* A key handle with the private part alone. */
void curve_private_key(fpgaecc_status *status, const curve *c, fpgaecc_ec_key **key,
		       const BIGNUM *scalar);

/* (x, y) = k * the base point, in the device. */
void curve_base_multiple(fpgaecc_status *status, const curve *c, BIGNUM *x, BIGNUM *y,
			 const number *k);

/* A secret that is uniform in [1, limit), from OpenSSL's private generator. */
void curve_random_scalar(fpgaecc_status *status, BIGNUM *scalar, const BIGNUM *limit);

#endif
