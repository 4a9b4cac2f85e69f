/* SPDX-License-Identifier: MIT */
/* Finds the driver's keyring, for the library and the tool. */
#ifndef FPGAECC_ROOTS_KEYRING_H
#define FPGAECC_ROOTS_KEYRING_H

#include <linux/fpgaecc.h>
#include <stdio.h>
#include <stdlib.h>

/* Returns the serial number of the keyring for root's keys, or 0 if the driver is not loaded. */
static inline long roots_keyring(void)
{
	FILE *file = fopen(FPGAECC_IOC_KEYRING_FILE, "re");
	char line[16];

	if (!file) {
		return 0;
	}
	const long id = fgets(line, sizeof line, file) ? strtol(line, NULL, 10) : 0;
	(void)fclose(file);
	return id;
}

#endif
