// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The attributes that sysfs-class-misc-fpgaecc documents. */
#include <linux/device.h>
#include <linux/kernel.h>
#include <linux/sysfs.h>

#include "chardev.h"
#include "guard.h"
#include "queue.h"

/**
 * struct member_attribute - shows one member of a structure
 * @attr: the attribute; its function says which structure
 * @offset: where the member is
 */
struct member_attribute {
	struct device_attribute attr;
	size_t offset;
};

#define MEMBER_ATTR(_name, _show, _type)					\
	struct member_attribute attr_##_name = {				\
		.attr = { .attr = { .name = #_name, .mode = 0444 }, .show = _show },	\
		.offset = offsetof(_type, _name),				\
	}

static const struct fpgaecc_device *to_fdev(struct device *dev)
{
	return container_of(dev_get_drvdata(dev), struct fpgaecc_chardev, misc)->fdev;
}

static const void *member(const void *structure, struct device_attribute *attr)
{
	return structure + container_of(attr, struct member_attribute, attr)->offset;
}

static ssize_t configuration_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	return sysfs_emit(buf, "%s\n", to_fdev(dev)->description.name);
}
static DEVICE_ATTR_RO(configuration);

static ssize_t version_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	const struct fpgaecc_hw_description *description = &to_fdev(dev)->description;

	return sysfs_emit(buf, "%u.%u\n", description->version_major, description->version_minor);
}
static DEVICE_ATTR_RO(version);

static ssize_t operations_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	const struct fpgaecc_hw_description *description = &to_fdev(dev)->description;
	u32 i, opcodes = 0;

	for (i = 0; i < description->engines; i++)
		opcodes |= description->engine[i].opcodes;
	return sysfs_emit(buf, "0x%08x\n", opcodes);
}
static DEVICE_ATTR_RO(operations);

static ssize_t polynomial_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	const struct fpgaecc_hw_description *description = &to_fdev(dev)->description;
	unsigned int i, term;
	int length = 0;

	for (i = 0; i < description->engines && !length; i++) {
		const u32 *exponents = description->engine[i].polynomial;

		for (term = 0; term < FPGAECC_HW_POLYNOMIAL_TERMS; term++) {
			if (exponents[term])
				length += sysfs_emit_at(buf, length, "%u ", exponents[term]);
		}
	}
	return length + sysfs_emit_at(buf, length, length ? "0\n" : "\n");
}
static DEVICE_ATTR_RO(polynomial);

static ssize_t clock_hz_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	const struct fpgaecc_device *fdev = to_fdev(dev);
	struct fpgaecc_hw_counters counters;

	/* The counters are read only to see that it is an fpgaecc that answers. */
	return fpgaecc_queue_read_counters(fdev->queue, &counters) ?:
	       sysfs_emit(buf, "%llu\n", fpgaecc_clock_rate(&fdev->guard->clock));
}
static DEVICE_ATTR_RO(clock_hz);

static ssize_t polling_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	struct fpgaecc_stats stats;

	fpgaecc_queue_read_stats(to_fdev(dev)->queue, &stats);
	return sysfs_emit(buf, "%d\n", stats.polling);
}
static DEVICE_ATTR_RO(polling);

static ssize_t p256_mul_cycles_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	return sysfs_emit(buf, "%u\n", to_fdev(dev)->cycles.p256_mul);
}
static DEVICE_ATTR_RO(p256_mul_cycles);

static ssize_t rsa2048_public_cycles_show(struct device *dev, struct device_attribute *attr,
					  char *buf)
{
	return sysfs_emit(buf, "%u\n", to_fdev(dev)->cycles.rsa2048_public);
}
static DEVICE_ATTR_RO(rsa2048_public_cycles);

static ssize_t show_description(struct device *dev, struct device_attribute *attr, char *buf)
{
	return sysfs_emit(buf, "%u\n", *(const u32 *)member(&to_fdev(dev)->description, attr));
}

static MEMBER_ATTR(slots, show_description, struct fpgaecc_hw_description);
static MEMBER_ATTR(engines, show_description, struct fpgaecc_hw_description);
static MEMBER_ATTR(cycle_bound, show_description, struct fpgaecc_hw_description);

