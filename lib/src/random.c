/* SPDX-License-Identifier: MIT */
#include "random.h"

#include <errno.h>
#include <sys/random.h>

static int fill(void *context, uint8_t *out, size_t len)
{
	(void)context;
	while (len > 0) {
		ssize_t got = getrandom(out, len, 0);

		if (got > 0) {
			out += got;
			len -= (size_t)got;
		} else if (got == 0 || errno != EINTR) {
			return -1;
		}
	}
	return 0;
}

const struct fpgaecc_hw_random fpgaecc_system_random = { .fill = fill };
