// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * The hardware is driven under a mutex by whoever has a reason to: the interrupt
 * thread, a submitter, or one of two work items. Each of them ends in refill(),
 * so while nobody drives, no request waits that could have a slot.
 */
#include <linux/bitops.h>
#include <linux/completion.h>
#include <linux/cred.h>
#include <linux/delay.h>
#include <linux/device.h>
#include <linux/interrupt.h>
#include <linux/jiffies.h>
#include <linux/mutex.h>
#include <linux/slab.h>
#include <linux/spinlock.h>
#include <linux/timekeeping.h>
#include <linux/workqueue.h>

#include "core/slots.h"
#include "guard.h"
#include "queue.h"

#define WATCH_JIFFIES	(HZ / 10)

/* An interrupt is lost once a job has been done for this many watches without one. */
#define SILENT_WATCHES	5

/* The pause between polls doubles from the first to the second while no job ends. */
#define POLL_MIN_US	20
#define POLL_MAX_US	1000

/*
 * The kernel's own jobs have three shares, because any user can ask for them through
 * keyctl. The first two together cannot fill the slots, so however many such jobs wait,
 * the check of a module's signature or a TPM's key agreement does not queue behind them.
 */
enum kernel_share {
	SHARE_SLOW,	/* Diffie-Hellman, RSA's private operation, and other slow powers */
	SHARE_USERS,	/* the other jobs of tasks that are not root's */
	SHARE_SYSTEM,	/* and those of root and of kernel threads */
	KERNEL_SHARES
};

/**
 * struct fpgaecc_queue - the jobs of one device
 * @lock: guards the next five members, all clients, and the requests in them
 * @backlog: the requests that wait for a slot
 * @kernel: the shares of the kernel's own requests
 * @withdrawn: requests that have ended while they waited
 * @closed: no request is added any more
 * @suspended: no request gets a slot; changed under @mutex too
 * @mutex: guards the hardware and the next seven members; taken before @lock
 * @guard: the way to the hardware, until the queue is stopped
 * @slots: the requests in the hardware
 * @stats: the counts that @slots does not keep, and whether to poll
 * @silent_watches: how many watches have found a job done since the last interrupt
 * @doomed: how many more jobs are to fail before an unfit device is examined again
 * @poll_us: the next pause between polls
 * @stopped: the hardware is out of reach
 * @drained: completed when a suspended queue has no busy slot
 * @dev: the platform device, for messages, until the queue is stopped
 * @irq: the interrupt, or 0
 * @wq: runs the work items
 * @feed_work: drives the hardware after a cancellation, or a start that failed
 * @watch_work: polls and keeps time while a slot is busy
 */
struct fpgaecc_queue {
	spinlock_t lock; /* see above */
	struct fpgaecc_backlog backlog;
	struct fpgaecc_client kernel[KERNEL_SHARES];
	struct list_head withdrawn;
	bool closed;
	bool suspended;

	struct mutex mutex; /* see above */
	struct fpgaecc_guard *guard;
	struct fpgaecc_hw_slots slots;
	struct fpgaecc_stats stats;
	unsigned int silent_watches;
	unsigned int doomed;
	unsigned int poll_us;
	bool stopped;

	struct completion drained;
	struct device *dev;
	int irq;
	struct workqueue_struct *wq;
	struct work_struct feed_work;
	struct delayed_work watch_work;
};

u32 fpgaecc_milliseconds(void)
{
	return ktime_to_ms(ktime_get_coarse());
}

static void report_reset(struct fpgaecc_hw_slots *slots, const char *why)
{
	struct fpgaecc_queue *queue = container_of(slots, struct fpgaecc_queue, slots);

	dev_warn_ratelimited(queue->dev, "%s: resetting\n", why);
}

static const struct fpgaecc_hw_host host = {
	.milliseconds = fpgaecc_milliseconds,
	.report_reset = report_reset,
};

static struct fpgaecc_request *to_request(struct fpgaecc_hw_job *job)
{
	return container_of(job, struct fpgaecc_request, job);
}

