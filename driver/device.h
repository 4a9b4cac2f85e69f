/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The life of a struct fpgaecc_device, and the list from which the kernel picks one. */
#ifndef FPGAECC_DEVICE_H
#define FPGAECC_DEVICE_H

#include "fpgaecc.h"

struct clk;

/* Called as the module loads and unloads. */
int fpgaecc_devices_init(void);
void fpgaecc_devices_exit(void);

/*
 * Examines the hardware at @base, whose @clk runs, and gives it a queue, which must be
 * stopped before the last reference goes. Returns that first reference or ERR_PTR().
 */
struct fpgaecc_device *fpgaecc_device_create(struct device *dev, void __iomem *base,
					     struct clk *clk, int irq);

/* Show the device to fpgaecc_device_find(), and hide it again. */
void fpgaecc_device_list(struct fpgaecc_device *fdev);
void fpgaecc_device_unlist(struct fpgaecc_device *fdev);

#endif
