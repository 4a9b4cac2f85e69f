// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Each open file has its own clients of the queue, and reaches only the jobs in
 * its own lists. User memory is touched only inside the ioctl that names it.
 */
#include <linux/anon_inodes.h>
#include <linux/completion.h>
#include <linux/fpgaecc.h>
#include <linux/fs.h>
#include <linux/idr.h>
#include <linux/module.h>
#include <linux/poll.h>
#include <linux/random.h>
#include <linux/slab.h>
#include <linux/uaccess.h>

#include "chardev.h"
#include "keys/keys.h"
#include "queue.h"
#include "uapi.h"

/* Enough to keep the largest device full while as many outcomes are collected. */
#define MAX_JOBS	(2 * FPGAECC_REG_SLOT_COUNT)

/**
 * struct fpgaecc_file - an open file
 * @fdev: a reference to its device
 * @clients: its shares of the device, for quick jobs and for slow ones
 * @token: its name in requests
 * @node: in &fpgaecc_chardev.files, under files_mutex
 * @wait: woken with the events that have come about
 * @lock: guards the rest; taken before the queue's lock
 * @pending: submitted jobs that have not ended
 * @ended: submitted jobs that wait to be collected, oldest first
 * @jobs: how many submitted jobs exist
 * @hung_up: the device has gone, and no job is pending
 */
struct fpgaecc_file {
	struct fpgaecc_device *fdev;
	struct fpgaecc_client clients[2];
	u64 token;
	struct list_head node;

	wait_queue_head_t wait;
	spinlock_t lock; /* see above */
	struct list_head pending;
	struct list_head ended;
	unsigned int jobs;
	bool hung_up;
};

/**
 * struct fpgaecc_user_job - a job of an open file
 * @req: the request
 * @file: its owner
 * @id: the owner's name for it
 * @err: how it ended
 * @node: in one of the file's lists, if it was submitted
 * @ended: what a blocking job's thread waits for
 * @key: what a stored key's job has besides, or NULL
 * @room: the data of a long job
 */
struct fpgaecc_user_job {
	struct fpgaecc_request req;
	struct fpgaecc_file *file;
	u64 id;
	int err;
	struct list_head node;
	struct completion ended;
	struct fpgaecc_key_work *key;
	u32 room[];
};

static DEFINE_IDA(indices);
static DEFINE_MUTEX(files_mutex);

static int check_token(const struct fpgaecc_file *file, u64 token)
{
	return token && token != file->token ? -EBADF : 0;
}

static int read_token(const struct fpgaecc_file *file, const u64 __user *from)
{
	u64 token;

	if (copy_from_user(&token, from, sizeof(token)))
		return -EFAULT;
	return check_token(file, token);
}

static void free_job(struct fpgaecc_user_job *job)
{
	fpgaecc_hw_wipe(&job->req.job);
	fpgaecc_key_free_work(job->key);
	kfree(job);
}

static struct fpgaecc_user_job *new_job(struct fpgaecc_file *file,
					const struct fpgaecc_ioc_job __user *from)
{
	struct fpgaecc_user_job *job;
	struct fpgaecc_ioc_job in;
	bool is_long;
	int err;

	if (copy_from_user(&in, from, sizeof(in)))
		return ERR_PTR(-EFAULT);
	err = check_token(file, in.token);
	if (err)
		return ERR_PTR(err);

	is_long = in.first_result && file->fdev->description.long_slots;
	job = kmalloc(sizeof(*job) + (is_long ? FPGAECC_HW_LONG_BYTES : 0), GFP_KERNEL_ACCOUNT);
	if (!job)
		return ERR_PTR(-ENOMEM);

	job->key = NULL;
	if (in.key)
		err = fpgaecc_key_import_job(&job->req.job, &job->key, file->fdev, &in);
	else
		err = fpgaecc_import_job(&job->req.job, is_long ? job->room : NULL, &in);
	if (err) {
		free_job(job);
		return ERR_PTR(err);
	}
	job->file = file;
	job->id = in.id;
	return job;
}

static int add_to_queue(struct fpgaecc_user_job *job)
{
	const bool slow = fpgaecc_hw_is_slow(&job->req.job.command);

	return fpgaecc_queue_add(job->file->fdev->queue, &job->file->clients[slow], &job->req);
}