/* What &fpgaecc_request.complete gets for a job that has come back. */
static int error_of(const struct fpgaecc_hw_job *job)
{
	if (job->code != FPGAECC_HW_STATUS_NONE)
		return 0;

	switch (job->status) {
	case FPGAECC_HW_STATUS_CANCELLED:
		return -ECANCELED;
	case FPGAECC_HW_STATUS_TIMEOUT:
		return -ETIMEDOUT;
	case FPGAECC_HW_STATUS_GONE:
		return -ENODEV;
	default:
		return -EIO;
	}
}

static void count(struct fpgaecc_queue *queue, const struct fpgaecc_request *req)
{
	if (req->err == -ECANCELED)
		queue->stats.cancelled_jobs++;
	else if (req->err)
		queue->stats.failed_jobs++;
	else if (req->client->kernel)
		queue->stats.kernel_jobs++;
	else
		queue->stats.user_jobs++;
}

static void retire_all(struct fpgaecc_queue *queue, struct list_head *ended)
{
	struct fpgaecc_request *req;

	spin_lock_irq(&queue->lock);
	list_for_each_entry(req, ended, node) {
		req->err = error_of(&req->job);
		count(queue, req);
		fpgaecc_backlog_retire(&queue->backlog, req);
	}
	queue->doomed = min(queue->doomed, queue->backlog.load);
	spin_unlock_irq(&queue->lock);
}

static void complete_all_requests(struct list_head *ended)
{
	struct fpgaecc_request *req, *next;

	list_for_each_entry_safe(req, next, ended, node) {
		list_del(&req->node);
		fpgaecc_hw_conclude(&req->job);
		req->complete(req, req->err);
	}
}

static void complete_ended(struct fpgaecc_queue *queue)
{
	struct fpgaecc_hw_job *job;
	LIST_HEAD(ended);

	while ((job = fpgaecc_hw_slots_collect(&queue->slots)))
		list_add_tail(&to_request(job)->node, &ended);

	spin_lock_irq(&queue->lock);
	list_splice_tail_init(&queue->withdrawn, &ended);
	spin_unlock_irq(&queue->lock);

	retire_all(queue, &ended);
	complete_all_requests(&ended);
}

static struct fpgaecc_request *take(struct fpgaecc_queue *queue)
{
	struct fpgaecc_request *req;

	spin_lock_irq(&queue->lock);
	req = fpgaecc_backlog_take(&queue->backlog);
	spin_unlock_irq(&queue->lock);
	return req;
}

/* Call this before writing to a slot. If the device has become unfit, its jobs fail. */
static void check_device(struct fpgaecc_queue *queue)
{
	if (queue->doomed) {
		queue->doomed--;
		return;
	}
	if (fpgaecc_guard_check(queue->guard))
		return;

	if (queue->slots.busy)
		fpgaecc_hw_slots_restart(&queue->slots, "the device changed during a job");
	/* An examination is slow, so a failed one also serves the jobs that have waited for it. */
	if (!queue->guard->fit)
		queue->doomed = READ_ONCE(queue->backlog.load);
}

/* Completes what has ended, fills the free slots, and sees that busy ones are watched. */
static void refill(struct fpgaecc_queue *queue)
{
	struct fpgaecc_hw_slots *slots = &queue->slots;
	struct fpgaecc_request *req;

	lockdep_assert_held(&queue->mutex);
	complete_ended(queue);

	while (!queue->suspended && !fpgaecc_hw_slots_full(slots) && (req = take(queue))) {
		check_device(queue);
		fpgaecc_hw_slots_start(slots, &req->job);
		queue->poll_us = POLL_MIN_US;
		if (slots->ended) {
			/* A broken device must not keep this thread failing others' jobs. */
			queue_work(queue->wq, &queue->feed_work);
			break;
		}
	}

	if (slots->busy)
		queue_delayed_work(queue->wq, &queue->watch_work,
				   queue->stats.polling ? 0 : WATCH_JIFFIES);
	else if (queue->suspended)
		complete_all(&queue->drained);
}

