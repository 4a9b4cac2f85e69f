/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* ML-KEM. The host checks lengths and moves bytes; the device checks the keys' contents. */
#include "operations.h"

static bool set_command(struct fpgaecc_hw_job *job, uint8_t opcode, uint32_t set)
{
	job->command.size[0] = (uint16_t)set;
	return fpgaecc_hw_require(job, set == 512 || set == 768 || set == 1024,
				  FPGAECC_HW_STATUS_PARAMETER_SET) &&
	       fpgaecc_hw_set_opcode(job, opcode);
}

static void put_exactly(struct fpgaecc_hw_job *job, unsigned int block,
			struct fpgaecc_hw_int string, size_t len, unsigned int length_error)
{
	if (fpgaecc_hw_require(job, string.len == len, length_error)) {
		fpgaecc_hw_put_string(job, block, string.data, len);
	}
}

static void put_seed(struct fpgaecc_hw_job *job, const uint8_t *seed, size_t len)
{
	if (seed) {
		fpgaecc_hw_put_string(job, FPGAECC_BLOCK_KEM_SEED, seed, len);
	} else if (job->status == FPGAECC_HW_STATUS_PENDING) {
		fpgaecc_hw_draw(job, fpgaecc_hw_span(job, FPGAECC_BLOCK_KEM_SEED, len / 4), len);
	}
}

void fpgaecc_hw_mlkem_keygen(struct fpgaecc_hw_job *job, uint32_t set, const uint8_t *seed)
{
	if (set_command(job, FPGAECC_HW_OP_MLKEM_KEYGEN, set)) {
		put_seed(job, seed, FPGAECC_HW_MLKEM_SEED_BYTES);
		fpgaecc_hw_fetch(job, FPGAECC_BLOCK_NEW_PRIVATE_KEY,
				 8 * FPGAECC_HW_MLKEM_PRIVATE_KEY_BYTES(set));
	}
}

void fpgaecc_hw_mlkem_encaps(struct fpgaecc_hw_job *job, uint32_t set,
			     struct fpgaecc_hw_int public_key, const uint8_t *message)
{
	if (set_command(job, FPGAECC_HW_OP_MLKEM_ENCAPS, set)) {
		put_exactly(job, FPGAECC_BLOCK_PUBLIC_KEY, public_key,
			    FPGAECC_HW_MLKEM_PUBLIC_KEY_BYTES(set), FPGAECC_HW_STATUS_KEY_LENGTH);
		put_seed(job, message, FPGAECC_HW_MLKEM_SECRET_BYTES);
		fpgaecc_hw_fetch(job, FPGAECC_BLOCK_SHARED_SECRET,
				 (size_t)8 * FPGAECC_HW_MLKEM_SECRET_BYTES);
		fpgaecc_hw_fetch(job, FPGAECC_BLOCK_NEW_CIPHERTEXT,
				 8 * FPGAECC_HW_MLKEM_CIPHERTEXT_BYTES(set));
	}
}

void fpgaecc_hw_mlkem_decaps(struct fpgaecc_hw_job *job, uint32_t set,
			     struct fpgaecc_hw_int private_key, struct fpgaecc_hw_int ciphertext)
{
	if (set_command(job, FPGAECC_HW_OP_MLKEM_DECAPS, set)) {
		put_exactly(job, FPGAECC_BLOCK_PRIVATE_KEY, private_key,
			    FPGAECC_HW_MLKEM_PRIVATE_KEY_BYTES(set), FPGAECC_HW_STATUS_KEY_LENGTH);
		put_exactly(job, FPGAECC_BLOCK_CIPHERTEXT, ciphertext,
			    FPGAECC_HW_MLKEM_CIPHERTEXT_BYTES(set),
			    FPGAECC_HW_STATUS_CIPHERTEXT_LENGTH);
		fpgaecc_hw_fetch(job, FPGAECC_BLOCK_SHARED_SECRET,
				 (size_t)8 * FPGAECC_HW_MLKEM_SECRET_BYTES);
	}
}

void fpgaecc_hw_get_mlkem_public_key(const struct fpgaecc_hw_job *job, unsigned int block,
				     uint8_t *out, size_t len)
{
	/* It follows the secret vector, which is as long as itself but for the 32 of rho. */
	const uint32_t *words = fpgaecc_hw_block(job, block) + (len - 32) / 4;

	for (size_t i = 0; i < len; i++) {
		out[i] = (uint8_t)(words[i / 4] >> 8 * (i % 4));
	}
}
