/* SPDX-License-Identifier: MIT */
/* RFC 7748's function on Curve25519. */
#include "device.h"
#include "offload.h"
#include "policy.h"

fpgaecc_status offload_x25519(uint8_t result[FPGAECC_X25519_BYTES],
			      const uint8_t private_key[FPGAECC_X25519_BYTES], const uint8_t *peer)
{
	const uint32_t flags = offload_secret_flags();
	fpgaecc_status status = FPGAECC_OK;

	for (attempt a = { 0 }; attempt_next(&a, &status);) {
		if (peer != NULL) {
			status = fpgaecc_x25519(a.device, result, private_key, peer, flags, a.job);
		} else {
			status = fpgaecc_x25519_derive_public(a.device, result, private_key, flags,
							      a.job);
		}
	}
	return status;
}