static void abort_cancelled(struct fpgaecc_queue *queue)
{
	struct fpgaecc_hw_slots *slots = &queue->slots;
	unsigned long busy = slots->busy;
	unsigned int index;

	for_each_set_bit(index, &busy, FPGAECC_REG_SLOT_COUNT) {
		if (READ_ONCE(to_request(slots->slot[index].job)->cancelled)) {
			check_device(queue);
			fpgaecc_hw_slots_cancel(slots, index);
		}
	}
}

void fpgaecc_queue_feed(struct fpgaecc_queue *queue)
{
	mutex_lock(&queue->mutex);
	if (!queue->stopped) {
		abort_cancelled(queue);
		refill(queue);
	}
	mutex_unlock(&queue->mutex);
}

static void feed_work(struct work_struct *work)
{
	fpgaecc_queue_feed(container_of(work, struct fpgaecc_queue, feed_work));
}

static irqreturn_t interrupt_thread(int irq, void *data)
{
	struct fpgaecc_queue *queue = data;
	u32 done;

	mutex_lock(&queue->mutex);
	if (queue->slots.busy && fpgaecc_guard_clock_has_raced(queue->guard))
		check_device(queue);
	done = fpgaecc_hw_slots_done(&queue->slots);
	if (done) {
		queue->stats.interrupts++;
		queue->stats.polling = false;
		queue->silent_watches = 0;
		fpgaecc_hw_slots_reap(&queue->slots, done);
	}
	refill(queue);
	mutex_unlock(&queue->mutex);

	return IRQ_RETVAL(done);
}

/*
 * The jobs that are done lose nothing but time. The reset enables the interrupt
 * afresh, and the queue polls until one arrives.
 */
static void check_interrupt(struct fpgaecc_queue *queue, u32 done)
{
	queue->silent_watches = done ? queue->silent_watches + 1 : 0;
	if (queue->silent_watches < SILENT_WATCHES)
		return;

	queue->stats.lost_interrupts++;
	queue->stats.polling = true;
	fpgaecc_hw_slots_reap(&queue->slots, done);
	fpgaecc_hw_slots_restart(&queue->slots, "an interrupt was lost");
}

static void watch(struct fpgaecc_queue *queue)
{
	u32 done;

	check_device(queue);
	done = fpgaecc_hw_slots_done(&queue->slots);
	if (queue->stats.polling) {
		fpgaecc_hw_slots_reap(&queue->slots, done);
		queue->poll_us = done ? POLL_MIN_US : min_t(u32, 2 * queue->poll_us, POLL_MAX_US);
	} else {
		check_interrupt(queue, done);
	}
	fpgaecc_hw_slots_watch(&queue->slots);
	refill(queue);
}

static void watch_work(struct work_struct *work)
{
	struct fpgaecc_queue *queue = container_of(work, struct fpgaecc_queue, watch_work.work);

	mutex_lock(&queue->mutex);
	if (queue->stats.polling) {
		unsigned int pause = queue->poll_us;

		/* A jiffy is longer than most jobs. */
		mutex_unlock(&queue->mutex);
		usleep_range(pause, pause + pause / 2);
		mutex_lock(&queue->mutex);
	}
	if (!queue->stopped && queue->slots.busy)
		watch(queue);
	mutex_unlock(&queue->mutex);
}

int fpgaecc_queue_add(struct fpgaecc_queue *queue, struct fpgaecc_client *client,
		      struct fpgaecc_request *req)
{
	unsigned long flags;
	int err = -ENODEV;

	spin_lock_irqsave(&queue->lock, flags);
	if (!queue->closed && !(queue->suspended && client->kernel)) {
		req->cancelled = false;
		fpgaecc_backlog_add(&queue->backlog, client, req);
		err = 0;
	}
	spin_unlock_irqrestore(&queue->lock, flags);
	return err;
}

/* Ends a request with @status, if it is waiting. */
static void withdraw(struct fpgaecc_queue *queue, struct fpgaecc_request *req, unsigned int status)
{
	lockdep_assert_held(&queue->lock);
	if (fpgaecc_backlog_withdraw(req)) {
		req->job.status = status;
		list_add_tail(&req->node, &queue->withdrawn);
	}
}

