// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Jobs on the NIST curves, over prime and binary fields alike. */
#include <linux/bits.h>
#include <linux/string.h>

#include "curve.h"
#include "reveal.h"

static unsigned int hex_bit_length(const char *hex)
{
	u8 value[FPGAECC_CURVE_MAX_BYTES];

	return fpgaecc_bit_length(value, fpgaecc_from_hex(value, sizeof(value), hex));
}

/* The other curves have no name in the crypto API. */
static bool has_nist_name(const struct named_curve *numbers)
{
	return strchr("PKB", numbers->names[0][0]) && numbers->names[0][1] == '-';
}

bool fpgaecc_curve_next(struct fpgaecc_curve *curve, unsigned int *index)
{
	const struct named_curve *numbers;

	do {
		numbers = fpgaecc_named_curve((*index)++);
		if (!numbers)
			return false;
	} while (!has_nist_name(numbers));

	curve->numbers = numbers;
	curve->binary = numbers->binary;
	curve->field_bits = hex_bit_length(numbers->p) - numbers->binary;
	curve->order_bits = hex_bit_length(numbers->n);
	return true;
}

static u8 opcode_on(const struct fpgaecc_curve *curve, u8 opcode)
{
	if (!curve->binary)
		return opcode;

	switch (opcode) {
	case FPGAECC_HW_OP_POINT_MUL:
		return FPGAECC_HW_OP_BINARY_POINT_MUL;
	case FPGAECC_HW_OP_POINT_CHECK:
		return FPGAECC_HW_OP_BINARY_POINT_CHECK;
	default:
		return FPGAECC_HW_OP_BINARY_ECDSA_VERIFY;
	}
}

static bool has_polynomial(const struct fpgaecc_hw_description *description, const char *hex)
{
	u32 polynomial[FPGAECC_HW_BLOCK_WORDS] = {};
	unsigned int i;

	fpgaecc_words_from_hex(polynomial, hex);
	for (i = 0; i < description->engines; i++) {
		if (fpgaecc_hw_has_field(&description->engine[i], polynomial))
			return true;
	}
	return false;
}

bool fpgaecc_curve_runs_on(const struct fpgaecc_curve *curve, u8 opcode,
			   const struct fpgaecc_device *fdev)
{
	const struct fpgaecc_hw_command command = {
		.opcode = opcode_on(curve, opcode),
		.size = { curve->field_bits, curve->order_bits },
	};

	return fpgaecc_hw_admit(&fdev->description, &command) == FPGAECC_HW_STATUS_OK &&
	       (!curve->binary || has_polynomial(&fdev->description, curve->numbers->p));
}

void fpgaecc_curve_put(struct fpgaecc_hw_job *job, const struct fpgaecc_curve *curve)
{
	job->command.curve = curve->numbers->id;
	job->command.flags |= BIT(FPGAECC_HW_FLAG_KNOWN_PRIMES);
	job->command.size[0] = curve->field_bits;
	job->command.size[1] = curve->order_bits;
	fpgaecc_job_put_hex(job, FPGAECC_BLOCK_CURVE_P, curve->numbers->p);
	fpgaecc_job_put_hex(job, FPGAECC_BLOCK_CURVE_A, curve->numbers->a);
	fpgaecc_job_put_hex(job, FPGAECC_BLOCK_CURVE_B, curve->numbers->b);
	fpgaecc_job_put_hex(job, FPGAECC_BLOCK_CURVE_N, curve->numbers->n);
}

unsigned int fpgaecc_curve_put_cofactor(struct fpgaecc_hw_job *job,
					const struct fpgaecc_curve *curve)
{
	fpgaecc_job_put_hex(job, FPGAECC_BLOCK_COFACTOR, curve->numbers->h);
	return hex_bit_length(curve->numbers->h);
}

bool fpgaecc_curve_put_scalar(struct fpgaecc_hw_job *job, const struct fpgaecc_curve *curve,
			      const u8 *scalar)
{
	const u32 *order = fpgaecc_job_operand(job, FPGAECC_BLOCK_CURVE_N);
	const u32 *words = fpgaecc_job_operand(job, FPGAECC_BLOCK_SCALAR);
	u32 borrow = 0, any = 0;
	unsigned int i;

	if (!fpgaecc_job_put(job, FPGAECC_BLOCK_SCALAR, curve->order_bits, scalar,
			     fpgaecc_curve_order_bytes(curve)))
		return false;

	for (i = 0; i < job->words[FPGAECC_BLOCK_SCALAR]; i++) {
		borrow = ((u64)words[i] - order[i] - borrow) >> 63;
		any |= words[i];
	}
	return fpgaecc_reveal(borrow & (any != 0));
}

