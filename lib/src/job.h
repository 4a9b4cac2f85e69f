/* SPDX-License-Identifier: MIT */
/* The library's job: the core's job, plus its output buffers and its scheduling state. */
#ifndef FPGAECC_JOB_H
#define FPGAECC_JOB_H

#include <sys/queue.h>

#include "core/operations.h"
#include "fpgaecc.h"
#include "key_file.h"

#define MAX_OUTPUTS 4

struct output {
	uint8_t *buffer;
	size_t len;
	unsigned block;
	/* fpgaecc_hw_get() or fpgaecc_hw_get_string() */
	void (*get)(const struct fpgaecc_hw_job *job, unsigned block, uint8_t *out, size_t len);
};

/* The host's post-processing of a successful job, and the memory that the job owns for it. */
struct sequel {
	/* Writes `output` and returns the job's final status. It may take long. */
	fpgaecc_status (*finish)(fpgaecc_job *job);
	void *output;
	void *secret; /* from fpgaecc_secret_alloc(); null if there is no sequel */
	size_t secret_size;
	void *copy; /* from malloc(); optional */
};

struct fpgaecc_job {
	fpgaecc_device *device;

	/* Set by the operation. */
	struct output output[MAX_OUTPUTS];
	size_t output_count;
	/* Key generation: a key that the job owns until it is handed to *key_output. */
	fpgaecc_ec_key *key;
	fpgaecc_ec_key **key_output;
	/* The same for X25519. */
	uint8_t x25519_key[FPGAECC_X25519_BYTES];
	uint8_t *x25519_key_output;
	struct sequel sequel;

	/* With a stored key, this is what the driver gets. `hw` only receives the results. */
	struct stored_request {
		struct key_file *key; /* a reference, or NULL */
		uint8_t opcode;	      /* enum fpgaecc_ioc_key_op */
		uint32_t input_len;
		uint8_t *input;
	} stored;

	/* Under the device's lock. */
	TAILQ_ENTRY(fpgaecc_job) link;
	LIST_HEAD(, sleeper) sleepers; /* the threads that wait for its outcome */
	fpgaecc_status outcome;
	uint64_t number; /* in the order of submission */
	uint64_t cycles;
	uint32_t core_cycles;
	int notify_fd;	/* the caller's eventfd, or -1 */
	bool slow;	/* see fpgaecc_hw_is_slow() */
	bool started;	/* the back end has it; a cancelled job may still be there */
	bool blocking;	/* it has no handle */
	bool direct;	/* its own thread is inside the back end's run() */
	bool collected; /* the outcome has been returned */
	bool abandoned; /* freed while started: the thread that collects it frees it */

	/* Last, since all that comes before it is cleared for each job. */
	struct fpgaecc_hw_job hw;
	uint32_t room[]; /* the data of a long job */
};

static inline fpgaecc_job *owner_of(struct fpgaecc_hw_job *hw)
{
	return (fpgaecc_job *)((char *)hw - offsetof(fpgaecc_job, hw));
}

/* `flags` are those of the core's command. Returns NULL if out of memory. */
fpgaecc_job *fpgaecc_job_create(fpgaecc_device *device,
				const struct fpgaecc_hw_description *description, uint8_t flags,
				bool is_long);

/* Writes the results to the caller's outputs, and returns the job's final status. */
fpgaecc_status fpgaecc_job_deliver(fpgaecc_job *job);

/* Wipes the operands and results, and frees a key that was not delivered. */
void fpgaecc_job_wipe(fpgaecc_job *job);

/* Wipes and frees a job that is in no list. */
void fpgaecc_job_dispose(fpgaecc_job *job);

#endif
