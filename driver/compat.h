/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Every difference between the supported kernels, 5.15 and later. */
#ifndef FPGAECC_COMPAT_H
#define FPGAECC_COMPAT_H

#include <crypto/ecdh.h>
#include <linux/kconfig.h>
#include <linux/version.h>

/* For hex2bin(). Linux 6.4 added hex.h, which kernel.h included until 7.0. */
#if LINUX_VERSION_CODE < KERNEL_VERSION(6, 4, 0)
#include <linux/kernel.h>
#else
#include <linux/hex.h>
#endif

/* Defines @name for &platform_driver.remove, which returned an int before Linux 6.11. */
#if LINUX_VERSION_CODE < KERNEL_VERSION(6, 11, 0)
#define FPGAECC_DEFINE_PLATFORM_REMOVE(name, remove) \
	static int name(struct platform_device *pdev) { remove(pdev); return 0; }
#else
#define FPGAECC_DEFINE_PLATFORM_REMOVE(name, remove) \
	static void name(struct platform_device *pdev) { remove(pdev); }
#endif

/* Linux 5.17 added this. The older macro leaves the functions unused without CONFIG_PM_SLEEP. */
#if LINUX_VERSION_CODE < KERNEL_VERSION(5, 17, 0)
#define FPGAECC_DEFINE_PM_OPS SIMPLE_DEV_PM_OPS
#else
#define FPGAECC_DEFINE_PM_OPS DEFINE_SIMPLE_DEV_PM_OPS
#endif

/* Linux 6.13 moved signatures from akcipher to an algorithm type of their own. */
#define FPGAECC_HAVE_SIG_ALG (LINUX_VERSION_CODE >= KERNEL_VERSION(6, 13, 0))

#if FPGAECC_HAVE_SIG_ALG
#define FPGAECC_HAVE_ECDSA_INTERFACE IS_REACHABLE(CONFIG_CRYPTO_SIG2)
#else
#define FPGAECC_HAVE_ECDSA_INTERFACE IS_REACHABLE(CONFIG_CRYPTO_AKCIPHER2)
#endif

/*
 * What &sig_alg.key_size returns for a key of this many bits. Linux 6.16 changed
 * the unit and 6.15.3 took the change too, so crypto/objects.mk tests the headers.
 */
#ifdef FPGAECC_SIG_KEY_SIZE_IN_BYTES
#define FPGAECC_SIG_KEY_SIZE(bits) DIV_ROUND_UP(bits, 8)
#else
#define FPGAECC_SIG_KEY_SIZE(bits) (bits)
#endif

/* Whether the generic ECDSA has P-521. It came in Linux 6.10, and vendors have backported it. */
#ifdef ECC_CURVE_NIST_P521
#define FPGAECC_HAVE_P521 true
#else
#define FPGAECC_HAVE_P521 false
#endif

/*
 * Whether a struct dh names a subgroup, against which the generic code checks the peer. Linux 5.18
 * dropped the member, and so have some vendors' older kernels: crypto/objects.mk tests the headers.
 */
#ifdef FPGAECC_DH_WITH_Q
#define FPGAECC_DH_HAS_Q(params) ((params)->q_size != 0)
#else
#define FPGAECC_DH_HAS_Q(params) false
#endif

#endif
