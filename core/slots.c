/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#include "slots.h"

/* A read takes time, so a clock that repeats one value this many times has stopped. */
#define FROZEN_READINGS 3

/* So has one that makes fewer cycles than this in a second. Even a simulated one is far faster. */
#define MIN_CLOCK_HZ 32768

/*
 * An aborted job waits for the multiplications under way and is then wiped. The longest job has
 * thousands of multiplications, so this share of the cycle bound covers one for each context.
 */
#define ABORT_SHARE_OF_BOUND 1024
#define ABORT_WIPE_CYCLES 32768

/* A job that other jobs' faults keep dropping has to end too. */
#define MAX_RESTARTS 8

/* Deadlines are checked after this many polls that find no job done, and that many of any kind. */
#define IDLE_POLLS_PER_WATCH 4
#define POLLS_PER_WATCH 32

/* Goes through the slots of `mask`, and skips those whose jobs end on the way. */
#define FOR_EACH_BUSY(index, slots, mask)                                               \
	for (uint32_t left = (mask), index;                                             \
	     (left &= (slots)->busy) != 0 && ((index) = fpgaecc_hw_lowest(left), true); \
	     left &= left - 1)

static uint32_t bit(unsigned int index)
{
	return 1U << index;
}

static void end(struct fpgaecc_hw_slots *slots, unsigned int index, unsigned int status)
{
	slots->slot[index].job->status = status;
	slots->busy &= ~bit(index);
	slots->ended |= bit(index);
}

/* Ends jobs without a verdict of the device. */
static void fail(struct fpgaecc_hw_slots *slots, uint32_t mask, unsigned int status)
{
	FOR_EACH_BUSY (index, slots, mask) {
		slots->slot[index].job->code = FPGAECC_HW_STATUS_NONE;
		end(slots, index, status);
	}
}

static uint32_t milliseconds(const struct fpgaecc_hw_slots *slots)
{
	return slots->host.milliseconds ? slots->host.milliseconds() : 0;
}

static void note_life(struct fpgaecc_hw_slots *slots)
{
	slots->alive_at = milliseconds(slots);
	slots->cycles_due = MIN_CLOCK_HZ;
}

static unsigned int reset(struct fpgaecc_hw_slots *slots)
{
	const unsigned int status = fpgaecc_hw_reset(&slots->bus, slots->device->slots);

	note_life(slots);
	slots->frozen_readings = 0;
	slots->needs_reset = status != FPGAECC_HW_STATUS_OK;
	return status;
}

/*
 * The device's queue is first come, first served. So at worst a job waits for one turn of every
 * other: at first for those that are there, and after each handover for whatever has filled the
 * slots since.
 */
static uint64_t deadline(const struct fpgaecc_hw_slots *slots, uint8_t opcode)
{
	uint32_t turns = 0;

	if (opcode < FPGAECC_HW_OPCODES) {
		turns = fpgaecc_hw_operations[opcode].handovers * slots->device->slots;
	}
	for (uint32_t left = slots->busy; left; left &= left - 1) {
		turns++;
	}
	return (uint64_t)slots->device->cycle_bound * turns;
}

static unsigned int send(struct fpgaecc_hw_slots *slots, unsigned int index)
{
	struct fpgaecc_hw_slot *slot = &slots->slot[index];

	/* Never 0 or 0xff, which a dead bus could echo. */
	slots->last_tag = slots->last_tag < 0xfe ? slots->last_tag + 1 : 1;
	slot->tag = slots->last_tag;
	slot->timed = false;
	slot->cycles_left = deadline(slots, slot->job->command.opcode);
	return fpgaecc_hw_start(&slots->bus, index, slot->tag, slot->job);
}

/* Ends the jobs in `culprits` with `fault`, resets the device and sends the others again. */
static void recover(struct fpgaecc_hw_slots *slots, uint32_t culprits, unsigned int fault,
		    const char *why)
{
	unsigned int status;

	if (slots->host.report_reset) {
		slots->host.report_reset(slots, why);
	}
	fail(slots, culprits, fault);
	slots->resets++;
	status = reset(slots);

	FOR_EACH_BUSY (index, slots, slots->busy) {
		struct fpgaecc_hw_slot *slot = &slots->slot[index];

		if (slot->aborted) {
			fail(slots, bit(index), slot->aborted);
		} else if (++slot->restarts > MAX_RESTARTS) {
			fail(slots, bit(index), FPGAECC_HW_STATUS_ABORTED);
		} else if (status == FPGAECC_HW_STATUS_OK) {
			status = send(slots, index);
		}
	}
	if (status != FPGAECC_HW_STATUS_OK) {
		fail(slots, slots->busy, status);
		slots->needs_reset = true;
	}
}

