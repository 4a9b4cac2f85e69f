/* SPDX-License-Identifier: MIT */
/*
 * The threads that wait for jobs drive the device themselves. With one such thread the sequence of
 * bus transfers is a function of the calls alone, so simulated cycle counts repeat exactly.
 *
 * Whoever drives the back end refills it before letting go. So while nobody drives, no job waits
 * that could start.
 *
 * The others sleep, each by itself. A job that ends wakes only those who wait for it, and a thread
 * that stops driving wakes one to take over. So a job costs the same however many threads wait.
 */
#include "scheduler.h"

#include <semaphore.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "stats.h"
#include "status.h"

/* On the stack of a thread that waits. Whoever wakes it takes it off its lists. */
struct sleeper {
	LIST_ENTRY(sleeper) on_device, on_job;
	fpgaecc_job *job; /* NULL for the worker */
	sem_t woken;
};

static void wake(struct sleeper *sleeper)
{
	LIST_REMOVE(sleeper, on_device);
	if (sleeper->job) {
		LIST_REMOVE(sleeper, on_job);
	}
	sem_post(&sleeper->woken);
}

static void sleep_until_woken(fpgaecc_device *device, fpgaecc_job *job)
{
	struct sleeper self = { .job = job };

	sem_init(&self.woken, 0, 0);
	LIST_INSERT_HEAD(&device->sleepers, &self, on_device);
	if (job) {
		LIST_INSERT_HEAD(&job->sleepers, &self, on_job);
	}
	pthread_mutex_unlock(&device->lock);
	while (sem_wait(&self.woken) != 0) {
		/* A signal's handler has run. */
	}
	pthread_mutex_lock(&device->lock);
	sem_destroy(&self.woken);
}

void fpgaecc_scheduler_wake_all(fpgaecc_device *device)
{
	while (!LIST_EMPTY(&device->sleepers)) {
		wake(LIST_FIRST(&device->sleepers));
	}
}

/* The device's descriptor is readable exactly while some handle has an outcome to collect. */
static void signal_outcome(fpgaecc_device *device, const fpgaecc_job *job)
{
	if (job->notify_fd >= 0 && job->outcome != FPGAECC_ERR_FORKED) {
		(void)eventfd_write(job->notify_fd, 1);
	}
	if (device->uncollected++ == 0 && device->event_fd >= 0) {
		(void)eventfd_write(device->event_fd, 1);
	}
}

static void set_outcome(fpgaecc_device *device, fpgaecc_job *job, fpgaecc_status outcome,
			bool has_result)
{
	job->outcome = outcome;
	if (has_result) {
		device->counters.succeeded++;
	} else {
		device->counters.failed++;
	}
	device->counters.job_cycles += job->cycles;
	device->counters.repeats += job->hw.repeats;
	device->counters.overruled += job->hw.overruled;
	if (job->blocking) {
		TAILQ_INSERT_TAIL(&device->ended, job, link);
	} else {
		signal_outcome(device, job);
	}
	while (!LIST_EMPTY(&job->sleepers)) {
		wake(LIST_FIRST(&job->sleepers));
	}
}

static void unlink_job(fpgaecc_device *device, fpgaecc_job *job)
{
	if (job->started) {
		TAILQ_REMOVE(&device->started, job, link);
		device->started_count--;
		device->started_slow -= job->slow;
		job->started = false;
	} else if (job->direct || (job->blocking && job->outcome != FPGAECC_PENDING)) {
		TAILQ_REMOVE(&device->ended, job, link);
		job->direct = false;
	} else {
		TAILQ_REMOVE(&device->queued[job->slow], job, link);
	}
}

/* Sets the outcome from what the back end left in the job. Returns false if it must run again. */
static bool conclude(fpgaecc_device *device, fpgaecc_job *job)
{
	struct fpgaecc_hw_job *hw = &job->hw;
	const bool answered = hw->code != FPGAECC_HW_STATUS_NONE;

	job->cycles += answered ? hw->cycles : 0;
	/* The driver has retried a stored key's job, unless the connection was lost under it. */
	hw->once = job->stored.key && hw->status != core_status_of(FPGAECC_ERR_ABORTED) &&
		   hw->status != core_status_of(FPGAECC_ERR_NO_DEVICE);
	if (!fpgaecc_hw_conclude(hw)) {
		return false;
	}
	const fpgaecc_status outcome = fpgaecc_status_of(hw->status);
	if (answered && outcome != FPGAECC_ERR_PROTOCOL) {
		fpgaecc_count_hardware(job->cycles);
	}
	if (outcome == FPGAECC_OK && hw->command.opcode == FPGAECC_HW_OP_BINARY_POINT_MUL) {
		job->core_cycles = fpgaecc_hw_word(hw, FPGAECC_BLOCK_CORE_CYCLES, 0);
	}
	set_outcome(device, job, outcome, hw->code == FPGAECC_HW_STATUS_OK);
	return true;
}