static void dismiss(struct fpgaecc_queue *queue, struct fpgaecc_client *client)
{
	struct fpgaecc_request *req, *next;

	list_for_each_entry_safe(req, next, &client->waiting, node)
		withdraw(queue, req, FPGAECC_HW_STATUS_GONE);
}

void fpgaecc_queue_cancel(struct fpgaecc_queue *queue, struct fpgaecc_request *req)
{
	unsigned long flags;

	spin_lock_irqsave(&queue->lock, flags);
	if (!queue->closed) {
		WRITE_ONCE(req->cancelled, true);
		withdraw(queue, req, FPGAECC_HW_STATUS_CANCELLED);
		queue_work(queue->wq, &queue->feed_work);
	}
	spin_unlock_irqrestore(&queue->lock, flags);
}

static void wake_runner(struct fpgaecc_request *req, int err)
{
	complete(req->runner);
}

static enum kernel_share share_of(const struct fpgaecc_hw_command *command)
{
	if (fpgaecc_hw_is_slow(command))
		return SHARE_SLOW;
	return uid_eq(current_euid(), GLOBAL_ROOT_UID) ? SHARE_SYSTEM : SHARE_USERS;
}

int fpgaecc_run(struct fpgaecc_device *fdev, struct fpgaecc_request *req)
{
	const enum kernel_share share = share_of(&req->job.command);
	struct fpgaecc_queue *queue = fdev->queue;
	DECLARE_COMPLETION_ONSTACK(ended);
	int err;

	req->complete = wake_runner;
	req->runner = &ended;
	err = fpgaecc_queue_add(queue, &queue->kernel[share], req);
	if (err) {
		req->job.status = FPGAECC_HW_STATUS_GONE;
		fpgaecc_hw_conclude(&req->job);
	} else {
		fpgaecc_queue_feed(queue);
		/* A quick job is not cancelled, since some callers, such as TPMs, ignore errors. */
		if (share != SHARE_SLOW) {
			wait_for_completion(&ended);
		} else if (wait_for_completion_killable(&ended)) {
			fpgaecc_queue_cancel(queue, req);
			wait_for_completion(&ended);
		}
		err = req->err;
	}
	req->runner = NULL;
	return err;
}

unsigned int fpgaecc_queue_load(const struct fpgaecc_queue *queue)
{
	return READ_ONCE(queue->suspended) ? UINT_MAX : READ_ONCE(queue->backlog.load);
}

void fpgaecc_queue_read_stats(struct fpgaecc_queue *queue, struct fpgaecc_stats *stats)
{
	mutex_lock(&queue->mutex);
	*stats = queue->stats;
	stats->timeouts = queue->slots.timeouts;
	stats->resets = queue->slots.resets;
	stats->pending_jobs = READ_ONCE(queue->backlog.load);
	mutex_unlock(&queue->mutex);
}

int fpgaecc_queue_read_counters(struct fpgaecc_queue *queue, struct fpgaecc_hw_counters *counters)
{
	int err = 0;

	mutex_lock(&queue->mutex);
	if (queue->stopped || queue->suspended)
		err = -ENODEV;
	else if (fpgaecc_hw_read_counters(&queue->slots.bus, counters) != FPGAECC_HW_STATUS_OK)
		err = -EIO;
	mutex_unlock(&queue->mutex);
	return err;
}

static void init_kernel_shares(struct fpgaecc_queue *queue,
			       const struct fpgaecc_hw_description *description)
{
	unsigned int i;

	for (i = 0; i < KERNEL_SHARES; i++) {
		fpgaecc_client_init(&queue->kernel[i]);
		queue->kernel[i].kernel = true;
	}

	queue->kernel[SHARE_USERS].limit = max((description->slots - 1) / 2, 1U);
	queue->kernel[SHARE_SLOW].limit = queue->kernel[SHARE_USERS].limit;
}

struct fpgaecc_queue *fpgaecc_queue_create(const struct fpgaecc_device *fdev, int irq,
					   struct workqueue_struct *wq)
{
	struct fpgaecc_queue *queue;
	int err = 0;