void fpgaecc_hw_slots_restart(struct fpgaecc_hw_slots *slots, const char *why)
{
	recover(slots, 0, FPGAECC_HW_STATUS_ABORTED, why);
}

unsigned int fpgaecc_hw_slots_init(struct fpgaecc_hw_slots *slots, const struct fpgaecc_hw_bus *bus,
				   const struct fpgaecc_hw_description *device,
				   const struct fpgaecc_hw_host *host)
{
	__builtin_memset(slots, 0, sizeof *slots);
	slots->bus = *bus;
	slots->device = device;
	if (host) {
		slots->host = *host;
	}
	return reset(slots);
}

unsigned int fpgaecc_hw_slots_clear(struct fpgaecc_hw_slots *slots)
{
	fail(slots, slots->busy, FPGAECC_HW_STATUS_GONE);
	return reset(slots);
}

void fpgaecc_hw_slots_forget(struct fpgaecc_hw_slots *slots)
{
	slots->needs_reset |= slots->busy != 0;
	slots->busy = 0;
	slots->ended = 0;
}

bool fpgaecc_hw_slots_full(const struct fpgaecc_hw_slots *slots)
{
	const uint32_t vacant = ~(slots->busy | slots->ended);

	return !vacant || fpgaecc_hw_lowest(vacant) >= slots->device->slots;
}

void fpgaecc_hw_slots_start(struct fpgaecc_hw_slots *slots, struct fpgaecc_hw_job *job)
{
	const unsigned int index = fpgaecc_hw_lowest(~(slots->busy | slots->ended));
	unsigned int status = slots->needs_reset ? reset(slots) : FPGAECC_HW_STATUS_OK;

	if (!slots->busy) {
		note_life(slots);
	}
	slots->slot[index] = (struct fpgaecc_hw_slot){ .job = job };
	slots->busy |= bit(index);
	if (status != FPGAECC_HW_STATUS_OK) {
		fail(slots, bit(index), status);
		return;
	}
	status = send(slots, index);
	if (status != FPGAECC_HW_STATUS_OK) {
		recover(slots, bit(index), status, "cannot send a job");
	}
}

struct fpgaecc_hw_job *fpgaecc_hw_slots_collect(struct fpgaecc_hw_slots *slots)
{
	const uint32_t ended = slots->ended;

	slots->ended &= ended - 1;
	return ended ? slots->slot[fpgaecc_hw_lowest(ended)].job : NULL;
}

static void abort_job(struct fpgaecc_hw_slots *slots, unsigned int index, unsigned int reason)
{
	struct fpgaecc_hw_slot *slot = &slots->slot[index];
	const unsigned int status = fpgaecc_hw_abort(&slots->bus, index);

	slot->aborted = reason;
	slot->timed = false;
	slot->cycles_left = slots->device->cycle_bound / ABORT_SHARE_OF_BOUND + ABORT_WIPE_CYCLES;
	if (status != FPGAECC_HW_STATUS_OK) {
		recover(slots, bit(index), status, "cannot abort a job");
	}
}

void fpgaecc_hw_slots_cancel(struct fpgaecc_hw_slots *slots, unsigned int index)
{
	if (slots->busy & bit(index) && !slots->slot[index].aborted) {
		abort_job(slots, index, FPGAECC_HW_STATUS_CANCELLED);
	}
}

uint32_t fpgaecc_hw_slots_done(struct fpgaecc_hw_slots *slots)
{
	uint32_t done = 0;
	unsigned int status;

	if (slots->needs_reset) {
		return 0;
	}
	status = fpgaecc_hw_ended(&slots->bus, slots->busy, &done);
	if (status == FPGAECC_HW_STATUS_OK) {
		return done;
	}
	recover(slots, slots->busy, status, "an idle slot reports a completed job");
	return 0;
}

