/* SPDX-License-Identifier: MIT */
/*
 * The virtual board's memory map, and its control window: 32-bit registers through which the
 * guest reaches the host. Real hardware has no such window.
 */
#ifndef BOARD_CONTROL_H
#define BOARD_CONTROL_H

/* These must match devicetree.py. */
#define BOARD_MAX_DEVICES 4
#define BOARD_DEVICE_BASE 0xa0000000U
#define BOARD_DEVICE_STRIDE 0x100000U
#define BOARD_FIRST_SPI 104

#define BOARD_CONTROL_BASE 0xa0f00000U
#define BOARD_CONTROL_BYTES 0x1000U

enum board_register {
	/* Text output: up to three bytes, lowest first, with their count in the top byte. */
	BOARD_STDOUT,
	BOARD_STDERR,
	/* Writing any value flushes the text output. */
	BOARD_FLUSH,
	/* The command's exit status. A run in which this is not written has failed. */
	BOARD_EXIT,
	/* Bit mask of the devices to which the next write to BOARD_FAULTS applies. */
	BOARD_FAULT_DEVICES,
	/* How many more jobs each device starts before that write takes effect. */
	BOARD_FAULT_DELAY,
	/* Replaces the injected faults with this mask of enum board_fault. */
	BOARD_FAULTS,
	/* Read-only: the number of devices. */
	BOARD_DEVICE_COUNT,
	/* Read-only: with --count-instructions, instructions run by all CPUs, modulo 2^32. */
	BOARD_INSTRUCTIONS,
	/* Read/write: the divisor of the first device's clock, at least 1. */
	BOARD_DIVISOR,
	/* Read/write: whether that clock is on. Turning it off also powers down the FPGA. */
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
