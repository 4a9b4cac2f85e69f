/* SPDX-License-Identifier: MIT */
/* Compares what the driver has put in a job with OpenSSL's reading of the same bytes. */
#ifndef TESTS_FUZZ_DRIVER_OPERAND_H
#define TESTS_FUZZ_DRIVER_OPERAND_H

#include <openssl/bn.h>

#include <crypto/work.h>

#include "fuzz.h"

/* Goes by the words that would be sent. Takes over `expected`. */
static inline void require_operand(struct fpgaecc_hw_job *job, unsigned int block, BIGNUM *expected)
{
	BIGNUM *found = BN_new();

	for (unsigned int i = job->words[block]; i-- > 0;) {
		REQUIRE(BN_lshift(found, found, 32) &&
			BN_add_word(found, fpgaecc_hw_block(job, block)[i]));
	}
	REQUIRE(BN_cmp(found, expected) == 0);
	BN_free(found);
	BN_free(expected);
}

#endif