/* Only a stored key's job can need another run: any other is its owner's to retry. */
static bool runs_again(struct fpgaecc_user_job *job, int err)
{
	job->err = err;
	if (job->req.job.status != FPGAECC_HW_STATUS_PENDING)
		return false;

	err = READ_ONCE(job->req.cancelled) ? -ECANCELED : add_to_queue(job);
	if (!err)
		return true;

	job->err = err;
	fpgaecc_hw_wipe(&job->req.job);
	return false;
}

static int export_outcome(struct fpgaecc_ioc_outcome __user *to, unsigned int blocks,
			  struct fpgaecc_user_job *job)
{
	if (job->key && !job->err)
		job->err = fpgaecc_key_release_result(&job->req.job, job->key);
	fpgaecc_key_free_work(job->key);
	job->key = NULL;
	return fpgaecc_export_outcome(to, blocks, &job->req.job, job->id, job->err);
}

static void blocking_job_ended(struct fpgaecc_request *req, int err)
{
	struct fpgaecc_user_job *job = container_of(req, struct fpgaecc_user_job, req);

	if (!runs_again(job, err))
		complete(&job->ended);
}

static int run(struct fpgaecc_file *file, struct fpgaecc_ioc_run __user *arg, unsigned int blocks)
{
	struct fpgaecc_queue *queue = file->fdev->queue;
	struct fpgaecc_user_job *job;
	int err;

	job = new_job(file, &arg->job);
	if (IS_ERR(job))
		return PTR_ERR(job);

	init_completion(&job->ended);
	job->req.complete = blocking_job_ended;
	if (fpgaecc_hw_result_blocks(&job->req.job) > blocks)
		err = -EMSGSIZE;
	else
		err = add_to_queue(job);
	if (err)
		goto free;
	fpgaecc_queue_feed(queue);

	/* If any signal restarted the job, a fast timer could keep it from ever ending. */
	if (wait_for_completion_killable(&job->ended)) {
		fpgaecc_queue_cancel(queue, &job->req);
		wait_for_completion(&job->ended);
		err = -EINTR;
	} else {
		err = export_outcome(&arg->outcome, blocks, job);
	}
free:
	free_job(job);
	return err;
}

static void submitted_job_ended(struct fpgaecc_request *req, int err)
{
	struct fpgaecc_user_job *job = container_of(req, struct fpgaecc_user_job, req);
	struct fpgaecc_file *file = job->file;

	if (runs_again(job, err))
		return;

	spin_lock_irq(&file->lock);
	list_move_tail(&job->node, &file->ended);
	wake_up_poll(&file->wait, EPOLLIN | EPOLLRDNORM);
	spin_unlock_irq(&file->lock);
}

static int submit(struct fpgaecc_file *file, const struct fpgaecc_ioc_job __user *arg)
{
	struct fpgaecc_queue *queue = file->fdev->queue;
	struct fpgaecc_user_job *job;
	int err = -EAGAIN;

	job = new_job(file, arg);
	if (IS_ERR(job))
		return PTR_ERR(job);
	job->req.complete = submitted_job_ended;

	spin_lock_irq(&file->lock);
	if (file->jobs < MAX_JOBS)
		err = add_to_queue(job);
	if (!err) {
		list_add_tail(&job->node, &file->pending);
		file->jobs++;
	}
	spin_unlock_irq(&file->lock);

	if (err)
		free_job(job);
	else
		fpgaecc_queue_feed(queue);
	return err;
}

static int collect(struct fpgaecc_file *file, struct fpgaecc_ioc_collect __user *arg,
		   unsigned int blocks)
{
	struct fpgaecc_user_job *job;
	int err;

	err = read_token(file, &arg->token);
	if (err)
		return err;

	spin_lock_irq(&file->lock);
	job = list_first_entry_or_null(&file->ended, struct fpgaecc_user_job, node);
	if (job)
		list_del(&job->node);
	else
		err = file->hung_up ? -ENODEV : -EAGAIN;
	spin_unlock_irq(&file->lock);
	if (!job)
		return err;

	err = export_outcome(&arg->outcome, blocks, job);

	/* A bad pointer or too little room does not cost the caller the outcome. */
	spin_lock_irq(&file->lock);
	if (err) {
		list_add(&job->node, &file->ended);
		wake_up_poll(&file->wait, EPOLLIN | EPOLLRDNORM);
	} else if (file->jobs-- == MAX_JOBS) {
		wake_up_poll(&file->wait, EPOLLOUT | EPOLLWRNORM);
	}
	spin_unlock_irq(&file->lock);

	if (!err)
		free_job(job);
	return err;
}

