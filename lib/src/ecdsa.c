/* SPDX-License-Identifier: MIT */
/* ECDSA signing and verification. */
#include "operation.h"

static fpgaecc_status sign(fpgaecc_device *device, uint8_t *r, uint8_t *s, size_t len,
			   const fpgaecc_ec_key *key, struct fpgaecc_hw_int digest,
			   const struct fpgaecc_hw_int *nonce, uint32_t flags, fpgaecc_job **job)
{
	struct call call = call_of(device, flags, FPGAECC_MASKED, job);

	for (fpgaecc_job *operation; (operation = fpgaecc_call_next(&call));) {
		if (require_private_key(operation, key) &&
		    operation_require(operation, !nonce || !key->stored, FPGAECC_ERR_KEY_STORED)) {
			const struct fpgaecc_hw_curve *curve = &key->curve->hw;

			fpgaecc_hw_ecdsa_sign(&operation->hw, curve, scalar_of(key), digest, nonce);
			/* Only the leftmost bits count. */
			digest.len = digest.len < curve->n.len ? digest.len : curve->n.len;
			fpgaecc_operation_send_to_key(operation, key->stored, FPGAECC_IOC_ECDSA,
						      &digest, 1, 0);
			fpgaecc_operation_output(operation, FPGAECC_BLOCK_RESULT_X, r, len,
						 curve->order_bits);
			fpgaecc_operation_output(operation, FPGAECC_BLOCK_RESULT_Y, s, len,
						 curve->order_bits);
		}
	}
	return call.status;
}

fpgaecc_status fpgaecc_ecdsa_sign(fpgaecc_device *device, uint8_t *r, uint8_t *s,
				  size_t signature_len, const fpgaecc_ec_key *key,
				  const uint8_t *digest, size_t digest_len, uint32_t flags,
				  fpgaecc_job **job)
{
	return sign(device, r, s, signature_len, key, fpgaecc_hw_int(digest, digest_len), NULL,
		    flags, job);
}

fpgaecc_status fpgaecc_ecdsa_sign_with_nonce(fpgaecc_device *device, uint8_t *r, uint8_t *s,
					     size_t signature_len, const fpgaecc_ec_key *key,
					     const uint8_t *digest, size_t digest_len,
					     const uint8_t *nonce, size_t nonce_len, uint32_t flags,
					     fpgaecc_job **job)
{
	const struct fpgaecc_hw_int given = fpgaecc_hw_int(nonce, nonce_len);

	return sign(device, r, s, signature_len, key, fpgaecc_hw_int(digest, digest_len), &given,
		    flags, job);
}

fpgaecc_status fpgaecc_ecdsa_verify(fpgaecc_device *device, const fpgaecc_ec_key *key,
				    const uint8_t *digest, size_t digest_len, const uint8_t *r,
				    const uint8_t *s, size_t signature_len, uint32_t flags,
				    fpgaecc_job **job)
{
	struct call call = call_of(device, flags, 0, job);

	for (fpgaecc_job *operation; (operation = fpgaecc_call_next(&call));) {
		if (operation_require(operation, key != NULL, FPGAECC_ERR_ARGUMENT) &&
		    operation_require(operation, key->has_public, FPGAECC_ERR_NO_PUBLIC_KEY)) {
			const struct fpgaecc_hw_point point =
				point_of(key->x, key->y, coordinate_len(key->curve));

			fpgaecc_hw_ecdsa_verify(&operation->hw, &key->curve->hw, &point,
						fpgaecc_hw_int(digest, digest_len),
						fpgaecc_hw_int(r, signature_len),
						fpgaecc_hw_int(s, signature_len));
		}
	}
	return call.status;
}
