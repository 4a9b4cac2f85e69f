/* SPDX-License-Identifier: MIT */
/* The three operations of FIPS 203. */
#include "device.h"
#include "offload.h"

fpgaecc_status offload_mlkem_keygen(uint8_t *private_key, uint8_t *public_key, uint32_t set,
				    const uint8_t seed[FPGAECC_MLKEM_SEED_BYTES])
{
	fpgaecc_status status = FPGAECC_OK;

	for (attempt a = { 0 }; attempt_next(&a, &status);) {
		status = fpgaecc_mlkem_keygen(
			a.device, private_key, FPGAECC_MLKEM_PRIVATE_KEY_BYTES(set), public_key,
			FPGAECC_MLKEM_PUBLIC_KEY_BYTES(set), set, seed, 0, a.job);
	}
	return status;
}

fpgaecc_status offload_mlkem_encaps(uint8_t secret[FPGAECC_MLKEM_SECRET_BYTES], uint8_t *ciphertext,
				    uint32_t set, const uint8_t *public_key,
				    const uint8_t message[FPGAECC_MLKEM_MESSAGE_BYTES])
{
	fpgaecc_status status = FPGAECC_OK;

	for (attempt a = { 0 }; attempt_next(&a, &status);) {
		status = fpgaecc_mlkem_encaps(
			a.device, secret, ciphertext, FPGAECC_MLKEM_CIPHERTEXT_BYTES(set), set,
			public_key, FPGAECC_MLKEM_PUBLIC_KEY_BYTES(set), message, 0, a.job);
	}
	return status;
}

fpgaecc_status offload_mlkem_decaps(uint8_t secret[FPGAECC_MLKEM_SECRET_BYTES], uint32_t set,
				    const uint8_t *private_key, const uint8_t *ciphertext)
{
	fpgaecc_status status = FPGAECC_OK;

	for (attempt a = { 0 }; attempt_next(&a, &status);) {
		status = fpgaecc_mlkem_decaps(a.device, secret, set, private_key,
					      FPGAECC_MLKEM_PRIVATE_KEY_BYTES(set), ciphertext,
					      FPGAECC_MLKEM_CIPHERTEXT_BYTES(set), 0, a.job);
	}
	return status;
}
