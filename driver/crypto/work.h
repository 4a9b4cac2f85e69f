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

/*
 * Returns NULL without memory. With @private_key, the module parameter "masked"
 * applies: only a device that masks will then take the job.
 */
struct fpgaecc_work *fpgaecc_work_new(bool private_key);

/* Wipes and frees. @work may be NULL. */
void fpgaecc_work_free(struct fpgaecc_work *work);

/* Copies the start of @src to @work->bytes. Returns false if either is shorter than @len. */
bool fpgaecc_work_read(struct fpgaecc_work *work, struct scatterlist *src, size_t len);

/* Copies the start of @work->bytes to @dst. Returns false, with @dst untouched, if it is short. */
bool fpgaecc_work_write(struct fpgaecc_work *work, struct scatterlist *dst, size_t len);

/*
 * Runs the job, unless the core has refused it, and waits. Returns 0 if there is
 * a result, -EKEYREJECTED for a wrong signature, -EBADMSG for r or s out of
 * range, -EINVAL for any other bad operand, or fpgaecc_run()'s error.
 */
int fpgaecc_work_run(struct fpgaecc_work *work);

/* Call this before a private key's request goes to the generic code, which does not mask. */
void fpgaecc_note_unmasked(const char *name);

#endif
