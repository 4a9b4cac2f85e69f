/* SPDX-License-Identifier: MIT */
#include "number.h"

#include <assert.h>
#include <string.h>

static unsigned digit_value(char digit)
{
	return (unsigned)(digit <= '9' ? digit - '0' : digit - 'a' + 10);
}

void number_from_hex(struct number *number, const char *hex)
{
	number->len = hex != NULL ? strlen(hex) / 2 : 0;
	assert(number->len <= sizeof number->data);
	for (size_t i = 0; i < number->len; i++) {
		number->data[i] =
			(uint8_t)(digit_value(hex[2 * i]) << 4U | digit_value(hex[2 * i + 1]));
	}
}

void number_multiply(struct number *product, const struct number *a, const struct number *b)
{
	*product = (struct number){ .len = a->len + b->len };
	assert(product->len <= sizeof product->data);
	for (size_t i = a->len; i-- > 0;) {
		unsigned carry = 0;

		for (size_t j = b->len; j-- > 0;) {
			carry += product->data[i + j + 1] + (unsigned)a->data[i] * b->data[j];
			product->data[i + j + 1] = (uint8_t)carry;
			carry >>= 8U;
		}
		product->data[i] = (uint8_t)carry;
	}
}
