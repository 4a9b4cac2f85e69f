/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * Stands between the queue and the registers, so that operands reach only a device
 * that has been examined and has not changed since. An FPGA can be reprogrammed, lose
 * its power or get a faster clock, and nothing tells the driver.
 *
 * After probe, the queue's mutex guards all of this.
 */
#ifndef FPGAECC_GUARD_H
#define FPGAECC_GUARD_H

#include "clock.h"
#include "fpgaecc.h"

/**
 * struct fpgaecc_guard - what is known of the hardware at a device's address
 * @bus: the way to its registers. A write fails unless it is safe.
 * @clock: its clock
 * @fdev: the device that it has to be
 * @found: what it said of itself when it was last examined
 * @mark: a random word that was then left in its register SCRATCH
 * @marked: the mark was there at the last look
 * @fit: it passed that examination, and nothing has cast doubt on it since
 * @fault: why it did not pass; empty if it did
 */
struct fpgaecc_guard {
	struct fpgaecc_hw_bus bus;
	struct fpgaecc_clock clock;
	struct fpgaecc_device *fdev;
	struct fpgaecc_hw_description found;
	u32 mark;
	bool marked;
	bool fit;
	char fault[128];
};

/*
 * Examines the hardware at @base: its identity, its clock, and its answers to known
 * questions. Fills in @fdev's guard, description and cycles, or logs why not.
 */
int fpgaecc_guard_probe(struct fpgaecc_device *fdev, void __iomem *base, struct clk *clk);

/*
 * Call this before a job is sent. Normally it reads one register and returns true.
 * Otherwise it has slept and examined the hardware again, whose jobs are then lost.
 */
bool fpgaecc_guard_check(struct fpgaecc_guard *guard);

/* Call this before results are taken. If it returns true, check the device first. */
static inline bool fpgaecc_guard_clock_has_raced(struct fpgaecc_guard *guard)
{
	if (guard->clock.was_idle && fpgaecc_clock_has_raced(&guard->clock))
		guard->fit = false;
	return !guard->fit;
}

/* Has the next check examine the hardware, whatever it finds. */
static inline void fpgaecc_guard_doubt(struct fpgaecc_guard *guard)
{
	guard->fit = false;
}

#endif
