/* SPDX-License-Identifier: MIT */
/*
 * A register bus for the fuzzers, which the RTL would slow a thousandfold. It takes every job and
 * ends it at once with results of zero, and aborts on an access that the register map forbids.
 */
#ifndef TESTS_FUZZ_MOCK_DEVICE_H
#define TESTS_FUZZ_MOCK_DEVICE_H

#include "../security/job_record.h"

/*
 * Opens the one mock. `changes` is pairs of a 16-bit offset and a value for its description. `lies`
 * is pairs of a byte and a value: after that many true answers, a read gives the value.
 */
fpgaecc_status mock_open(fpgaecc_device **device, struct input changes, struct input lies);

/* Runs the job records that are in `input`. A job that fails must leave its outputs alone. */
void run_records(fpgaecc_device *device, struct input input);

#endif
