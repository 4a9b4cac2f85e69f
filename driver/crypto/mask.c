// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The module parameter "masked", for requests that compute with a private key. */
#include <linux/bits.h>
#include <linux/moduleparam.h>
#include <linux/printk.h>
#include <linux/random.h>
#include <linux/ratelimit.h>

#include "mask.h"

static bool masked;
module_param(masked, bool, 0644);
MODULE_PARM_DESC(masked, "Have the device mask the crypto API's private keys (default N)");

int fpgaecc_mask(struct fpgaecc_hw_job *job, const struct fpgaecc_curve *curve)
{
	if (!READ_ONCE(masked))
		return 0;

	job->command.flags |= BIT(FPGAECC_HW_FLAG_MASKED);
	if (curve)
		job->command.size[3] = fpgaecc_curve_put_cofactor(job, curve);
	fpgaecc_job_span(job, FPGAECC_BLOCK_RANDOM, 8 * FPGAECC_BLOCK_BYTES);
	return get_random_bytes_wait(fpgaecc_job_operand(job, FPGAECC_BLOCK_RANDOM),
				     FPGAECC_BLOCK_BYTES);
}

void fpgaecc_mask_note_fallback(const char *name)
{
	if (READ_ONCE(masked))
		pr_warn_ratelimited("fpgaecc: %s: a request goes to software, which does not mask\n",
				    name);
}
