// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The platform driver: binds an fpgaecc accelerator and offers it to its users. */
#include <linux/clk.h>
#include <linux/io.h>
#include <linux/mod_devicetable.h>
#include <linux/module.h>
#include <linux/mutex.h>
#include <linux/platform_device.h>
#include <linux/pm.h>

#include "chardev.h"
#include "compat.h"
#include "device.h"
#include "guard.h"
#include "keys/keys.h"
#include "queue.h"

/* Lets one device at a time come to the crypto API or leave it. */
static DEFINE_MUTEX(crypto_mutex);

static void disable_clock(void *clk)
{
	clk_disable_unprepare(clk);
}

static struct clk *enable_clock(struct device *dev)
{
	struct clk *clk = devm_clk_get(dev, NULL);
	int err;

	if (IS_ERR(clk))
		return clk;

	err = clk_prepare_enable(clk);
	if (!err)
		err = devm_add_action_or_reset(dev, disable_clock, clk);
	return err ? ERR_PTR(err) : clk;
}

static int offer_to_kernel(struct fpgaecc_device *fdev)
{
	int err;

	mutex_lock(&crypto_mutex);
	fpgaecc_device_list(fdev);
	err = fpgaecc_crypto_add(fdev);
	if (err)
		fpgaecc_device_unlist(fdev);
	mutex_unlock(&crypto_mutex);
	return err;
}

static int offer(struct fpgaecc_device *fdev)
{
	int err;

	err = fpgaecc_chardev_add(fdev);
	if (err)
		return dev_err_probe(fdev->dev, err, "cannot add the character device\n");

	err = offer_to_kernel(fdev);
	if (err) {
		fpgaecc_queue_stop(fdev->queue);
		fpgaecc_chardev_remove(fdev);
		return dev_err_probe(fdev->dev, err, "cannot register the algorithms\n");
	}
	return 0;
}

static int fpgaecc_probe(struct platform_device *pdev)
{
	struct device *dev = &pdev->dev;
	struct fpgaecc_device *fdev;
	struct resource *window;
	void __iomem *base;
	struct clk *clk;
	int irq, err;

	base = devm_platform_get_and_ioremap_resource(pdev, 0, &window);
	if (IS_ERR(base))
		return PTR_ERR(base);
	if (resource_size(window) < FPGAECC_WINDOW_BYTES)
		return dev_err_probe(dev, -EINVAL, "reg must cover %#x bytes\n",
				     FPGAECC_WINDOW_BYTES);

	irq = platform_get_irq_optional(pdev, 0);
	if (irq == -ENXIO)
		irq = 0;
	if (irq < 0)
		return dev_err_probe(dev, irq, "cannot get the interrupt\n");

	/* Without its clock, the first access to the device would hang the bus. */
	clk = enable_clock(dev);
	if (IS_ERR(clk))
		return dev_err_probe(dev, PTR_ERR(clk), "cannot enable the clock\n");

	fdev = fpgaecc_device_create(dev, base, clk, irq);
	if (IS_ERR(fdev))
		return PTR_ERR(fdev);

	err = offer(fdev);
	if (err) {
		fpgaecc_queue_stop(fdev->queue);
		fpgaecc_device_put(fdev);
		return err;
	}

	platform_set_drvdata(pdev, fdev);
	dev_info(dev, "fpgaecc%d: %s, %u slots, %s\n", fdev->index, fdev->description.name,
		 fdev->description.slots, irq ? "interrupt" : "polling");
	return 0;
}

/* Open files and transforms may outlive this. They keep the structure and get -ENODEV. */
static void fpgaecc_remove(struct platform_device *pdev)
{
	struct fpgaecc_device *fdev = platform_get_drvdata(pdev);

	mutex_lock(&crypto_mutex);
	fpgaecc_device_unlist(fdev);
	fpgaecc_queue_stop(fdev->queue);
	fpgaecc_crypto_remove(fdev);
	mutex_unlock(&crypto_mutex);

	fpgaecc_chardev_remove(fdev);
	fpgaecc_device_put(fdev);
}

FPGAECC_DEFINE_PLATFORM_REMOVE(fpgaecc_platform_remove, fpgaecc_remove)

/* The FPGA can outlive the kernel, so it must not be left holding secrets. */
static void fpgaecc_shutdown(struct platform_device *pdev)
{
	struct fpgaecc_device *fdev = platform_get_drvdata(pdev);

	fpgaecc_queue_stop(fdev->queue);
}

/* Other drivers may need the crypto API as they suspend and resume. They get software. */
static int __maybe_unused fpgaecc_suspend(struct device *dev)
{
	struct fpgaecc_device *fdev = dev_get_drvdata(dev);

	fpgaecc_queue_suspend(fdev->queue);
	clk_disable_unprepare(fdev->guard->clock.clk);
	return 0;
}

/* The FPGA may have lost its bitstream, so it is not touched until there is a job for it. */
static int __maybe_unused fpgaecc_resume(struct device *dev)
{
	struct fpgaecc_device *fdev = dev_get_drvdata(dev);
	int err = clk_prepare_enable(fdev->guard->clock.clk);

	if (!err)
		fpgaecc_queue_resume(fdev->queue);
	return err;
}

static FPGAECC_DEFINE_PM_OPS(fpgaecc_pm_ops, fpgaecc_suspend, fpgaecc_resume);

static const struct of_device_id fpgaecc_of_match[] = {
	{ .compatible = "fpgaecc,fpgaecc-1.0" },
	{ }
};
MODULE_DEVICE_TABLE(of, fpgaecc_of_match);

static struct platform_driver fpgaecc_driver = {
	.probe = fpgaecc_probe,
	.remove = fpgaecc_platform_remove,
	.shutdown = fpgaecc_shutdown,
	.driver = {
		.name = "fpgaecc",
		.of_match_table = fpgaecc_of_match,
		.pm = &fpgaecc_pm_ops,
	},
};

static int __init fpgaecc_init(void)
{
	int err;

	err = fpgaecc_devices_init();
	if (err)
		return err;

	err = fpgaecc_keys_init();
	if (err)
		goto no_keys;

	err = platform_driver_register(&fpgaecc_driver);
	if (!err)
		return 0;

	fpgaecc_keys_exit();
no_keys:
	fpgaecc_devices_exit();
	return err;
}
module_init(fpgaecc_init);

static void __exit fpgaecc_exit(void)
{
	platform_driver_unregister(&fpgaecc_driver);
	fpgaecc_crypto_exit();
	fpgaecc_keys_exit();
	fpgaecc_devices_exit();
}
module_exit(fpgaecc_exit);

MODULE_DESCRIPTION("fpgaecc public-key accelerator");
MODULE_LICENSE("Dual MIT/GPL");