	queue = kzalloc(sizeof(*queue), GFP_KERNEL);
	if (!queue)
		return ERR_PTR(-ENOMEM);

	spin_lock_init(&queue->lock);
	fpgaecc_backlog_init(&queue->backlog, fpgaecc_hw_slow_limit(&fdev->description));
	init_kernel_shares(queue, &fdev->description);
	INIT_LIST_HEAD(&queue->withdrawn);
	mutex_init(&queue->mutex);
	queue->guard = fdev->guard;
	queue->stats.polling = !irq;
	init_completion(&queue->drained);
	queue->dev = fdev->dev;
	queue->irq = irq;
	queue->wq = wq;
	INIT_WORK(&queue->feed_work, feed_work);
	INIT_DELAYED_WORK(&queue->watch_work, watch_work);

	if (fpgaecc_hw_slots_init(&queue->slots, &fdev->guard->bus, &fdev->description, &host) !=
	    FPGAECC_HW_STATUS_OK)
		err = -EIO;
	else if (irq)
		err = request_threaded_irq(irq, NULL, interrupt_thread, IRQF_ONESHOT,
					   dev_name(fdev->dev), queue);
	if (err) {
		fpgaecc_queue_free(queue);
		return ERR_PTR(err);
	}
	return queue;
}

static void set_suspended(struct fpgaecc_queue *queue, bool suspended)
{
	unsigned int i;

	mutex_lock(&queue->mutex);
	spin_lock_irq(&queue->lock);
	WRITE_ONCE(queue->suspended, suspended);
	for (i = 0; i < KERNEL_SHARES; i++)
		dismiss(queue, &queue->kernel[i]);
	spin_unlock_irq(&queue->lock);
	reinit_completion(&queue->drained);
	mutex_unlock(&queue->mutex);
	queue_work(queue->wq, &queue->feed_work);
}

void fpgaecc_queue_suspend(struct fpgaecc_queue *queue)
{
	set_suspended(queue, true);
	/* The deadlines bound this. */
	wait_for_completion(&queue->drained);
	if (queue->irq)
		disable_irq(queue->irq);

	/* The sleep may take the FPGA's power, and the firmware may set its clock. */
	mutex_lock(&queue->mutex);
	fpgaecc_guard_doubt(queue->guard);
	mutex_unlock(&queue->mutex);
}

void fpgaecc_queue_resume(struct fpgaecc_queue *queue)
{
	if (queue->irq)
		enable_irq(queue->irq);
	set_suspended(queue, false);
}

void fpgaecc_queue_stop(struct fpgaecc_queue *queue)
{
	struct fpgaecc_client *client, *next;
	bool was_closed;

	spin_lock_irq(&queue->lock);
	was_closed = queue->closed;
	queue->closed = true;
	spin_unlock_irq(&queue->lock);
	if (was_closed)
		return;

	if (queue->irq)
		free_irq(queue->irq, queue);

	mutex_lock(&queue->mutex);
	queue->stopped = true;
	/* A device that has had no job since a suspend holds nothing, and may not answer. */
	if (!queue->suspended && (queue->guard->fit || queue->slots.needs_reset)) {
		if (fpgaecc_hw_slots_clear(&queue->slots) != FPGAECC_HW_STATUS_OK)
			dev_warn(queue->dev, "cannot wipe the device\n");
		queue->slots.bus.write(queue->slots.bus.context, FPGAECC_REG_IRQ_ENABLE, 0);
	}

	spin_lock_irq(&queue->lock);
	list_for_each_entry_safe(client, next, &queue->backlog.clients[false], node)
		dismiss(queue, client);
	list_for_each_entry_safe(client, next, &queue->backlog.clients[true], node)
		dismiss(queue, client);
	spin_unlock_irq(&queue->lock);
	complete_ended(queue);
	mutex_unlock(&queue->mutex);

	cancel_work_sync(&queue->feed_work);
	cancel_delayed_work_sync(&queue->watch_work);
}

void fpgaecc_queue_free(struct fpgaecc_queue *queue)
{
	mutex_destroy(&queue->mutex);
	kfree(queue);
}
