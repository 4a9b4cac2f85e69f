/* SPDX-License-Identifier: MIT */
/* Runs jobs over a register bus: gives out slots, keeps time, and recovers from faults. */
#include <sched.h>
#include <stdlib.h>

#include "backend.h"
#include "status.h"

/* The longest single wait, and so how long a new job or a fork can be held up. */
#define BUS_WAIT_CYCLES 8192
#define SIM_WAIT_CYCLES 1024

/* A simulator shows its interrupt line, so its registers are read after few of the other waits. */
#define SIM_WAITS_PER_LOOK 64

/* Deadlines are checked after this many looks that find no job ended, and that many of any kind. */
#define IDLE_ROUNDS_PER_WATCH 4
#define ROUNDS_PER_WATCH 32

/* A read takes time, so a clock that shows one value this many times has stopped. */
#define FROZEN_READINGS 3

struct slot {
	struct work *work;
	uint8_t tag;
	bool timed; /* the clock has been read since cycles_left was set */
	uint64_t
		cycles_left; /* until the job is aborted, or after that until the device is reset */
	fpgaecc_status aborted; /* why the job was aborted; FPGAECC_OK if it was not */
};

struct bus_backend {
	struct backend base;
	struct fpgaecc_hw_bus bus;
	void (*wait)(void *context, uint32_t max_cycles);
	const struct simulator_ops *simulator;

	struct slot slot[FPGAECC_REG_SLOT_COUNT];
	uint32_t busy; /* a bit for each slot with a job */
	uint8_t last_tag;
	struct work *ended[FPGAECC_REG_SLOT_COUNT];
	size_t ended_count;

	uint32_t clock, frozen_readings;
	uint32_t rounds, idle_rounds, silent_waits; /* since each last had its effect */
	bool needs_reset; /* the device's state is unknown; no slot is busy */
	bool parent_owns_bus;
	uint64_t resets;
};

static struct bus_backend *from_base(struct backend *backend)
{
	return (struct bus_backend *)backend;
}

static uint32_t bit(uint32_t index)
{
	return 1U << index;
}

static uint32_t lowest(uint32_t mask)
{
	return (uint32_t)__builtin_ctz(mask);
}

static void end(struct bus_backend *self, uint32_t index, fpgaecc_status status, bool answered)
{
	struct work *work = self->slot[index].work;

	work->status = status;
	work->answered = answered;
	self->ended[self->ended_count++] = work;
	self->busy &= ~bit(index);
}

static void fail(struct bus_backend *self, uint32_t mask, fpgaecc_status status)
{
	for (mask &= self->busy; mask; mask &= mask - 1) {
		end(self, lowest(mask), status, false);
	}
}

static fpgaecc_status reset_if_needed(struct bus_backend *self)
{
	if (!self->needs_reset) {
		return FPGAECC_OK;
	}
	enum fpgaecc_hw_result result = fpgaecc_hw_reset(&self->bus, self->base.description.slots);
	self->needs_reset = result != FPGAECC_HW_SUCCESS;
	self->frozen_readings = 0;
	return fpgaecc_status_of_result(result);
}

static fpgaecc_status send(struct bus_backend *self, uint32_t index)
{
	struct slot *slot = &self->slot[index];

	self->last_tag = fpgaecc_hw_next_tag(self->last_tag);
	slot->tag = self->last_tag;
	slot->timed = false;
	slot->cycles_left =
		fpgaecc_hw_job_deadline(&self->base.description, &slot->work->hw.command,
					(uint32_t)__builtin_popcount(self->busy));
	return fpgaecc_status_of_result(
		fpgaecc_hw_start(&self->bus, index, slot->tag, &slot->work->hw));
}

/*
 * Fails the jobs in `culprits`, resets the device and sends the other jobs again. Every call ends
 * at least one job, so no job is sent for ever.
 */
static void recover(struct bus_backend *self, uint32_t culprits, fpgaecc_status status)
{
	fail(self, culprits, status);
	self->resets++;
	self->needs_reset = true;
	status = reset_if_needed(self);

	for (uint32_t mask = self->busy; mask && status == FPGAECC_OK; mask &= mask - 1) {
		uint32_t index = lowest(mask);

		if (self->slot[index].aborted != FPGAECC_OK) {
			end(self, index, self->slot[index].aborted, false);
		} else {
			status = send(self, index);
		}
	}
	if (status != FPGAECC_OK) {
		fail(self, self->busy, status);
		self->needs_reset = true;
	}
}

