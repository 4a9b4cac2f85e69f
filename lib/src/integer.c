/* SPDX-License-Identifier: MIT */
#include "integer.h"

#include "reveal.h"

/* Byte `index`, counted from the least significant; zero past the end. */
static uint32_t byte_at(fpgaecc_bytes value, size_t index)
{
	return index < value.len ? value.data[value.len - 1 - index] : 0;
}

/* Hides a value from the optimiser, which could otherwise leave a loop once the answer is known. */
static uint32_t opaque(uint32_t value)
{
	__asm__("" : "+r"(value));
	return value;
}

fpgaecc_bytes fpgaecc_integer_trim(fpgaecc_bytes value)
{
	while (value.len > 0 && value.data[0] == 0) {
		value.data++;
		value.len--;
	}
	return value;
}

size_t fpgaecc_integer_bits(fpgaecc_bytes value)
{
	value = fpgaecc_integer_trim(value);
	if (value.len == 0) {
		return 0;
	}
	/* With a 32-bit size_t, the count could wrap round to one that passes a range check. */
	if (value.len > MAX_COUNTED_BYTES) {
		return 8 * MAX_COUNTED_BYTES;
	}
	size_t bits = 8 * (value.len - 1);
	for (uint32_t top = value.data[0]; top != 0; top >>= 1) {
		bits++;
	}
	return bits;
}

/* 1 or 0. */
static uint32_t exceeds(fpgaecc_bytes value, size_t bits)
{
	uint32_t excess = byte_at(value, bits / 8) >> (bits % 8);

	for (size_t i = bits / 8 + 1; i < value.len; i++) {
		excess = opaque(excess | byte_at(value, i));
	}
	return opaque((0U - excess) >> 31);
}

bool fpgaecc_integer_fits(fpgaecc_bytes value, size_t bits)
{
	return !fpgaecc_reveal(exceeds(value, bits));
}

bool fpgaecc_integer_less(fpgaecc_bytes left, fpgaecc_bytes right)
{
	size_t len = left.len > right.len ? left.len : right.len;
	uint32_t borrow = 0;

	for (size_t i = 0; i < len; i++) {
		borrow = opaque((byte_at(left, i) - byte_at(right, i) - borrow) >> 31);
	}
	return borrow != 0;
}

bool fpgaecc_integer_is_scalar(fpgaecc_bytes value, fpgaecc_bytes order)
{
	uint32_t nonzero = exceeds(value, 0);
	uint32_t below = opaque(fpgaecc_integer_less(value, order));

	return fpgaecc_reveal(nonzero & below);
}

bool fpgaecc_integer_is_modulus(fpgaecc_bytes value)
{
	return fpgaecc_reveal(byte_at(value, 0) & exceeds(value, 1));
}

void fpgaecc_integer_copy(uint8_t *out, size_t out_len, fpgaecc_bytes value)
{
	for (size_t i = 0; i < out_len; i++) {
		out[out_len - 1 - i] = (uint8_t)byte_at(value, i);
	}
}

void fpgaecc_integer_reverse(uint8_t *data, size_t len)
{
	for (size_t i = 0; i < len / 2; i++) {
		uint8_t first = data[i];

		data[i] = data[len - 1 - i];
		data[len - 1 - i] = first;
	}
}

void fpgaecc_integer_to_words(uint32_t *words, size_t count, fpgaecc_bytes value)
{
	for (size_t i = 0; i < count; i++) {
		words[i] = byte_at(value, 4 * i) | byte_at(value, 4 * i + 1) << 8 |
			   byte_at(value, 4 * i + 2) << 16 | byte_at(value, 4 * i + 3) << 24;
	}
}

void fpgaecc_integer_from_words(uint8_t *out, size_t out_len, const uint32_t *words, size_t count)
{
	for (size_t i = 0; i < out_len; i++) {
		uint32_t word = i / 4 < count ? words[i / 4] : 0;

		out[out_len - 1 - i] = (uint8_t)(word >> (8 * (i % 4)));
	}
}
