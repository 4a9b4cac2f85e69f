/* SPDX-License-Identifier: MIT */
/* RFC 7748's function on Curve25519. */
#include "device.h"
#include "offload.h"
#include "policy.h"

_Static_assert(OFFLOAD_X25519_BYTES == FPGAECC_X25519_BYTES, "the length of a key");

offload_result offload_x25519(uint8_t *result, const uint8_t *private_key, const uint8_t *peer)
{
	const uint32_t flags = offload_secret_flags();
	fpgaecc_status status = FPGAECC_OK;

	if (!offload_is_chosen(OFFLOAD_X25519)) {
		return OFFLOAD_SOFTWARE;
	}
	for (attempt a = { 0 }; attempt_next(&a, &status);) {
		if (peer != NULL) {
			status = fpgaecc_x25519(a.device, result, private_key, peer, flags, a.job);
		} else {
			status = fpgaecc_x25519_derive_public(a.device, result, private_key, flags,
							      a.job);
		}
	}
	return offload_settle(status, OFFLOAD_X25519, "X25519");
}
