/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The module parameter "masked", for requests that compute with a private key. */
#ifndef FPGAECC_CRYPTO_MASK_H
#define FPGAECC_CRYPTO_MASK_H

#include "curve.h"

/*
 * If the parameter is set, adds the flag and fresh randomness to one request's
 * job, which only a device that masks will then take. @curve is NULL unless the
 * job multiplies a point. This waits until the random generator is seeded; if
 * that fails, it returns the error, and the job must not be run.
 */
int fpgaecc_mask(struct fpgaecc_hw_job *job, const struct fpgaecc_curve *curve);

/* Call this before such a request goes to the generic code, which does not mask. */
void fpgaecc_mask_note_fallback(const char *name);

#endif
