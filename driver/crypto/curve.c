// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <linux/string.h>

#include "curve.h"

/* The other curves have no name in the crypto API. */
static bool has_nist_name(const struct fpgaecc_hw_curve *curve)
{
	return strchr("PKB", curve->names[0][0]) && curve->names[0][1] == '-';
}

const struct fpgaecc_hw_curve *fpgaecc_curve_next(unsigned int *index)
{
	const struct fpgaecc_hw_curve *curve;

	do {
		curve = fpgaecc_hw_named_curve((*index)++);
	} while (curve && !has_nist_name(curve));
	return curve;
}

static struct fpgaecc_hw_point split(const struct fpgaecc_hw_curve *curve, const u8 *point)
{
	unsigned int len = fpgaecc_curve_bytes(curve);

	return (struct fpgaecc_hw_point){ { point, len }, { point + len, len } };
}

static int run_for_point(struct fpgaecc_work *work, const struct fpgaecc_hw_curve *curve,
			 unsigned int coordinates)
{
	size_t i, len = fpgaecc_curve_bytes(curve);
	int err = fpgaecc_work_run(work);

	for (i = 0; !err && i < coordinates; i++)
		fpgaecc_hw_get(&work->req.job, FPGAECC_BLOCK_RESULT_X + i, work->bytes + i * len,
			       len);
	return err;
}

int fpgaecc_curve_public_key(struct fpgaecc_work *work, const struct fpgaecc_hw_curve *curve,
			     struct fpgaecc_hw_int scalar)
{
	fpgaecc_hw_point_mul(&work->req.job, curve, scalar, NULL, 0);
	return run_for_point(work, curve, 2);
}

int fpgaecc_curve_shared_secret(struct fpgaecc_work *work, const struct fpgaecc_hw_curve *curve,
				struct fpgaecc_hw_int scalar, const u8 *peer)
{
	const struct fpgaecc_hw_point point = split(curve, peer);

	fpgaecc_hw_point_mul(&work->req.job, curve, scalar, &point,
			     FPGAECC_HW_TIMES_COFACTOR | FPGAECC_HW_X_ONLY);
	return run_for_point(work, curve, 1);
}

int fpgaecc_curve_check_point(struct fpgaecc_work *work, const struct fpgaecc_hw_curve *curve,
			      const u8 *point)
{
	const struct fpgaecc_hw_point coordinates = split(curve, point);

	/* With a cofactor of 1, every point of the curve has order n. */
	if (curve->cofactor_bits > 1)
		work->req.job.command.flags |= FPGAECC_HW_FLAG(SUBGROUP);
	fpgaecc_hw_point_check(&work->req.job, curve, &coordinates);
	return fpgaecc_work_run(work);
}

int fpgaecc_curve_verify(struct fpgaecc_work *work, const struct fpgaecc_hw_curve *curve,
			 const u8 *public_key, struct fpgaecc_hw_int digest,
			 struct fpgaecc_hw_int r, struct fpgaecc_hw_int s)
{
	const struct fpgaecc_hw_point point = split(curve, public_key);

	fpgaecc_hw_ecdsa_verify(&work->req.job, curve, &point, digest, r, s);
	return fpgaecc_work_run(work);
}
