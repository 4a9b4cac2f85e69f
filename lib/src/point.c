/* SPDX-License-Identifier: MIT */
/* Point validation, and scalar multiplication in its guises: key generation and ECDH. */
#include "device.h"
#include "operation.h"

fpgaecc_status fpgaecc_supports_curve(fpgaecc_device *device, const fpgaecc_curve *curve)
{
	if (!device || !curve) {
		return FPGAECC_ERR_ARGUMENT;
	}
	return fpgaecc_status_of(fpgaecc_hw_admit_curve(describe_afresh(device),
							FPGAECC_HW_OP_POINT_MUL, &curve->hw));
}

static unsigned int cofactor_option(uint32_t flags)
{
	return flags & FPGAECC_COFACTOR ? FPGAECC_HW_TIMES_COFACTOR : 0;
}

/* A null point stands for the base point. y is left alone with the option X_ONLY. */
static void multiply(fpgaecc_job *operation, uint8_t *x, uint8_t *y, size_t len,
		     const fpgaecc_curve *curve, struct fpgaecc_hw_int scalar,
		     const struct fpgaecc_hw_point *point, unsigned int options)
{
	fpgaecc_hw_point_mul(&operation->hw, &curve->hw, scalar, point, options);
	if (curve->hw.binary) {
		fpgaecc_hw_fetch(&operation->hw, FPGAECC_BLOCK_CORE_CYCLES, 32);
	}
	fpgaecc_operation_output(operation, FPGAECC_BLOCK_RESULT_X, x, len, curve->hw.field_bits);
	if (!(options & FPGAECC_HW_X_ONLY)) {
		fpgaecc_operation_output(operation, FPGAECC_BLOCK_RESULT_Y, y, len,
					 curve->hw.field_bits);
	}
}

fpgaecc_status fpgaecc_point_mul(fpgaecc_device *device, uint8_t *result_x, uint8_t *result_y,
				 size_t result_len, const fpgaecc_curve *curve,
				 const uint8_t *scalar, size_t scalar_len, const uint8_t *x,
				 const uint8_t *y, size_t point_len, uint32_t flags,
				 fpgaecc_job **job)
{
	struct call call = call_of(device, flags, FPGAECC_COFACTOR | FPGAECC_MASKED, job);
	const struct fpgaecc_hw_point point = point_of(x, y, point_len);

	for (fpgaecc_job *operation; (operation = fpgaecc_call_next(&call));) {
		if (operation_require(operation, curve != NULL, FPGAECC_ERR_ARGUMENT)) {
			multiply(operation, result_x, result_y, result_len, curve,
				 fpgaecc_hw_int(scalar, scalar_len),
				 x || y || point_len ? &point : NULL, cofactor_option(flags));
		}
	}
	return call.status;
}

fpgaecc_status fpgaecc_point_check(fpgaecc_device *device, const fpgaecc_curve *curve,
				   const uint8_t *x, const uint8_t *y, size_t point_len,
				   uint32_t flags, fpgaecc_job **job)
{
	struct call call = call_of(device, flags, FPGAECC_CHECK_SUBGROUP, job);
	const struct fpgaecc_hw_point point = point_of(x, y, point_len);

	for (fpgaecc_job *operation; (operation = fpgaecc_call_next(&call));) {
		if (operation_require(operation, curve != NULL, FPGAECC_ERR_ARGUMENT)) {
			fpgaecc_hw_point_check(&operation->hw, &curve->hw, &point);
		}
	}
	return call.status;
}

fpgaecc_status fpgaecc_ec_derive_public(fpgaecc_device *device, uint8_t *x, uint8_t *y,
					size_t point_len, const fpgaecc_ec_key *key, uint32_t flags,
					fpgaecc_job **job)
{
	struct call call = call_of(device, flags, FPGAECC_MASKED, job);

	for (fpgaecc_job *operation; (operation = fpgaecc_call_next(&call));) {
		if (require_private_key(operation, key)) {
			const struct fpgaecc_hw_point known =
				point_of(key->x, key->y, coordinate_len(key->curve));

			/* A stored key knows its public key, and 1 times that is the answer. */
			multiply(operation, x, y, point_len, key->curve,
				 key->stored ? fpgaecc_hw_int("\1", 1) : scalar_of(key),
				 key->stored ? &known : NULL, 0);
		}
	}
	return call.status;
}

static void generate_key(fpgaecc_job *operation, const fpgaecc_curve *curve)
{
	fpgaecc_ec_key *key = fpgaecc_ec_key_create(curve);

	operation->key = key;
	if (operation_require(operation, key != NULL, FPGAECC_ERR_NO_MEMORY) &&
	    operation_require(operation,
			      fpgaecc_hw_int_draw(key->scalar, curve->hw.n, operation->hw.random),
			      FPGAECC_ERR_RANDOM)) {
		key->has_private = true;
		key->has_public = true;
		multiply(operation, key->x, key->y, coordinate_len(curve), curve, scalar_of(key),
			 NULL, 0);
	}
}

fpgaecc_status fpgaecc_ec_keygen(fpgaecc_device *device, fpgaecc_ec_key **key,
				 const fpgaecc_curve *curve, uint32_t flags, fpgaecc_job **job)
{
	struct call call = call_of(device, flags, FPGAECC_MASKED, job);

	if (key) {
		*key = NULL;
	}
	for (fpgaecc_job *operation; (operation = fpgaecc_call_next(&call));) {
		if (operation_require(operation, key && curve, FPGAECC_ERR_ARGUMENT)) {
			operation->key_output = key;
			generate_key(operation, curve);
		}
	}
	return call.status;
}

/* A peer outside the subgroup would learn the key modulo the cofactor from the secret. */
static unsigned int check_option(const fpgaecc_curve *curve, uint32_t flags)
{
	return curve->has_prime_order || flags & (FPGAECC_COFACTOR | FPGAECC_PEER_VALIDATED)
		       ? 0
		       : FPGAECC_HW_CHECK_FIRST;
}

fpgaecc_status fpgaecc_ecdh(fpgaecc_device *device, uint8_t *secret, size_t secret_len,
			    const fpgaecc_ec_key *key, const uint8_t *peer_x, const uint8_t *peer_y,
			    size_t peer_len, uint32_t flags, fpgaecc_job **job)
{
	struct call call = call_of(device, flags,
				   FPGAECC_COFACTOR | FPGAECC_PEER_VALIDATED | FPGAECC_MASKED, job);
	const struct fpgaecc_hw_point peer = point_of(peer_x, peer_y, peer_len);

	for (fpgaecc_job *operation; (operation = fpgaecc_call_next(&call));) {
		if (require_private_key(operation, key)) {
			multiply(operation, secret, NULL, secret_len, key->curve, scalar_of(key),
				 &peer,
				 cofactor_option(flags) | check_option(key->curve, flags) |
					 FPGAECC_HW_X_ONLY);
			fpgaecc_operation_send_to_key(
				operation, key->stored,
				flags & FPGAECC_COFACTOR ? FPGAECC_IOC_COFACTOR_ECDH
							 : FPGAECC_IOC_ECDH,
				(const struct fpgaecc_hw_int[]){ peer.x, peer.y }, 2,
				coordinate_len(key->curve));
		}
	}
	return call.status;
}