static int cancel(struct fpgaecc_file *file, const struct fpgaecc_ioc_cancel __user *arg)
{
	struct fpgaecc_ioc_cancel in;
	struct fpgaecc_user_job *job;
	int err;

	if (copy_from_user(&in, arg, sizeof(in)))
		return -EFAULT;
	err = check_token(file, in.token);
	if (err)
		return err;

	err = -ENOENT;
	spin_lock_irq(&file->lock);
	list_for_each_entry(job, &file->pending, node) {
		if (job->id == in.id) {
			fpgaecc_queue_cancel(file->fdev->queue, &job->req);
			err = 0;
		}
	}
	spin_unlock_irq(&file->lock);
	return err;
}

static int counters(struct fpgaecc_file *file, struct fpgaecc_ioc_counters __user *arg)
{
	return read_token(file, &arg->token) ?:
	       fpgaecc_export_counters(arg, file->fdev, file->token);
}

/* The blocks of results that @cmd has room for if it is @request, longer or not. Otherwise 0. */
static unsigned int room_of(unsigned int cmd, unsigned int request)
{
	const unsigned int more = (_IOC_SIZE(cmd) - _IOC_SIZE(request)) / FPGAECC_BLOCK_BYTES;

	return more <= FPGAECC_IOC_MAX_MORE_BLOCKS && cmd == FPGAECC_IOC_LONGER(request, more) ?
	       FPGAECC_OUTCOME_BLOCKS + more : 0;
}

static struct fpgaecc_file *new_file(struct fpgaecc_device *fdev)
{
	struct fpgaecc_file *file;

	file = kzalloc(sizeof(*file), GFP_KERNEL_ACCOUNT);
	if (!file)
		return NULL;

	file->fdev = fdev;
	fpgaecc_device_get(fdev);
	fpgaecc_client_init(&file->clients[false]);
	fpgaecc_client_init(&file->clients[true]);
	file->token = get_random_u64() | 1;
	INIT_LIST_HEAD(&file->node);
	init_waitqueue_head(&file->wait);
	spin_lock_init(&file->lock);
	INIT_LIST_HEAD(&file->pending);
	INIT_LIST_HEAD(&file->ended);
	return file;
}

static void free_file(struct fpgaecc_file *file)
{
	struct fpgaecc_user_job *job, *next;

	mutex_lock(&files_mutex);
	list_del(&file->node);
	mutex_unlock(&files_mutex);

	/* Newest first, so that a freed slot does not go to a job that is about to be cancelled. */
	spin_lock_irq(&file->lock);
	list_for_each_entry_reverse(job, &file->pending, node)
		fpgaecc_queue_cancel(file->fdev->queue, &job->req);
	wait_event_lock_irq(file->wait, list_empty(&file->pending), file->lock);
	spin_unlock_irq(&file->lock);

	list_for_each_entry_safe(job, next, &file->ended, node)
		free_job(job);
	fpgaecc_device_put(file->fdev);
	kfree(file);
}

static int reopen(struct file *filp, const u64 __user *arg)
{
	struct fpgaecc_file *file = filp->private_data, *fresh;
	int ret;

	ret = read_token(file, arg);
	if (ret)
		return ret;

	fresh = new_file(file->fdev);
	if (!fresh)
		return -ENOMEM;

	/* A file is in its device's list until that device goes. */
	mutex_lock(&files_mutex);
	if (list_empty(&file->node))
		ret = -ENODEV;
	else
		list_add(&fresh->node, &file->node);
	mutex_unlock(&files_mutex);

	if (!ret)
		ret = anon_inode_getfd("[fpgaecc]", filp->f_op, fresh, O_RDWR | O_CLOEXEC);
	if (ret < 0)
		free_file(fresh);
	return ret;
}