static void take_back(fpgaecc_device *device, fpgaecc_job *job)
{
	unlink_job(device, job);
	if (job->abandoned) {
		fpgaecc_job_dispose(job);
	} else if (job->outcome != FPGAECC_PENDING) {
		fpgaecc_job_wipe(job);
	} else if (!conclude(device, job)) {
		TAILQ_INSERT_HEAD(&device->queued[job->slow], job, link);
	}
}

/* The oldest job that may start now, or NULL. */
static fpgaecc_job *next_to_start(fpgaecc_device *device)
{
	const struct fpgaecc_hw_description *description = device->backend->description;
	fpgaecc_job *quick = TAILQ_FIRST(&device->queued[false]);
	fpgaecc_job *slow = TAILQ_FIRST(&device->queued[true]);

	if (device->started_count >= description->slots) {
		return NULL;
	}
	if (!slow || (quick && quick->number < slow->number)) {
		return quick;
	}
	return device->started_slow < fpgaecc_hw_slow_limit(description) ? slow : quick;
}

/* Takes back the jobs that have ended and starts as many as fit. */
static void refill(fpgaecc_device *device)
{
	struct backend *backend = device->backend;

	for (;;) {
		struct fpgaecc_hw_job *ended = backend->ops->collect(backend);
		if (ended) {
			take_back(device, owner_of(ended));
			continue;
		}

		fpgaecc_job *job = next_to_start(device);
		if (!job) {
			return;
		}
		unlink_job(device, job);
		TAILQ_INSERT_TAIL(&device->started, job, link);
		device->started_count++;
		device->started_slow += job->slow;
		job->started = true;

		pthread_mutex_unlock(&device->lock);
		backend->ops->start(backend, &job->hw);
		pthread_mutex_lock(&device->lock);
	}
}

/* Makes this thread the driver and drops the lock, for a call into the back end. */
static struct backend *enter_backend(fpgaecc_device *device)
{
	struct backend *backend = device->backend;

	device->driven = true;
	pthread_mutex_unlock(&device->lock);
	return backend;
}

static void leave_backend(fpgaecc_device *device)
{
	pthread_mutex_lock(&device->lock);
	refill(device);
	device->driven = false;
}

static void advance(fpgaecc_device *device, bool block)
{
	struct backend *backend = enter_backend(device);

	backend->ops->advance(backend, block);
	leave_backend(device);
}

static bool may_drive(const fpgaecc_device *device)
{
	return device->started_count > 0 && !device->driven && device->claimants == 0;
}

/*
 * For a thread that might have been the one to drive, and will not now. The newest sleeper takes
 * over, since its job is likely to end last.
 */
static void hand_over(fpgaecc_device *device)
{
	if (device->claimants > 0 && !device->driven) {
		pthread_cond_signal(&device->released);
	} else if (may_drive(device) && !LIST_EMPTY(&device->sleepers)) {
		wake(LIST_FIRST(&device->sleepers));
	}
}

/* One turn of a waiting thread. The caller hands over after the last. */
static void drive_or_sleep(fpgaecc_device *device, fpgaecc_job *job)
{
	if (!may_drive(device)) {
		sleep_until_woken(device, job);
		return;
	}
	advance(device, true);
	if (device->claimants > 0) {
		hand_over(device);
	}
}

void fpgaecc_scheduler_submit(fpgaecc_device *device, fpgaecc_job *job)
{
	job->number = device->counters.submitted++;
	job->slow = fpgaecc_hw_is_slow(&job->hw.command);
	TAILQ_INSERT_TAIL(&device->queued[job->slow], job, link);
	if (!device->driven) {
		device->driven = true;
		refill(device);
		device->driven = false;
		hand_over(device);
	}
}

void fpgaecc_scheduler_poll(fpgaecc_device *device)
{
	if (may_drive(device)) {
		advance(device, false);
		hand_over(device);
	}
}

void fpgaecc_scheduler_wait(fpgaecc_device *device, fpgaecc_job *job)
{
	while (job->outcome == FPGAECC_PENDING) {
		drive_or_sleep(device, job);
	}
	hand_over(device);
}

/* The job is in a list meanwhile, so that a forked child finds it and wipes it. */
static void run_directly(fpgaecc_device *device, fpgaecc_job *job)
{
	struct backend *backend = device->backend;

	TAILQ_INSERT_TAIL(&device->ended, job, link);
	job->direct = true;
	pthread_mutex_unlock(&device->lock);
	backend->ops->run(backend, &job->hw);
	pthread_mutex_lock(&device->lock);
	unlink_job(device, job);
}

