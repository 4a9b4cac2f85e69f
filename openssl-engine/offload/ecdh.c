/* SPDX-License-Identifier: MIT */
/* Elliptic-curve key generation and key agreement. */
#include <openssl/crypto.h>

#include "curve.h"
#include "device.h"
#include "offload.h"
#include "policy.h"

offload_result offload_ec_keygen(BIGNUM *private_key, EC_POINT *public_key, const EC_GROUP *group,
				 const BIGNUM *limit)
{
	if (!offload_is_chosen(OFFLOAD_EC_KEYGEN)) {
		return OFFLOAD_SOFTWARE;
	}
	curve c;
	fpgaecc_status status = curve_open(&c, group);
	BIGNUM *x = curve_temporary(&status, &c);
	BIGNUM *y = curve_temporary(&status, &c);
	number scalar;

	curve_random_scalar(&status, private_key, limit);
	number_pad(&status, &scalar, private_key, c.order_len, FPGAECC_ERR_SCALAR_RANGE);
	curve_base_multiple(&status, &c, x, y, &scalar);
	OPENSSL_cleanse(&scalar, sizeof scalar);
	/* OpenSSL checks here that the device's point is on the curve. */
	if (status == FPGAECC_OK &&
	    !EC_POINT_set_affine_coordinates(group, public_key, x, y, c.scratch)) {
		status = FPGAECC_ERR_CHECK_FAILED;
	}
	curve_close(&c);
	return offload_settle(status, OFFLOAD_EC_KEYGEN, "EC key generation");
}

offload_result offload_ecdh(uint8_t *secret, size_t secret_len, const EC_GROUP *group,
			    const BIGNUM *private_key, const EC_POINT *peer, bool cofactor)
{
	if (!offload_is_chosen(OFFLOAD_ECDH)) {
		return OFFLOAD_SOFTWARE;
	}
	const uint32_t flags = offload_secret_flags() | (cofactor ? FPGAECC_COFACTOR : 0);
	curve c;
	point q;
	fpgaecc_ec_key *key = NULL;
	fpgaecc_status status = curve_open(&c, group);

	curve_private_key(&status, &c, &key, private_key);
	curve_point(&status, &c, &q, peer);
	for (attempt a = { 0 }; attempt_next(&a, &status);) {
		status = fpgaecc_ecdh(a.device, secret, secret_len, key, q.x.data, q.y.data,
				      c.field_len, flags, a.job);
	}
	fpgaecc_ec_key_free(key);
	curve_close(&c);
	return offload_settle(status, OFFLOAD_ECDH, "ECDH");
}
