// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <linux/clk.h>
#include <linux/delay.h>
#include <linux/device.h>
#include <linux/io.h>
#include <linux/math64.h>
#include <linux/timekeeping.h>

#include "clock.h"
#include "core/fpgaecc_regs.h"

#define MEASURE_MS	50

/* Readings that are closer than this would cost more than they tell. */
#define SAMPLE_NS	(10 * NSEC_PER_MSEC)

/* An average over longer than this could hide a change at its end. */
#define IDLE_NS		(100 * NSEC_PER_MSEC)

/* A Zynq-7000 may keep time with a counter that steps this seldom. */
#define TIME_STEP_NS	(20 * NSEC_PER_USEC)

/* A PLL's rounding is within the margin of the timing analysis. */
static u64 with_margin(u64 hz)
{
	return hz + div_u64(hz, 1000);
}

static struct fpgaecc_clock_sample sample(const struct fpgaecc_clock *clock)
{
	struct fpgaecc_clock_sample now = { .before_ns = ktime_get_raw_ns() };
	u32 earlier, low, high;

	earlier = readl(clock->base + FPGAECC_REG_CYCLES(1));
	low = readl(clock->base + FPGAECC_REG_CYCLES(0));
	high = readl(clock->base + FPGAECC_REG_CYCLES(1));
	/* After a carry, the count passed through a low word of 0 during these reads. */
	now.cycles = (u64)high << 32 | (high == earlier ? low : 0);
	now.after_ns = ktime_get_raw_ns() + TIME_STEP_NS;
	return now;
}

/* The count is cut short only if it is nonsense, so that the quotient fits. */
static u64 rate(u64 cycles, u64 ns)
{
	return mul_u64_u64_div_u64(min_t(u64, cycles, U64_MAX >> 8), NSEC_PER_SEC, ns);
}

/* A thread that is held up between its readings makes this lower, and never higher. */
static u64 least_rate(const struct fpgaecc_clock_sample *from,
		      const struct fpgaecc_clock_sample *to)
{
	return rate(to->cycles - from->cycles, to->after_ns - from->before_ns);
}

u64 fpgaecc_clock_rate(const struct fpgaecc_clock *clock)
{
	const unsigned long declared = clk_get_rate(clock->clk);
	struct fpgaecc_clock_sample from, to;
	u64 least, most;

	from = sample(clock);
	msleep(MEASURE_MS);
	to = sample(clock);

	least = least_rate(&from, &to);
	most = rate(to.cycles - from.cycles, to.before_ns - from.after_ns);
	/* The clock framework's figure is the exact one, if it is true at all. */
	return least <= declared && declared <= most ? declared : least;
}

static void lower(struct fpgaecc_clock *clock)
{
	const u32 half = clock->timed_hz / 2, step = half / 32 + 1;
	const long limit = with_margin(clock->timed_hz);
	u32 target = clock->timed_hz;

	/* The framework skips a change to the rate that it believes the clock to have. */
	clk_set_rate(clock->clk, clk_get_rate(clock->clk) / 2);

	/* A divider may round up. */
	while (target > half && clk_round_rate(clock->clk, target) > limit)
		target -= step;
	clk_set_rate(clock->clk, target);
}

u64 fpgaecc_clock_limit(struct fpgaecc_clock *clock, struct device *dev)
{
	const u64 limit = with_margin(clock->timed_hz);
	u64 found;

	if (!clock->timed_hz)
		return 0;

	found = fpgaecc_clock_rate(clock);
	if (found > limit) {
		u64 hz;

		lower(clock);
		hz = fpgaecc_clock_rate(clock);
		if (hz > limit)
			return hz;
		dev_warn(dev, "lowered the clock from %llu Hz to %llu Hz: the bitstream was timed for %u Hz\n",
			 found, hz, clock->timed_hz);
	}
	clock->last = sample(clock);
	return 0;
}

bool fpgaecc_clock_has_raced(struct fpgaecc_clock *clock)
{
	const u64 age = ktime_get_raw_ns() - clock->last.before_ns;
	struct fpgaecc_clock_sample now;

	if (!clock->timed_hz || (age < SAMPLE_NS && !clock->was_idle))
		return false;

	/* The second margin keeps this from finding what fpgaecc_clock_limit() would let pass. */
	now = sample(clock);
	if (least_rate(&clock->last, &now) > with_margin(with_margin(clock->timed_hz)))
		return true;

	if (age >= SAMPLE_NS) {
		clock->last = now;
		clock->was_idle = age > IDLE_NS;
	}
	return false;
}
