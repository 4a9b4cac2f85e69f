/* SPDX-License-Identifier: MIT */
/*
 * The steps of a public operation: begin, check the arguments, let the core fill in the job, name
 * the outputs, run. As in the core the first error sticks, and the last step reports it.
 */
#ifndef FPGAECC_OPERATION_H
#define FPGAECC_OPERATION_H

#include "curve.h"
#include "job.h"
#include "status.h"

/*
 * Refuses a null device, and flags other than those in `known_flags`. Returns NULL without memory,
 * which operation_ready(), operation_require() and fpgaecc_operation_run() all take as an error.
 */
fpgaecc_job *fpgaecc_operation_begin(fpgaecc_device *device, uint32_t flags, uint32_t known_flags);

/* The same for an operation that hw/spec/operations.toml marks as long. */
fpgaecc_job *fpgaecc_operation_begin_long(fpgaecc_device *device, uint32_t flags,
					  uint32_t known_flags);

/* Records `error` unless the condition holds. Says whether there has been no error so far. */
static inline bool operation_require(fpgaecc_job *operation, bool condition, fpgaecc_status error)
{
	return operation && fpgaecc_hw_require(&operation->hw, condition, core_status_of(error));
}

static inline bool operation_ready(const fpgaecc_job *operation)
{
	return operation && operation->hw.status == FPGAECC_HW_STATUS_PENDING;
}

static inline bool require_private_key(fpgaecc_job *operation, const fpgaecc_ec_key *key)
{
	return operation_require(operation, key != NULL, FPGAECC_ERR_ARGUMENT) &&
	       operation_require(operation, key->has_private, FPGAECC_ERR_NO_PRIVATE_KEY);
}

/* Has the integer of `bits` bits at `block` delivered to one of MAX_OUTPUTS buffers. */
void fpgaecc_operation_output(fpgaecc_job *operation, unsigned block, uint8_t *buffer, size_t len,
			      size_t bits);

/* The same for a string of exactly `len` bytes. */
void fpgaecc_operation_output_string(fpgaecc_job *operation, unsigned block, uint8_t *buffer,
				     size_t len);

/* Runs or submits the operation as the public header says of `job`, or else frees it. */
FPGAECC_NODISCARD fpgaecc_status fpgaecc_operation_run(fpgaecc_job *operation, fpgaecc_job **job);

#endif
