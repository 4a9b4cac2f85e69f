/* SPDX-License-Identifier: MIT */
/* X25519 key generation and agreement. */
#include "operation.h"

_Static_assert(FPGAECC_X25519_BYTES == FPGAECC_HW_X25519_BYTES, "the core's length");

static void multiply(fpgaecc_job *operation, uint8_t *result, const uint8_t *private_key,
		     const uint8_t *u)
{
	fpgaecc_hw_x25519(&operation->hw, private_key, u);
	fpgaecc_operation_output_string(operation, FPGAECC_BLOCK_RESULT_X, result,
					FPGAECC_X25519_BYTES);
}

fpgaecc_status fpgaecc_x25519(fpgaecc_device *device, uint8_t secret[FPGAECC_X25519_BYTES],
			      const uint8_t private_key[FPGAECC_X25519_BYTES],
			      const uint8_t peer[FPGAECC_X25519_BYTES], uint32_t flags,
			      fpgaecc_job **job)
{
	struct call call = call_of(device, flags, FPGAECC_MASKED, job);

	for (fpgaecc_job *operation; (operation = fpgaecc_call_next(&call));) {
		multiply(operation, secret, private_key, peer);
	}
	return call.status;
}

fpgaecc_status fpgaecc_x25519_derive_public(fpgaecc_device *device,
					    uint8_t public_key[FPGAECC_X25519_BYTES],
					    const uint8_t private_key[FPGAECC_X25519_BYTES],
					    uint32_t flags, fpgaecc_job **job)
{
	return fpgaecc_x25519(device, public_key, private_key, fpgaecc_hw_x25519_base, flags, job);
}

fpgaecc_status fpgaecc_x25519_keygen(fpgaecc_device *device,
				     uint8_t private_key[FPGAECC_X25519_BYTES],
				     uint8_t public_key[FPGAECC_X25519_BYTES], uint32_t flags,
				     fpgaecc_job **job)
{
	struct call call = call_of(device, flags, FPGAECC_MASKED, job);

	for (fpgaecc_job *operation; (operation = fpgaecc_call_next(&call));) {
		if (operation_require(operation, private_key != NULL, FPGAECC_ERR_ARGUMENT)) {
			uint8_t *drawn = operation->x25519_key;

			fpgaecc_hw_draw(&operation->hw, drawn, FPGAECC_X25519_BYTES);
			operation->x25519_key_output = private_key;
			multiply(operation, public_key, drawn, fpgaecc_hw_x25519_base);
		}
	}
	return call.status;
}
