/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * Checks the queue's register writes, so that operands reach only a device that has been
 * tested and has not changed since. An FPGA can be reprogrammed, lose its power or get
 * a faster clock without the driver being notified.
 *
 * After probe, the queue's mutex protects all of this.
 */
#ifndef FPGAECC_GUARD_H
#define FPGAECC_GUARD_H

#include "clock.h"
#include "fpgaecc.h"

/**
 * struct fpgaecc_guard - what is known of the hardware at a device's address
 * @bus: access to its registers. A write fails with -EIO unless @marked is set or,
 *	for a slot's registers, @fit.
 * @clock: its clock
 * @fdev: the device whose description the hardware must match
 * @found: the description that it reported when it was last tested
 * @mark: a random word that was then written to SCRATCH, which a new bitstream clears
 * @marked: SCRATCH still held @mark when it was last read
 * @fit: it passed the last test, and no change or fault has been seen since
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
 * Tests the hardware at @base: checks its identity and its clock, and runs the known-answer
 * tests. Fills in @fdev's guard, description and cycles, or logs the cause of a failure.
 */
int fpgaecc_guard_probe(struct fpgaecc_device *fdev, void __iomem *base, struct clk *clk);

/*
 * Call this before a job is sent. Normally it reads one register and returns true.
 * Otherwise it sleeps to test the hardware again, which loses the running jobs, and
 * returns false.
 */
bool fpgaecc_guard_check(struct fpgaecc_guard *guard);

/* Call this before results are read. If it returns true, check the device first. */
static inline bool fpgaecc_guard_clock_has_raced(struct fpgaecc_guard *guard)
{
	if (guard->clock.was_idle && fpgaecc_clock_has_raced(&guard->clock))
		guard->fit = false;
	return !guard->fit;
}

/* Forces the next fpgaecc_guard_check() to test the hardware again. */
static inline void fpgaecc_guard_doubt(struct fpgaecc_guard *guard)
{
	guard->fit = false;
}

#endif
