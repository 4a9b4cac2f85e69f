// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <linux/moduleparam.h>
#include <linux/printk.h>
#include <linux/random.h>
#include <linux/ratelimit.h>
#include <linux/slab.h>
#include <linux/string.h>

#include "work.h"

static bool masked;
module_param(masked, bool, 0644);
MODULE_PARM_DESC(masked, "Mask stored keys and the crypto API's private keys (default N)");

static int fill_random(void *context, u8 *out, size_t len)
{
	return get_random_bytes_wait(out, len);
}

const struct fpgaecc_hw_random fpgaecc_kernel_random = { .fill = fill_random };

bool fpgaecc_masking(void)
{
	return READ_ONCE(masked);
}

bool fpgaecc_secret_falls_back(const char *name, int err)
{
	if (err != -ENODEV && err != -EIO && err != -ETIMEDOUT)
		return false;
	if (!fpgaecc_masking())
		return true;

	pr_warn_ratelimited("fpgaecc: %s: request failed with %d, since software cannot mask\n",
			    name, err);
	return false;
}

int fpgaecc_work_try(int (*attempt)(struct fpgaecc_work *work, void *context), void *context,
		     bool private_key)
{
	u8 flags = private_key && fpgaecc_masking() ? FPGAECC_HW_FLAG(MASKED) : 0;
	struct fpgaecc_work *work = kmalloc(sizeof(*work), GFP_KERNEL);
	int err;

	if (!work)
		return -ENOMEM;

	work->fdev = NULL;
	fpgaecc_hw_begin(&work->req.job, NULL, &fpgaecc_kernel_random, flags);
	err = attempt(work, context);
	fpgaecc_hw_wipe(&work->req.job);
	memzero_explicit(work->bytes, sizeof(work->bytes));
	kfree(work);
	return err;
}

bool fpgaecc_work_read(struct fpgaecc_work *work, struct scatterlist *src, size_t len)
{
	int nents = sg_nents_for_len(src, len);

	return len <= sizeof(work->bytes) && nents > 0 &&
	       sg_copy_to_buffer(src, nents, work->bytes, len) == len;
}

bool fpgaecc_work_write(struct fpgaecc_work *work, struct scatterlist *dst, size_t len)
{
	int nents = sg_nents_for_len(dst, len);

	return nents >= 0 && sg_copy_from_buffer(dst, nents, work->bytes, len) == len;
}

static int status_to_error(unsigned int status)
{
	switch (status) {
	case FPGAECC_HW_STATUS_OK:
		return 0;
	case FPGAECC_HW_STATUS_BAD_SIGNATURE:
		return -EKEYREJECTED;
	case FPGAECC_HW_STATUS_SIGNATURE_RANGE:
		return -EBADMSG;
	case FPGAECC_HW_STATUS_BAD_KEY:
	case FPGAECC_HW_STATUS_BAD_MODULUS:
	case FPGAECC_HW_STATUS_BAD_SIZE:
	case FPGAECC_HW_STATUS_NO_PRIVATE_KEY:
	case FPGAECC_HW_STATUS_WRONG_FIELD:
		return -ENODEV;
	case FPGAECC_HW_STATUS_CHECK_FAILED:
	case FPGAECC_HW_STATUS_NO_RANDOM:
		return -EIO;
	default:
		return -EINVAL;
	}
}

int fpgaecc_work_run(struct fpgaecc_work *work)
{
	struct fpgaecc_hw_job *job = &work->req.job;
	int err = 0;

	while (job->status == FPGAECC_HW_STATUS_PENDING) {
		struct fpgaecc_device *fdev = work->fdev ?: fpgaecc_device_find(&job->command);

		if (!fdev)
			return -ENODEV;

		fpgaecc_hw_drop_hints(&fdev->description, &job->command);
		err = fpgaecc_run(fdev, &work->req);
		if (job->overruled || job->status == FPGAECC_HW_STATUS_CHECK_FAILED ||
		    err == -EIO || err == -ETIMEDOUT)
			pr_warn_ratelimited("fpgaecc%d: a crypto API job hit a device fault\n",
					    fdev->index);
		if (!work->fdev)
			fpgaecc_device_put(fdev);
	}
	return err == -ECANCELED ? -EINTR : err ?: status_to_error(job->status);
}
