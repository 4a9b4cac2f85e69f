/* SPDX-License-Identifier: MIT */
/* Makes curves, from a name or from explicit parameters. */
#include "curve.h"

#include <stdlib.h>
#include <string.h>

#include "../text/spelling.h"
#include "sized.h"

#define NUMBERS 7

_Static_assert(FPGAECC_MAX_CURVE_BITS == 8 * FPGAECC_HW_MAX_CURVE_BYTES, "the core's limit");

/* Takes over the caller's numbers as they are, checks them and fills in their lengths. */
static fpgaecc_status import(struct fpgaecc_hw_curve *curve, const fpgaecc_curve_params *params)
{
	*curve = (struct fpgaecc_hw_curve){
		.binary = params->field == FPGAECC_FIELD_BINARY,
		.p = int_of(params->p),
		.a = int_of(params->a),
		.b = int_of(params->b),
		.gx = int_of(params->gx),
		.gy = int_of(params->gy),
		.n = int_of(params->n),
		.h = int_of(params->h),
	};
	const size_t modulus_bits = fpgaecc_hw_int_bits(curve->p);
	const size_t order_bits = fpgaecc_hw_int_bits(curve->n);
	const size_t cofactor_bits = fpgaecc_hw_int_bits(curve->h);

	if (!curve->binary && params->field != FPGAECC_FIELD_PRIME) {
		return FPGAECC_ERR_UNSUPPORTED;
	}
	if (!fpgaecc_hw_int_is_modulus(curve->p) || !fpgaecc_hw_int_is_modulus(curve->n)) {
		return FPGAECC_ERR_MODULUS;
	}
	if (modulus_bits > FPGAECC_MAX_CURVE_BITS || order_bits > FPGAECC_MAX_CURVE_BITS) {
		return FPGAECC_ERR_TOO_LARGE;
	}
	curve->field_bits = (uint16_t)(modulus_bits - curve->binary);
	/* By Hasse's bound the number of points, n * h, has at most one bit more than x. */
	if (order_bits > curve->field_bits + 1U ||
	    order_bits + cofactor_bits > curve->field_bits + 2U || !in_field(curve, curve->a) ||
	    !in_field(curve, curve->b)) {
		return FPGAECC_ERR_CURVE;
	}
	if (!in_field(curve, curve->gx) || !in_field(curve, curve->gy)) {
		return FPGAECC_ERR_COORDINATE_RANGE;
	}
	curve->order_bits = (uint16_t)order_bits;
	curve->cofactor_bits = (uint16_t)cofactor_bits;
	return FPGAECC_OK;
}

static bool same(struct fpgaecc_hw_int left, struct fpgaecc_hw_int right)
{
	left = fpgaecc_hw_int_trim(left);
	right = fpgaecc_hw_int_trim(right);
	return left.len == right.len &&
	       (left.len == 0 || memcmp(left.data, right.data, left.len) == 0);
}

/* A cofactor that was left out does not matter: no job then reads one. */
static const struct fpgaecc_hw_curve *find_numbers(const struct fpgaecc_hw_curve *curve)
{
	const struct fpgaecc_hw_curve *entry = NULL;

	for (size_t index = 0; (entry = fpgaecc_hw_named_curve(index)) != NULL; index++) {
		if (curve->binary == entry->binary && same(curve->p, entry->p) &&
		    same(curve->a, entry->a) && same(curve->b, entry->b) &&
		    same(curve->n, entry->n) && same(curve->gx, entry->gx) &&
		    same(curve->gy, entry->gy) &&
		    (curve->cofactor_bits == 0 || same(curve->h, entry->h))) {
			break;
		}
	}
	return entry;
}

static fpgaecc_status create(fpgaecc_curve **out, const struct fpgaecc_hw_curve *hw,
			     const char *name, size_t room)
{
	fpgaecc_curve *curve = malloc(sizeof *curve + room);

	if (!curve) {
		return FPGAECC_ERR_NO_MEMORY;
	}
	curve->hw = *hw;
	curve->name = name;
	curve->has_prime_order = hw->cofactor_bits == 1;
	atomic_init(&curve->holders, 1);
	*out = curve;
	return FPGAECC_OK;
}

