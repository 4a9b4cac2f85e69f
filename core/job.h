/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * A job: a command, its operands, and later its results.
 *
 * A host calls fpgaecc_hw_begin(), then one function of operations.h. If the status is still
 * PENDING, it runs the job, and calls fpgaecc_hw_conclude() after each run. If the status is then
 * OK, it reads the results. It always finishes with fpgaecc_hw_wipe().
 *
 * After the first error, later steps do nothing, so an operation needs no error checks between
 * steps.
 */
#ifndef FPGAECC_CORE_JOB_H
#define FPGAECC_CORE_JOB_H

#include "description.h"

/* A slot has one page of blocks, and a long one has two. */
#define FPGAECC_HW_BLOCK_WORDS (FPGAECC_BLOCK_BYTES / 4)
#define FPGAECC_HW_PAGE_BLOCKS 32
#define FPGAECC_HW_PAGE_WORDS (FPGAECC_HW_PAGE_BLOCKS * FPGAECC_HW_BLOCK_WORDS)
#define FPGAECC_HW_LONG_BLOCKS 64
#define FPGAECC_HW_LONG_BYTES ((size_t)FPGAECC_HW_LONG_BLOCKS * FPGAECC_BLOCK_BYTES)

/* The maximum number of runs that fpgaecc_hw_conclude() uses to get the same outcome twice. */
#define FPGAECC_HW_MAX_RUNS 4

struct fpgaecc_hw_job {
	struct fpgaecc_hw_command command;
	struct fpgaecc_hw_command
		next; /* runs once `command` has succeeded, unless its opcode is 0 */
	unsigned int status;
	uint8_t code;	  /* the device's status code, or NONE if it returned none */
	uint8_t attempts; /* status codes that conclude() has seen, including this one */
	uint32_t cycles;  /* device cycles of the last attempt */

	bool once;	   /* set by the host to disable retries */
	uint8_t repeats;   /* retries to confirm an outcome */
	uint8_t overruled; /* runs that a retry contradicted; each indicates a fault */
	struct fpgaecc_hw_doubts {
		uint16_t status[FPGAECC_HW_MAX_RUNS - 1]; /* unconfirmed outcomes of this command */
		uint8_t count;
		bool rejected; /* one of them is a rejection of the operands */
	} doubts;

	const struct fpgaecc_hw_description *device;
	const struct fpgaecc_hw_random *random;
	/*
	 * Optional. Updates the status after the device has returned a code, before the operands
	 * are wiped. Setting PENDING requests another attempt.
	 */
	void (*conclude)(struct fpgaecc_hw_job *job);
	/* Optional. Modifies the job before a retry. */
	void (*vary)(struct fpgaecc_hw_job *job);

	/*
	 * A span is an operand or a result. The span at block b is words[b] words long, and sets
	 * bit b of `spans`. `data` has the layout of the slot. Only its spans are ever written,
	 * read or wiped, so the cost of a job depends on its own size, not the slot's.
	 */
	uint64_t spans;
	uint8_t first_result; /* the spans from this block on are results */
	uint16_t words[FPGAECC_HW_LONG_BLOCKS];
	uint32_t *data; /* `page`, unless the job is long */
	uint32_t page[FPGAECC_HW_PAGE_WORDS];
};

/*
 * Initialises a job. Its memory need not be cleared first.
 *
 *   device: the job is checked against it. A host that chooses the device later passes NULL, and
 *           then calls fpgaecc_hw_admit() and fpgaecc_hw_drop_hints() itself.
 *   random: for masks and nonces. It must outlive the job, and may be NULL if neither is needed.
 *   flags:  the command's flags: MASKED, PUBLIC_EXPONENT, SUBGROUP or VERIFYING.
 */
void fpgaecc_hw_begin(struct fpgaecc_hw_job *job, const struct fpgaecc_hw_description *device,
		      const struct fpgaecc_hw_random *random, uint8_t flags);

/*
 * Call this after fpgaecc_hw_begin() for a long operation, which otherwise fails with BAD_SIZE.
 * `room` is a buffer of FPGAECC_HW_LONG_BYTES that outlives the job. It need not be cleared.
 */
static inline void fpgaecc_hw_lengthen(struct fpgaecc_hw_job *job, uint32_t *room)
{
	job->data = room;
}

static inline unsigned int fpgaecc_hw_blocks(const struct fpgaecc_hw_job *job)
{
	return job->data == job->page ? FPGAECC_HW_PAGE_BLOCKS : FPGAECC_HW_LONG_BLOCKS;
}

