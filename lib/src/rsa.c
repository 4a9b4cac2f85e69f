/* SPDX-License-Identifier: MIT */
/* RSA keys and the two RSA operations. */
#include <string.h>

#include "operation.h"
#include "rsa.h"
#include "secret_memory.h"
#include "sized.h"

fpgaecc_status fpgaecc_rsa_key_new(fpgaecc_rsa_key **key, const fpgaecc_rsa_params *params,
				   uint32_t flags)
{
	fpgaecc_rsa_params ours;

	if (!key) {
		return FPGAECC_ERR_ARGUMENT;
	}
	*key = NULL;
	if (fpgaecc_sized_import(&ours, sizeof ours, params) != FPGAECC_OK ||
	    !ALL_READABLE(ours.n, ours.e, ours.d, ours.p, ours.q, ours.dp, ours.dq, ours.qinv)) {
		return FPGAECC_ERR_ARGUMENT;
	}
	if (flags) {
		return FPGAECC_ERR_FLAGS;
	}
	fpgaecc_rsa_key *created = fpgaecc_secret_alloc(sizeof *created);
	if (!created) {
		return FPGAECC_ERR_NO_MEMORY;
	}
	memset(created, 0, sizeof *created);

	const struct fpgaecc_hw_rsa_numbers numbers = {
		int_of(ours.n), int_of(ours.e),	 int_of(ours.d),  int_of(ours.p),
		int_of(ours.q), int_of(ours.dp), int_of(ours.dq), int_of(ours.qinv),
	};
	const unsigned int status = fpgaecc_hw_rsa_set_key(&created->hw, &numbers);
	if (status == FPGAECC_HW_STATUS_OK) {
		*key = created;
	} else {
		fpgaecc_rsa_key_free(created);
	}
	return fpgaecc_status_of(status);
}

void fpgaecc_rsa_key_free(fpgaecc_rsa_key *key)
{
	if (key) {
		explicit_bzero(key, sizeof *key);
		fpgaecc_secret_free(key, sizeof *key);
	}
}

size_t fpgaecc_rsa_key_bits(const fpgaecc_rsa_key *key)
{
	return key ? key->hw.n.bits : 0;
}

fpgaecc_status fpgaecc_rsa_public(fpgaecc_device *device, uint8_t *result, size_t result_len,
				  const fpgaecc_rsa_key *key, const uint8_t *input,
				  size_t input_len, uint32_t flags, fpgaecc_job **job)
{
	struct call call = call_of(device, flags, FPGAECC_VERIFYING, job);

	for (fpgaecc_job *operation; (operation = fpgaecc_call_next(&call));) {
		if (operation_require(operation, key != NULL, FPGAECC_ERR_ARGUMENT)) {
			fpgaecc_hw_rsa_public(&operation->hw, &key->hw,
					      fpgaecc_hw_int(input, input_len));
			fpgaecc_operation_output(operation, FPGAECC_BLOCK_RESULT, result,
						 result_len, key->hw.n.bits);
		}
	}
	return call.status;
}

fpgaecc_status fpgaecc_rsa_private(fpgaecc_device *device, uint8_t *result, size_t result_len,
				   const fpgaecc_rsa_key *key, const uint8_t *input,
				   size_t input_len, uint32_t flags, fpgaecc_job **job)
{
	struct call call = call_of(device, flags, FPGAECC_MASKED, job);

	for (fpgaecc_job *operation; (operation = fpgaecc_call_next(&call));) {
		if (operation_require(operation, key != NULL, FPGAECC_ERR_ARGUMENT)) {
			const struct fpgaecc_hw_int block = fpgaecc_hw_int(input, input_len);

			fpgaecc_hw_rsa_private(&operation->hw, &key->hw, block);
			fpgaecc_operation_send_to_key(operation, key->stored, FPGAECC_IOC_RSA,
						      &block, 1, FPGAECC_HW_BYTES(key->hw.n.bits));
			fpgaecc_operation_output(operation, FPGAECC_BLOCK_RESULT, result,
						 result_len, key->hw.n.bits);
		}
	}
	return call.status;
}
