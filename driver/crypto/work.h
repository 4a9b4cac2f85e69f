/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Takes one request of the crypto API to a device and back. The core fills in its job. */
#ifndef FPGAECC_CRYPTO_WORK_H
#define FPGAECC_CRYPTO_WORK_H

#include <linux/scatterlist.h>

#include "core/operations.h"
#include "fpgaecc.h"

/**
 * struct fpgaecc_work - the memory of one operation
 * @req: its request, whose job has been begun
 * @fdev: the device that must run it, or NULL for any
 * @bytes: stands between the job and the caller's scatterlists
 */
struct fpgaecc_work {
	struct fpgaecc_request req;
	struct fpgaecc_device *fdev;
	u8 bytes[FPGAECC_HW_MAX_MODULUS_BYTES];
};

/* The kernel's generator. It waits until that is seeded. */
extern const struct fpgaecc_hw_random fpgaecc_kernel_random;

/* The module parameter "masked". */
bool fpgaecc_masking(void);

/*
 * Calls @attempt with a job that has just been begun, and returns what it does, or
 * -ENOMEM. It must write no output unless it succeeds.
 *
 * With @private_key, "masked" applies: only a device that masks then takes the job.
 */
int fpgaecc_work_try(int (*attempt)(struct fpgaecc_work *work, void *context), void *context,
		     bool private_key);

/* Copies the start of @src to @work->bytes. Returns false if either is shorter than @len. */
bool fpgaecc_work_read(struct fpgaecc_work *work, struct scatterlist *src, size_t len);

/* Copies the start of @work->bytes to @dst. Returns false, with @dst untouched, if it is short. */
bool fpgaecc_work_write(struct fpgaecc_work *work, struct scatterlist *dst, size_t len);

/*
 * Runs the job as often as the core asks, each time on the least loaded device.
 * Returns 0 if there is a result, or:
 *
 * -EKEYREJECTED  a wrong signature
 * -EBADMSG       r or s is out of range
 * -EINVAL        any other bad operand
 * -ENODEV        there is no device, or none that takes such a key
 * -EIO           a fault, or a result that failed its check
 * -ETIMEDOUT     the job overran
 * -EINTR         the caller has been killed
 */
int fpgaecc_work_run(struct fpgaecc_work *work);

/*
 * Whether a private key's request that has ended with @err goes to the generic code.
 * It does if the key or the device is the cause, which a peer cannot bring about,
 * and masking is off. @name is for the log.
 */
bool fpgaecc_secret_falls_back(const char *name, int err);

#endif
