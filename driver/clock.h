/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * Keeps a device's clock at or below the rate at which its bitstream met timing.
 *
 * The rate is measured on the device's cycle counter. The clock framework's rate
 * cannot be trusted, because PYNQ writes to the dividers from user space.
 */
#ifndef FPGAECC_CLOCK_H
#define FPGAECC_CLOCK_H

#include <linux/types.h>

struct clk;
struct device;

/**
 * struct fpgaecc_clock_sample - a reading of the cycle counter
 * @cycles: the counter's value
 * @before_ns: a time before the reading
 * @after_ns: a time after the reading
 */
struct fpgaecc_clock_sample {
	u64 cycles;
	u64 before_ns;
	u64 after_ns;
};

/**
 * struct fpgaecc_clock - the clock of one device
 * @clk: its source
 * @base: the device's registers
 * @timed_hz: the limit, or 0 if the device tree gives none
 * @last: the last reading at which the clock was within the limit
 * @was_idle: @last followed a long pause, so the current rate is not known
 */
struct fpgaecc_clock {
	struct clk *clk;
	void __iomem *base;
	u32 timed_hz;
	struct fpgaecc_clock_sample last;
	bool was_idle;
};

/* Measures the rate in Hz, which takes 50 ms. It needs no lock. */
u64 fpgaecc_clock_rate(const struct fpgaecc_clock *clock);

/* Lowers the clock if it is too fast. Returns 0, or its rate if it still is. Sleeps. */
u64 fpgaecc_clock_limit(struct fpgaecc_clock *clock, struct device *dev);

/* Whether the clock has on average been too fast since the last reading. Does not sleep. */
bool fpgaecc_clock_has_raced(struct fpgaecc_clock *clock);

#endif