bool fpgaecc_curve_put_point(struct fpgaecc_hw_job *job, const struct fpgaecc_curve *curve,
			     const u8 *point)
{
	unsigned int len = fpgaecc_curve_bytes(curve);

	return fpgaecc_job_put(job, FPGAECC_BLOCK_POINT_X, curve->field_bits, point, len) &&
	       fpgaecc_job_put(job, FPGAECC_BLOCK_POINT_Y, curve->field_bits, point + len, len);
}

/* Fetches x, or with two @coordinates y as well. */
static int multiply(struct fpgaecc_work *work, const struct fpgaecc_curve *curve,
		    unsigned int coordinates)
{
	struct fpgaecc_hw_job *job = &work->req.job;
	unsigned int i, len = fpgaecc_curve_bytes(curve);
	int err;

	job->command.opcode = opcode_on(curve, FPGAECC_HW_OP_POINT_MUL);
	for (i = 0; i < coordinates; i++)
		fpgaecc_job_span(job, FPGAECC_BLOCK_RESULT_X + i, curve->field_bits);

	err = fpgaecc_work_run(work);
	for (i = 0; !err && i < coordinates; i++)
		fpgaecc_job_get(job, FPGAECC_BLOCK_RESULT_X + i, work->bytes + i * len, len);
	return err;
}

int fpgaecc_curve_public_key(struct fpgaecc_work *work, const struct fpgaecc_curve *curve)
{
	fpgaecc_job_put_hex(&work->req.job, FPGAECC_BLOCK_POINT_X, curve->numbers->gx);
	fpgaecc_job_put_hex(&work->req.job, FPGAECC_BLOCK_POINT_Y, curve->numbers->gy);
	return multiply(work, curve, 2);
}

/* NIST's prime curves have a cofactor of 1, and its binary ones 2 or 4. */
int fpgaecc_curve_shared_secret(struct fpgaecc_work *work, const struct fpgaecc_curve *curve)
{
	if (curve->binary)
		work->req.job.command.size[2] = fpgaecc_curve_put_cofactor(&work->req.job, curve);
	return multiply(work, curve, 1);
}

int fpgaecc_curve_check_point(struct fpgaecc_work *work, const struct fpgaecc_curve *curve)
{
	struct fpgaecc_hw_command *command = &work->req.job.command;

	command->opcode = opcode_on(curve, FPGAECC_HW_OP_POINT_CHECK);
	command->flags |= curve->binary ? BIT(FPGAECC_HW_FLAG_SUBGROUP) : 0;
	return fpgaecc_work_run(work);
}

/* ECDSA takes a digest's leftmost bits, as many as n has. */
static void put_digest(struct fpgaecc_hw_job *job, const struct fpgaecc_curve *curve,
		       const u8 *digest, unsigned int len)
{
	u32 *words = fpgaecc_job_operand(job, FPGAECC_BLOCK_DIGEST);
	unsigned int i, excess;

	len = min(len, fpgaecc_curve_order_bytes(curve));
	fpgaecc_job_put(job, FPGAECC_BLOCK_DIGEST, 8 * len, digest, len);
	if (8 * len <= curve->order_bits)
		return;

	excess = 8 * len - curve->order_bits;
	for (i = 0; i < job->words[FPGAECC_BLOCK_DIGEST]; i++)
		words[i] = words[i] >> excess | words[i + 1] << (32 - excess);
}

int fpgaecc_curve_verify(struct fpgaecc_work *work, const struct fpgaecc_curve *curve,
			 const u8 *digest, unsigned int len)
{
	struct fpgaecc_hw_job *job = &work->req.job;
	u32 r[FPGAECC_HW_BLOCK_WORDS];
	int err;

	job->command.opcode = opcode_on(curve, FPGAECC_HW_OP_ECDSA_VERIFY);
	put_digest(job, curve, digest, len);
	fpgaecc_job_put_hex(job, FPGAECC_BLOCK_BASE_X, curve->numbers->gx);
	fpgaecc_job_put_hex(job, FPGAECC_BLOCK_BASE_Y, curve->numbers->gy);
	fpgaecc_job_span(job, FPGAECC_BLOCK_RESULT_X, curve->order_bits);

	/* Running a job wipes its operands. */
	memcpy(r, fpgaecc_job_operand(job, FPGAECC_BLOCK_SIGNATURE_R), sizeof(r));
	err = fpgaecc_work_run(work);
	if (err)
		return job->code == FPGAECC_HW_STATUS_AT_INFINITY ? -EKEYREJECTED : err;

	/* The device has checked that r is not 0, but a result of 0 must not rest on that. */
	if (!memchr_inv(r, 0, sizeof(r)) ||
	    memcmp(r, fpgaecc_job_operand(job, FPGAECC_BLOCK_RESULT_X), sizeof(r)))
		return -EKEYREJECTED;
	return 0;
}
