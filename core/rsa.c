/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* RSA keys and the two RSA operations. The lengths of the primes count as public. */
#include "operations.h"

#define MAX_CRT_PRIME_BITS ((FPGAECC_BLOCK_CRT_Q - FPGAECC_BLOCK_CRT_P) * FPGAECC_BLOCK_BYTES * 8)

bool fpgaecc_hw_set_part(struct fpgaecc_hw_part *part, struct fpgaecc_hw_int value, size_t bits)
{
	if (bits > FPGAECC_HW_MAX_MODULUS_BITS || !fpgaecc_hw_int_fits(value, bits)) {
		return false;
	}
	part->bits = (uint16_t)bits;
	fpgaecc_hw_int_copy(part->data, FPGAECC_HW_BYTES(bits), value);
	return true;
}

static unsigned int set_crt_parts(struct fpgaecc_hw_rsa_key *key,
				  const struct fpgaecc_hw_rsa_numbers *from)
{
	const int given = (from->p.len > 0) + (from->q.len > 0) + (from->dp.len > 0) +
			  (from->dq.len > 0) + (from->qinv.len > 0);
	const size_t p_bits = fpgaecc_hw_int_bits(from->p);
	const size_t q_bits = fpgaecc_hw_int_bits(from->q);
	bool in_range;

	if (given != 5) {
		return given == 0 ? FPGAECC_HW_STATUS_OK : FPGAECC_HW_STATUS_BAD_KEY;
	}
	if (!fpgaecc_hw_int_is_modulus(from->p) || !fpgaecc_hw_int_is_modulus(from->q)) {
		return FPGAECC_HW_STATUS_BAD_MODULUS;
	}
	in_range = p_bits <= key->n.bits && q_bits <= key->n.bits &&
		   fpgaecc_hw_set_part(&key->p, from->p, p_bits) &&
		   fpgaecc_hw_set_part(&key->q, from->q, q_bits) &&
		   fpgaecc_hw_set_part(&key->dp, from->dp, p_bits) &&
		   fpgaecc_hw_set_part(&key->dq, from->dq, q_bits) &&
		   fpgaecc_hw_set_part(&key->qinv, from->qinv, p_bits);
	return in_range ? FPGAECC_HW_STATUS_OK : FPGAECC_HW_STATUS_BAD_KEY;
}

static unsigned int set_parts(struct fpgaecc_hw_rsa_key *key,
			      const struct fpgaecc_hw_rsa_numbers *from)
{
	if (!fpgaecc_hw_int_is_modulus(from->n)) {
		return FPGAECC_HW_STATUS_BAD_MODULUS;
	}
	if (!fpgaecc_hw_set_part(&key->n, from->n, fpgaecc_hw_int_bits(from->n)) ||
	    !fpgaecc_hw_set_part(&key->e, from->e, fpgaecc_hw_int_bits(from->e))) {
		return FPGAECC_HW_STATUS_BAD_SIZE;
	}
	if (key->e.bits == 0 ||
	    (from->d.len > 0 && !fpgaecc_hw_set_part(&key->d, from->d, key->n.bits))) {
		return FPGAECC_HW_STATUS_BAD_KEY;
	}
	return set_crt_parts(key, from);
}

unsigned int fpgaecc_hw_rsa_set_key(struct fpgaecc_hw_rsa_key *key,
				    const struct fpgaecc_hw_rsa_numbers *numbers)
{
	const unsigned int status = set_parts(key, numbers);

	if (status != FPGAECC_HW_STATUS_OK) {
		fpgaecc_hw_erase(key, sizeof *key);
	}
	return status;
}

static void put_part(struct fpgaecc_hw_job *job, unsigned int block,
		     const struct fpgaecc_hw_part *part)
{
	fpgaecc_hw_put(job, block, fpgaecc_hw_part(part), part->bits, FPGAECC_HW_STATUS_BAD_KEY);
}

/* What every RSA job has. */
static void put_public(struct fpgaecc_hw_job *job, uint8_t opcode,
		       const struct fpgaecc_hw_rsa_key *key, struct fpgaecc_hw_int input)
{
	job->command.size[0] = key->n.bits;
	job->command.size[1] = key->e.bits;
	fpgaecc_hw_set_opcode(job, opcode);
	put_part(job, FPGAECC_BLOCK_MODULUS, &key->n);
	put_part(job, FPGAECC_BLOCK_EXPONENT, &key->e);
	fpgaecc_hw_put(job, FPGAECC_BLOCK_INPUT, input, key->n.bits,
		       FPGAECC_HW_STATUS_OPERAND_RANGE);
	fpgaecc_hw_fetch(job, FPGAECC_BLOCK_RESULT, key->n.bits);
}

void fpgaecc_hw_rsa_public(struct fpgaecc_hw_job *job, const struct fpgaecc_hw_rsa_key *key,
			   struct fpgaecc_hw_int input)
{
	job->command.flags |= FPGAECC_HW_FLAG(PUBLIC_EXPONENT);
	put_public(job, FPGAECC_HW_OP_MOD_EXP, key, input);
}

static bool primes_fit_the_slot(const struct fpgaecc_hw_rsa_key *key)
{
	return key->p.bits <= MAX_CRT_PRIME_BITS && key->q.bits <= MAX_CRT_PRIME_BITS;
}

static bool takes_primes(const struct fpgaecc_hw_description *device,
			 const struct fpgaecc_hw_rsa_key *key)
{
	const struct fpgaecc_hw_command command = {
		.opcode = FPGAECC_HW_OP_RSA_CRT,
		.size = { key->n.bits, key->e.bits, key->p.bits, key->q.bits },
	};

	return key->p.bits > 0 && primes_fit_the_slot(key) &&
	       (!device || fpgaecc_hw_admit(device, &command) == FPGAECC_HW_STATUS_OK);
}

void fpgaecc_hw_rsa_private(struct fpgaecc_hw_job *job, const struct fpgaecc_hw_rsa_key *key,
			    struct fpgaecc_hw_int input)
{
	if (key->d.bits > 0 && !takes_primes(job->device, key)) {
		job->command.size[2] = key->d.bits;
		put_public(job, FPGAECC_HW_OP_RSA_PRIVATE, key, input);
		put_part(job, FPGAECC_BLOCK_PRIVATE_EXPONENT, &key->d);
		return;
	}
	fpgaecc_hw_require(job, key->p.bits > 0, FPGAECC_HW_STATUS_NO_PRIVATE_KEY);
	fpgaecc_hw_require(job, primes_fit_the_slot(key), FPGAECC_HW_STATUS_BAD_SIZE);
	job->command.size[2] = key->p.bits;
	job->command.size[3] = key->q.bits;
	put_public(job, FPGAECC_HW_OP_RSA_CRT, key, input);
	put_part(job, FPGAECC_BLOCK_CRT_P, &key->p);
	put_part(job, FPGAECC_BLOCK_CRT_Q, &key->q);
	put_part(job, FPGAECC_BLOCK_CRT_DP, &key->dp);
	put_part(job, FPGAECC_BLOCK_CRT_DQ, &key->dq);
	put_part(job, FPGAECC_BLOCK_CRT_QINV, &key->qinv);
}
