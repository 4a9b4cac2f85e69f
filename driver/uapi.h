/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Converts between the UAPI's structures and the driver's. Each returns 0 or an error. */
#ifndef FPGAECC_UAPI_H
#define FPGAECC_UAPI_H

#include <linux/fpgaecc.h>

#include "fpgaecc.h"

/* Begins @job, checks @in and copies its operands from user memory. Wipe @job in any case. */
int fpgaecc_import_job(struct fpgaecc_hw_job *job, const struct fpgaecc_ioc_job *in);

/* @err is what the job's completion got. */
int fpgaecc_export_outcome(struct fpgaecc_ioc_outcome __user *to, const struct fpgaecc_hw_job *job,
			   u64 id, int err);

int fpgaecc_export_info(struct fpgaecc_ioc_info __user *to, const struct fpgaecc_device *fdev,
			u64 token, u32 max_jobs);

int fpgaecc_export_counters(struct fpgaecc_ioc_counters __user *to,
			    const struct fpgaecc_device *fdev, u64 token);

#endif
