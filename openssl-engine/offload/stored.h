/* SPDX-License-Identifier: MIT */
/*
 * Keys that the driver stores. Software does not have the private part and cannot be a fallback, so
 * every failure is an error, whatever the settings. The operations follow the rules of offload.h.
 */
#ifndef OFFLOAD_STORED_H
#define OFFLOAD_STORED_H

#include <stdatomic.h>

#include "offload.h"

#define STORED_SCHEME "fpgaecc"

typedef struct stored_key {
	atomic_int references;
	fpgaecc_stored_key *handle;
	fpgaecc_stored_key_info info;
} stored_key;

/*
 * Takes "fpgaecc:NAME" or "NAME". Permission is checked here, so the key stays usable in workers
 * that drop their privileges. Returns NULL after raising an error.
 */
stored_key *stored_open(const char *uri);

/* These increment and decrement the reference count. Both ignore NULL. */
stored_key *stored_hold(stored_key *self);
void stored_release(stored_key *self);

void stored_report(const stored_key *self, fpgaecc_status status, const char *description);

/* Raises an error unless the status is FPGAECC_OK, and returns whether it is. */
static inline bool stored_check(const stored_key *self, fpgaecc_status status,
				const char *description)
{
	if (status != FPGAECC_OK) {
		stored_report(self, status, description);
	}
	return status == FPGAECC_OK;
}

/* Returns and clears the status of this thread's last stored-key error. FPGAECC_OK if none. */
fpgaecc_status stored_take_failure(void);

/* value = value ^ d. The driver checks the padding, so the value must not be blinded. */
fpgaecc_status stored_rsa_private(number *value, const stored_key *self);

fpgaecc_status stored_ecdsa_sign(ecdsa_signature *signature, const stored_key *self,
				 fpgaecc_bytes digest);
fpgaecc_status stored_ecdh(number *secret, const stored_key *self, const point *peer,
			   bool cofactor);

/* The flag is 0 or FPGAECC_PREHASHED. */
fpgaecc_status stored_ed25519_sign(uint8_t signature[FPGAECC_ED25519_SIGNATURE_BYTES],
				   const stored_key *self, fpgaecc_bytes message,
				   fpgaecc_bytes context, uint32_t flag);

#endif
