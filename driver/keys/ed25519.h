/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * Ed25519 signing. The device does the scalar multiplication, and the kernel does the
 * hashing before and after it. These functions may sleep.
 */
#ifndef FPGAECC_KEYS_ED25519_H
#define FPGAECC_KEYS_ED25519_H

#include "type.h"

/* The state kept between the two halves of signing. The nonce is as secret as the key. */
struct fpgaecc_signing {
	struct fpgaecc_hw_ed25519_message message;
	struct fpgaecc_hw_ed25519_scalar nonce;
};

/* Builds the job for @signing's message. Returns 0 or an error. */
int fpgaecc_key_start_signing(struct fpgaecc_hw_job *job, struct fpgaecc_signing *signing,
			      struct fpgaecc_key *stored, struct fpgaecc_device *fdev);

/* Replaces a successful job's results with the signature's R and S. Returns a status. */
unsigned int fpgaecc_key_finish_signing(struct fpgaecc_hw_job *job,
					const struct fpgaecc_signing *signing,
					const struct fpgaecc_key *stored);

#endif
