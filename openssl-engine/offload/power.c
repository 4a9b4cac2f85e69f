/* SPDX-License-Identifier: MIT */
#include "power.h"

#include <openssl/crypto.h>

#include "device.h"
#include "number.h"
#include "policy.h"

static fpgaecc_status power(BIGNUM *result, const BIGNUM *base, const BIGNUM *exponent,
			    int exponent_bits, const BIGNUM *modulus, uint32_t flags)
{
	struct {
		number modulus, value, exponent;
	} n;
	fpgaecc_status status = BN_is_negative(exponent) ? FPGAECC_ERR_KEY : FPGAECC_OK;

	number_set(&status, &n.modulus, modulus, FPGAECC_ERR_MODULUS);
	number_pad(&status, &n.value, base, n.modulus.len, FPGAECC_ERR_OPERAND_RANGE);
	number_pad(&status, &n.exponent, exponent, bytes_for_bits((size_t)exponent_bits),
		   FPGAECC_ERR_TOO_LARGE);
	for (attempt a = { 0 }; attempt_next(&a, &status);) {
		status = fpgaecc_mod_exp(a.device, n.value.data, n.value.len, n.value.data,
					 n.value.len, n.exponent.data, n.exponent.len,
					 n.modulus.data, n.modulus.len, flags, a.job);
	}
	number_get(&status, result, &n.value);
	OPENSSL_cleanse(&n, sizeof n);
	return status;
}

fpgaecc_status power_public(BIGNUM *result, const BIGNUM *base, const BIGNUM *exponent,
			    const BIGNUM *modulus)
{
	return power(result, base, exponent, BN_num_bits(exponent), modulus,
		     FPGAECC_PUBLIC_EXPONENT);
}

fpgaecc_status power_secret(BIGNUM *result, const BIGNUM *base, const BIGNUM *exponent,
			    int exponent_bits, const BIGNUM *modulus)
{
	return power(result, base, exponent, exponent_bits, modulus, offload_secret_flags());
}
