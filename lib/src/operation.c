/* SPDX-License-Identifier: MIT */
#include "operation.h"

#include <stdlib.h>

#include "scheduler.h"

static uint8_t command_flags(uint32_t flags)
{
	return (flags & FPGAECC_PUBLIC_EXPONENT ? FPGAECC_HW_FLAG(PUBLIC_EXPONENT) : 0) |
	       (flags & FPGAECC_CHECK_SUBGROUP ? FPGAECC_HW_FLAG(SUBGROUP) : 0) |
	       (flags & FPGAECC_VERIFYING ? FPGAECC_HW_FLAG(VERIFYING) : 0) |
	       (flags & FPGAECC_MASKED ? FPGAECC_HW_FLAG(MASKED) : 0);
}

static void add_output(fpgaecc_job *operation, struct output output, size_t bits)
{
	if (operation_require(operation, output.buffer != NULL, FPGAECC_ERR_ARGUMENT) &&
	    operation_require(operation, output.len >= FPGAECC_HW_BYTES(bits),
			      FPGAECC_ERR_SHORT_BUFFER)) {
		operation->output[operation->output_count++] = output;
	}
}

void fpgaecc_operation_output(fpgaecc_job *operation, unsigned block, uint8_t *buffer, size_t len,
			      size_t bits)
{
	add_output(operation, (struct output){ buffer, len, block, fpgaecc_hw_get }, bits);
}

void fpgaecc_operation_output_string(fpgaecc_job *operation, unsigned block, uint8_t *buffer,
				     size_t len)
{
	add_output(operation, (struct output){ buffer, len, block, fpgaecc_hw_get_string }, 0);
}

void fpgaecc_operation_send_to_key(fpgaecc_job *operation, struct key_file *key,
				   enum fpgaecc_ioc_key_op opcode,
				   const struct fpgaecc_hw_int *parts, size_t count,
				   size_t part_len)
{
	struct stored_request *request = &operation->stored;
	size_t len = 0;

	if (!key || !operation_require(operation, operation->device->backend->ops->open_key,
				       FPGAECC_ERR_NO_DRIVER)) {
		return;
	}
	for (size_t i = 0; i < count; i++) {
		len += part_len ? part_len : parts[i].len;
	}
	request->input = malloc(len + 1);
	if (!operation_require(operation, request->input, FPGAECC_ERR_NO_MEMORY)) {
		return;
	}
	for (size_t i = 0; i < count; i++) {
		len = part_len ? part_len : parts[i].len;
		fpgaecc_hw_int_copy(request->input + request->input_len, len, parts[i]);
		request->input_len += (uint32_t)len;
	}
	request->opcode = (uint8_t)opcode;
	request->key = key;
	atomic_fetch_add(&key->holders, 1);

	/* The driver checks a peer's subgroup and draws a second nonce by itself. */
	if (operation->hw.next.opcode) {
		operation->hw.command = operation->hw.next;
		operation->hw.next.opcode = 0;
	}
	operation->hw.conclude = NULL;
}

static fpgaecc_status run_locked(fpgaecc_device *device, fpgaecc_job *job)
{
	if (device->parent_owns_bus) {
		return FPGAECC_ERR_FORKED;
	}
	if (job->blocking) {
		fpgaecc_scheduler_run(device, job);
		return fpgaecc_scheduler_collect(device, job);
	}
	if (device->handles == FPGAECC_MAX_JOBS) {
		return FPGAECC_ERR_TOO_MANY_JOBS;
	}
	device->handles++;
	fpgaecc_scheduler_submit(device, job);
	return FPGAECC_PENDING;
}

static fpgaecc_status run(fpgaecc_job *operation, fpgaecc_job **job)
{
	fpgaecc_device *device = operation->device;
	fpgaecc_status status = fpgaecc_status_of(operation->hw.status);

	if (status == FPGAECC_PENDING) {
		operation->blocking = !job;
		/* A fork takes the lock, so a child finds a blocking job in a list, or wiped. */
		pthread_mutex_lock(&device->lock);
		status = run_locked(device, operation);
		pthread_mutex_unlock(&device->lock);
	}
	if (job && status == FPGAECC_PENDING) {
		*job = operation;
	} else {
		fpgaecc_job_dispose(operation);
	}
	return status;
}

/* Whether the status may come of a job that was made for another bitstream. */
static bool is_beyond_the_device(fpgaecc_status status)
{
	return status == FPGAECC_ERR_UNSUPPORTED || status == FPGAECC_ERR_TOO_LARGE ||
	       status == FPGAECC_ERR_WRONG_FIELD || status == FPGAECC_ERR_FLAGS ||
	       status == FPGAECC_ERR_CURVE_ID || status == FPGAECC_ERR_PROTOCOL;
}

fpgaecc_job *fpgaecc_call_next(struct call *call)
{
	if (call->operation) {
		const struct fpgaecc_hw_description *assumed = call->operation->hw.device;

		call->status = run(call->operation, call->job);
		if (call->attempts > 1 || !is_beyond_the_device(call->status) ||
		    describe_afresh(call->device) == assumed) {
			return NULL;
		}
	}
	if (call->job) {
		*call->job = NULL;
	}
	if (!call->device || call->flags & ~call->known_flags) {
		call->status = call->device ? FPGAECC_ERR_FLAGS : FPGAECC_ERR_ARGUMENT;
		return NULL;
	}
	call->attempts++;
	call->status = FPGAECC_ERR_NO_MEMORY;
	call->operation = fpgaecc_job_create(call->device, call->device->backend->description,
					     command_flags(call->flags), call->is_long);
	return call->operation;
}
