/* SPDX-License-Identifier: MIT */
#include "operation.h"

#include "scheduler.h"

static uint8_t command_flags(uint32_t flags)
{
	return (flags & FPGAECC_PUBLIC_EXPONENT ? FPGAECC_HW_FLAG(PUBLIC_EXPONENT) : 0) |
	       (flags & FPGAECC_CHECK_SUBGROUP ? FPGAECC_HW_FLAG(SUBGROUP) : 0) |
	       (flags & FPGAECC_MASKED ? FPGAECC_HW_FLAG(MASKED) : 0);
}

static fpgaecc_job *begin(fpgaecc_device *device, uint32_t flags, uint32_t known_flags,
			  bool is_long)
{
	fpgaecc_job *operation = fpgaecc_job_create(device, device ? &device->description : NULL,
						    command_flags(flags), is_long);

	operation_require(operation, device != NULL, FPGAECC_ERR_ARGUMENT);
	operation_require(operation, !(flags & ~known_flags), FPGAECC_ERR_FLAGS);
	return operation;
}

fpgaecc_job *fpgaecc_operation_begin(fpgaecc_device *device, uint32_t flags, uint32_t known_flags)
{
	return begin(device, flags, known_flags, false);
}

fpgaecc_job *fpgaecc_operation_begin_long(fpgaecc_device *device, uint32_t flags,
					  uint32_t known_flags)
{
	return begin(device, flags, known_flags, true);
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

fpgaecc_status fpgaecc_operation_run(fpgaecc_job *operation, fpgaecc_job **job)
{
	if (job) {
		*job = NULL;
	}
	if (!operation) {
		return FPGAECC_ERR_NO_MEMORY;
	}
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
