/* SPDX-License-Identifier: MIT */
#include "escape.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#define REPLACEMENT "\xef\xbf\xbd"

enum format {
	TERMINAL,
	JSON,
	PROMETHEUS
};

/* Returns the length of the UTF-8 character at `text`, or 0 if there is none. */
static int decode(uint32_t *code, const unsigned char *text)
{
	static const uint32_t least[] = { 0, 0, 0x80, 0x800, 0x10000 };
	const int length = text[0] < 0x80 ? 1 : text[0] < 0xe0 ? 2 : text[0] < 0xf0 ? 3 : 4;

	*code = length == 1 ? text[0] : text[0] & (0x7fU >> length);
	for (int i = 1; i < length; i++) {
		if ((text[i] & 0xc0) != 0x80) {
			return 0;
		}
		*code = *code << 6 | (text[i] & 0x3fU);
	}
	const bool leads = (text[0] & 0xc0) != 0x80 && text[0] < 0xf8;
	const bool surrogate = *code >= 0xd800 && *code < 0xe000;
	return leads && !surrogate && *code >= least[length] && *code <= 0x10ffff ? length : 0;
}

static struct escaped escape(const char *text, enum format format)
{
	struct escaped result = { "" };
	char *out = result.text;

	for (const char *end = text + strnlen(text, 255); text < end;) {
		uint32_t code = 0;
		const int length = decode(&code, (const unsigned char *)text);
		const bool control = code < ' ' || (code >= 0x7f && code < 0xa0);

		if (format == TERMINAL) {
			*out++ = (char)(length == 1 && !control ? code : '?');
		} else if (length == 1 && (code == '"' || code == '\\' || code == '\n')) {
			out += sprintf(out, "\\%c", code == '\n' ? 'n' : (char)code);
		} else if (length == 0 || (control && format == PROMETHEUS)) {
			out = stpcpy(out, REPLACEMENT);
		} else if (control) {
			out += sprintf(out, "\\u%04x", (unsigned)code);
		} else {
			out = mempcpy(out, text, (size_t)length);
		}
		text += length > 0 ? length : 1;
	}
	return result;
}

struct escaped for_terminal(const char *text)
{
	return escape(text, TERMINAL);
}

struct escaped for_json(const char *text)
{
	return escape(text, JSON);
}

struct escaped for_prometheus(const char *text)
{
	return escape(text, PROMETHEUS);
}