/* Ends the slot's job if the device has. Returns true if it is still running. */
static bool reap(struct fpgaecc_hw_slots *slots, unsigned int index)
{
	struct fpgaecc_hw_slot *slot = &slots->slot[index];
	struct fpgaecc_hw_job *job = slot->job;
	unsigned int status = fpgaecc_hw_finish(&slots->bus, index, slot->tag, job);

	if (status == FPGAECC_HW_STATUS_PENDING) {
		return true;
	}
	if (status == FPGAECC_HW_STATUS_OK && job->code == FPGAECC_HW_STATUS_NONE) {
		status = FPGAECC_HW_STATUS_WRONG_ANSWER;
	}

	note_life(slots);
	if (status != FPGAECC_HW_STATUS_OK) {
		recover(slots, bit(index), status, "a slot's status is invalid");
	} else if (slot->aborted) {
		fail(slots, bit(index), slot->aborted);
	} else if (job->code == FPGAECC_HW_STATUS_ABORTED) {
		fail(slots, bit(index), FPGAECC_HW_STATUS_ABORTED);
	} else {
		end(slots, index, job->code);
	}
	return false;
}

void fpgaecc_hw_slots_reap(struct fpgaecc_hw_slots *slots, uint32_t mask)
{
	FOR_EACH_BUSY (index, slots, mask) {
		reap(slots, index);
	}
}

/* Charges each job the cycles since the last call. Returns false if the clock has stopped. */
static bool keep_time(struct fpgaecc_hw_slots *slots)
{
	/* Before the reading, so that a thread which is held up here blames no clock for it. */
	const uint32_t lifeless_for = milliseconds(slots) - slots->alive_at;
	uint32_t now = 0, passed;

	if (fpgaecc_hw_clock(&slots->bus, &now) != FPGAECC_HW_STATUS_OK) {
		return false;
	}
	passed = now - slots->clock;
	slots->clock = now;
	FOR_EACH_BUSY (index, slots, slots->busy) {
		struct fpgaecc_hw_slot *slot = &slots->slot[index];

		if (slot->timed) {
			slot->cycles_left -=
				passed < slot->cycles_left ? passed : slot->cycles_left;
		}
		slot->timed = true;
	}

	slots->frozen_readings = passed ? 0 : slots->frozen_readings + 1;
	if (passed >= slots->cycles_due) {
		note_life(slots);
		return true;
	}
	slots->cycles_due -= passed;
	return slots->frozen_readings < FROZEN_READINGS && lifeless_for < 1000;
}

void fpgaecc_hw_slots_watch(struct fpgaecc_hw_slots *slots)
{
	if (!keep_time(slots)) {
		recover(slots, slots->busy, FPGAECC_HW_STATUS_BUS_FAULT, "the clock has stopped");
		return;
	}
	FOR_EACH_BUSY (index, slots, slots->busy) {
		struct fpgaecc_hw_slot *slot = &slots->slot[index];

		if (slot->cycles_left > 0 || !reap(slots, index)) {
			continue;
		}
		if (slot->aborted) {
			recover(slots, bit(index), slot->aborted, "a job is stuck");
		} else {
			slots->timeouts++;
			abort_job(slots, index, FPGAECC_HW_STATUS_TIMEOUT);
		}
	}
}

void fpgaecc_hw_slots_poll(struct fpgaecc_hw_slots *slots)
{
	const uint32_t done = fpgaecc_hw_slots_done(slots);

	fpgaecc_hw_slots_reap(slots, done);
	slots->idle_polls = done ? 0 : slots->idle_polls + 1;
	slots->polls = slots->busy ? slots->polls + 1 : 0;
	if (!slots->busy ||
	    (slots->idle_polls < IDLE_POLLS_PER_WATCH && slots->polls < POLLS_PER_WATCH)) {
		return;
	}
	slots->idle_polls = 0;
	slots->polls = 0;
	fpgaecc_hw_slots_watch(slots);
	/* "Nothing is done" is also what a dead bus reads. A slot's status tells the two apart. */
	if (slots->busy) {
		reap(slots, fpgaecc_hw_lowest(slots->busy));
	}
}
