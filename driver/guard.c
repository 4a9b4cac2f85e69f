// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <linux/device.h>
#include <linux/io.h>
#include <linux/kernel.h>
#include <linux/property.h>
#include <linux/random.h>
#include <linux/string.h>

#include "guard.h"
#include "selftest.h"

/* Accesses to one device keep their order, and there is no DMA to order them against. */
static int bus_read(void *context, u32 offset, u32 *value)
{
	struct fpgaecc_guard *guard = context;

	*value = readl_relaxed(guard->clock.base + offset);
	return 0;
}

static int bus_write(void *context, u32 offset, u32 value)
{
	struct fpgaecc_guard *guard = context;

	writel_relaxed(value, guard->clock.base + offset);
	return 0;
}

/* SCRATCH outlasts a reset but not a new bitstream, so this notices even another fpgaecc. */
static void look_for_mark(struct fpgaecc_guard *guard)
{
	guard->marked = readl_relaxed(guard->clock.base + FPGAECC_REG_SCRATCH) == guard->mark;
	if (!guard->marked)
		guard->fit = false;
}

/* A device that is ours but unfit takes no job, and can still be wiped. */
static int guarded_write(void *context, u32 offset, u32 value)
{
	struct fpgaecc_guard *guard = context;

	/* The core recovers from a fault by itself: it resets, and sends its jobs again. */
	if (offset == FPGAECC_REG_CONTROL)
		look_for_mark(guard);

	if (offset < FPGAECC_REG_SLOT(0) ? !guard->marked : !guard->fit)
		return -EIO;
	return bus_write(guard, offset, value);
}

static __printf(3, 4) int refuse(struct fpgaecc_guard *guard, int err, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	vsnprintf(guard->fault, sizeof(guard->fault), format, args);
	va_end(args);
	return err;
}

static int identify(struct fpgaecc_guard *guard, const struct fpgaecc_hw_bus *bus)
{
	struct fpgaecc_hw_description *known = &guard->fdev->description, *found = &guard->found;

	memset(found, 0, sizeof(*found));
	switch (fpgaecc_hw_probe(bus, found)) {
	case FPGAECC_HW_STATUS_OK:
		break;
	case FPGAECC_HW_STATUS_WRONG_DEVICE:
		return refuse(guard, -ENODEV, "another device is at this address");
	case FPGAECC_HW_STATUS_WRONG_VERSION:
		return refuse(guard, -ENODEV, "interface version %u is not supported",
			      found->version_major);
	default:
		return refuse(guard, -EIO, "device not responding: is the bitstream loaded?");
	}

	/* Open files and registered algorithms rely on the first description. */
	if (!known->slots)
		memcpy(known, found, sizeof(*known));
	else if (memcmp(known, found, sizeof(*known)))
		return refuse(guard, -ENODEV,
			      "the configuration is now %s: bind the driver again", found->name);

	guard->marked = true;
	return bus_write(guard, FPGAECC_REG_SCRATCH, guard->mark);
}

static int examine(struct fpgaecc_guard *guard)
{
	const struct fpgaecc_hw_bus bus = { guard, bus_read, bus_write };
	u64 hz;
	int err;

	guard->fit = false;
	guard->marked = false;
	err = identify(guard, &bus);
	if (err)
		return err;

	hz = fpgaecc_clock_limit(&guard->clock, guard->fdev->dev);
	if (hz)
		return refuse(guard, -ERANGE,
			      "the clock runs at %llu Hz and cannot be lowered to the timed %u Hz",
			      hz, guard->clock.timed_hz);

	err = fpgaecc_selftest(guard->fdev, &bus, guard->fault, sizeof(guard->fault));
	if (err)
		return err;

	guard->fault[0] = '\0';
	guard->fit = true;
	return 0;
}

bool fpgaecc_guard_check(struct fpgaecc_guard *guard)
{
	const bool had_failed = guard->fault[0];
	struct device *dev = guard->fdev->dev;

	look_for_mark(guard);
	if (guard->fit && !fpgaecc_clock_has_raced(&guard->clock))
		return true;

	if (examine(guard) && !had_failed)
		dev_err(dev, "device failed, rejecting jobs: %s\n", guard->fault);
	if (guard->fit && had_failed)
		dev_info(dev, "the device works again\n");
	return false;
}

int fpgaecc_guard_probe(struct fpgaecc_device *fdev, void __iomem *base, struct clk *clk)
{
	struct fpgaecc_guard *guard = devm_kzalloc(fdev->dev, sizeof(*guard), GFP_KERNEL);
	int err;

	if (!guard)
		return -ENOMEM;

	guard->bus = (struct fpgaecc_hw_bus){ guard, bus_read, guarded_write };
	guard->clock.clk = clk;
	guard->clock.base = base;
	device_property_read_u32(fdev->dev, "fpgaecc,timed-clock-hz", &guard->clock.timed_hz);
	guard->fdev = fdev;
	/* Neither all zeros nor all ones, which a dead bus reads. */
	guard->mark = get_random_u32() << 2 | 1;
	fdev->guard = guard;

	err = examine(guard);
	return err ? dev_err_probe(fdev->dev, err, "%s\n", guard->fault) : 0;
}
