/* SPDX-License-Identifier: MIT */
/* A getrandom() that follows srand48(), so that a run with masks and nonces can be repeated. */
#define _DEFAULT_SOURCE
#include <stdlib.h>
#include <sys/random.h>

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): libc's are reserved */
ssize_t getrandom(void *buffer, size_t len, unsigned flags)
{
	(void)flags;
	for (size_t i = 0; i < len; i++)
		((unsigned char *)buffer)[i] = (unsigned char)(lrand48() >> 23);
	return (ssize_t)len;
}
