/* SPDX-License-Identifier: MIT */
/* Big-endian integers for the tool's built-in, public data. Not for secrets: not constant time. */
#ifndef FPGAECC_CLI_NUMBER_H
#define FPGAECC_CLI_NUMBER_H

#include <fpgaecc.h>

struct number {
	uint8_t data[FPGAECC_MAX_MODULUS_BITS / 8];
	size_t len;
};

/* `hex` is an even number of lower-case digits, and must fit. NULL gives a length of 0. */
void number_from_hex(struct number *number, const char *hex);

/* The product's length is the sum of the factors' lengths, and must fit in a struct number. */
void number_multiply(struct number *product, const struct number *a, const struct number *b);

static inline fpgaecc_bytes number_bytes(const struct number *number)
{
	return (fpgaecc_bytes){ number->data, number->len };
}

#endif
