/* SPDX-License-Identifier: MIT */
/* Makes curves, from a name or from explicit parameters. */
#include "curve.h"

#include <stdlib.h>
#include <string.h>

#include "../text/spelling.h"
#include "curve_table.h"
#include "fpgaecc_regs.h"
#include "sized.h"

static uint32_t field_kind(bool binary)
{
	return binary ? FPGAECC_FIELD_BINARY : FPGAECC_FIELD_PRIME;
}

static bool all_readable(const fpgaecc_curve_params *params)
{
	return integer_readable(params->p) && integer_readable(params->a) &&
	       integer_readable(params->b) && integer_readable(params->gx) &&
	       integer_readable(params->gy) && integer_readable(params->n) &&
	       integer_readable(params->h);
}

static fpgaecc_status check_ranges(const fpgaecc_curve_params *params)
{
	bool binary = params->field == FPGAECC_FIELD_BINARY;
	size_t modulus_bits = fpgaecc_integer_bits(params->p);
	size_t order_bits = fpgaecc_integer_bits(params->n);

	if (!binary && params->field != FPGAECC_FIELD_PRIME) {
		return FPGAECC_ERR_UNSUPPORTED;
	}
	if (!fpgaecc_integer_is_modulus(params->p) || !fpgaecc_integer_is_modulus(params->n)) {
		return FPGAECC_ERR_MODULUS;
	}
	if (modulus_bits > FPGAECC_MAX_CURVE_BITS || order_bits > FPGAECC_MAX_CURVE_BITS) {
		return FPGAECC_ERR_TOO_LARGE;
	}
	/* By Hasse's bound the number of points, n * h, has at most one bit more than x. */
	size_t field_bits = modulus_bits - binary;
	if (order_bits > field_bits + 1 ||
	    order_bits + fpgaecc_integer_bits(params->h) > field_bits + 2 ||
	    !in_field(binary, params->p, params->a) || !in_field(binary, params->p, params->b)) {
		return FPGAECC_ERR_CURVE;
	}
	if (!in_field(binary, params->p, params->gx) || !in_field(binary, params->p, params->gy)) {
		return FPGAECC_ERR_COORDINATE_RANGE;
	}
	return FPGAECC_OK;
}

static int digit_value(char digit)
{
	return digit <= '9' ? digit - '0' : digit - 'a' + 10;
}

static fpgaecc_bytes decode(uint8_t *out, const char *hex)
{
	size_t len = strlen(hex) / 2;

	for (size_t i = 0; i < len; i++) {
		out[i] = (uint8_t)(16 * digit_value(hex[2 * i]) + digit_value(hex[2 * i + 1]));
	}
	return integer(out, len);
}

static bool is_number(fpgaecc_bytes value, const char *hex)
{
	uint8_t number[MAX_CURVE_BYTES];

	value = fpgaecc_integer_trim(value);
	const fpgaecc_bytes theirs = fpgaecc_integer_trim(decode(number, hex));
	return value.len == theirs.len && memcmp(value.data, theirs.data, theirs.len) == 0;
}

/* A cofactor that was left out does not matter: no job then reads one. */
static const struct named_curve *find_numbers(const fpgaecc_curve_params *params)
{
	for (size_t index = 0; fpgaecc_named_curve(index); index++) {
		const struct named_curve *entry = fpgaecc_named_curve(index);

		if (params->field == field_kind(entry->binary) && is_number(params->p, entry->p) &&
		    is_number(params->a, entry->a) && is_number(params->b, entry->b) &&
		    is_number(params->n, entry->n) && is_number(params->gx, entry->gx) &&
		    is_number(params->gy, entry->gy) &&
		    (fpgaecc_integer_bits(params->h) == 0 || is_number(params->h, entry->h))) {
			return entry;
		}
	}
	return NULL;
}

