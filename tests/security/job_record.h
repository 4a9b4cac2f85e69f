/* SPDX-License-Identifier: MIT */
/* Any operation of the library as a string of bytes. job_mix.py writes them. */
#ifndef TESTS_JOB_RECORD_H
#define TESTS_JOB_RECORD_H

#include <fpgaecc.h>

#include "input.h"

#define RECORD_OPERANDS 13
#define RECORD_OUTPUTS 3
#define RECORD_UNWRITTEN 0xee /* what the outputs hold at first */

struct job_record {
	uint32_t kind, field, flags;
	size_t output_len;
	uint8_t *output[RECORD_OUTPUTS];
	fpgaecc_bytes operand[RECORD_OPERANDS];
	fpgaecc_ec_key *generated;
};

/* Any bytes make a record. */
void record_take(struct job_record *record, struct input *input);
void record_free(struct job_record *record);

/* Makes the curve and key, and calls the library with `job`. */
fpgaecc_status record_submit(struct job_record *record, fpgaecc_device *device, fpgaecc_job **job);

/* Call this with the job's outcome. Copies a generated key to the outputs. */
fpgaecc_status record_conclude(struct job_record *record, fpgaecc_status outcome);

#endif