static long fpgaecc_ioctl(struct file *filp, unsigned int cmd, unsigned long address)
{
	struct fpgaecc_file *file = filp->private_data;
	void __user *arg = (void __user *)address;
	unsigned int blocks;

	blocks = room_of(cmd, FPGAECC_IOC_RUN);
	if (blocks)
		return run(file, arg, blocks);
	blocks = room_of(cmd, FPGAECC_IOC_COLLECT);
	if (blocks)
		return collect(file, arg, blocks);

	switch (cmd) {
	case FPGAECC_IOC_INFO:
		return fpgaecc_export_info(arg, file->fdev, file->token, MAX_JOBS);
	case FPGAECC_IOC_SUBMIT:
		return submit(file, arg);
	case FPGAECC_IOC_CANCEL:
		return cancel(file, arg);
	case FPGAECC_IOC_COUNTERS:
		return counters(file, arg);
	case FPGAECC_IOC_REOPEN:
		return reopen(filp, arg);
	case FPGAECC_IOC_OPEN_KEY:
		return read_token(file, arg) ?: fpgaecc_key_open(arg);
	default:
		/* isatty() and its like expect ENOTTY. */
		return _IOC_TYPE(cmd) == FPGAECC_IOC_TYPE ? -EINVAL : -ENOTTY;
	}
}

static __poll_t fpgaecc_poll(struct file *filp, poll_table *table)
{
	struct fpgaecc_file *file = filp->private_data;
	__poll_t events = 0;

	poll_wait(filp, &file->wait, table);

	spin_lock_irq(&file->lock);
	if (!list_empty(&file->ended))
		events |= EPOLLIN | EPOLLRDNORM;
	if (file->hung_up)
		events |= EPOLLHUP;
	else if (file->jobs < MAX_JOBS)
		events |= EPOLLOUT | EPOLLWRNORM;
	spin_unlock_irq(&file->lock);
	return events;
}

/* misc_deregister() waits for this, so the node is still there. */
static int fpgaecc_open(struct inode *inode, struct file *filp)
{
	struct fpgaecc_chardev *chardev = container_of(filp->private_data, struct fpgaecc_chardev,
						       misc);
	struct fpgaecc_file *file = new_file(chardev->fdev);

	if (!file)
		return -ENOMEM;

	mutex_lock(&files_mutex);
	list_add(&file->node, &chardev->files);
	mutex_unlock(&files_mutex);

	filp->private_data = file;
	return nonseekable_open(inode, filp);
}

static int fpgaecc_release(struct inode *inode, struct file *filp)
{
	free_file(filp->private_data);
	return 0;
}

static const struct file_operations fpgaecc_fops = {
	.owner = THIS_MODULE,
	.open = fpgaecc_open,
	.release = fpgaecc_release,
	.poll = fpgaecc_poll,
	.unlocked_ioctl = fpgaecc_ioctl,
	.compat_ioctl = compat_ptr_ioctl,
};

int fpgaecc_chardev_add(struct fpgaecc_device *fdev)
{
	struct fpgaecc_chardev *chardev;
	int err;

	chardev = devm_kzalloc(fdev->dev, sizeof(*chardev), GFP_KERNEL);
	if (!chardev)
		return -ENOMEM;

	fdev->index = ida_alloc(&indices, GFP_KERNEL);
	if (fdev->index < 0)
		return fdev->index;

	snprintf(chardev->name, sizeof(chardev->name), "fpgaecc%d", fdev->index);
	chardev->fdev = fdev;
	INIT_LIST_HEAD(&chardev->files);
	chardev->misc.minor = MISC_DYNAMIC_MINOR;
	chardev->misc.name = chardev->name;
	chardev->misc.fops = &fpgaecc_fops;
	chardev->misc.parent = fdev->dev;
	chardev->misc.groups = fpgaecc_sysfs_groups;
	fdev->chardev = chardev;

	err = misc_register(&chardev->misc);
	if (err)
		ida_free(&indices, fdev->index);
	return err;
}

void fpgaecc_chardev_remove(struct fpgaecc_device *fdev)
{
	struct fpgaecc_chardev *chardev = fdev->chardev;
	struct fpgaecc_file *file, *next;

	misc_deregister(&chardev->misc);
	ida_free(&indices, fdev->index);

	mutex_lock(&files_mutex);
	list_for_each_entry_safe(file, next, &chardev->files, node) {
		list_del_init(&file->node);
		spin_lock_irq(&file->lock);
		file->hung_up = true;
		wake_up_all(&file->wait);
		spin_unlock_irq(&file->lock);
	}
	mutex_unlock(&files_mutex);
	fdev->chardev = NULL;
}