void fpgaecc_scheduler_run(fpgaecc_device *device, fpgaecc_job *job)
{
	/* While jobs are queued, this thread has to take its turn and help to move them. */
	if (device->backend->ops->run && TAILQ_EMPTY(&device->queued[false]) &&
	    TAILQ_EMPTY(&device->queued[true])) {
		device->counters.submitted++;
		do {
			run_directly(device, job);
		} while (!conclude(device, job));
	} else {
		fpgaecc_scheduler_submit(device, job);
		fpgaecc_scheduler_wait(device, job);
	}
	/* No other thread has this job, so none needs to wait for its sequel. */
	if (job->sequel.finish && job->outcome == FPGAECC_OK) {
		pthread_mutex_unlock(&device->lock);
		const fpgaecc_status outcome = job->sequel.finish(job);
		pthread_mutex_lock(&device->lock);
		job->outcome = outcome;
		job->sequel.finish = NULL;
	}
	unlink_job(device, job);
}

fpgaecc_status fpgaecc_scheduler_collect(fpgaecc_device *device, fpgaecc_job *job)
{
	eventfd_t count = 0;

	if (job->outcome == FPGAECC_PENDING || job->collected) {
		return job->outcome;
	}
	job->collected = true;
	if (job->outcome == FPGAECC_OK) {
		job->outcome = fpgaecc_job_deliver(job);
	}
	if (!job->started) {
		fpgaecc_job_wipe(job);
	}
	if (!job->blocking && --device->uncollected == 0 && device->event_fd >= 0) {
		(void)eventfd_read(device->event_fd, &count);
	}
	return job->outcome;
}

void fpgaecc_scheduler_serve(fpgaecc_device *device)
{
	while (!device->stop_worker) {
		drive_or_sleep(device, NULL);
	}
	hand_over(device);
}

void fpgaecc_scheduler_await_idle(fpgaecc_device *device)
{
	device->claimants++;
	while (device->driven) {
		pthread_cond_wait(&device->released, &device->lock);
	}
	device->claimants--;
	/* One who stood back for this thread looks again once it lets go of the lock. */
	hand_over(device);
}

void fpgaecc_scheduler_cancel(fpgaecc_device *device, fpgaecc_job *job)
{
	set_outcome(device, job, FPGAECC_ERR_CANCELLED, false);
	if (!job->started) {
		unlink_job(device, job);
		fpgaecc_job_wipe(job);
		return;
	}

	fpgaecc_scheduler_await_idle(device);
	if (job->started) {
		struct backend *backend = enter_backend(device);

		backend->ops->cancel(backend, &job->hw);
		leave_backend(device);
		/* Not left to take_back(): it may be long before anyone drives the device again. */
		fpgaecc_job_wipe(job);
		hand_over(device);
	}
}

static void drop_list(fpgaecc_device *device, struct job_list *list, fpgaecc_status outcome)
{
	fpgaecc_job *next = NULL;

	for (fpgaecc_job *job = TAILQ_FIRST(list); job; job = next) {
		next = TAILQ_NEXT(job, link);
		unlink_job(device, job);
		/* A blocking job can be here only after a fork, which did not copy its thread. */
		if (job->abandoned || job->blocking) {
			fpgaecc_job_dispose(job);
			continue;
		}
		fpgaecc_job_wipe(job);
		if (job->outcome == FPGAECC_PENDING) {
			set_outcome(device, job, outcome, false);
		}
	}
}

void fpgaecc_scheduler_drop_all(fpgaecc_device *device, fpgaecc_status outcome)
{
	/* A child shares the descriptor with its parent, so it goes before any job ends. */
	if (device->event_fd >= 0) {
		close(device->event_fd);
	}
	device->event_fd = -1;
	device->has_worker = false;
	drop_list(device, &device->started, outcome);
	drop_list(device, &device->queued[false], outcome);
	drop_list(device, &device->queued[true], outcome);
	drop_list(device, &device->ended, outcome);
}

static void export_counters(fpgaecc_counters *counters, const struct fpgaecc_hw_counters *device)
{
	counters->device_jobs = device->jobs;
	counters->device_cycles = device->cycles;
	counters->device_busy_cycles = device->busy_cycles;
	counters->device_accesses = device->accesses;
	counters->multiplier_cycles = device->activity[FPGAECC_HW_ACTIVITY_MULTIPLIER];
	counters->adder_cycles = device->activity[FPGAECC_HW_ACTIVITY_ADDER];
	counters->inverter_cycles = device->activity[FPGAECC_HW_ACTIVITY_INVERTER];
	counters->transfer_cycles = device->activity[FPGAECC_HW_ACTIVITY_TRANSFER];
	counters->waiting_cycles = device->activity[FPGAECC_HW_ACTIVITY_WAITING];
}

fpgaecc_status fpgaecc_scheduler_read_counters(fpgaecc_device *device, fpgaecc_counters *counters)
{
	struct fpgaecc_hw_counters read = { 0 };

	fpgaecc_scheduler_await_idle(device);
	*counters = device->counters;

	struct backend *backend = enter_backend(device);
	fpgaecc_status status = backend->ops->read_counters(backend, &read, &counters->resets);
	leave_backend(device);
	hand_over(device);
	export_counters(counters, &read);
	return status;
}
