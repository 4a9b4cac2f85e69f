/* SPDX-License-Identifier: MIT */
/*
 * A public operation is a loop:
 *
 *	struct call call = call_of(device, flags, KNOWN_FLAGS, job);
 *
 *	for (fpgaecc_job *operation; (operation = fpgaecc_call_next(&call));) {
 *		check the arguments, let the core fill in the job, name the outputs
 *	}
 *	return call.status;
 *
 * As in the core, only the first error is kept. The body runs a second time only if the job was
 * refused and the device's bitstream has changed.
 */
#ifndef FPGAECC_OPERATION_H
#define FPGAECC_OPERATION_H

#include <linux/fpgaecc.h>

#include "curve.h"
#include "job.h"
#include "status.h"

struct call {
	fpgaecc_device *device;
	uint32_t flags, known_flags;
	fpgaecc_job **job;
	bool is_long; /* set it for an operation that hw/spec/operations.toml marks so */

	fpgaecc_job *operation;
	unsigned attempts;
	fpgaecc_status status;
};

static inline struct call call_of(fpgaecc_device *device, uint32_t flags, uint32_t known_flags,
				  fpgaecc_job **job)
{
	return (struct call){
		.device = device, .flags = flags, .known_flags = known_flags, .job = job
	};
}

/*
 * Runs or submits the last operation, as the public header says of `job`. Returns a new one to fill
 * in, or NULL once `status` is final. Refuses a null device, and flags that are not known.
 */
fpgaecc_job *fpgaecc_call_next(struct call *call);

/* Records `error` unless the condition holds. Says whether there has been no error so far. */
static inline bool operation_require(fpgaecc_job *operation, bool condition, fpgaecc_status error)
{
	return fpgaecc_hw_require(&operation->hw, condition, core_status_of(error));
}

static inline bool require_private_key(fpgaecc_job *operation, const fpgaecc_ec_key *key)
{
	return operation_require(operation, key != NULL, FPGAECC_ERR_ARGUMENT) &&
	       operation_require(operation, key->has_private, FPGAECC_ERR_NO_PRIVATE_KEY);
}

/* Sets `buffer` to receive the `bits`-bit integer at `block`. A job has at most MAX_OUTPUTS. */
void fpgaecc_operation_output(fpgaecc_job *operation, unsigned block, uint8_t *buffer, size_t len,
			      size_t bits);

/* The same for a string of exactly `len` bytes. */
void fpgaecc_operation_output_string(fpgaecc_job *operation, unsigned block, uint8_t *buffer,
				     size_t len);

/*
 * A stored key's handle has zeros in place of its secret. An operation first builds its job as for
 * any other key, which checks the arguments and sizes the results, and then calls this. Only the
 * input is then sent, and the driver builds the real job. The input is the concatenated parts:
 * integers of `part_len` bytes each or, if that is 0, byte strings. Does nothing if `key` is NULL.
 */
void fpgaecc_operation_send_to_key(fpgaecc_job *operation, struct key_file *key,
				   enum fpgaecc_ioc_key_op opcode,
				   const struct fpgaecc_hw_int *parts, size_t count,
				   size_t part_len);

#endif
