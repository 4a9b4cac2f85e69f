/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * A job: a command, its operands, and later its results.
 *
 * A host calls fpgaecc_hw_begin(), then one function of operations.h. If the status is still
 * PENDING it runs the job, and calls fpgaecc_hw_conclude() each time that the job comes back. It
 * takes the results if the status is then OK, and always ends with fpgaecc_hw_wipe().
 *
 * The first error sticks, and later steps do nothing. So an operation is a plain list of steps.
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

/* The most runs that fpgaecc_hw_conclude() spends on getting one outcome twice. */
#define FPGAECC_HW_MAX_RUNS 4

struct fpgaecc_hw_job {
	struct fpgaecc_hw_command command;
	struct fpgaecc_hw_command
		next; /* runs once `command` has succeeded, unless its opcode is 0 */
	unsigned int status;
	uint8_t code;	  /* the device's own verdict; NONE if it gave none */
	uint8_t attempts; /* how many verdicts conclude() has seen, the present one included */
	uint32_t cycles;  /* the device's count for the last attempt */

	bool once;	   /* a host sets this to have the first outcome stand, whatever it is */
	uint8_t repeats;   /* runs that were made because an outcome was in doubt */
	uint8_t overruled; /* runs whose outcome did not stand, each of which met a fault */
	struct fpgaecc_hw_doubts {
		uint16_t status[FPGAECC_HW_MAX_RUNS - 1]; /* what has come once, for this command */
		uint8_t count;
		bool rejected; /* one of them is a verdict on the operands */
	} doubts;

	const struct fpgaecc_hw_description *device;
	const struct fpgaecc_hw_random *random;
	/*
	 * Optional. Revises the status once the device has given a verdict, while the operands are
	 * still there. PENDING asks for another attempt.
	 */
	void (*conclude)(struct fpgaecc_hw_job *job);
	/* Optional. Readies the job for a run that is to give another opinion. */
	void (*vary)(struct fpgaecc_hw_job *job);

	/*
	 * A span is an operand or a result: words[b] words from the start of block b, which then
	 * has a bit in `spans`. `data` mirrors the slot. Only the spans in it are ever set, read or
	 * wiped, so a small job costs no more than its own size.
	 */
	uint64_t spans;
	uint8_t first_result; /* the spans from this block on are results */
	uint16_t words[FPGAECC_HW_LONG_BLOCKS];
	uint32_t *data; /* `page`, unless the job is long */
	uint32_t page[FPGAECC_HW_PAGE_WORDS];
};

/*
 * Starts a job in memory that need not be cleared.
 *
 * device: what the job is checked against. A host that will choose a device by the command passes
 *         NULL, and later calls fpgaecc_hw_admit() and fpgaecc_hw_drop_hints() itself.
 * random: for masks and nonces. It must last as long as the job, and may be NULL without them.
 * flags:  of the command: MASKED, PUBLIC_EXPONENT, SUBGROUP or VERIFYING.
 */
void fpgaecc_hw_begin(struct fpgaecc_hw_job *job, const struct fpgaecc_hw_description *device,
		      const struct fpgaecc_hw_random *random, uint8_t flags);

/*
 * A long operation needs this next, or fails with BAD_SIZE. `room` has FPGAECC_HW_LONG_BYTES, need
 * not be cleared, and lasts as long as the job.
 */
static inline void fpgaecc_hw_lengthen(struct fpgaecc_hw_job *job, uint32_t *room)
{
	job->data = room;
}

static inline unsigned int fpgaecc_hw_blocks(const struct fpgaecc_hw_job *job)
{
	return job->data == job->page ? FPGAECC_HW_PAGE_BLOCKS : FPGAECC_HW_LONG_BLOCKS;
}

/* Those bits of `spans` that are results, and the others. */
static inline uint64_t fpgaecc_hw_results(const struct fpgaecc_hw_job *job)
{
	return job->spans & ~0ULL << job->first_result;
}

static inline uint64_t fpgaecc_hw_operands(const struct fpgaecc_hw_job *job)
{
	return job->spans & ~fpgaecc_hw_results(job);
}

/* How many blocks, counted from first_result, the results reach into. */
unsigned int fpgaecc_hw_result_blocks(const struct fpgaecc_hw_job *job);

/* Fails the job with `error` unless the condition holds. Says whether it has not failed so far. */
static inline bool fpgaecc_hw_require(struct fpgaecc_hw_job *job, bool condition,
				      unsigned int error)
{
	if (job->status == FPGAECC_HW_STATUS_PENDING && !condition) {
		job->status = error;
	}
	return condition && job->status == FPGAECC_HW_STATUS_PENDING;
}

/*
 * Completes the command, whose sizes are set. Refuses one that the device does not take, and draws
 * the mask of a masked one. A long operation calls it before it makes a span. Says whether the job
 * has not failed so far.
 */
bool fpgaecc_hw_set_opcode(struct fpgaecc_hw_job *job, uint8_t opcode);

/*
 * Makes a span, and returns its words, which the caller must set if it is an operand. There must be
 * room for it, and it may not be shorter than one that was there.
 */
static inline uint32_t *fpgaecc_hw_span(struct fpgaecc_hw_job *job, unsigned int block,
					size_t words)
{
	job->spans |= 1ULL << block;
	job->words[block] = (uint16_t)words;
	return &job->data[(size_t)block * FPGAECC_HW_BLOCK_WORDS];
}

/* The start of a block. Only job->words[block] words of it have a meaning. */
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
 * Sets the operand at `block`, where there is room for `bits`. The device would not see higher
 * bits, so they are refused here with `range_error`; finer range checks are the device's. The
 * number of words sent depends on value.len, so trim a public value first.
 */
void fpgaecc_hw_put(struct fpgaecc_hw_job *job, unsigned int block, struct fpgaecc_hw_int value,
		    size_t bits, unsigned int range_error);

/*
 * Sets an operand that is a string, the first byte being the least significant. One that would
 * reach into the results is refused with BAD_SIZE.
 */
void fpgaecc_hw_put_string(struct fpgaecc_hw_job *job, unsigned int block, const uint8_t *string,
			   size_t len);

/* Asks for `bits` of the result at `block`. More than the slot has are refused with BAD_SIZE. */
void fpgaecc_hw_fetch(struct fpgaecc_hw_job *job, unsigned int block, size_t bits);

/* Write a result as `len` bytes, padded with zeros: as an integer, and as such a string. */
void fpgaecc_hw_get(const struct fpgaecc_hw_job *job, unsigned int block, uint8_t *out, size_t len);
void fpgaecc_hw_get_string(const struct fpgaecc_hw_job *job, unsigned int block, uint8_t *out,
			   size_t len);

/*
 * Turns the status of a job that has come back into its outcome, wipes the operands and returns
 * true; or returns false if the job must be run again.
 *
 * One flipped bit can make a device fail, stall or refuse anything. So an outcome stands only when
 * it has come twice, unless it is CANCELLED, or a success that no rejection has preceded. If
 * FPGAECC_HW_MAX_RUNS give no outcome twice, the status is CHECK_FAILED. Each run has a new mask.
 */
bool fpgaecc_hw_conclude(struct fpgaecc_hw_job *job);

/* Wipes and forgets every span. A second call costs nothing. */
void fpgaecc_hw_wipe(struct fpgaecc_hw_job *job);

#endif
