/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Validation of a stored key's name, shared by the driver, the library and the tool. */
#ifndef FPGAECC_CORE_KEY_NAME_H
#define FPGAECC_CORE_KEY_NAME_H

#include <linux/fpgaecc.h>

#include "port.h"

/* A valid name needs no quoting in a URI, a file name, a systemd unit name or a command. */
static inline bool fpgaecc_hw_is_key_name(const char *name)
{
	size_t len = 0;

	for (; len < FPGAECC_IOC_KEY_NAME_BYTES && name[len] != '\0'; len++) {
		const char c = name[len];

		if (!(c >= '0' && c <= '9') && !(c >= 'a' && c <= 'z') && !(c >= 'A' && c <= 'Z') &&
		    !(len > 0 && (c == '.' || c == '_' || c == '-'))) {
			return false;
		}
	}
	return len > 0 && len < FPGAECC_IOC_KEY_NAME_BYTES;
}

#endif
