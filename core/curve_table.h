/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The named curves. Freestanding, so that the kernel driver can compile it. */
#ifndef FPGAECC_CURVE_TABLE_H
#define FPGAECC_CURVE_TABLE_H

#ifdef __KERNEL__
#include <linux/stddef.h>
#include <linux/types.h>
#else
#include <stdbool.h>
#include <stddef.h>
#endif

#define MAX_CURVE_NAMES 4

/* The numbers are whole bytes in lower-case hexadecimal. */
struct named_curve {
	const char *names[MAX_CURVE_NAMES]; /* the main name first; unused ones are NULL */
	bool binary;			    /* p is the field's polynomial */
	unsigned char id;		    /* under which a device may hold it, or 0 */
	const char *p, *a, *b, *gx, *gy, *n, *h;
};

/* NULL past the last. */
const struct named_curve *fpgaecc_named_curve(size_t index);

#endif
