// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * The hardware is driven under a mutex by whoever has a reason to: the interrupt
 * thread, a submitter, or one of two work items. Each of them ends in refill(),
 * so while nobody drives, either nothing waits or no slot is free.
 */
#include <linux/bitops.h>
#include <linux/completion.h>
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
#include "queue.h"

#define WATCH_JIFFIES	(HZ / 10)

/* An interrupt is lost once a job has been done for this many watches without one. */
#define SILENT_WATCHES	5

/* The pause between polls doubles from the first to the second while no job ends. */
#define POLL_MIN_US	20
#define POLL_MAX_US	1000

/**
 * struct fpgaecc_queue - the jobs of one device
 * @lock: guards the next four members, all clients, and the requests in them
 * @backlog: the requests that wait for a slot
 * @kernel: the one share of all the kernel's own requests
 * @withdrawn: requests that have ended while they waited
 * @closed: no request is added any more
 * @mutex: guards the hardware and the next five members; taken before @lock
 * @slots: the requests in the hardware
 * @stats: the counts that @slots does not keep, and whether to poll
 * @silent_watches: how many watches have found a job done since the last interrupt
 * @poll_us: the next pause between polls
 * @stopped: the hardware is out of reach
 * @dev: the platform device, for messages, until the queue is stopped
 * @irq: the interrupt, or 0
 * @wq: runs the work items
 * @feed_work: drives the hardware after a cancellation, or a start that failed
 * @watch_work: polls and keeps time while a slot is busy
 */
struct fpgaecc_queue {
	spinlock_t lock; /* see above */
	struct fpgaecc_backlog backlog;
	struct fpgaecc_client kernel;
	struct list_head withdrawn;
	bool closed;

	struct mutex mutex; /* see above */
	struct fpgaecc_hw_slots slots;
	struct fpgaecc_stats stats;
	unsigned int silent_watches;
	unsigned int poll_us;
	bool stopped;

	struct device *dev;
	int irq;
	struct workqueue_struct *wq;
	struct work_struct feed_work;
	struct delayed_work watch_work;
};

static u32 milliseconds(void)
{
	return ktime_to_ms(ktime_get_coarse());
}

static void report_reset(struct fpgaecc_hw_slots *slots, const char *why)
{
	struct fpgaecc_queue *queue = container_of(slots, struct fpgaecc_queue, slots);

	dev_warn_ratelimited(queue->dev, "%s: resetting\n", why);
}

