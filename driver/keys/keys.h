/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The interface to stored keys for the rest of the module. They need CONFIG_KEYS. */
#ifndef FPGAECC_KEYS_H
#define FPGAECC_KEYS_H

#include <linux/errno.h>
#include <linux/fpgaecc.h>

#include "fpgaecc.h"

/* The state of a stored key's job, kept until its outcome is collected. */
struct fpgaecc_key_work;

#ifdef CONFIG_KEYS

/* Called as the module loads and unloads. */
int fpgaecc_keys_init(void);
void fpgaecc_keys_exit(void);

/* Handles FPGAECC_IOC_OPEN_KEY. The caller must have checked the token. */
int fpgaecc_key_open(struct fpgaecc_ioc_open_key __user *arg);

/*
 * Like fpgaecc_import_job(), for a request that uses a stored key. The caller must free
 * *@work even on failure, and run the job again whenever it completes with the status
 * PENDING.
 */
int fpgaecc_key_import_job(struct fpgaecc_hw_job *job, struct fpgaecc_key_work **work,
			   struct fpgaecc_device *fdev, const struct fpgaecc_ioc_job *in);

/* Checks whether a completed job's result may be released. Returns 0 or an error. Sleeps. */
int fpgaecc_key_release_result(struct fpgaecc_hw_job *job, const struct fpgaecc_key_work *work);

/* NULL is ignored. */
void fpgaecc_key_free_work(struct fpgaecc_key_work *work);

#else

#define fpgaecc_keys_init()			0
#define fpgaecc_keys_exit()			do { } while (0)
#define fpgaecc_key_open(arg)			(-EINVAL)
#define fpgaecc_key_import_job(job, ...)	(fpgaecc_hw_begin(job, NULL, NULL, 0), -ENOKEY)
#define fpgaecc_key_release_result(...)		0
#define fpgaecc_key_free_work(work)		do { } while (0)

#endif

#endif
