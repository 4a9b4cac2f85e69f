/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* ECDSA signing and verification. */
#include "operations.h"

/* On a real curve even a second attempt never happens. This many mean that none can succeed. */
#define MAX_SIGN_ATTEMPTS 32

/* Sends the digest's leftmost bits, as many as the order has. */
static void put_digest(struct fpgaecc_hw_job *job, const struct fpgaecc_hw_curve *curve,
		       struct fpgaecc_hw_int digest)
{
	const size_t len = digest.len < curve->n.len ? digest.len : curve->n.len;
	const size_t surplus = len == curve->n.len ? 8 * len - curve->order_bits : 0;
	const size_t count = (len + 3) / 4;
	uint32_t *words;

	if (!fpgaecc_hw_require(job, fpgaecc_hw_int_readable(digest),
				FPGAECC_HW_STATUS_NULL_POINTER)) {
		return;
	}
	words = fpgaecc_hw_span(job, FPGAECC_BLOCK_DIGEST, count);
	fpgaecc_hw_int_to_words(words, count, fpgaecc_hw_int(digest.data, len));
	for (size_t i = 0; surplus > 0 && i < count; i++) {
		words[i] = words[i] >> surplus | fpgaecc_hw_word(job, FPGAECC_BLOCK_DIGEST, i + 1)
							 << (32 - surplus);
	}
}

static void put_common(struct fpgaecc_hw_job *job, uint8_t opcode,
		       const struct fpgaecc_hw_curve *curve, struct fpgaecc_hw_int digest)
{
	fpgaecc_hw_put_curve(job, opcode, curve);
	fpgaecc_hw_put_point(job, FPGAECC_BLOCK_BASE_X, curve, NULL);
	put_digest(job, curve, digest);
}

static void draw_nonce(struct fpgaecc_hw_job *job, struct fpgaecc_hw_int order)
{
	uint8_t nonce[FPGAECC_HW_MAX_CURVE_BYTES];

	if (fpgaecc_hw_require(job, job->random && fpgaecc_hw_int_draw(nonce, order, job->random),
			       FPGAECC_HW_STATUS_NO_RANDOM)) {
		fpgaecc_hw_put(job, FPGAECC_BLOCK_NONCE, fpgaecc_hw_int(nonce, order.len),
			       job->command.size[1], FPGAECC_HW_STATUS_NONCE_RANGE);
	}
	fpgaecc_hw_erase(nonce, order.len);
}

/* The order comes from the job itself: by now the caller's curve may be gone. */
static void retry_with_fresh_nonce(struct fpgaecc_hw_job *job)
{
	const size_t len = FPGAECC_HW_BYTES(job->command.size[1]);
	uint8_t order[FPGAECC_HW_MAX_CURVE_BYTES];

	if (job->status == FPGAECC_HW_STATUS_RETRY && job->attempts < MAX_SIGN_ATTEMPTS) {
		job->status = FPGAECC_HW_STATUS_PENDING;
		fpgaecc_hw_get(job, FPGAECC_BLOCK_CURVE_N, order, len);
		draw_nonce(job, fpgaecc_hw_int(order, len));
	}
}

void fpgaecc_hw_ecdsa_sign(struct fpgaecc_hw_job *job, const struct fpgaecc_hw_curve *curve,
			   struct fpgaecc_hw_int private_key, struct fpgaecc_hw_int digest,
			   const struct fpgaecc_hw_int *nonce)
{
	const size_t bits = curve->order_bits;

	put_common(job, FPGAECC_HW_OP_ECDSA_SIGN, curve, digest);
	fpgaecc_hw_put(job, FPGAECC_BLOCK_SCALAR, private_key, bits,
		       FPGAECC_HW_STATUS_SCALAR_RANGE);
	fpgaecc_hw_fetch(job, FPGAECC_BLOCK_RESULT_X, bits);
	fpgaecc_hw_fetch(job, FPGAECC_BLOCK_RESULT_Y, bits);
	if (nonce) {
		fpgaecc_hw_put(job, FPGAECC_BLOCK_NONCE, *nonce, bits,
			       FPGAECC_HW_STATUS_NONCE_RANGE);
	} else if (job->status == FPGAECC_HW_STATUS_PENDING) {
		/* For a retry. It does not cross the bus if the device holds the curve. */
		fpgaecc_hw_put(job, FPGAECC_BLOCK_CURVE_N, curve->n, bits,
			       FPGAECC_HW_STATUS_BAD_CURVE);
		draw_nonce(job, curve->n);
		job->conclude = retry_with_fresh_nonce;
	}
	if (fpgaecc_hw_blinds_on_trust(job, curve)) {
		fpgaecc_hw_put_point(job, FPGAECC_BLOCK_POINT_X, curve, NULL);
		fpgaecc_hw_check_order_first(job, curve);
	}
}

/* The device only computes x mod n. The verdict is the host's, so no stuck bit can give it. */
static void compare_with_r(struct fpgaecc_hw_job *job)
{
	uint32_t any = 0, difference = 0;

	if (job->status == FPGAECC_HW_STATUS_AT_INFINITY) {
		job->status = FPGAECC_HW_STATUS_BAD_SIGNATURE;
	}
	if (job->status != FPGAECC_HW_STATUS_OK) {
		return;
	}
	for (size_t i = 0; i < job->words[FPGAECC_BLOCK_RESULT_X]; i++) {
		const uint32_t r = fpgaecc_hw_word(job, FPGAECC_BLOCK_SIGNATURE_R, i);

		any |= r;
		difference |= r ^ fpgaecc_hw_word(job, FPGAECC_BLOCK_RESULT_X, i);
	}
	/* The device refuses r = 0. Were that check lost, a result of all zeros would match. */
	if (!any) {
		job->status = FPGAECC_HW_STATUS_SIGNATURE_RANGE;
	} else if (difference) {
		job->status = FPGAECC_HW_STATUS_BAD_SIGNATURE;
	}
}

void fpgaecc_hw_ecdsa_verify(struct fpgaecc_hw_job *job, const struct fpgaecc_hw_curve *curve,
			     const struct fpgaecc_hw_point *public_key,
			     struct fpgaecc_hw_int digest, struct fpgaecc_hw_int r,
			     struct fpgaecc_hw_int s)
{
	const size_t bits = curve->order_bits;

	fpgaecc_hw_require(job, public_key != NULL, FPGAECC_HW_STATUS_NULL_POINTER);
	put_common(job, FPGAECC_HW_OP_ECDSA_VERIFY, curve, digest);
	fpgaecc_hw_put_point(job, FPGAECC_BLOCK_POINT_X, curve, public_key);
	fpgaecc_hw_put(job, FPGAECC_BLOCK_SIGNATURE_R, r, bits, FPGAECC_HW_STATUS_SIGNATURE_RANGE);
	fpgaecc_hw_put(job, FPGAECC_BLOCK_SIGNATURE_S, s, bits, FPGAECC_HW_STATUS_SIGNATURE_RANGE);
	fpgaecc_hw_fetch(job, FPGAECC_BLOCK_RESULT_X, bits);
	job->conclude = compare_with_r;
}
