// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Decides which algorithms are registered, and at what priority.
 *
 * An algorithm cannot be unregistered under a live transform, and nothing stops
 * a device from being unbound under one. So it stays registered from the first
 * device that can run it until the module, which transforms do pin, unloads.
 */
#include <linux/ctype.h>
#include <linux/device.h>
#include <linux/fips.h>
#include <linux/module.h>
#include <linux/slab.h>

#include "algorithm.h"
#include "binary_test.h"

/* The generic algorithms have 100, and those in assembly 200. */
#define PRIORITY_FASTER 300
#define PRIORITY_SLOWER 50

/*
 * The cycles at which a device is no faster than the generic code. They are
 * estimates: 2 ms and 0.4 ms on a Cortex-A53 at 1.2 GHz, against 250 MHz.
 */
#define SOFTWARE_P256_MUL_CYCLES 500000
#define SOFTWARE_RSA2048_PUBLIC_CYCLES 100000

static ushort priority;
module_param(priority, ushort, 0444);
MODULE_PARM_DESC(priority, "Crypto API priority (default 0: "
		 __stringify(PRIORITY_FASTER) " where faster than software, else "
		 __stringify(PRIORITY_SLOWER) ")");

/* objects.mk builds each family on the same condition. */
static const struct fpgaecc_family *const families[] = {
#if IS_REACHABLE(CONFIG_CRYPTO_RSA)
	&fpgaecc_rsa_family,
#endif
#if IS_REACHABLE(CONFIG_CRYPTO_DH)
	&fpgaecc_dh_family,
#endif
#if IS_REACHABLE(CONFIG_CRYPTO_ECDH)
	&fpgaecc_ecdh_family,
#endif
#if IS_REACHABLE(CONFIG_CRYPTO_CURVE25519)
	&fpgaecc_curve25519_family,
#endif
#if FPGAECC_HAVE_ECDSA_INTERFACE
	&fpgaecc_ecdsa_family,
#endif
	NULL
};

static LIST_HEAD(registered);
static unsigned int devices;

static int choose_priority(const struct fpgaecc_device *fdev, const struct fpgaecc_alg *alg)
{
	bool power = alg->family->smallest.opcode == FPGAECC_HW_OP_MOD_EXP;
	u32 cycles = power ? fdev->cycles.rsa2048_public : fdev->cycles.p256_mul;
	u32 software = power ? SOFTWARE_RSA2048_PUBLIC_CYCLES : SOFTWARE_P256_MUL_CYCLES;

	if (priority)
		return priority;
	/* The generic code would be chosen before it, and does not mask. */
	if (fpgaecc_masking() && alg->family->smallest.opcode != FPGAECC_HW_OP_ECDSA_VERIFY)
		return PRIORITY_FASTER;
	if (!fpgaecc_alg_has_generic(alg) || (cycles && cycles < software))
		return PRIORITY_FASTER;
	return PRIORITY_SLOWER;
}

static bool is_registered(const char *name)
{
	struct fpgaecc_alg *alg;

	list_for_each_entry(alg, &registered, node) {
		if (!strcmp(alg->name, name))
			return true;
	}
	return false;
}

/* @curve is NULL for a family without curves. */
static int offer(struct fpgaecc_device *fdev, const struct fpgaecc_family *family,
		 const struct fpgaecc_hw_curve *curve)
{
	struct fpgaecc_alg *alg = kzalloc(sizeof(*alg), GFP_KERNEL);
	int err;

	if (!alg)
		return -ENOMEM;

	alg->family = family;
	alg->curve = curve;
	if (curve)
		snprintf(alg->name, sizeof(alg->name), "%s%c%u", family->name,
			 tolower(curve->names[0][0]), curve->field_bits);
	else
		strscpy(alg->name, family->name, sizeof(alg->name));
	alg->priority = choose_priority(fdev, alg);

	err = is_registered(alg->name) ? -EALREADY : family->add(alg);
	if (!err) {
		list_add(&alg->node, &registered);
		return 0;
	}

	if (err == -EALREADY)
		err = 0;
	else
		dev_err(fdev->dev, "cannot register %s: %d\n", alg->name, err);
	kfree(alg);
	return err;
}

static int offer_family(struct fpgaecc_device *fdev, const struct fpgaecc_family *family)
{
	const struct fpgaecc_hw_curve *curve;
	unsigned int index = 0;
	int err = 0;

	if (!family->covers) {
		if (fpgaecc_hw_admit(&fdev->description, &family->smallest) != FPGAECC_HW_STATUS_OK)
			return 0;
		return offer(fdev, family, NULL);
	}

	while (!err && (curve = fpgaecc_curve_next(&index))) {
		if (family->covers(curve) &&
		    fpgaecc_curve_runs_on(curve, family->smallest.opcode, fdev))
			err = offer(fdev, family, curve);
	}
	return err;
}

int fpgaecc_crypto_add(struct fpgaecc_device *fdev)
{
	const struct fpgaecc_family *const *family;
	int err;

	/* In FIPS mode the generic code makes further checks, which a job would skip. */
	if (fips_enabled)
		return 0;

	err = fpgaecc_binary_test(fdev);
	for (family = families; !err && *family; family++)
		err = offer_family(fdev, *family);
	if (!err)
		devices++;
	return err;
}

void fpgaecc_crypto_remove(struct fpgaecc_device *fdev)
{
	if (!fips_enabled && !--devices)
		dev_info(fdev->dev, "no device is left: kernel crypto runs in software\n");
}

void fpgaecc_crypto_exit(void)
{
	struct fpgaecc_alg *alg, *next;

	list_for_each_entry_safe(alg, next, &registered, node) {
		alg->family->remove(alg);
		list_del(&alg->node);
		kfree(alg);
	}
}
