/* SPDX-License-Identifier: MIT */
/* Finite-field Diffie-Hellman's one exponentiation. */
#include "number.h"
#include "offload.h"
#include "policy.h"
#include "power.h"

/* A key drawn from the full range is this many bits short with negligible probability. */
enum {
	CLASS_GAP_BITS = 128
};

/* Covers the short keys that RFC 7919 advises: 225, 275 and 325 bits for 2,048 to 4,096. */
static int short_key_bits(const BIGNUM *p)
{
	return 128 + BN_num_bits(p) / 16;
}

/*
 * The public length at which the private key is processed. Most keys are far shorter than p, and
 * padding them to p would cost eight times the cycles, but OpenSSL does not record how a key was
 * drawn. So the length is one of a few that the group fixes. They lie so far apart that the choice
 * shows how the key was made, not what it is.
 */
static int exponent_bits(const BIGNUM *private_key, const offload_dh_group *group)
{
	int full = BN_num_bits(group->p);

	if (group->q != NULL && number_fits(private_key, BN_num_bits(group->q))) {
		full = BN_num_bits(group->q);
	}
	const int reduced =
		group->private_bits > 0 ? group->private_bits : short_key_bits(group->p);
	return reduced <= full - CLASS_GAP_BITS && number_fits(private_key, reduced) ? reduced
										     : full;
}

offload_result offload_dh_power(BIGNUM *result, const BIGNUM *base, const BIGNUM *private_key,
				const offload_dh_group *group)
{
	if (!offload_is_chosen(OFFLOAD_DH)) {
		return OFFLOAD_SOFTWARE;
	}
	const int bits = exponent_bits(private_key, group);

	return offload_settle(power_secret(result, base, private_key, bits, group->p), OFFLOAD_DH,
			      "DH");
}
