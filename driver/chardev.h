/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* /dev/fpgaeccN, and its attributes in sysfs. */
#ifndef FPGAECC_CHARDEV_H
#define FPGAECC_CHARDEV_H

#include <linux/miscdevice.h>

#include "fpgaecc.h"

/**
 * struct fpgaecc_chardev - the node of one device
 * @misc: the node
 * @name: its name
 * @fdev: the device
 * @files: the open files, until the node is removed
 */
struct fpgaecc_chardev {
	struct miscdevice misc;
	char name[20];
	struct fpgaecc_device *fdev;
	struct list_head files;
};

/* Creates the node with the lowest free number, and sets the device's index. */
int fpgaecc_chardev_add(struct fpgaecc_device *fdev);

/* Removes the node of a device whose queue is stopped. Open files stay valid, but are hung up. */
void fpgaecc_chardev_remove(struct fpgaecc_device *fdev);

extern const struct attribute_group *fpgaecc_sysfs_groups[];

#endif