static void bus_start(struct backend *backend, struct work *work)
{
	struct bus_backend *self = from_base(backend);
	fpgaecc_status status = reset_if_needed(self);
	uint32_t index = lowest(~self->busy);

	self->slot[index] = (struct slot){ .work = work, .aborted = FPGAECC_OK };
	self->busy |= bit(index);
	if (status != FPGAECC_OK) {
		fail(self, bit(index), status);
		return;
	}
	status = send(self, index);
	if (status != FPGAECC_OK) {
		recover(self, bit(index), status);
	}
}

static void abort_slot(struct bus_backend *self, uint32_t index, fpgaecc_status reason)
{
	struct slot *slot = &self->slot[index];

	slot->aborted = reason;
	slot->timed = false;
	slot->cycles_left = fpgaecc_hw_abort_deadline(&self->base.description);
	if (fpgaecc_hw_abort(&self->bus, index) != FPGAECC_HW_SUCCESS) {
		recover(self, bit(index), FPGAECC_ERR_BUS);
	}
}

/* Takes the slot's job if it has ended. Says whether the slot is still busy. */
static bool reap(struct bus_backend *self, uint32_t index)
{
	struct slot *slot = &self->slot[index];

	if (!(self->busy & bit(index))) {
		return false;
	}
	enum fpgaecc_hw_result result =
		fpgaecc_hw_finish(&self->bus, index, slot->tag, &slot->work->hw);
	if (result == FPGAECC_HW_PENDING) {
		return true;
	}

	fpgaecc_status status = result == FPGAECC_HW_SUCCESS
					? fpgaecc_status_of_code(slot->work->hw.code)
					: fpgaecc_status_of_result(result);
	if (result != FPGAECC_HW_SUCCESS || status == FPGAECC_ERR_PROTOCOL) {
		recover(self, bit(index), status);
	} else if (slot->aborted != FPGAECC_OK) {
		end(self, index, slot->aborted, false);
	} else {
		end(self, index, status, status != FPGAECC_ERR_ABORTED);
	}
	return false;
}

static void bus_cancel(struct backend *backend, const struct work *work)
{
	struct bus_backend *self = from_base(backend);

	for (uint32_t mask = self->busy; mask; mask &= mask - 1) {
		if (self->slot[lowest(mask)].work == work) {
			abort_slot(self, lowest(mask), FPGAECC_ERR_CANCELLED);
			/* A job that had already ended keeps its result in the slot until this. */
			reap(self, lowest(mask));
			return;
		}
	}
}

/* Charges the time since the last call to each job. Returns false if the clock has stopped. */
static bool keep_time(struct bus_backend *self)
{
	uint32_t now = 0;

	if (fpgaecc_hw_clock(&self->bus, &now) != FPGAECC_HW_SUCCESS) {
		return false;
	}
	uint32_t passed = now - self->clock;
	self->clock = now;
	self->frozen_readings = passed ? 0 : self->frozen_readings + 1;

	for (uint32_t mask = self->busy; mask; mask &= mask - 1) {
		struct slot *slot = &self->slot[lowest(mask)];

		if (slot->timed) {
			slot->cycles_left -=
				passed < slot->cycles_left ? passed : slot->cycles_left;
		}
		slot->timed = true;
	}
	return self->frozen_readings < FROZEN_READINGS;
}

/*
 * Deadlines are in the device's own cycles, so a slow simulator or a suspended process never times
 * out. Either the clock moves and the deadline nears, or it is found frozen: all waits are bounded.
 */
static void watch(struct bus_backend *self)
{
	if (!keep_time(self)) {
		recover(self, self->busy, FPGAECC_ERR_BUS);
		return;
	}
	/* "Nothing has ended" is also what a dead bus reads. A slot's status tells the two apart.
	 */
	reap(self, lowest(self->busy));

	for (uint32_t mask = self->busy; mask; mask &= mask - 1) {
		uint32_t index = lowest(mask);
		struct slot *slot = &self->slot[index];

		if (slot->cycles_left > 0 || !reap(self, index)) {
			continue;
		}
		if (slot->aborted == FPGAECC_OK) {
			abort_slot(self, index, FPGAECC_ERR_TIMEOUT);
		} else {
			recover(self, bit(index), slot->aborted);
		}
	}
}

