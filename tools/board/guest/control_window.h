/* SPDX-License-Identifier: MIT */
/* Maps the control window in the guest. On 32-bit systems its address needs a 64-bit off_t. */
#ifndef BOARD_CONTROL_WINDOW_H
#define BOARD_CONTROL_WINDOW_H

#include <err.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "control.h"

/* Returns the registers, to be indexed by enum board_register, or exits. */
static inline volatile uint32_t *map_control_window(void)
{
	int memory = open("/dev/mem", O_RDWR | O_SYNC);
	void *window;

	if (memory < 0)
		err(EXIT_FAILURE, "/dev/mem");
	window = mmap64(NULL, BOARD_CONTROL_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED, memory,
			BOARD_CONTROL_BASE);
	if (window == MAP_FAILED)
		err(EXIT_FAILURE, "cannot map the control window");
	close(memory);
	return window;
}

#endif
