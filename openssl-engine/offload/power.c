/* SPDX-License-Identifier: MIT */
/* Modular exponentiation, for RSA's public operation and for Diffie-Hellman. */
#include "device.h"
#include "offload.h"
#include "pause.h"
#include "policy.h"

static fpgaecc_status power(number *value, const number *exponent, const number *modulus,
			    uint32_t flags)
{
	fpgaecc_status status = FPGAECC_OK;

	for (attempt a = { 0 }; attempt_next(&a, &status);) {
		status = fpgaecc_mod_exp(a.device, value->data, value->len, value->data, value->len,
					 exponent->data, exponent->len, modulus->data, modulus->len,
					 flags, a.job);
	}
	return status;
}

fpgaecc_status offload_public_power(number *value, const number *exponent, const number *modulus)
{
	return power(value, exponent, modulus, FPGAECC_PUBLIC_EXPONENT);
}

fpgaecc_status offload_signature_power(number *value, const number *exponent, const number *modulus)
{
	return power(value, exponent, modulus, FPGAECC_PUBLIC_EXPONENT | FPGAECC_VERIFYING);
}

fpgaecc_status offload_secret_power(number *value, const BIGNUM *exponent, int exponent_bits,
				    const number *modulus)
{
	fpgaecc_status status = BN_is_negative(exponent) ? FPGAECC_ERR_KEY : FPGAECC_OK;
	number padded;
	guard padded_guard;

	guard_secret(&padded_guard, &padded, sizeof padded);
	number_pad(&status, &padded, exponent, bytes_for_bits((size_t)exponent_bits),
		   FPGAECC_ERR_TOO_LARGE);
	if (status == FPGAECC_OK) {
		status = power(value, &padded, modulus, offload_secret_flags());
	}
	guard_end(&padded_guard);
	return status;
}
