/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Modular powers between scatterlists, for RSA and Diffie-Hellman. */
#ifndef FPGAECC_CRYPTO_POWER_H
#define FPGAECC_CRYPTO_POWER_H

#include "work.h"

/*
 * Reads a number of @len bytes into @work->bytes. It may have any number of leading
 * zeros. Returns false if it is too large for a job, or @src is shorter.
 */
bool fpgaecc_power_read(struct fpgaecc_work *work, struct scatterlist *src, size_t len,
			struct fpgaecc_hw_int *number);

/* Whether the job is ready to run, with an input of 0, 1 or its modulus less one. */
bool fpgaecc_power_is_trivial(const struct fpgaecc_hw_job *job);

/*
 * Runs the job and writes its result, padded at the front to @dst_len bytes.
 * Those must be at least @max_size, the generic transform's, or the error is
 * -EOVERFLOW. Any error leaves @dst untouched.
 */
int fpgaecc_power_run(struct fpgaecc_work *work, struct scatterlist *dst, unsigned int dst_len,
		      unsigned int max_size);

#endif
