/* SPDX-License-Identifier: MIT */
/* Elliptic-curve key handles. */
#include <string.h>

#include "curve.h"
#include "secret_memory.h"

fpgaecc_ec_key *fpgaecc_ec_key_create(const fpgaecc_curve *curve)
{
	fpgaecc_ec_key *key = fpgaecc_secret_alloc(sizeof *key);

	if (key) {
		/* Every curve is on the heap, and its count is no part of its value. */
		*key = (fpgaecc_ec_key){ .curve = (fpgaecc_curve *)curve };
		atomic_fetch_add(&key->curve->holders, 1);
	}
	return key;
}

static fpgaecc_status check_ranges(const struct fpgaecc_hw_curve *curve,
				   struct fpgaecc_hw_int scalar, struct fpgaecc_hw_point point)
{
	if (!scalar.data && !point.x.data) {
		return FPGAECC_ERR_KEY;
	}
	if (scalar.data && !fpgaecc_hw_int_is_scalar(scalar, curve->n)) {
		return FPGAECC_ERR_SCALAR_RANGE;
	}
	if (point.x.data && (!in_field(curve, point.x) || !in_field(curve, point.y))) {
		return FPGAECC_ERR_COORDINATE_RANGE;
	}
	return FPGAECC_OK;
}

fpgaecc_status fpgaecc_ec_key_new(fpgaecc_ec_key **key, const fpgaecc_curve *curve,
				  const uint8_t *scalar, size_t scalar_len, const uint8_t *x,
				  const uint8_t *y, size_t point_len, uint32_t flags)
{
	if (key) {
		*key = NULL;
	}
	if (!key || !curve || (!scalar && scalar_len > 0) || (!x && point_len > 0) || !x != !y) {
		return FPGAECC_ERR_ARGUMENT;
	}
	if (flags) {
		return FPGAECC_ERR_FLAGS;
	}
	fpgaecc_status status = check_ranges(&curve->hw, fpgaecc_hw_int(scalar, scalar_len),
					     point_of(x, y, point_len));
	if (status != FPGAECC_OK) {
		return status;
	}

	fpgaecc_ec_key *created = fpgaecc_ec_key_create(curve);
	if (!created) {
		return FPGAECC_ERR_NO_MEMORY;
	}
	created->has_private = scalar != NULL;
	created->has_public = x != NULL;
	fpgaecc_hw_int_copy(created->scalar, curve->hw.n.len, fpgaecc_hw_int(scalar, scalar_len));
	fpgaecc_hw_int_copy(created->x, coordinate_len(curve), fpgaecc_hw_int(x, point_len));
	fpgaecc_hw_int_copy(created->y, coordinate_len(curve), fpgaecc_hw_int(y, point_len));
	*key = created;
	return FPGAECC_OK;
}

void fpgaecc_ec_key_free(fpgaecc_ec_key *key)
{
	if (key) {
		fpgaecc_curve_free(key->curve);
		explicit_bzero(key, sizeof *key);
		fpgaecc_secret_free(key, sizeof *key);
	}
}

const fpgaecc_curve *fpgaecc_ec_key_curve(const fpgaecc_ec_key *key)
{
	return key ? key->curve : NULL;
}

fpgaecc_status fpgaecc_ec_key_get_private(const fpgaecc_ec_key *key, uint8_t *scalar,
					  size_t scalar_len)
{
	if (!key || !scalar) {
		return FPGAECC_ERR_ARGUMENT;
	}
	if (!key->has_private) {
		return FPGAECC_ERR_NO_PRIVATE_KEY;
	}
	if (key->stored) {
		return FPGAECC_ERR_KEY_STORED;
	}
	if (scalar_len < key->curve->hw.n.len) {
		return FPGAECC_ERR_SHORT_BUFFER;
	}
	fpgaecc_hw_int_copy(scalar, scalar_len, scalar_of(key));
	return FPGAECC_OK;
}

fpgaecc_status fpgaecc_ec_key_get_public(const fpgaecc_ec_key *key, uint8_t *x, uint8_t *y,
					 size_t point_len)
{
	if (!key || !x || !y) {
		return FPGAECC_ERR_ARGUMENT;
	}
	if (!key->has_public) {
		return FPGAECC_ERR_NO_PUBLIC_KEY;
	}
	if (point_len < coordinate_len(key->curve)) {
		return FPGAECC_ERR_SHORT_BUFFER;
	}
	fpgaecc_hw_int_copy(x, point_len, fpgaecc_hw_int(key->x, coordinate_len(key->curve)));
	fpgaecc_hw_int_copy(y, point_len, fpgaecc_hw_int(key->y, coordinate_len(key->curve)));
	return FPGAECC_OK;
}
