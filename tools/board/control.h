/* SPDX-License-Identifier: MIT */
/*
 * The virtual board's memory map, and its control window: 32-bit registers through which the
 * guest reaches the host. Real hardware has no such window.
 */
#ifndef BOARD_CONTROL_H
#define BOARD_CONTROL_H

/* As in devicetree.py. */
#define BOARD_MAX_DEVICES 4
#define BOARD_DEVICE_BASE 0xa0000000U
#define BOARD_DEVICE_STRIDE 0x100000U
#define BOARD_FIRST_SPI 104

#define BOARD_CONTROL_BASE 0xa0f00000U
#define BOARD_CONTROL_BYTES 0x1000U

enum board_register {
	/* Each takes text: up to three bytes, lowest first, and in the top byte how many. */
	BOARD_STDOUT,
	BOARD_STDERR,
	/* Any value sends the text on. */
	BOARD_FLUSH,
	/* The command's exit status. A run in which this is not written has failed. */
	BOARD_EXIT,
	/* Which devices the next BOARD_FAULTS is for, one bit each. */
	BOARD_FAULT_DEVICES,
	/* How many more jobs each starts before the next BOARD_FAULTS takes effect. */
	BOARD_FAULT_DELAY,
	/* Replaces the faults. */
	BOARD_FAULTS,
	/* These can only be read: how many devices there are, */
	BOARD_DEVICE_COUNT,
	/* and with --count-instructions, how many all the processors have run, modulo 2^32. */
	BOARD_INSTRUCTIONS,
	/* These can be read and written: the divisor of the first device's clock, from 1; */
	BOARD_DIVISOR,
	/* and whether that clock is on. Turning it off also takes the FPGA's power. */
	BOARD_CLOCK_ON,
};

enum board_fault {
	BOARD_FAULT_CORRUPT = 1 << 0,
	BOARD_FAULT_LOSE_INTERRUPTS = 1 << 1,
	BOARD_FAULT_STALL = 1 << 2,
	BOARD_FAULT_DEAD_BUS = 1 << 3,
	BOARD_FAULT_NEW_VERSION = 1 << 4,
	BOARD_FAULT_OVERRUN = 1 << 5,
	BOARD_FAULT_STICK = 1 << 6,
	BOARD_FAULT_FAIL_CHECK = 1 << 7,
	BOARD_FAULT_FOREIGN = 1 << 8,
};

#endif
