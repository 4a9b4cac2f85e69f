/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Runs one crypto API request on a device. The job core builds the job. */
#ifndef FPGAECC_CRYPTO_WORK_H
#define FPGAECC_CRYPTO_WORK_H

#include <linux/scatterlist.h>

#include "core/operations.h"
#include "fpgaecc.h"

/**
 * struct fpgaecc_work - the memory of one operation
 * @req: the request, whose job has been initialised by fpgaecc_hw_begin()
 * @fdev: the device that must run it, or NULL for any
 * @bytes: bounce buffer between the job and the caller's scatterlists
 */
struct fpgaecc_work {
	struct fpgaecc_request req;
	struct fpgaecc_device *fdev;
	u8 bytes[FPGAECC_HW_MAX_MODULUS_BYTES];
};

/* The kernel's random number generator. Blocks until it is seeded. */
extern const struct fpgaecc_hw_random fpgaecc_kernel_random;

/* Returns the module parameter "masked". */
bool fpgaecc_masking(void);

/*
 * Calls @attempt with a newly initialised job. Returns @attempt's return value, or
 * -ENOMEM. @attempt must write no output unless it succeeds.
 *
 * If @private_key and the module parameter "masked" are both set, the job is masked,
 * and runs only on a device that supports masking.
 */
int fpgaecc_work_try(int (*attempt)(struct fpgaecc_work *work, void *context), void *context,
		     bool private_key);

/* Copies the start of @src to @work->bytes. Returns false if either is shorter than @len. */
bool fpgaecc_work_read(struct fpgaecc_work *work, struct scatterlist *src, size_t len);

/*
 * Copies @len bytes of @work->bytes to @dst. If @dst is too short, returns false and
 * leaves it unchanged.
 */
bool fpgaecc_work_write(struct fpgaecc_work *work, struct scatterlist *dst, size_t len);

/*
 * Runs the job, with any retries that the job core requests. Each run uses @work->fdev
 * if set, or else the least loaded device. Returns 0 if there is a result, or:
 *
 * -EKEYREJECTED  the signature is invalid
 * -EBADMSG       r or s is out of range
 * -EINVAL        any other bad operand
 * -ENODEV        there is no device, or none that supports this key
 * -EIO           a fault, or a result that failed its check
 * -ETIMEDOUT     the job timed out
 * -EINTR         the caller has been killed
 */
int fpgaecc_work_run(struct fpgaecc_work *work);

/*
 * Whether a private-key request that returned @err falls back to software. It does only
 * if masking is off and the error is due to the key or the device, so a peer cannot force
 * a fallback. @name is used in the log message.
 */
bool fpgaecc_secret_falls_back(const char *name, int err);

#endif
