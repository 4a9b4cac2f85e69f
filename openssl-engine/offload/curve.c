/* SPDX-License-Identifier: MIT */
#include "curve.h"

#include <openssl/obj_mac.h>

/* Three BIGNUMs of scratch space, for public values. */
typedef struct scratch {
	BN_CTX *pool;
	BIGNUM *a, *b, *c;
} scratch;

/* Call scratch_close() whatever the status. */
static void scratch_open(fpgaecc_status *status, scratch *s)
{
	*s = (scratch){ .pool = BN_CTX_new() };
	if (s->pool != NULL) {
		BN_CTX_start(s->pool);
		s->a = BN_CTX_get(s->pool);
		s->b = BN_CTX_get(s->pool);
		s->c = BN_CTX_get(s->pool);
	}
	if (*status == FPGAECC_OK && s->c == NULL) {
		*status = FPGAECC_ERR_NO_MEMORY;
	}
}

static void scratch_close(scratch *s)
{
	BN_CTX_end(s->pool);
	BN_CTX_free(s->pool);
}

static bool is_binary(const EC_GROUP *group)
{
	return EC_GROUP_get_field_type(group) == NID_X9_62_characteristic_two_field;
}

/*
 * Always by value, never by name: OpenSSL lets a group keep its name after its generator has been
 * replaced.
 */
static fpgaecc_status import_parameters(curve *c)
{
	struct {
		number p, a, b, h;
		point g;
	} parts;
	fpgaecc_status status = FPGAECC_OK;
	scratch s;

	scratch_open(&status, &s);
	if (status == FPGAECC_OK && !EC_GROUP_get_curve(c->group, s.c, s.a, s.b, s.pool)) {
		status = FPGAECC_ERR_CURVE;
	}
	number_set(&status, &parts.p, s.c, FPGAECC_ERR_CURVE);
	number_set(&status, &parts.a, s.a, FPGAECC_ERR_CURVE);
	number_set(&status, &parts.b, s.b, FPGAECC_ERR_CURVE);
	scratch_close(&s);
	number_set(&status, &c->order, EC_GROUP_get0_order(c->group), FPGAECC_ERR_CURVE);
	number_set(&status, &parts.h, EC_GROUP_get0_cofactor(c->group), FPGAECC_ERR_CURVE);
	curve_point(&status, c, &parts.g, EC_GROUP_get0_generator(c->group));
	if (status != FPGAECC_OK) {
		return status;
	}
	const fpgaecc_curve_params params = {
		.size = sizeof params,
		.field = is_binary(c->group) ? FPGAECC_FIELD_BINARY : FPGAECC_FIELD_PRIME,
		.p = number_bytes(&parts.p),
		.a = number_bytes(&parts.a),
		.b = number_bytes(&parts.b),
		.gx = number_bytes(&parts.g.x),
		.gy = number_bytes(&parts.g.y),
		.n = number_bytes(&c->order),
		.h = number_bytes(&parts.h),
	};
	return fpgaecc_curve_new(&c->handle, &params, 0);
}

fpgaecc_status curve_open(curve *c, const EC_GROUP *group)
{
	*c = (curve){ .group = group };
	if (group == NULL || EC_GROUP_get0_generator(group) == NULL) {
		return FPGAECC_ERR_CURVE;
	}
	if (!BN_is_odd(EC_GROUP_get0_order(group))) {
		return FPGAECC_ERR_UNSUPPORTED; /* as on the Oakley curves */
	}
	c->order_bits = BN_num_bits(EC_GROUP_get0_order(group));
	c->field_len = bytes_for_bits((size_t)EC_GROUP_get_degree(group));
	return import_parameters(c);
}

void curve_close(curve *c)
{
	fpgaecc_curve_free(c->handle);
}

/*
 * Points that were parsed or built in have Z = 1, but on the NIST curves OpenSSL inverts Z all the
 * same when asked for affine coordinates, which would be most of the host's work in an operation.
 */
static bool get_affine(const EC_GROUP *group, const EC_POINT *value, const scratch *s)
{
	if (!is_binary(group) &&
	    EC_POINT_get_Jprojective_coordinates_GFp(group, value, s->a, s->b, s->c, s->pool) &&
	    BN_is_one(s->c)) {
		return true;
	}
	return EC_POINT_get_affine_coordinates(group, value, s->a, s->b, s->pool);
}

void curve_point(fpgaecc_status *status, const curve *c, point *out, const EC_POINT *value)
{
	scratch s;

	scratch_open(status, &s);
	if (*status == FPGAECC_OK && value == NULL) {
		*status = FPGAECC_ERR_NO_PUBLIC_KEY;
	}
	if (*status == FPGAECC_OK && !get_affine(c->group, value, &s)) {
		/* It is the point at infinity, or one of another curve. */
		*status = FPGAECC_ERR_NOT_ON_CURVE;
	}
	number_pad(status, &out->x, s.a, c->field_len, FPGAECC_ERR_COORDINATE_RANGE);
	number_pad(status, &out->y, s.b, c->field_len, FPGAECC_ERR_COORDINATE_RANGE);
	scratch_close(&s);
}

void curve_scalar(fpgaecc_status *status, const curve *c, number *out, const BIGNUM *value)
{
	if (*status == FPGAECC_OK && value == NULL) {
		*status = FPGAECC_ERR_NO_PRIVATE_KEY;
	}
	number_pad(status, out, value, c->order.len, FPGAECC_ERR_SCALAR_RANGE);
}

void curve_reduce_digest(fpgaecc_status *status, const curve *c, number *out, fpgaecc_bytes digest)
{
	const int len = (int)(digest.len < c->order.len ? digest.len : c->order.len);
	const int excess = 8 * len - c->order_bits;
	scratch s;

	scratch_open(status, &s);
	if (*status == FPGAECC_OK && (BN_bin2bn(digest.data, len, s.a) == NULL ||
				      !BN_rshift(s.a, s.a, excess > 0 ? excess : 0) ||
				      !BN_nnmod(s.a, s.a, EC_GROUP_get0_order(c->group), s.pool))) {
		*status = FPGAECC_ERR_NO_MEMORY;
	}
	number_pad(status, out, s.a, c->order.len, FPGAECC_ERR_OPERAND_RANGE);
	scratch_close(&s);
}
