// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Mainline Linux gives programs no way to apply an overlay. One write of a .dtbo
 * to live_overlay in debugfs applies it, and closing the file removes it.
 */
#include <linux/debugfs.h>
#include <linux/fs.h>
#include <linux/module.h>
#include <linux/of.h>
#include <linux/sizes.h>
#include <linux/slab.h>
#include <linux/string.h>

static struct dentry *entry;

static int overlay_open(struct inode *inode, struct file *file)
{
	file->private_data = kzalloc(sizeof(int), GFP_KERNEL);
	return file->private_data ? 0 : -ENOMEM;
}

static ssize_t overlay_write(struct file *file, const char __user *from, size_t len, loff_t *pos)
{
	int *id = file->private_data;
	void *blob;
	int err;

	if (*id)
		return -EBUSY;
	if (len > SZ_64K)
		return -EFBIG;

	blob = memdup_user(from, len);
	if (IS_ERR(blob))
		return PTR_ERR(blob);

	err = of_overlay_fdt_apply(blob, len, id, NULL);
	kfree(blob);
	return err ? err : (ssize_t)len;
}

static int overlay_release(struct inode *inode, struct file *file)
{
	int *id = file->private_data;

	WARN_ON(*id > 0 && of_overlay_remove(id));
	kfree(id);
	return 0;
}

static const struct file_operations overlay_fops = {
	.owner = THIS_MODULE,
	.open = overlay_open,
	.write = overlay_write,
	.release = overlay_release,
};

static int __init overlay_init(void)
{
	entry = debugfs_create_file("live_overlay", 0200, NULL, NULL, &overlay_fops);
	return PTR_ERR_OR_ZERO(entry);
}
module_init(overlay_init);

static void __exit overlay_exit(void)
{
	debugfs_remove(entry);
}
module_exit(overlay_exit);

MODULE_DESCRIPTION("Applies and removes a device tree overlay");
MODULE_LICENSE("Dual MIT/GPL");
