/* SPDX-License-Identifier: MIT */
/* Escapes untrusted strings from other processes for safe output. */
#ifndef FPGAECC_WATCH_ESCAPE_H
#define FPGAECC_WATCH_ESCAPE_H

/*
 * Each function reads at most 255 bytes. The result is a temporary: use `text` in the same
 * expression as the call.
 */
struct escaped {
	char text[255 * sizeof "\\u0000"];
};

/* Printable ASCII, with '?' for any other character. */
struct escaped for_terminal(const char *text);

/* For use between double quotes. Invalid UTF-8 becomes U+FFFD. */
struct escaped for_json(const char *text);

/* Like for_json(), but control characters other than newline also become U+FFFD. */
struct escaped for_prometheus(const char *text);

#endif
