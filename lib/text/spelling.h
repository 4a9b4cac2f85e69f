/* SPDX-License-Identifier: MIT */
/*
 * Lenient parsing of names and numbers, shared by the library, the tool and the OpenSSL modules.
 * Nothing here depends on the locale: in a Turkish one, tolower() would not match "PRIME256V1".
 */
#ifndef FPGAECC_SPELLING_H
#define FPGAECC_SPELLING_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define TEXT_BLANKS " \t\r\n"
#define TEXT_BYTE_ORDER_MARK "\xef\xbb\xbf"

/* A string slice. It contains no NUL byte, and need not be NUL-terminated. */
struct text {
	const char *start;
	size_t len;
};

static inline char text_lower(char letter)
{
	return (char)(letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter);
}

/* Removes `prefix` from the front, ignoring case. Returns whether it was there. */
static inline bool text_take(struct text *text, const char *prefix)
{
	size_t len = 0;

	for (; prefix[len] != '\0'; len++) {
		if (len == text->len || text_lower(text->start[len]) != text_lower(prefix[len])) {
			return false;
		}
	}
	text->start += len;
	text->len -= len;
	return true;
}

/* Case-insensitive comparison. */
static inline bool text_is(struct text text, const char *word)
{
	return text_take(&text, word) && text.len == 0;
}

/* Strips white space from both ends, and byte-order marks from the front. */
static inline struct text text_trim(struct text text)
{
	while (text.len > 0) {
		if (strchr(TEXT_BLANKS, text.start[text.len - 1]) != NULL) {
			text.len--;
		} else if (strchr(TEXT_BLANKS, text.start[0]) != NULL) {
			text.start++;
			text.len--;
		} else if (!text_take(&text, TEXT_BYTE_ORDER_MARK)) {
			break;
		}
	}
	return text;
}

/* A whole string, trimmed. NULL counts as empty. */
static inline struct text text_of(const char *string)
{
	return string != NULL ? text_trim((struct text){ string, strlen(string) })
			      : (struct text){ "", 0 };
}

/* Copies the text and adds a NUL. The buffer may overlap it. Returns false if it does not fit. */
static inline bool text_copy(char *buffer, size_t size, struct text text)
{
	if (text.len >= size) {
		return false;
	}
	memmove(buffer, text.start, text.len);
	buffer[text.len] = '\0';
	return true;
}

/*
 * Parses decimal, or hexadecimal after 0x. Leading zeros do not mean octal, and '_' may separate
 * digits, as in Vivado's 0xA000_0000. Returns false for anything else, or on 64-bit overflow.
 */
static inline bool text_number(uint64_t *value, struct text text)
{
	static const char digits[] = "0123456789abcdef";
	const uint64_t base = text_take(&text, "0x") ? 16 : 10;

	*value = 0;
	for (size_t i = 0; i < text.len; i++) {
		const char *digit = memchr(digits, text_lower(text.start[i]), (size_t)base);

		if (digit == NULL || __builtin_mul_overflow(*value, base, value) ||
		    __builtin_add_overflow(*value, (uint64_t)(digit - digits), value)) {
			return false;
		}
		i += i + 2 < text.len && text.start[i + 1] == '_';
	}
	return text.len > 0;
}

/* Whether a device's name is "sim" or starts with "sim:". */
static inline bool text_names_simulator(struct text name)
{
	return text_is(name, "sim") || text_take(&name, "sim:");
}

#endif
