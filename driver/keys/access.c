// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Using a key takes the keyring's permission to read it. The permission to search would
 * not do, since it also lets its holder invalidate the key.
 *
 * An open key is a file. A job that names it is judged by the credentials of whoever opened
 * it, so a server's unprivileged workers can use the one key that their parent opened.
 */
#include <linux/anon_inodes.h>
#include <linux/cred.h>
#include <linux/file.h>
#include <linux/fs.h>
#include <linux/keyctl.h>
#include <linux/module.h>
#include <linux/random.h>
#include <linux/slab.h>
#include <linux/uaccess.h>

#include "core/key_name.h"
#include "type.h"

/**
 * struct open_key - an open key
 * @key: a reference, which keeps a key usable after another has taken its name
 * @token: names this file
 */
struct open_key {
	struct key *key;
	u64 token;
};

static long open_key_ioctl(struct file *filp, unsigned int cmd, unsigned long address)
{
	const struct open_key *open = filp->private_data;

	if (cmd != FPGAECC_IOC_KEY_TOKEN)
		return -ENOTTY;
	return copy_to_user((void __user *)address, &open->token, sizeof(open->token)) ?
	       -EFAULT : 0;
}

static int open_key_release(struct inode *inode, struct file *filp)
{
	struct open_key *open = filp->private_data;

	key_put(open->key);
	kfree(open);
	return 0;
}

static const struct file_operations open_key_fops = {
	.owner = THIS_MODULE,
	.release = open_key_release,
	.unlocked_ioctl = open_key_ioctl,
	.compat_ioctl = compat_ptr_ioctl,
};

/* Checks the current credentials, and that the key has neither expired nor been revoked. */
static struct key *usable_key(key_serial_t id)
{
	/* Negative numbers stand for the caller's keyrings, which a lookup may create. */
	const key_ref_t ref = id > 0 ? lookup_user_key(id, 0, KEY_NEED_READ) : ERR_PTR(-ENOKEY);

	if (IS_ERR(ref))
		return ERR_PTR(PTR_ERR(ref) == -EACCES ? -EKEYREJECTED : -ENOKEY);
	if (key_ref_to_ptr(ref)->type == &fpgaecc_key_type)
		return key_ref_to_ptr(ref);

	key_ref_put(ref);
	return ERR_PTR(-ENOKEY);
}

struct key *fpgaecc_key_of_job(const struct fpgaecc_ioc_job *in)
{
	struct file *filp = fget(in->key_fd);
	const struct open_key *open = filp && filp->f_op == &open_key_fops ?
				      filp->private_data : NULL;
	struct key *key;

	if (open && key_serial(open->key) == in->key) {
		const struct cred *own = override_creds(filp->f_cred);

		key = usable_key(in->key);
		revert_creds(own);
	} else {
		key = usable_key(in->key);
	}
	if (filp)
		fput(filp);
	return key;
}

/* Returns the serial number of the key with this name, or 0. */
static key_serial_t search(key_ref_t keyring, const char *name)
{
	const key_ref_t ref = keyring_search(keyring, &fpgaecc_key_type, name, false);
	key_serial_t id;

	if (IS_ERR(ref))
		return 0;
	id = key_serial(key_ref_to_ptr(ref));
	key_ref_put(ref);
	return id;
}

/* The user keyring goes by the real user, who must not slip a key to a setuid program. */
static struct key *find(const char *name)
{
	key_serial_t id = search(make_key_ref(fpgaecc_keyring, true), name);
	key_ref_t own;

	if (!id && uid_eq(current_uid(), current_euid())) {
		own = lookup_user_key(KEY_SPEC_USER_KEYRING, 0, KEY_NEED_SEARCH);
		if (!IS_ERR(own)) {
			id = search(own, name);
			key_ref_put(own);
		}
	}
	return usable_key(id);
}

static int describe(struct fpgaecc_ioc_open_key __user *to, const struct open_key *open)
{
	struct fpgaecc_ioc_opened_key *out = kzalloc(sizeof(*out), GFP_KERNEL);
	int err = 0;

	if (!out)
		return -ENOMEM;

	out->token = open->token;
	out->id = key_serial(open->key);
	down_read(&open->key->sem);
	if (fpgaecc_key_payload(open->key))
		fpgaecc_key_get_public(fpgaecc_key_payload(open->key), &out->key);
	else
		err = -ENOKEY;
	up_read(&open->key->sem);

	if (!err && copy_to_user(&to->opened, out, sizeof(*out)))
		err = -EFAULT;
	kfree(out);
	return err;
}

int fpgaecc_key_open(struct fpgaecc_ioc_open_key __user *arg)
{
	char name[FPGAECC_IOC_KEY_NAME_BYTES];
	struct open_key *open;
	struct key *key;
	int ret = -ENOMEM;

	if (copy_from_user(name, arg->name, sizeof(name)))
		return -EFAULT;
	if (!fpgaecc_hw_is_key_name(name))
		return -EINVAL;

	key = find(name);
	if (IS_ERR(key))
		return PTR_ERR(key);

	open = kmalloc(sizeof(*open), GFP_KERNEL_ACCOUNT);
	if (open) {
		*open = (struct open_key){ key, get_random_u64() | 1 };
		ret = describe(arg, open) ?:
		      anon_inode_getfd("[fpgaecc-key]", &open_key_fops, open, O_RDONLY | O_CLOEXEC);
	}
	if (ret < 0) {
		key_put(key);
		kfree(open);
	}
	return ret;
}