/* The largest that any engine has. */
static ssize_t show_limit(struct device *dev, struct device_attribute *attr, char *buf)
{
	const struct fpgaecc_hw_description *description = &to_fdev(dev)->description;
	u32 i, limit = 0;

	for (i = 0; i < description->engines; i++)
		limit = max_t(u32, limit, *(const u32 *)member(&description->engine[i], attr));
	return sysfs_emit(buf, "%u\n", limit);
}

static MEMBER_ATTR(modulus_bits, show_limit, struct fpgaecc_hw_engine);
static MEMBER_ATTR(curve_bits, show_limit, struct fpgaecc_hw_engine);
static MEMBER_ATTR(crt_prime_bits, show_limit, struct fpgaecc_hw_engine);

static struct attribute *device_attrs[] = {
	&dev_attr_configuration.attr,
	&dev_attr_version.attr,
	&dev_attr_operations.attr,
	&dev_attr_polynomial.attr,
	&dev_attr_clock_hz.attr,
	&dev_attr_polling.attr,
	&attr_slots.attr.attr,
	&attr_engines.attr.attr,
	&attr_cycle_bound.attr.attr,
	&dev_attr_p256_mul_cycles.attr,
	&dev_attr_rsa2048_public_cycles.attr,
	&attr_modulus_bits.attr.attr,
	&attr_curve_bits.attr.attr,
	&attr_crt_prime_bits.attr.attr,
	NULL
};

static const struct attribute_group device_group = {
	.attrs = device_attrs,
};

static ssize_t jobs_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	struct fpgaecc_hw_counters counters;

	return fpgaecc_queue_read_counters(to_fdev(dev)->queue, &counters) ?:
	       sysfs_emit(buf, "%u\n", counters.jobs);
}
static DEVICE_ATTR_RO(jobs);

static ssize_t show_cycles(struct device *dev, struct device_attribute *attr, char *buf)
{
	struct fpgaecc_hw_counters counters;

	return fpgaecc_queue_read_counters(to_fdev(dev)->queue, &counters) ?:
	       sysfs_emit(buf, "%llu\n", *(const u64 *)member(&counters, attr));
}

static MEMBER_ATTR(cycles, show_cycles, struct fpgaecc_hw_counters);
static MEMBER_ATTR(busy_cycles, show_cycles, struct fpgaecc_hw_counters);

static ssize_t show_stat(struct device *dev, struct device_attribute *attr, char *buf)
{
	struct fpgaecc_stats stats;

	fpgaecc_queue_read_stats(to_fdev(dev)->queue, &stats);
	return sysfs_emit(buf, "%llu\n", *(const u64 *)member(&stats, attr));
}

static MEMBER_ATTR(kernel_jobs, show_stat, struct fpgaecc_stats);
static MEMBER_ATTR(user_jobs, show_stat, struct fpgaecc_stats);
static MEMBER_ATTR(cancelled_jobs, show_stat, struct fpgaecc_stats);
static MEMBER_ATTR(failed_jobs, show_stat, struct fpgaecc_stats);
static MEMBER_ATTR(pending_jobs, show_stat, struct fpgaecc_stats);
static MEMBER_ATTR(timeouts, show_stat, struct fpgaecc_stats);
static MEMBER_ATTR(resets, show_stat, struct fpgaecc_stats);
static MEMBER_ATTR(interrupts, show_stat, struct fpgaecc_stats);
static MEMBER_ATTR(lost_interrupts, show_stat, struct fpgaecc_stats);

static struct attribute *counter_attrs[] = {
	&dev_attr_jobs.attr,
	&attr_cycles.attr.attr,
	&attr_busy_cycles.attr.attr,
	&attr_kernel_jobs.attr.attr,
	&attr_user_jobs.attr.attr,
	&attr_cancelled_jobs.attr.attr,
	&attr_failed_jobs.attr.attr,
	&attr_pending_jobs.attr.attr,
	&attr_timeouts.attr.attr,
	&attr_resets.attr.attr,
	&attr_interrupts.attr.attr,
	&attr_lost_interrupts.attr.attr,
	NULL
};

static const struct attribute_group counter_group = {
	.name = "counters",
	.attrs = counter_attrs,
};

const struct attribute_group *fpgaecc_sysfs_groups[] = {
	&device_group,
	&counter_group,
	NULL
};