/* Return the bits of `spans` that are results, and those that are operands. */
static inline uint64_t fpgaecc_hw_results(const struct fpgaecc_hw_job *job)
{
	return job->spans & ~0ULL << job->first_result;
}

static inline uint64_t fpgaecc_hw_operands(const struct fpgaecc_hw_job *job)
{
	return job->spans & ~fpgaecc_hw_results(job);
}

/* Returns how many blocks the results occupy, counted from first_result. */
unsigned int fpgaecc_hw_result_blocks(const struct fpgaecc_hw_job *job);

/* Fails the job with `error` unless the condition holds. Returns false if the job has failed. */
static inline bool fpgaecc_hw_require(struct fpgaecc_hw_job *job, bool condition,
				      unsigned int error)
{
	if (job->status == FPGAECC_HW_STATUS_PENDING && !condition) {
		job->status = error;
	}
	return condition && job->status == FPGAECC_HW_STATUS_PENDING;
}

/* Fills `out` from the job's random source, or fails the job with NO_RANDOM. */
static inline void fpgaecc_hw_draw(struct fpgaecc_hw_job *job, void *out, size_t len)
{
	const struct fpgaecc_hw_random *random = job->random;

	fpgaecc_hw_require(job, random && random->fill(random->context, out, len) == 0,
			   FPGAECC_HW_STATUS_NO_RANDOM);
}

/*
 * Completes the command; its sizes must be set already. Fails the job if the device does not
 * support it, and generates the mask of a masked job. A long operation must call this before it
 * creates a span. Returns false if the job has failed.
 */
bool fpgaecc_hw_set_opcode(struct fpgaecc_hw_job *job, uint8_t opcode);

/*
 * Creates a span and returns its words, which the caller must fill if it is an operand. The span
 * must fit, and must not be shorter than an earlier span at the same block.
 */
static inline uint32_t *fpgaecc_hw_span(struct fpgaecc_hw_job *job, unsigned int block,
					size_t words)
{
	job->spans |= 1ULL << block;
	job->words[block] = (uint16_t)words;
	return &job->data[(size_t)block * FPGAECC_HW_BLOCK_WORDS];
}

/* The start of a block. Only job->words[block] words of it are valid. */
static inline const uint32_t *fpgaecc_hw_block(const struct fpgaecc_hw_job *job, unsigned int block)
{
	return &job->data[(size_t)block * FPGAECC_HW_BLOCK_WORDS];
}

/* A word of a span as the device sees it: 0 past the end. */
static inline uint32_t fpgaecc_hw_word(const struct fpgaecc_hw_job *job, unsigned int block,
				       size_t index)
{
	return index < job->words[block] ? fpgaecc_hw_block(job, block)[index] : 0;
}

/*
 * Sets the operand at `block`, which has room for `bits`. A longer value fails the job with
 * `range_error`, because the device would ignore the extra bits. The device does the exact range
 * check. The number of words sent depends on value.len, so trim a public value first.
 */
void fpgaecc_hw_put(struct fpgaecc_hw_job *job, unsigned int block, struct fpgaecc_hw_int value,
		    size_t bits, unsigned int range_error);

/*
 * Sets an operand from a little-endian byte string. Fails the job with BAD_SIZE if the operand
 * would overlap the results.
 */
void fpgaecc_hw_put_string(struct fpgaecc_hw_job *job, unsigned int block, const uint8_t *string,
			   size_t len);

/* Requests `bits` of the result at `block`. Fails with BAD_SIZE if that exceeds the slot. */
void fpgaecc_hw_fetch(struct fpgaecc_hw_job *job, unsigned int block, size_t bits);

/* Copy out a result, padded to `len` bytes: as a big-endian integer, or a little-endian string. */
void fpgaecc_hw_get(const struct fpgaecc_hw_job *job, unsigned int block, uint8_t *out, size_t len);
void fpgaecc_hw_get_string(const struct fpgaecc_hw_job *job, unsigned int block, uint8_t *out,
			   size_t len);

/*
 * Call this after each run. If the job's status is final, wipes the operands and returns true.
 * Returns false if the job must run again.
 *
 * A single bit flip can make a device fail, stall or reject a valid job. An outcome is therefore
 * final only when it has occurred twice, unless it is CANCELLED, or a success with no rejection
 * before it. If no outcome occurs twice in FPGAECC_HW_MAX_RUNS runs, the status is CHECK_FAILED.
 * Each run uses a new mask.
 */
bool fpgaecc_hw_conclude(struct fpgaecc_hw_job *job);

/* Wipes and removes every span. Calling it again does nothing. */
void fpgaecc_hw_wipe(struct fpgaecc_hw_job *job);

#endif
