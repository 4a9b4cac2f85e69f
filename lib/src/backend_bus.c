/* SPDX-License-Identifier: MIT */
/* Runs jobs over a register bus. The core has the slots; this file only lets time pass. */
#include <sched.h>
#include <stdlib.h>

#include "backend.h"
#include "core/slots.h"
#include "status.h"

/* The longest single wait, and so how long a new job or a fork can be held up. */
#define BUS_WAIT_CYCLES 8192
#define SIM_WAIT_CYCLES 1024

/* A simulator shows its interrupt line, so its registers are read after few of the other waits. */
#define SIM_WAITS_PER_POLL 64

struct bus_backend {
	struct backend base;
	struct fpgaecc_hw_description description;
	struct fpgaecc_hw_slots slots;
	void (*wait)(void *context, uint32_t max_cycles);
	const struct simulator_ops *simulator;
	uint32_t silent_waits;
	uint64_t parents_resets;
	bool parent_owns_bus;
};

static struct bus_backend *from_base(struct backend *backend)
{
	return (struct bus_backend *)backend;
}

static void bus_start(struct backend *backend, struct fpgaecc_hw_job *job)
{
	fpgaecc_hw_slots_start(&from_base(backend)->slots, job);
}

static void bus_cancel(struct backend *backend, const struct fpgaecc_hw_job *job)
{
	struct fpgaecc_hw_slots *slots = &from_base(backend)->slots;

	for (uint32_t index = 0; index < backend->description->slots; index++) {
		if (slots->slot[index].job == job) {
			fpgaecc_hw_slots_cancel(slots, index);
			/* A job that had already ended keeps its result in the slot until this. */
			fpgaecc_hw_slots_reap(slots, 1U << index);
		}
	}
}

/* Lets time pass. Says whether to look at the device now. */
static bool await_news(struct bus_backend *self, bool block)
{
	void *context = self->slots.bus.context;

	if (self->simulator) {
		/* Its clock would stand still for a caller who only polls. */
		if (!self->simulator->run(context, SIM_WAIT_CYCLES) &&
		    ++self->silent_waits < SIM_WAITS_PER_POLL) {
			return false;
		}
		self->silent_waits = 0;
	} else if (block && self->wait) {
		self->wait(context, BUS_WAIT_CYCLES);
	} else if (block) {
		sched_yield();
	}
	return true;
}

static void bus_advance(struct backend *backend, bool block)
{
	struct bus_backend *self = from_base(backend);

	if (self->slots.busy && await_news(self, block)) {
		fpgaecc_hw_slots_poll(&self->slots);
	}
}

static struct fpgaecc_hw_job *bus_collect(struct backend *backend)
{
	return fpgaecc_hw_slots_collect(&from_base(backend)->slots);
}

static fpgaecc_status bus_read_counters(struct backend *backend, struct fpgaecc_hw_counters *device,
					uint64_t *resets)
{
	struct bus_backend *self = from_base(backend);
	unsigned int status = FPGAECC_HW_STATUS_OK;

	/* Otherwise a forked child would count the parent's jobs, which are still running. */
	if (self->slots.needs_reset) {
		status = fpgaecc_hw_slots_clear(&self->slots);
	}
	if (status == FPGAECC_HW_STATUS_OK) {
		status = fpgaecc_hw_read_counters(&self->slots.bus, device);
	}
	*resets = self->slots.resets - self->parents_resets;
	return fpgaecc_status_of(status);
}

static bool bus_forked(struct backend *backend)
{
	struct bus_backend *self = from_base(backend);

	fpgaecc_hw_slots_forget(&self->slots);
	self->parents_resets = self->slots.resets;
	self->parent_owns_bus = !backend->simulated;
	return !self->parent_owns_bus;
}

static void bus_close(struct backend *backend)
{
	struct bus_backend *self = from_base(backend);

	/* An idle device has wiped itself. If the reset fails, nothing is left to try. */
	fpgaecc_hw_slots_forget(&self->slots);
	if (!self->parent_owns_bus && self->slots.needs_reset) {
		(void)fpgaecc_hw_slots_clear(&self->slots);
	}
	if (self->simulator) {
		self->simulator->close(self->slots.bus.context);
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
	const struct fpgaecc_hw_bus registers = { bus->context, bus->read, bus->write };
	struct bus_backend *self = calloc(1, sizeof *self);

	if (!self) {
		return FPGAECC_ERR_NO_MEMORY;
	}
	self->base.ops = &ops;
	self->base.description = &self->description;
	self->base.simulated = simulator != NULL;
	self->wait = bus->wait;
	self->simulator = simulator;

	unsigned int status = fpgaecc_hw_probe(&registers, &self->description);
	if (status == FPGAECC_HW_STATUS_OK) {
		status = fpgaecc_hw_slots_init(&self->slots, &registers, &self->description, NULL);
	}
	if (status == FPGAECC_HW_STATUS_OK) {
		*backend = &self->base;
	} else {
		free(self);
	}
	return fpgaecc_status_of(status);
}
