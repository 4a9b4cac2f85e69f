/* SPDX-License-Identifier: MIT */
/* Opens, describes and closes a device. */
#include "device.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../text/spelling.h"
#include "registry.h"
#include "scheduler.h"
#include "sized.h"
#include "stats.h"
#include "worker.h"

#define DEFAULT_DEVICE "/dev/fpgaecc0"
#define SIM_PREFIX "sim:"
#define DEFAULT_SIM SIM_PREFIX "pynq-z2"

const char *fpgaecc_default_device(void)
{
	const char *name = secure_getenv("FPGAECC_DEVICE");

	return text_of(name).len > 0 ? name : DEFAULT_DEVICE;
}

static fpgaecc_status begin_open(fpgaecc_device **device, uint32_t flags)
{
	fpgaecc_forget_open_detail();
	if (!device) {
		return FPGAECC_ERR_ARGUMENT;
	}
	*device = NULL;
	return flags ? FPGAECC_ERR_FLAGS : FPGAECC_OK;
}

/* Takes over the back end, also on failure. */
static fpgaecc_status finish_open(fpgaecc_device **out, struct backend *backend, const char *name)
{
	fpgaecc_device *device = calloc(1, sizeof *device);

	if (!device) {
		backend->ops->close(backend);
		return FPGAECC_ERR_NO_MEMORY;
	}
	device->simulated = backend->simulated;
	(void)snprintf(device->name, sizeof device->name, "%s", name);
	pthread_mutex_init(&device->lock, NULL);
	pthread_cond_init(&device->released, NULL);
	device->backend = backend;
	TAILQ_INIT(&device->queued[false]);
	TAILQ_INIT(&device->queued[true]);
	TAILQ_INIT(&device->started);
	TAILQ_INIT(&device->ended);
	device->event_fd = -1;
	fpgaecc_registry_add(device);
	fpgaecc_stats_show(device);
	*out = device;
	return FPGAECC_OK;
}

/* A name's usual spelling, for the caller to free. Only a path keeps its letter case. */
static char *respell(const char *name)
{
	const struct text text = text_of(name);
	char *usual = text_is(text, "sim") ? strdup(DEFAULT_SIM) : strndup(text.start, text.len);

	for (size_t i = 0; usual && text_names_simulator(text) && i < text.len; i++) {
		usual[i] = text_lower(usual[i]);
	}
	return usual;
}

fpgaecc_status fpgaecc_open(fpgaecc_device **device, const char *name, uint32_t flags)
{
	struct backend *backend = NULL;
	fpgaecc_status status = begin_open(device, flags);

	if (status != FPGAECC_OK) {
		return status;
	}
	char *usual = respell(name ? name : fpgaecc_default_device());
	if (!usual) {
		return FPGAECC_ERR_NO_MEMORY;
	}
	if (strncmp(usual, SIM_PREFIX, strlen(SIM_PREFIX)) == 0) {
		status = fpgaecc_backend_open_sim(&backend, usual + strlen(SIM_PREFIX));
	} else {
		status = fpgaecc_backend_open_node(&backend, usual);
	}
	if (status == FPGAECC_OK) {
		status = finish_open(device, backend, usual);
	}
	free(usual);
	return status;
}

fpgaecc_status fpgaecc_open_bus(fpgaecc_device **device, const fpgaecc_bus *bus, uint32_t flags)
{
	struct backend *backend = NULL;
	fpgaecc_bus ours;
	fpgaecc_status status = begin_open(device, flags);

	if (status != FPGAECC_OK) {
		return status;
	}
	if (fpgaecc_sized_import(&ours, sizeof ours, bus) != FPGAECC_OK || !ours.read ||
	    !ours.write) {
		return FPGAECC_ERR_ARGUMENT;
	}
	status = fpgaecc_backend_open_bus(&backend, &ours, NULL);
	return status == FPGAECC_OK ? finish_open(device, backend, BUS_NAME) : status;
}

void fpgaecc_close(fpgaecc_device *device)
{
	if (!device) {
		return;
	}
	fpgaecc_stats_hide(device);
	pthread_mutex_lock(&device->lock);
	fpgaecc_worker_stop(device);
	fpgaecc_scheduler_await_idle(device);
	fpgaecc_scheduler_drop_all(device, FPGAECC_ERR_CANCELLED);
	struct backend *backend = device->backend;
	device->backend = NULL;
	bool unused = device->handles == 0;
	pthread_mutex_unlock(&device->lock);

	backend->ops->close(backend);
	if (unused) {
		fpgaecc_registry_destroy(device);
	}
}

fpgaecc_status fpgaecc_get_device_info(fpgaecc_device *device, fpgaecc_device_info *info)
{
	if (!device) {
		return FPGAECC_ERR_ARGUMENT;
	}
	const struct fpgaecc_hw_description *description = describe_afresh(device);
	const fpgaecc_device_info ours = {
		.name = device->name,
		.configuration = description->name,
		.version_major = description->version_major,
		.version_minor = description->version_minor,
		.slots = description->slots,
		.engines = description->engines,
		.simulated = device->simulated,
	};
	return fpgaecc_sized_export(info, &ours, sizeof ours);
}

fpgaecc_status fpgaecc_get_engine_info(fpgaecc_device *device, fpgaecc_engine_info *info,
				       uint32_t index)
{
	const struct fpgaecc_hw_description *description = device ? describe_afresh(device) : NULL;

	if (!description || index >= description->engines) {
		return FPGAECC_ERR_ARGUMENT;
	}
	const struct fpgaecc_hw_engine *engine = &description->engine[index];
	fpgaecc_engine_info ours = {
		.field = engine->kind,
		.multiplier = engine->multiplier,
		.contexts = engine->contexts,
		.operations = engine->opcodes,
		.modulus_bits = engine->modulus_bits,
		.curve_bits = engine->curve_bits,
		.crt_prime_bits = engine->crt_prime_bits,
		.cycle_bound = engine->cycle_bound,
		.held_curves = engine->curves,
		.kind = engine->kind_name,
	};
	for (size_t term = 0, used = 0; term < FPGAECC_HW_POLYNOMIAL_TERMS; term++) {
		if (engine->polynomial[term] != 0) {
			ours.polynomial[used++] = engine->polynomial[term];
		}
	}
	/* A caller's structure may end where the first version's did. */
	return fpgaecc_sized_export(info, &ours,
				    info && info->size < sizeof ours
					    ? offsetof(fpgaecc_engine_info, kind)
					    : sizeof ours);
}

fpgaecc_status fpgaecc_get_counters(fpgaecc_device *device, fpgaecc_counters *counters)
{
	fpgaecc_counters ours;

	if (!device) {
		return FPGAECC_ERR_ARGUMENT;
	}
	pthread_mutex_lock(&device->lock);
	fpgaecc_status status = device->parent_owns_bus
					? FPGAECC_ERR_FORKED
					: fpgaecc_scheduler_read_counters(device, &ours);
	pthread_mutex_unlock(&device->lock);
	return status == FPGAECC_OK ? fpgaecc_sized_export(counters, &ours, sizeof ours) : status;
}
