/* SPDX-License-Identifier: MIT */
/* ML-KEM key generation, encapsulation and decapsulation. */
#include "operation.h"

#define AGREE(name, set) (FPGAECC_MLKEM_##name(set) == FPGAECC_HW_MLKEM_##name(set))
#define ALL_AGREE(name) (AGREE(name, 512) && AGREE(name, 768) && AGREE(name, 1024))

_Static_assert(ALL_AGREE(PUBLIC_KEY_BYTES) && ALL_AGREE(PRIVATE_KEY_BYTES) &&
		       ALL_AGREE(CIPHERTEXT_BYTES),
	       "the core's lengths");

static struct call long_call_of(fpgaecc_device *device, uint32_t flags, fpgaecc_job **job)
{
	struct call call = call_of(device, flags, 0, job);

	call.is_long = true;
	return call;
}

/* Has a string of `len` bytes delivered to the start of a buffer. Says whether it will be. */
static bool output(fpgaecc_job *operation, unsigned block, uint8_t *buffer, size_t room, size_t len)
{
	fpgaecc_operation_output_string(operation, block, buffer, len);
	return operation_require(operation, room >= len, FPGAECC_ERR_SHORT_BUFFER);
}

fpgaecc_status fpgaecc_mlkem_keygen(fpgaecc_device *device, uint8_t *private_key,
				    size_t private_key_len, uint8_t *public_key,
				    size_t public_key_len, uint32_t set, const uint8_t *seed,
				    uint32_t flags, fpgaecc_job **job)
{
	struct call call = long_call_of(device, flags, job);

	for (fpgaecc_job *operation; (operation = fpgaecc_call_next(&call));) {
		fpgaecc_hw_mlkem_keygen(&operation->hw, set, seed);
		output(operation, FPGAECC_BLOCK_NEW_PRIVATE_KEY, private_key, private_key_len,
		       FPGAECC_MLKEM_PRIVATE_KEY_BYTES(set));
		if (output(operation, FPGAECC_BLOCK_NEW_PRIVATE_KEY, public_key, public_key_len,
			   FPGAECC_MLKEM_PUBLIC_KEY_BYTES(set))) {
			operation->output[1].get = fpgaecc_hw_get_mlkem_public_key;
		}
	}
	return call.status;
}

fpgaecc_status fpgaecc_mlkem_encaps(fpgaecc_device *device,
				    uint8_t secret[FPGAECC_MLKEM_SECRET_BYTES], uint8_t *ciphertext,
				    size_t ciphertext_len, uint32_t set, const uint8_t *public_key,
				    size_t public_key_len, const uint8_t *message, uint32_t flags,
				    fpgaecc_job **job)
{
	struct call call = long_call_of(device, flags, job);

	for (fpgaecc_job *operation; (operation = fpgaecc_call_next(&call));) {
		fpgaecc_hw_mlkem_encaps(&operation->hw, set,
					fpgaecc_hw_int(public_key, public_key_len), message);
		fpgaecc_operation_output_string(operation, FPGAECC_BLOCK_SHARED_SECRET, secret,
						FPGAECC_MLKEM_SECRET_BYTES);
		output(operation, FPGAECC_BLOCK_NEW_CIPHERTEXT, ciphertext, ciphertext_len,
		       FPGAECC_MLKEM_CIPHERTEXT_BYTES(set));
	}
	return call.status;
}

fpgaecc_status fpgaecc_mlkem_decaps(fpgaecc_device *device,
				    uint8_t secret[FPGAECC_MLKEM_SECRET_BYTES], uint32_t set,
				    const uint8_t *private_key, size_t private_key_len,
				    const uint8_t *ciphertext, size_t ciphertext_len,
				    uint32_t flags, fpgaecc_job **job)
{
	struct call call = long_call_of(device, flags, job);

	for (fpgaecc_job *operation; (operation = fpgaecc_call_next(&call));) {
		fpgaecc_hw_mlkem_decaps(&operation->hw, set,
					fpgaecc_hw_int(private_key, private_key_len),
					fpgaecc_hw_int(ciphertext, ciphertext_len));
		fpgaecc_operation_output_string(operation, FPGAECC_BLOCK_SHARED_SECRET, secret,
						FPGAECC_MLKEM_SECRET_BYTES);
	}
	return call.status;
}