static fpgaecc_status create(fpgaecc_curve **out, const fpgaecc_curve_params *params,
			     const char *name)
{
	fpgaecc_status status = check_ranges(params);
	if (status != FPGAECC_OK) {
		return status;
	}
	fpgaecc_curve *curve = calloc(1, sizeof *curve);
	if (!curve) {
		return FPGAECC_ERR_NO_MEMORY;
	}

	const struct named_curve *entry = find_numbers(params);
	curve->name = name;
	curve->known = entry != NULL;
	curve->id = entry ? entry->id : FPGAECC_HW_CURVE_EXPLICIT;
	curve->binary = params->field == FPGAECC_FIELD_BINARY;
	curve->field_bits = (uint16_t)(fpgaecc_integer_bits(params->p) - curve->binary);
	curve->order_bits = (uint16_t)fpgaecc_integer_bits(params->n);
	curve->cofactor_bits = (uint16_t)fpgaecc_integer_bits(params->h);

	size_t len = BYTES_FOR(curve->field_bits);
	fpgaecc_integer_copy(curve->p, curve_modulus(curve).len, params->p);
	fpgaecc_integer_copy(curve->a, len, params->a);
	fpgaecc_integer_copy(curve->b, len, params->b);
	fpgaecc_integer_copy(curve->gx, len, params->gx);
	fpgaecc_integer_copy(curve->gy, len, params->gy);
	fpgaecc_integer_copy(curve->n, BYTES_FOR(curve->order_bits), params->n);
	fpgaecc_integer_copy(curve->h, BYTES_FOR(curve->cofactor_bits), params->h);
	*out = curve;
	return FPGAECC_OK;
}

fpgaecc_status fpgaecc_curve_new(fpgaecc_curve **curve, const fpgaecc_curve_params *params,
				 uint32_t flags)
{
	fpgaecc_curve_params ours;

	if (!curve) {
		return FPGAECC_ERR_ARGUMENT;
	}
	*curve = NULL;
	if (fpgaecc_sized_import(&ours, sizeof ours, params) != FPGAECC_OK ||
	    !all_readable(&ours)) {
		return FPGAECC_ERR_ARGUMENT;
	}
	return flags ? FPGAECC_ERR_FLAGS : create(curve, &ours, NULL);
}

static const struct named_curve *find(struct text name)
{
	for (size_t index = 0; fpgaecc_named_curve(index); index++) {
		const struct named_curve *entry = fpgaecc_named_curve(index);

		for (size_t i = 0; i < MAX_CURVE_NAMES && entry->names[i]; i++) {
			if (text_is(name, entry->names[i])) {
				return entry;
			}
		}
	}
	return NULL;
}

fpgaecc_status fpgaecc_curve_by_name(fpgaecc_curve **curve, const char *name)
{
	if (curve) {
		*curve = NULL;
	}
	if (!curve || !name) {
		return FPGAECC_ERR_ARGUMENT;
	}
	const struct named_curve *entry = find(text_of(name));
	if (!entry) {
		return FPGAECC_ERR_UNKNOWN_CURVE;
	}

	fpgaecc_curve decoded;
	const fpgaecc_curve_params params = {
		.field = field_kind(entry->binary),
		.p = decode(decoded.p, entry->p),
		.a = decode(decoded.a, entry->a),
		.b = decode(decoded.b, entry->b),
		.gx = decode(decoded.gx, entry->gx),
		.gy = decode(decoded.gy, entry->gy),
		.n = decode(decoded.n, entry->n),
		.h = decode(decoded.h, entry->h),
	};
	return create(curve, &params, entry->names[0]);
}

const char *fpgaecc_curve_list(size_t index)
{
	const struct named_curve *entry = fpgaecc_named_curve(index);

	return entry ? entry->names[0] : NULL;
}

void fpgaecc_curve_free(fpgaecc_curve *curve)
{
	free(curve);
}

const char *fpgaecc_curve_name(const fpgaecc_curve *curve)
{
	return curve ? curve->name : NULL;
}

size_t fpgaecc_curve_field_bits(const fpgaecc_curve *curve)
{
	return curve ? curve->field_bits : 0;
}

size_t fpgaecc_curve_order_bits(const fpgaecc_curve *curve)
{
	return curve ? curve->order_bits : 0;
}

fpgaecc_status fpgaecc_curve_get_params(const fpgaecc_curve *curve, fpgaecc_curve_params *params)
{
	if (!curve) {
		return FPGAECC_ERR_ARGUMENT;
	}
	const fpgaecc_curve_params ours = {
		.field = field_kind(curve->binary),
		.p = curve_modulus(curve),
		.a = field_sized(curve, curve->a),
		.b = field_sized(curve, curve->b),
		.gx = field_sized(curve, curve->gx),
		.gy = field_sized(curve, curve->gy),
		.n = order_sized(curve, curve->n),
		.h = curve_cofactor(curve),
	};
	return fpgaecc_sized_export(params, &ours, sizeof ours);
}
