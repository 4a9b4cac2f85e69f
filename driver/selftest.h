/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#ifndef FPGAECC_SELFTEST_H
#define FPGAECC_SELFTEST_H

#include "fpgaecc.h"

/**
 * struct fpgaecc_known_answer - a job and its expected results, with numbers in hexadecimal
 * @name: for messages; NULL ends the list
 * @opcode: MOD_MUL or MOD_EXP, of two operands and a modulus; POINT_MUL, of the base
 *	point by a scalar; ECDSA_SIGN, of a key, a digest and a nonce; or MLKEM_DECAPS, of
 *	the strings of a key and a ciphertext of ML-KEM-512
 * @curve: the main name of the curve, if there is one
 * @operands: as many as @opcode takes
 * @results: one or two
 */
struct fpgaecc_known_answer {
	const char *name;
	u8 opcode;
	const char *curve;
	const char *operands[3];
	const char *results[2];
};

extern const struct fpgaecc_known_answer fpgaecc_known_answers[];

/*
 * Runs each known-answer test that @fdev supports on each of its engines, and fills in
 * its measured cycles. Nobody else may use @bus meanwhile. The device is reset first.
 * Returns 0, or an error that it has described in @fault.
 */
int fpgaecc_selftest(struct fpgaecc_device *fdev, const struct fpgaecc_hw_bus *bus, char *fault,
		     size_t size);

#endif
