/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * Comparison, copying and random generation of big-endian integers. The device does all arithmetic.
 * The time taken depends only on lengths, unless a comment says otherwise.
 */
#ifndef FPGAECC_CORE_INTEGER_H
#define FPGAECC_CORE_INTEGER_H

#include "port.h"

/* An integer may have leading zeros, and an empty one is 0. */
struct fpgaecc_hw_int {
	const uint8_t *data;
	size_t len;
};

/* A source of secret random bytes. fill() returns 0, or nonzero on failure. */
struct fpgaecc_hw_random {
	void *context;
	int (*fill)(void *context, uint8_t *out, size_t len);
};

static inline struct fpgaecc_hw_int fpgaecc_hw_int(const void *data, size_t len)
{
	return (struct fpgaecc_hw_int){ data, len };
}

/* False for a null pointer with a nonzero length, which the other functions do not accept. */
static inline bool fpgaecc_hw_int_readable(struct fpgaecc_hw_int value)
{
	return value.data || value.len == 0;
}

/* These two reveal the bit length, and nothing else. The length saturates at 2^27 bits. */
struct fpgaecc_hw_int fpgaecc_hw_int_trim(struct fpgaecc_hw_int value);
size_t fpgaecc_hw_int_bits(struct fpgaecc_hw_int value);

/* The return values of these functions are treated as public. */
bool fpgaecc_hw_int_fits(struct fpgaecc_hw_int value, size_t bits);
bool fpgaecc_hw_int_less(struct fpgaecc_hw_int left, struct fpgaecc_hw_int right);
/* 1 <= value < order */
bool fpgaecc_hw_int_is_scalar(struct fpgaecc_hw_int value, struct fpgaecc_hw_int order);
/* Odd and above 1. */
bool fpgaecc_hw_int_is_modulus(struct fpgaecc_hw_int value);

/* Writes the low out_len bytes of the value, padded with zeros. The two may not overlap. */
void fpgaecc_hw_int_copy(uint8_t *out, size_t out_len, struct fpgaecc_hw_int value);

/*
 * Convert to and from the device's format: 32-bit words, least significant first. The value is
 * truncated or padded to fit.
 */
void fpgaecc_hw_int_to_words(uint32_t *words, size_t count, struct fpgaecc_hw_int value);
void fpgaecc_hw_int_from_words(uint8_t *out, size_t out_len, const uint32_t *words, size_t count);

/*
 * Generates a uniform random scalar in [1, order), as order.len bytes. The order must be above 1
 * and have no leading zero byte. If the random source fails, zeroes the scalar and returns false.
 */
bool fpgaecc_hw_int_draw(uint8_t *scalar, struct fpgaecc_hw_int order,
			 const struct fpgaecc_hw_random *random);

#endif
