/* SPDX-License-Identifier: MIT */
/*
 * Counts the instructions from counter_start() to counter_stop(), except while paused. Uses
 * callgrind if UNDER_CALLGRIND is defined, and otherwise the virtual board's counter.
 */
#ifndef COUNTER_H
#define COUNTER_H

#ifdef UNDER_CALLGRIND
#include <valgrind/callgrind.h>

#define counter_start() CALLGRIND_START_INSTRUMENTATION
#define counter_pause() CALLGRIND_TOGGLE_COLLECT
#define counter_resume() CALLGRIND_TOGGLE_COLLECT
#define counter_stop() CALLGRIND_STOP_INSTRUMENTATION

#else
#include <inttypes.h>
#include <stdio.h>

#include "control_window.h"

/* The register wraps at 2^32, far above the longest count. */
static volatile uint32_t *board;
static uint32_t counted;

static inline void counter_pause(void)
{
	counted += board ? board[BOARD_INSTRUCTIONS] : 0;
}

static inline void counter_resume(void)
{
	counted -= board ? board[BOARD_INSTRUCTIONS] : 0;
}

static inline void counter_start(void)
{
	board = map_control_window();
	counter_resume();
}

static inline void counter_stop(void)
{
	counter_pause();
	printf("%" PRIu32 "\n", counted);
}
#endif

#endif