/* Lets time pass. Says whether to look at the device now. */
static bool await_news(struct bus_backend *self, bool block)
{
	if (self->simulator) {
		/* Its clock would stand still for a caller who only polls. */
		if (!self->simulator->run(self->bus.context, SIM_WAIT_CYCLES) &&
		    ++self->silent_waits < SIM_WAITS_PER_LOOK) {
			return false;
		}
		self->silent_waits = 0;
	} else if (block && self->wait) {
		self->wait(self->bus.context, BUS_WAIT_CYCLES);
	} else if (block) {
		sched_yield();
	}
	return true;
}

static void bus_advance(struct backend *backend, bool block)
{
	struct bus_backend *self = from_base(backend);
	uint32_t ended = 0;

	if (!self->busy || !await_news(self, block)) {
		return;
	}

	enum fpgaecc_hw_result result = fpgaecc_hw_ended(&self->bus, self->busy, &ended);
	if (result != FPGAECC_HW_SUCCESS) {
		recover(self, self->busy, fpgaecc_status_of_result(result));
		return;
	}
	for (uint32_t mask = ended; mask; mask &= mask - 1) {
		reap(self, lowest(mask));
	}
	self->idle_rounds = ended ? 0 : self->idle_rounds + 1;
	self->rounds = self->busy ? self->rounds + 1 : 0;
	if (self->busy &&
	    (self->idle_rounds >= IDLE_ROUNDS_PER_WATCH || self->rounds >= ROUNDS_PER_WATCH)) {
		self->idle_rounds = 0;
		self->rounds = 0;
		watch(self);
	}
}

static struct work *bus_collect(struct backend *backend)
{
	struct bus_backend *self = from_base(backend);

	return self->ended_count > 0 ? self->ended[--self->ended_count] : NULL;
}

static fpgaecc_status bus_read_counters(struct backend *backend, fpgaecc_counters *counters)
{
	struct bus_backend *self = from_base(backend);
	struct fpgaecc_hw_counters device = { 0 };
	fpgaecc_status status = reset_if_needed(self);

	if (status == FPGAECC_OK) {
		status = fpgaecc_status_of_result(fpgaecc_hw_read_counters(&self->bus, &device));
	}
	counters->resets = self->resets;
	fpgaecc_export_counters(counters, &device);
	return status;
}

static bool bus_forked(struct backend *backend)
{
	struct bus_backend *self = from_base(backend);

	self->needs_reset |= self->busy != 0;
	self->busy = 0;
	self->ended_count = 0;
	self->resets = 0;
	self->parent_owns_bus = !backend->simulated;
	return !self->parent_owns_bus;
}

static void bus_close(struct backend *backend)
{
	struct bus_backend *self = from_base(backend);

	/* An idle device has wiped itself. If the reset fails, nothing is left to try. */
	if (!self->parent_owns_bus && (self->busy || self->needs_reset)) {
		(void)fpgaecc_hw_reset(&self->bus, backend->description.slots);
	}
	if (self->simulator) {
		self->simulator->close(self->bus.context);
	}
	free(self);
}

fpgaecc_status fpgaecc_backend_open_bus(struct backend **backend, const fpgaecc_bus *bus,
					const struct simulator_ops *simulator)
{
	static const struct backend_ops ops = {
		.start = bus_start,
		.cancel = bus_cancel,
		.advance = bus_advance,
		.collect = bus_collect,
		.read_counters = bus_read_counters,
		.forked = bus_forked,
		.close = bus_close,
	};
	struct bus_backend *self = malloc(sizeof *self);

	if (!self) {
		return FPGAECC_ERR_NO_MEMORY;
	}
	*self = (struct bus_backend){
		.base = { .ops = &ops, .simulated = simulator != NULL },
		.bus = { bus->context, bus->read, bus->write },
		.wait = bus->wait,
		.simulator = simulator,
		.needs_reset = true,
	};

	fpgaecc_status status =
		fpgaecc_status_of_result(fpgaecc_hw_probe(&self->bus, &self->base.description));
	if (status == FPGAECC_OK) {
		status = reset_if_needed(self);
	}
	if (status != FPGAECC_OK) {
		free(self);
		return status;
	}
	*backend = &self->base;
	return FPGAECC_OK;
}
