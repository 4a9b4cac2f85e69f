/* SPDX-License-Identifier: MIT */
/* The operations that fpgaecc bench measures: their names, their inputs and how each is started. */
#ifndef FPGAECC_CLI_WORKLOAD_H
#define FPGAECC_CLI_WORKLOAD_H

#include "number.h"

#include <fpgaecc.h>
#include <stdbool.h>

/* What a job of a workload does. */
enum step {
	STEP_PUBLIC_KEY,
	STEP_FIXED_SIGNATURE, /* with a fixed nonce, so that verification is repeatable */
	STEP_ECDH,
	STEP_ECDSA_SIGN,
	STEP_ECDSA_VERIFY,
	STEP_RSA_SIGN,
	STEP_RSA_VERIFY,
	STEP_RSA_ENCRYPT,
	STEP_X25519_PUBLIC_KEY,
	STEP_X25519,
	STEP_ED25519_KEY,
	STEP_ED25519_SIGN,
	STEP_ED25519_VERIFY,
	STEP_MLKEM_KEYGEN,
	STEP_MLKEM_ENCAPS,
	STEP_MLKEM_DECAPS,
};

struct workload {
	char name[32];
	enum step step;
	uint32_t mlkem_set;		   /* for ML-KEM, else 0 */
	const char *curve;		   /* for ECDH and ECDSA, else NULL */
	const struct bench_keys *rsa_keys; /* for RSA, else NULL */
};

/* Both return false if there is no such workload. Indexes count from 0 without gaps. */
bool workload_by_index(struct workload *workload, size_t index);
bool workload_by_name(struct workload *workload, const char *name);

/* Whether the device supports the workload, according to its reported capabilities. */
bool workload_fits(const struct workload *workload, fpgaecc_device *device);

/* Returns the step that generates the workload's keys. Not for RSA, whose keys are built in. */
enum step workload_key_step(const struct workload *workload);

/* Whether its jobs can be masked. */
bool workload_can_be_masked(const struct workload *workload);

/* One key with its inputs and outputs, the same in every run. Several jobs may use it at once. */
struct party {
	fpgaecc_curve *curve;
	fpgaecc_ec_key *ec_key;		       /* only the private part */
	uint8_t x[FPGAECC_MAX_CURVE_BITS / 8]; /* from STEP_PUBLIC_KEY */
	uint8_t y[FPGAECC_MAX_CURVE_BITS / 8];
	fpgaecc_rsa_key *rsa_key;
	struct number secret; /* the private key on any curve */
	struct number nonce;
	uint8_t x25519_public[FPGAECC_X25519_BYTES]; /* from STEP_X25519_PUBLIC_KEY */
	struct number message;
	uint8_t r[FPGAECC_MAX_CURVE_BITS / 8]; /* from STEP_FIXED_SIGNATURE */
	uint8_t s[FPGAECC_MAX_CURVE_BITS / 8];
	struct number result;
	fpgaecc_ed25519_key *ed25519_key; /* from STEP_ED25519_KEY; it signs into `result` */
	uint32_t mlkem_set;
	uint8_t mlkem_private[FPGAECC_MLKEM_PRIVATE_KEY_BYTES(1024)]; /* from STEP_MLKEM_KEYGEN */
	uint8_t mlkem_public[FPGAECC_MLKEM_PUBLIC_KEY_BYTES(1024)];
	uint8_t ciphertext[FPGAECC_MLKEM_CIPHERTEXT_BYTES(1024)]; /* from STEP_MLKEM_ENCAPS */
};

/* Initialises party number `index` without the device. Call party_free() even on failure. */
fpgaecc_status party_init(struct party *party, const struct workload *workload, size_t index);
void party_free(struct party *party);

/* Submits one job, like any operation of the library. Key agreement is with `peer`. */
fpgaecc_status party_submit(fpgaecc_device *device, enum step step, struct party *party,
			    const struct party *peer, uint32_t flags, fpgaecc_job **job);

#endif
