/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#include "integer.h"

#include "reveal.h"

/* Far past every limit. With a 32-bit size_t, a true count could wrap round to one that passes. */
#define MAX_COUNTED_BYTES ((size_t)1 << 24)

/* At least half the candidates pass, so only a broken source runs out of draws. */
#define MAX_DRAWS 128

/* Word `index`, counted from the least significant; zero past the end. */
static inline uint32_t word_at(struct fpgaecc_hw_int value, size_t index)
{
	uint32_t word = 0;

	if (index < value.len / 4) {
		const uint8_t *at = value.data + value.len - 4 * index - 4;

		return (uint32_t)at[0] << 24 | (uint32_t)at[1] << 16 | (uint32_t)at[2] << 8 | at[3];
	}
	for (size_t i = 0; index == value.len / 4 && i < value.len % 4; i++) {
		word = word << 8 | value.data[i];
	}
	return word;
}

static size_t words_in(struct fpgaecc_hw_int value)
{
	return value.len / 4 + (value.len % 4 != 0);
}

/* Hides a value from the optimiser, which could otherwise leave a loop once the answer is known. */
static uint32_t opaque(uint32_t value)
{
	__asm__("" : "+r"(value));
	return value;
}

struct fpgaecc_hw_int fpgaecc_hw_int_trim(struct fpgaecc_hw_int value)
{
	while (value.len > 0 && value.data[0] == 0) {
		value.data++;
		value.len--;
	}
	return value;
}

size_t fpgaecc_hw_int_bits(struct fpgaecc_hw_int value)
{
	size_t bits;

	value = fpgaecc_hw_int_trim(value);
	if (value.len == 0) {
		return 0;
	}
	if (value.len > MAX_COUNTED_BYTES) {
		return 8 * MAX_COUNTED_BYTES;
	}
	bits = 8 * (value.len - 1);
	for (uint32_t top = value.data[0]; top != 0; top >>= 1) {
		bits++;
	}
	return bits;
}

/* 1 if value >= 2^bits, else 0. */
static uint32_t exceeds(struct fpgaecc_hw_int value, size_t bits)
{
	uint32_t excess = word_at(value, bits / 32) >> (bits % 32);

	for (size_t i = bits / 32 + 1; i < words_in(value); i++) {
		excess = opaque(excess | word_at(value, i));
	}
	return opaque((excess | (0U - excess)) >> 31);
}

/* 1 if left < right, else 0. */
static uint32_t borrows(struct fpgaecc_hw_int left, struct fpgaecc_hw_int right)
{
	const size_t count = words_in(left.len > right.len ? left : right);
	uint32_t borrow = 0;

	for (size_t i = 0; i < count; i++) {
		const uint64_t difference = (uint64_t)word_at(left, i) - word_at(right, i) - borrow;

		borrow = opaque((uint32_t)(difference >> 63));
	}
	return borrow;
}

bool fpgaecc_hw_int_fits(struct fpgaecc_hw_int value, size_t bits)
{
	return value.len <= bits / 8 || !fpgaecc_reveal(exceeds(value, bits));
}

bool fpgaecc_hw_int_less(struct fpgaecc_hw_int left, struct fpgaecc_hw_int right)
{
	return fpgaecc_reveal(borrows(left, right));
}

bool fpgaecc_hw_int_is_scalar(struct fpgaecc_hw_int value, struct fpgaecc_hw_int order)
{
	return fpgaecc_reveal(exceeds(value, 0) & borrows(value, order));
}

bool fpgaecc_hw_int_is_modulus(struct fpgaecc_hw_int value)
{
	return fpgaecc_reveal(word_at(value, 0) & exceeds(value, 1));
}

void fpgaecc_hw_int_copy(uint8_t *out, size_t out_len, struct fpgaecc_hw_int value)
{
	const size_t len = value.len < out_len ? value.len : out_len;

	__builtin_memset(out, 0, out_len - len);
	if (len > 0) {
		__builtin_memcpy(out + out_len - len, value.data + value.len - len, len);
	}
}

void fpgaecc_hw_int_to_words(uint32_t *words, size_t count, struct fpgaecc_hw_int value)
{
	for (size_t i = 0; i < count; i++) {
		words[i] = word_at(value, i);
	}
}

void fpgaecc_hw_int_from_words(uint8_t *out, size_t out_len, const uint32_t *words, size_t count)
{
	uint32_t word;

	for (; out_len >= 4 && count > 0; count--) {
		uint8_t *at = out + (out_len -= 4);

		word = *words++;
		at[0] = (uint8_t)(word >> 24);
		at[1] = (uint8_t)(word >> 16);
		at[2] = (uint8_t)(word >> 8);
		at[3] = (uint8_t)word;
	}
	for (word = count > 0 ? *words : 0; out_len > 0; word >>= 8) {
		out[--out_len] = (uint8_t)word;
	}
}

/*
 * Rejection sampling, as in FIPS 186-5, A.2.2. Reducing a candidate would favour small values, and
 * biased nonces give the key away. Rejected candidates are independent of the accepted one, so
 * their number may show.
 */
bool fpgaecc_hw_int_draw(uint8_t *scalar, struct fpgaecc_hw_int order,
			 const struct fpgaecc_hw_random *random)
{
	const uint8_t top_mask = (uint8_t)(0xffU >> (8 * order.len - fpgaecc_hw_int_bits(order)));

	for (int draw = 0;
	     draw < MAX_DRAWS && random->fill(random->context, scalar, order.len) == 0; draw++) {
		scalar[0] &= top_mask;
		if (fpgaecc_hw_int_is_scalar(fpgaecc_hw_int(scalar, order.len), order)) {
			return true;
		}
	}
	fpgaecc_hw_erase(scalar, order.len);
	return false;
}
