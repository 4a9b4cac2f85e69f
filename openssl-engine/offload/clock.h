/* SPDX-License-Identifier: MIT */
#ifndef OFFLOAD_CLOCK_H
#define OFFLOAD_CLOCK_H

#include <time.h>

/* The coarse clock needs no system call, even on a Cortex-A9, where the precise clock does. */
static inline long long milliseconds(void)
{
	struct timespec now = { 0 };

	clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
	return now.tv_sec * 1000LL + now.tv_nsec / 1000000;
}

#endif
