/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Known-answer tests on the binary curves, for which the kernel has no vectors. */
#ifndef FPGAECC_CRYPTO_BINARY_TEST_H
#define FPGAECC_CRYPTO_BINARY_TEST_H

struct fpgaecc_device;

/**
 * struct fpgaecc_binary_answers - one curve's test, in hexadecimal
 * @curve: the curve's canonical name; NULL ends the list
 * @private_key: d
 * @public_key: Q = d * G
 * @shared_secret: the x coordinate of h * d * Q
 * @r: the first half of a signature by d over fpgaecc_binary_digest
 * @s: its second half
 */
struct fpgaecc_binary_answers {
	const char *curve;
	const char *private_key;
	const char *public_key;
	const char *shared_secret;
	const char *r;
	const char *s;
};

extern const char fpgaecc_binary_digest[];
extern const struct fpgaecc_binary_answers fpgaecc_binary_answers[];

/* Tests each binary curve that @fdev supports. Returns 0, or logs and returns an error. */
int fpgaecc_binary_test(struct fpgaecc_device *fdev);

#endif
