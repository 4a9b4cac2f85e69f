// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Makes the mistake whose name is written to its parameter "make", to show that
 * the debug kernel notices. None of them changes memory that is not its own.
 */
#include <linux/compiler.h>
#include <linux/module.h>
#include <linux/mutex.h>
#include <linux/slab.h>
#include <linux/spinlock.h>
#include <linux/string.h>

#define BYTES	64

/* A stale pointer in a register or on a stack can hide a few leaks, but not so many. */
#define LEAKS	8

static DEFINE_MUTEX(first);
static DEFINE_MUTEX(second);
static DEFINE_SPINLOCK(spinlock);
static unsigned long sink;

static void lock_both(struct mutex *outer, struct mutex *inner)
{
	mutex_lock(outer);
	mutex_lock(inner);
	mutex_unlock(inner);
	mutex_unlock(outer);
}

static void lock_order(void)
{
	lock_both(&first, &second);
	lock_both(&second, &first);
}

static void sleep_in_atomic(void)
{
	spin_lock(&spinlock);
	might_sleep();
	spin_unlock(&spinlock);
}

static void wide_shift(void)
{
	unsigned int bits = BITS_PER_LONG;

	OPTIMIZER_HIDE_VAR(bits);
	WRITE_ONCE(sink, 1UL << bits);
}

static void use_after_free(void)
{
	u8 *memory = kzalloc(BYTES, GFP_KERNEL), *stale = memory;

	OPTIMIZER_HIDE_VAR(stale);
	kfree(memory);
	if (stale)
		WRITE_ONCE(sink, *stale);
}

static void leak(void)
{
	unsigned int i;

	for (i = 0; i < LEAKS; i++) {
		u8 *memory = kmalloc(BYTES, GFP_KERNEL);

		if (memory)
			memset(memory, i + 1, BYTES);
		barrier_data(memory);
	}
}

static const struct {
	const char *name;
	void (*make)(void);
} mistakes[] = {
	{ "lock_order", lock_order },
	{ "sleep_in_atomic", sleep_in_atomic },
	{ "wide_shift", wide_shift },
	{ "use_after_free", use_after_free },
	{ "leak", leak },
};

static int make(const char *name, const struct kernel_param *param)
{
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(mistakes); i++) {
		if (sysfs_streq(name, mistakes[i].name)) {
			mistakes[i].make();
			return 0;
		}
	}
	return -EINVAL;
}

static const struct kernel_param_ops make_ops = { .set = make };
module_param_cb(make, &make_ops, NULL, 0200);

MODULE_DESCRIPTION("Makes mistakes for the kernel's detectors to find");
MODULE_LICENSE("Dual MIT/GPL");
