/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Modular powers between scatterlists, for RSA and Diffie-Hellman. */
#ifndef FPGAECC_CRYPTO_POWER_H
#define FPGAECC_CRYPTO_POWER_H

#include "work.h"

/* Whether the job's input is 0, 1 or its modulus less one, which some kernels refuse. */
bool fpgaecc_power_is_trivial(const struct fpgaecc_hw_job *job);

/*
 * Runs the job and writes its result, padded at the front to @dst_len bytes.
 * @max_size is the generic transform's: whether a result fits in less is for
 * that to say. Returns an error, with @dst untouched, if it has to take over.
 */
int fpgaecc_power_run(struct fpgaecc_work *work, struct scatterlist *dst, unsigned int dst_len,
		      unsigned int max_size);

#endif
