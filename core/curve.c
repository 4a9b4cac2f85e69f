/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#include "curve.h"

_Static_assert(FPGAECC_BLOCK_BASE_Y == FPGAECC_BLOCK_BASE_X + 1 &&
		       FPGAECC_BLOCK_POINT_Y == FPGAECC_BLOCK_POINT_X + 1,
	       "y follows x");

static bool same_text(const char *left, const char *right)
{
	while (*left && *left == *right) {
		left++;
		right++;
	}
	return *left == *right;
}

const struct fpgaecc_hw_curve *fpgaecc_hw_find_curve(const char *name)
{
	const struct fpgaecc_hw_curve *curve;
	size_t index = 0;

	do {
		curve = fpgaecc_hw_named_curve(index++);
	} while (curve && !same_text(curve->names[0], name));
	return curve;
}

static uint8_t opcode_on(const struct fpgaecc_hw_curve *curve, uint8_t opcode)
{
	return curve->binary ? fpgaecc_hw_operations[opcode].binary_form : opcode;
}

unsigned int fpgaecc_hw_admit_curve(const struct fpgaecc_hw_description *device, uint8_t opcode,
				    const struct fpgaecc_hw_curve *curve)
{
	const struct fpgaecc_hw_command command = {
		.opcode = opcode_on(curve, opcode),
		.size = { curve->field_bits, curve->order_bits },
	};

	if (curve->binary && !fpgaecc_hw_has_field(device, curve->p)) {
		return FPGAECC_HW_STATUS_WRONG_FIELD;
	}
	return fpgaecc_hw_admit(device, &command);
}

/* A parameter is public, so its leading zeros need not cross the bus. */
static void put_parameter(struct fpgaecc_hw_job *job, unsigned int block,
			  struct fpgaecc_hw_int value)
{
	fpgaecc_hw_put(job, block, fpgaecc_hw_int_trim(value),
		       (size_t)8 * FPGAECC_HW_MAX_CURVE_BYTES, FPGAECC_HW_STATUS_BAD_CURVE);
}

static void put_parameters(struct fpgaecc_hw_job *job, const struct fpgaecc_hw_curve *curve)
{
	put_parameter(job, FPGAECC_BLOCK_CURVE_P, curve->p);
	put_parameter(job, FPGAECC_BLOCK_CURVE_A, curve->a);
	put_parameter(job, FPGAECC_BLOCK_CURVE_B, curve->b);
	put_parameter(job, FPGAECC_BLOCK_CURVE_N, curve->n);
}

/* A flip in the device's copy of a curve, or in its comb, would last. So a repeat uses neither. */
static void spell_out_curve(struct fpgaecc_hw_job *job)
{
	for (size_t i = 0; job->command.curve != FPGAECC_HW_CURVE_EXPLICIT; i++) {
		const struct fpgaecc_hw_curve *curve = fpgaecc_hw_named_curve(i);

		if (curve->id == job->command.curve) {
			job->command.curve = FPGAECC_HW_CURVE_EXPLICIT;
			put_parameters(job, curve);
			fpgaecc_hw_put_point(job, FPGAECC_BLOCK_BASE_X, curve, NULL);
		}
	}
}

/* Whether the job is known to go to a device that holds its curve. */
static bool is_held(const struct fpgaecc_hw_job *job)
{
	return job->device && job->command.curve != FPGAECC_HW_CURVE_EXPLICIT;
}

bool fpgaecc_hw_put_curve(struct fpgaecc_hw_job *job, uint8_t opcode,
			  const struct fpgaecc_hw_curve *curve)
{
	if (curve->binary && job->device) {
		fpgaecc_hw_require(job, fpgaecc_hw_has_field(job->device, curve->p),
				   FPGAECC_HW_STATUS_WRONG_FIELD);
	}
	if (curve->names[0]) {
		job->command.flags |= FPGAECC_HW_FLAG(KNOWN_PRIMES);
	} else if (!curve->binary && opcode != FPGAECC_HW_OP_POINT_CHECK) {
		/* Nothing vouches for its order. A binary engine's ladder does not rely on that. */
		job->command.flags |= FPGAECC_HW_FLAG(SUBGROUP);
	}
	job->command.curve = curve->id;
	job->vary = spell_out_curve;
	job->command.size[0] = curve->field_bits;
	job->command.size[1] = curve->order_bits;
	if (fpgaecc_hw_set_opcode(job, opcode_on(curve, opcode)) && !is_held(job)) {
		put_parameters(job, curve);
	}
	return job->status == FPGAECC_HW_STATUS_PENDING;
}

/* The check's operands are among the job's own, and it ignores the others. */
void fpgaecc_hw_check_order_first(struct fpgaecc_hw_job *job, const struct fpgaecc_hw_curve *curve)
{
	job->next = job->command;
	job->command = (struct fpgaecc_hw_command){ .flags = FPGAECC_HW_FLAG(SUBGROUP) };
	fpgaecc_hw_put_curve(job, FPGAECC_HW_OP_POINT_CHECK, curve);
}

void fpgaecc_hw_put_point(struct fpgaecc_hw_job *job, unsigned int block,
			  const struct fpgaecc_hw_curve *curve,
			  const struct fpgaecc_hw_point *point)
{
	if (point) {
		fpgaecc_hw_put(job, block, point->x, curve->field_bits,
			       FPGAECC_HW_STATUS_COORDINATE_RANGE);
		fpgaecc_hw_put(job, block + 1, point->y, curve->field_bits,
			       FPGAECC_HW_STATUS_COORDINATE_RANGE);
	} else if (block != FPGAECC_BLOCK_BASE_X || !is_held(job)) {
		put_parameter(job, block, curve->gx);
		put_parameter(job, block + 1, curve->gy);
	}
}
