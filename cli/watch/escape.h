/* SPDX-License-Identifier: MIT */
/* Keeps another process's bytes from being anything but text where they are printed. */
#ifndef FPGAECC_WATCH_ESCAPE_H
#define FPGAECC_WATCH_ESCAPE_H

/* Each takes the first 255 bytes. Use the member in the expression that made it. */
struct escaped {
	char text[255 * sizeof "\\u0000"];
};

/* Printable ASCII, with '?' for any other character. */
struct escaped for_terminal(const char *text);

/* Between double quotes. Bytes that are not UTF-8 become U+FFFD. */
struct escaped for_json(const char *text);

/* Likewise. So do the control characters for which that format has no escape. */
struct escaped for_prometheus(const char *text);

#endif