static const struct fpgaecc_hw_host host = {
	.milliseconds = milliseconds,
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
	else if (req->client == &queue->kernel)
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

/* Completes what has ended, fills the free slots, and sees that busy ones are watched. */
static void refill(struct fpgaecc_queue *queue)
{
	struct fpgaecc_hw_slots *slots = &queue->slots;
	struct fpgaecc_request *req;

	lockdep_assert_held(&queue->mutex);
	complete_ended(queue);

	while (!fpgaecc_hw_slots_full(slots) && (req = take(queue))) {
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
}

static void abort_cancelled(struct fpgaecc_hw_slots *slots)
{
	unsigned long busy = slots->busy;
	unsigned int index;

	for_each_set_bit(index, &busy, FPGAECC_REG_SLOT_COUNT) {
		if (READ_ONCE(to_request(slots->slot[index].job)->cancelled))
			fpgaecc_hw_slots_cancel(slots, index);
	}
}

void fpgaecc_queue_feed(struct fpgaecc_queue *queue)
{
	mutex_lock(&queue->mutex);
	if (!queue->stopped) {
		abort_cancelled(&queue->slots);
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
	u32 done = fpgaecc_hw_slots_done(&queue->slots);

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
	if (!queue->closed) {
		req->cancelled = false;
		fpgaecc_backlog_add(&queue->backlog, client, req);
		err = 0;
	}
	spin_unlock_irqrestore(&queue->lock, flags);
	return err;
}

void fpgaecc_queue_cancel(struct fpgaecc_queue *queue, struct fpgaecc_request *req)
{
	unsigned long flags;

	spin_lock_irqsave(&queue->lock, flags);
	if (!queue->closed) {
		WRITE_ONCE(req->cancelled, true);
		if (fpgaecc_backlog_withdraw(req)) {
			req->job.status = FPGAECC_HW_STATUS_CANCELLED;
			list_add_tail(&req->node, &queue->withdrawn);
		}
		queue_work(queue->wq, &queue->feed_work);
	}
	spin_unlock_irqrestore(&queue->lock, flags);
}

static void wake_runner(struct fpgaecc_request *req, int err)
{
	complete(req->runner);
}

int fpgaecc_run(struct fpgaecc_device *fdev, struct fpgaecc_request *req)
{
	struct fpgaecc_queue *queue = fdev->queue;
	DECLARE_COMPLETION_ONSTACK(ended);
	int err;

	req->complete = wake_runner;
	req->runner = &ended;
	do {
		err = fpgaecc_queue_add(queue, &queue->kernel, req);
		if (err)
			break;

		fpgaecc_queue_feed(queue);
		wait_for_completion(&ended);
		err = req->err;
	} while (req->job.status == FPGAECC_HW_STATUS_PENDING);
	req->runner = NULL;
	return err;
}

unsigned int fpgaecc_queue_load(const struct fpgaecc_queue *queue)
{
	return READ_ONCE(queue->backlog.load);
}

void fpgaecc_queue_read_stats(struct fpgaecc_queue *queue, struct fpgaecc_stats *stats)
{
	mutex_lock(&queue->mutex);
	*stats = queue->stats;
	stats->timeouts = queue->slots.timeouts;
	stats->resets = queue->slots.resets;
	stats->pending_jobs = fpgaecc_queue_load(queue);
	mutex_unlock(&queue->mutex);
}

int fpgaecc_queue_read_counters(struct fpgaecc_queue *queue, struct fpgaecc_hw_counters *counters)
{
	int err = 0;

	mutex_lock(&queue->mutex);
	if (queue->stopped)
		err = -ENODEV;
	else if (fpgaecc_hw_read_counters(&queue->slots.bus, counters) != FPGAECC_HW_STATUS_OK)
		err = -EIO;
	mutex_unlock(&queue->mutex);
	return err;
}

struct fpgaecc_queue *fpgaecc_queue_create(const struct fpgaecc_device *fdev,
					   const struct fpgaecc_hw_bus *bus, int irq,
					   struct workqueue_struct *wq)
{
	struct fpgaecc_queue *queue;
	int err = 0;

	queue = kzalloc(sizeof(*queue), GFP_KERNEL);
	if (!queue)
		return ERR_PTR(-ENOMEM);

	spin_lock_init(&queue->lock);
	fpgaecc_backlog_init(&queue->backlog);
	fpgaecc_client_init(&queue->kernel);
	INIT_LIST_HEAD(&queue->withdrawn);
	mutex_init(&queue->mutex);
	queue->stats.polling = !irq;
	queue->dev = fdev->dev;
	queue->irq = irq;
	queue->wq = wq;
	INIT_WORK(&queue->feed_work, feed_work);
	INIT_DELAYED_WORK(&queue->watch_work, watch_work);

	if (fpgaecc_hw_slots_init(&queue->slots, bus, &fdev->description, &host) !=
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

void fpgaecc_queue_stop(struct fpgaecc_queue *queue)
{
	struct fpgaecc_request *req;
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
	if (fpgaecc_hw_slots_clear(&queue->slots) != FPGAECC_HW_STATUS_OK)
		dev_warn(queue->dev, "cannot wipe the device\n");
	queue->slots.bus.write(queue->slots.bus.context, FPGAECC_REG_IRQ_ENABLE, 0);

	spin_lock_irq(&queue->lock);
	while ((req = fpgaecc_backlog_take(&queue->backlog))) {
		req->job.status = FPGAECC_HW_STATUS_GONE;
		list_add_tail(&req->node, &queue->withdrawn);
	}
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
