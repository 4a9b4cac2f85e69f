/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Converts between the UAPI's structures and the driver's. Each returns 0 or an error. */
#ifndef FPGAECC_UAPI_H
#define FPGAECC_UAPI_H

#include <linux/fpgaecc.h>

#include "fpgaecc.h"

/* The blocks of results that an outcome has room for, unless its request is longer. */
#define FPGAECC_OUTCOME_BLOCKS	(FPGAECC_IOC_RESULT_WORDS / FPGAECC_IOC_BLOCK_WORDS)

/* Copies from user memory, at an address that a request holds. */
int fpgaecc_copy_from_address(void *to, u64 from, size_t offset, size_t len);

/*
 * Initialises @job, checks @in and copies its operands from user memory. Wipe @job in any case.
 * A long job's data goes to @room, and is refused if that is NULL.
 */
int fpgaecc_import_job(struct fpgaecc_hw_job *job, u32 *room, const struct fpgaecc_ioc_job *in);

/* @to has room for @blocks of results. @err is what the job's completion got. */
int fpgaecc_export_outcome(struct fpgaecc_ioc_outcome __user *to, unsigned int blocks,
			   const struct fpgaecc_hw_job *job, u64 id, int err);

int fpgaecc_export_info(struct fpgaecc_ioc_info __user *to, const struct fpgaecc_device *fdev,
			u64 token, u32 max_jobs);

int fpgaecc_export_counters(struct fpgaecc_ioc_counters __user *to,
			    const struct fpgaecc_device *fdev, u64 token);

#endif
