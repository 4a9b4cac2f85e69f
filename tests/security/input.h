/* SPDX-License-Identifier: MIT */
/* Takes fields from the front of some bytes. Past the end, numbers are 0 and strings are empty. */
#ifndef TESTS_INPUT_H
#define TESTS_INPUT_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define REQUIRE(condition) ((condition) ? (void)0 : fail_at(__FILE__, __LINE__, #condition))

_Noreturn static inline void fail_at(const char *file, int line, const char *condition)
{
	fprintf(stderr, "%s:%d: %s\n", file, line, condition);
	abort();
}

struct input {
	const uint8_t *next;
	size_t left;
};

/* Big-endian, of up to 4 bytes. */
static inline uint32_t take_number(struct input *input, size_t bytes)
{
	uint32_t value = 0;

	for (; bytes > 0 && input->left > 0; bytes--, input->left--) {
		value = value << 8 | *input->next++;
	}
	return value;
}

/*
 * Takes up to *len bytes, and says how many. The copy is exactly that long, so that ASan sees an
 * access past its end, and NULL if it is empty. The caller frees it.
 */
static inline uint8_t *take_copy(struct input *input, size_t *len)
{
	*len = *len < input->left ? *len : input->left;
	if (*len == 0) {
		return NULL;
	}
	uint8_t *copy = malloc(*len);
	REQUIRE(copy != NULL);
	memcpy(copy, input->next, *len);
	input->next += *len;
	input->left -= *len;
	return copy;
}

/* The same for a field whose length is in its first two bytes. */
static inline uint8_t *take_field(struct input *input, size_t *len)
{
	*len = take_number(input, 2);
	return take_copy(input, len);
}

/* Takes a string up to its zero byte or to the end. The caller frees it. */
static inline char *take_string(struct input *input)
{
	size_t len = 0;

	while (len < input->left && input->next[len] != 0) {
		len++;
	}
	char *string = calloc(1, len + 1);
	REQUIRE(string != NULL);
	for (size_t i = 0; i <= len; i++) {
		string[i] = (char)take_number(input, 1);
	}
	return string;
}

#endif