/* Replaces the caller's numbers with copies, at the lengths that the core asks for. */
static void own_numbers(fpgaecc_curve *curve)
{
	struct fpgaecc_hw_curve *hw = &curve->hw;
	const struct {
		struct fpgaecc_hw_int *value;
		size_t bits;
	} numbers[NUMBERS] = {
		{ &hw->p, hw->field_bits + hw->binary },
		{ &hw->a, hw->field_bits },
		{ &hw->b, hw->field_bits },
		{ &hw->gx, hw->field_bits },
		{ &hw->gy, hw->field_bits },
		{ &hw->n, hw->order_bits },
		{ &hw->h, hw->cofactor_bits },
	};

	for (size_t i = 0; i < NUMBERS; i++) {
		uint8_t *copy = &curve->numbers[i * FPGAECC_HW_MAX_CURVE_BYTES];

		fpgaecc_hw_int_copy(copy, FPGAECC_HW_BYTES(numbers[i].bits), *numbers[i].value);
		*numbers[i].value = fpgaecc_hw_int(copy, FPGAECC_HW_BYTES(numbers[i].bits));
	}
}

fpgaecc_status fpgaecc_curve_new(fpgaecc_curve **curve, const fpgaecc_curve_params *params,
				 uint32_t flags)
{
	fpgaecc_curve_params ours;
	struct fpgaecc_hw_curve hw;

	if (!curve) {
		return FPGAECC_ERR_ARGUMENT;
	}
	*curve = NULL;
	if (fpgaecc_sized_import(&ours, sizeof ours, params) != FPGAECC_OK ||
	    !ALL_READABLE(ours.p, ours.a, ours.b, ours.gx, ours.gy, ours.n, ours.h)) {
		return FPGAECC_ERR_ARGUMENT;
	}
	fpgaecc_status status = flags ? FPGAECC_ERR_FLAGS : import(&hw, &ours);
	if (status != FPGAECC_OK) {
		return status;
	}

	const struct fpgaecc_hw_curve *entry = find_numbers(&hw);
	if (entry) {
		hw.names[0] = entry->names[0];
		hw.id = entry->id;
	}
	status = create(curve, &hw, NULL, (size_t)NUMBERS * FPGAECC_HW_MAX_CURVE_BYTES);
	if (status == FPGAECC_OK) {
		own_numbers(*curve);
		(*curve)->has_prime_order |= entry && entry->cofactor_bits == 1;
	}
	return status;
}

fpgaecc_status fpgaecc_curve_by_name(fpgaecc_curve **curve, const char *name)
{
	const struct fpgaecc_hw_curve *entry = NULL;

	if (curve) {
		*curve = NULL;
	}
	if (!curve || !name) {
		return FPGAECC_ERR_ARGUMENT;
	}
	const struct text text = text_of(name);
	for (size_t index = 0; (entry = fpgaecc_hw_named_curve(index)) != NULL; index++) {
		for (size_t i = 0; i < FPGAECC_HW_CURVE_NAMES && entry->names[i]; i++) {
			if (text_is(text, entry->names[i])) {
				return create(curve, entry, entry->names[0], 0);
			}
		}
	}
	return FPGAECC_ERR_UNKNOWN_CURVE;
}

const char *fpgaecc_curve_list(size_t index)
{
	const struct fpgaecc_hw_curve *entry = fpgaecc_hw_named_curve(index);

	return entry ? entry->names[0] : NULL;
}

void fpgaecc_curve_free(fpgaecc_curve *curve)
{
	if (curve && atomic_fetch_sub(&curve->holders, 1) == 1) {
		free(curve);
	}
}

const char *fpgaecc_curve_name(const fpgaecc_curve *curve)
{
	return curve ? curve->name : NULL;
}

size_t fpgaecc_curve_field_bits(const fpgaecc_curve *curve)
{
	return curve ? curve->hw.field_bits : 0;
}

size_t fpgaecc_curve_order_bits(const fpgaecc_curve *curve)
{
	return curve ? curve->hw.order_bits : 0;
}

static fpgaecc_bytes bytes_of(struct fpgaecc_hw_int value)
{
	return (fpgaecc_bytes){ value.data, value.len };
}

fpgaecc_status fpgaecc_curve_get_params(const fpgaecc_curve *curve, fpgaecc_curve_params *params)
{
	if (!curve) {
		return FPGAECC_ERR_ARGUMENT;
	}
	const fpgaecc_curve_params ours = {
		.field = curve->hw.binary ? FPGAECC_FIELD_BINARY : FPGAECC_FIELD_PRIME,
		.p = bytes_of(curve->hw.p),
		.a = bytes_of(curve->hw.a),
		.b = bytes_of(curve->hw.b),
		.gx = bytes_of(curve->hw.gx),
		.gy = bytes_of(curve->hw.gy),
		.n = bytes_of(curve->hw.n),
		.h = bytes_of(curve->hw.h),
	};
	return fpgaecc_sized_export(params, &ours, sizeof ours);
}
