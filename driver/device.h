/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The lifetime of a struct fpgaecc_device, and the list of devices for kernel users. */
#ifndef FPGAECC_DEVICE_H
#define FPGAECC_DEVICE_H

#include "fpgaecc.h"

struct clk;

/* Called as the module loads and unloads. */
int fpgaecc_devices_init(void);
void fpgaecc_devices_exit(void);

/*
 * Probes the hardware at @base and creates its queue. @clk must be running. Stop the queue
 * before the last reference is dropped. Returns the first reference, or ERR_PTR().
 */
struct fpgaecc_device *fpgaecc_device_create(struct device *dev, void __iomem *base,
					     struct clk *clk, int irq);

/* Add the device to the list that fpgaecc_device_find() searches, and remove it. */
void fpgaecc_device_list(struct fpgaecc_device *fdev);
void fpgaecc_device_unlist(struct fpgaecc_device *fdev);

#endif
