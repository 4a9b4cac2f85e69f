/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Modular exponentiation on scatterlists, for RSA and Diffie-Hellman. */
#ifndef FPGAECC_CRYPTO_POWER_H
#define FPGAECC_CRYPTO_POWER_H

#include "work.h"

/*
 * Reads a number of @len bytes into @work->bytes. It may have any number of leading
 * zeros. Returns false if it is too large for a job, or @src is shorter than @len.
 */
bool fpgaecc_power_read(struct fpgaecc_work *work, struct scatterlist *src, size_t len,
			struct fpgaecc_hw_int *number);

/* Whether the job is ready to run and its input is 0, 1 or modulus - 1. */
bool fpgaecc_power_is_trivial(const struct fpgaecc_hw_job *job);

/*
 * Runs the job and writes its result, padded with leading zeros to @dst_len bytes.
 * Returns -EOVERFLOW if @dst_len is less than the modulus's length or @max_size, the
 * generic transform's maximum output size. On any error, @dst is unchanged.
 */
int fpgaecc_power_run(struct fpgaecc_work *work, struct scatterlist *dst, unsigned int dst_len,
		      unsigned int max_size);

#endif
