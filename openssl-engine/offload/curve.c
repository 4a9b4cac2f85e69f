/* SPDX-License-Identifier: MIT */
#include "curve.h"

#include <openssl/crypto.h>
#include <openssl/obj_mac.h>

#include "device.h"
#include "policy.h"

/*
 * Always by value, never by name: OpenSSL lets a group keep its name after its generator has been
 * replaced.
 */
static fpgaecc_status import_parameters(curve *c)
{
	struct {
		number p, a, b, n, h;
		point g;
	} parts;
	fpgaecc_status status = FPGAECC_OK;
	BIGNUM *p = curve_temporary(&status, c);
	BIGNUM *a = curve_temporary(&status, c);
	BIGNUM *b = curve_temporary(&status, c);

	if (status == FPGAECC_OK && !EC_GROUP_get_curve(c->group, p, a, b, c->scratch)) {
		status = FPGAECC_ERR_CURVE;
	}
	number_set(&status, &parts.p, p, FPGAECC_ERR_CURVE);
	number_set(&status, &parts.a, a, FPGAECC_ERR_CURVE);
	number_set(&status, &parts.b, b, FPGAECC_ERR_CURVE);
	number_set(&status, &parts.n, c->order, FPGAECC_ERR_CURVE);
	number_set(&status, &parts.h, EC_GROUP_get0_cofactor(c->group), FPGAECC_ERR_CURVE);
	curve_point(&status, c, &parts.g, EC_GROUP_get0_generator(c->group));
	if (status != FPGAECC_OK) {
		return status;
	}
	const fpgaecc_curve_params params = {
		.size = sizeof params,
		.field = c->binary ? FPGAECC_FIELD_BINARY : FPGAECC_FIELD_PRIME,
		.p = number_bytes(&parts.p),
		.a = number_bytes(&parts.a),
		.b = number_bytes(&parts.b),
		.gx = number_bytes(&parts.g.x),
		.gy = number_bytes(&parts.g.y),
		.n = number_bytes(&parts.n),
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
	c->binary = EC_GROUP_get_field_type(group) == NID_X9_62_characteristic_two_field;
	c->order = EC_GROUP_get0_order(group);
	if (!BN_is_odd(c->order)) {
		return FPGAECC_ERR_UNSUPPORTED; /* as on the Oakley curves */
	}
	c->order_len = (size_t)BN_num_bytes(c->order);
	c->field_len = bytes_for_bits((size_t)EC_GROUP_get_degree(group));
	c->scratch = BN_CTX_secure_new();
	if (c->scratch == NULL) {
		return FPGAECC_ERR_NO_MEMORY;
	}
	BN_CTX_start(c->scratch);
	return import_parameters(c);
}

void curve_close(curve *c)
{
	fpgaecc_curve_free(c->handle);
	BN_CTX_end(c->scratch);
	BN_CTX_free(c->scratch);
}

BIGNUM *curve_temporary(fpgaecc_status *status, const curve *c)
{
	if (*status != FPGAECC_OK) {
		return NULL;
	}
	BIGNUM *value = BN_CTX_get(c->scratch);
	if (value == NULL) {
		*status = FPGAECC_ERR_NO_MEMORY;
	}
	return value;
}

/*
 * Points that were parsed or built in have Z = 1, but on the NIST curves OpenSSL inverts Z all the
 * same when asked for affine coordinates, which would be most of the host's work in an operation.
 */
static bool get_affine(const curve *c, const EC_POINT *value, BIGNUM *x, BIGNUM *y, BIGNUM *z)
{
	if (c->binary) {
		return EC_POINT_get_affine_coordinates(c->group, value, x, y, c->scratch);
	}
	if (!EC_POINT_get_Jprojective_coordinates_GFp(c->group, value, x, y, z, c->scratch)) {
		return false;
	}
	return BN_is_one(z) || EC_POINT_get_affine_coordinates(c->group, value, x, y, c->scratch);
}

void curve_point(fpgaecc_status *status, const curve *c, point *out, const EC_POINT *value)
{
	BIGNUM *x = curve_temporary(status, c);
	BIGNUM *y = curve_temporary(status, c);
	BIGNUM *z = curve_temporary(status, c);

	if (*status == FPGAECC_OK && value == NULL) {
		*status = FPGAECC_ERR_NO_PUBLIC_KEY;
	}
	if (*status == FPGAECC_OK && !get_affine(c, value, x, y, z)) {
		/* It is the point at infinity, or one of another curve. */
		*status = FPGAECC_ERR_NOT_ON_CURVE;
	}
	number_pad(status, &out->x, x, c->field_len, FPGAECC_ERR_COORDINATE_RANGE);
	number_pad(status, &out->y, y, c->field_len, FPGAECC_ERR_COORDINATE_RANGE);
}

void curve_private_key(fpgaecc_status *status, const curve *c, fpgaecc_ec_key **key,
		       const BIGNUM *scalar)
{
	number d;

	if (*status == FPGAECC_OK && scalar == NULL) {
		*status = FPGAECC_ERR_NO_PRIVATE_KEY;
	}
	number_pad(status, &d, scalar, c->order_len, FPGAECC_ERR_SCALAR_RANGE);
	if (*status == FPGAECC_OK) {
		*status = fpgaecc_ec_key_new(key, c->handle, d.data, d.len, NULL, NULL, 0, 0);
	}
	OPENSSL_cleanse(&d, sizeof d);
}

void curve_base_multiple(fpgaecc_status *status, const curve *c, BIGNUM *x, BIGNUM *y,
			 const number *k)
{
	point product = { .x.len = c->field_len, .y.len = c->field_len };

	for (attempt a = { 0 }; attempt_next(&a, status);) {
		*status = fpgaecc_point_mul(a.device, product.x.data, product.y.data, c->field_len,
					    c->handle, k->data, k->len, NULL, NULL, 0,
					    offload_secret_flags(), a.job);
	}
	number_get(status, x, &product.x);
	number_get(status, y, &product.y);
}

void curve_random_scalar(fpgaecc_status *status, BIGNUM *scalar, const BIGNUM *limit)
{
	if (*status != FPGAECC_OK) {
		return;
	}
	if (BN_cmp(limit, BN_value_one()) <= 0) {
		*status = FPGAECC_ERR_CURVE;
		return;
	}
	BN_set_flags(scalar, BN_FLG_CONSTTIME);
	do {
		if (!BN_priv_rand_range(scalar, limit)) {
			*status = FPGAECC_ERR_RANDOM;
			return;
		}
	} while (BN_is_zero(scalar));
}
