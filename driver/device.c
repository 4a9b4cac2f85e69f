// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <linux/device.h>
#include <linux/slab.h>
#include <linux/spinlock.h>
#include <linux/workqueue.h>

#include "device.h"
#include "guard.h"
#include "queue.h"

static struct workqueue_struct *fpgaecc_wq;
static LIST_HEAD(devices);
static DEFINE_SPINLOCK(devices_lock);

int fpgaecc_devices_init(void)
{
	/* Storage authentication can wait for a job while memory is being reclaimed. */
	fpgaecc_wq = alloc_workqueue("fpgaecc", WQ_UNBOUND | WQ_HIGHPRI | WQ_MEM_RECLAIM, 0);
	return fpgaecc_wq ? 0 : -ENOMEM;
}

void fpgaecc_devices_exit(void)
{
	destroy_workqueue(fpgaecc_wq);
}

struct fpgaecc_device *fpgaecc_device_create(struct device *dev, void __iomem *base,
					     struct clk *clk, int irq)
{
	struct fpgaecc_device *fdev;
	int err;

	fdev = kzalloc(sizeof(*fdev), GFP_KERNEL);
	if (!fdev)
		return ERR_PTR(-ENOMEM);

	fdev->dev = dev;
	err = fpgaecc_guard_probe(fdev, base, clk);
	if (err)
		goto free;

	fdev->queue = fpgaecc_queue_create(fdev, irq, fpgaecc_wq);
	if (IS_ERR(fdev->queue)) {
		err = dev_err_probe(dev, PTR_ERR(fdev->queue), "cannot start the device\n");
		goto free;
	}

	kref_init(&fdev->ref);
	return fdev;

free:
	kfree(fdev);
	return ERR_PTR(err);
}

void fpgaecc_device_get(struct fpgaecc_device *fdev)
{
	kref_get(&fdev->ref);
}

static void release(struct kref *ref)
{
	struct fpgaecc_device *fdev = container_of(ref, struct fpgaecc_device, ref);

	fpgaecc_queue_free(fdev->queue);
	kfree(fdev);
}

void fpgaecc_device_put(struct fpgaecc_device *fdev)
{
	kref_put(&fdev->ref, release);
}

void fpgaecc_device_list(struct fpgaecc_device *fdev)
{
	spin_lock_irq(&devices_lock);
	list_add_tail(&fdev->node, &devices);
	spin_unlock_irq(&devices_lock);
}

void fpgaecc_device_unlist(struct fpgaecc_device *fdev)
{
	spin_lock_irq(&devices_lock);
	list_del(&fdev->node);
	spin_unlock_irq(&devices_lock);
}

struct fpgaecc_device *fpgaecc_device_find(const struct fpgaecc_hw_command *command)
{
	struct fpgaecc_device *fdev, *best = NULL;
	unsigned long flags;

	spin_lock_irqsave(&devices_lock, flags);
	list_for_each_entry(fdev, &devices, node) {
		if (fpgaecc_hw_admit(&fdev->description, command) != FPGAECC_HW_STATUS_OK)
			continue;
		if (!best || fpgaecc_queue_load(fdev->queue) < fpgaecc_queue_load(best->queue))
			best = fdev;
	}
	if (best)
		fpgaecc_device_get(best);
	spin_unlock_irqrestore(&devices_lock, flags);
	return best;
}
