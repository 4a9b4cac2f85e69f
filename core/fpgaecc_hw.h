/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * Probes the device and moves jobs over its register bus.
 *
 * Freestanding: no libc, no allocation, no sleeping and no locks. The caller chooses slots, waits
 * and keeps time. Which transfers are made depends on a job's sizes and outcome, never on the
 * values of its operands.
 */
#ifndef FPGAECC_HW_H
#define FPGAECC_HW_H

#ifdef __KERNEL__
#include <linux/types.h>
#else
#include <stdint.h>
#endif

#include "fpgaecc_regs.h"

#define FPGAECC_HW_BLOCKS 32
#define FPGAECC_HW_BLOCK_WORDS (FPGAECC_BLOCK_BYTES / 4)
#define FPGAECC_HW_POLYNOMIAL_TERMS 4 /* besides the constant one */

enum fpgaecc_hw_result {
	FPGAECC_HW_SUCCESS,
	FPGAECC_HW_PENDING,	  /* the job has not ended */
	FPGAECC_HW_BUS_FAULT,	  /* a transfer failed, or read all zeros or all ones */
	FPGAECC_HW_WRONG_DEVICE,  /* something else answers */
	FPGAECC_HW_WRONG_VERSION, /* another major version */
	FPGAECC_HW_WRONG_ANSWER,  /* a wrong tag or an impossible value */
	FPGAECC_HW_STUCK	  /* a reset did not finish */
};

/* Both functions return 0, or anything else if the transfer failed. */
struct fpgaecc_hw_bus {
	void *context;
	int (*read)(void *context, uint32_t offset, uint32_t *value);
	int (*write)(void *context, uint32_t offset, uint32_t value);
};

struct fpgaecc_hw_engine {
	uint32_t kind, multiplier, contexts;
	uint32_t opcodes, flags;
	uint32_t modulus_bits, curve_bits, crt_prime_bits;
	uint32_t polynomial[FPGAECC_HW_POLYNOMIAL_TERMS];
	uint32_t cycle_bound;
	uint32_t curves; /* a bit for the id of each that it holds */
};

struct fpgaecc_hw_description {
	uint32_t version_major, version_minor;
	uint32_t slots, engines;
	uint32_t cycle_bound; /* the largest of any engine */
	char name[4 * FPGAECC_REG_NAME_COUNT + 1];
	struct fpgaecc_hw_engine engine[FPGAECC_REG_ENGINE_COUNT];
};

struct fpgaecc_hw_command {
	uint8_t opcode, flags, curve;
	uint16_t size[4];
};

struct fpgaecc_hw_job {
	struct fpgaecc_hw_command command;
	/*
	 * For each block at which an operand or a result starts, how many words to write or to
	 * read; 0 elsewhere. They must lie within `data`, which mirrors the slot.
	 */
	uint8_t words[FPGAECC_HW_BLOCKS];
	uint32_t data[FPGAECC_HW_BLOCKS * FPGAECC_HW_BLOCK_WORDS];
	/* Set when the job ends. */
	uint8_t code; /* FPGAECC_HW_STATUS_* */
	uint32_t cycles;
};

struct fpgaecc_hw_counters {
	uint32_t jobs, accesses;
	uint32_t activity[FPGAECC_REG_ACTIVITY_COUNT];
	uint64_t cycles, busy_cycles;
};

/* Tests the bus and reads the self-description. Writes nothing unless the identity is right. */
enum fpgaecc_hw_result fpgaecc_hw_probe(const struct fpgaecc_hw_bus *bus,
					struct fpgaecc_hw_description *description);

/*
 * Says whether some engine takes the command's operation, flags and sizes: FPGAECC_HW_STATUS_OK, or
 * the status with which the device would refuse it once fpgaecc_hw_settle_curve() has been called.
 */
uint8_t fpgaecc_hw_admit(const struct fpgaecc_hw_description *description,
			 const struct fpgaecc_hw_command *command);

/*
 * Takes the curve's id and the flag KNOWN_PRIMES out of the command unless an engine offers them.
 * So a host can give a job those and the curve's operands before it knows the device.
 */
void fpgaecc_hw_settle_curve(const struct fpgaecc_hw_description *description,
			     struct fpgaecc_hw_command *command);

/*
 * Says whether this is a binary engine whose polynomial is the block of words at `polynomial`.
 * fpgaecc_hw_admit() sees only its degree.
 */
int fpgaecc_hw_has_field(const struct fpgaecc_hw_engine *engine, const uint32_t *polynomial);

/* The cycles after which a job is overdue, if `busy_slots` had a job when it started, its own too.
 */
uint64_t fpgaecc_hw_job_deadline(const struct fpgaecc_hw_description *description,
				 const struct fpgaecc_hw_command *command, uint32_t busy_slots);

/* The cycles that an aborted job gets to end, before the device has to be reset. */
uint32_t fpgaecc_hw_abort_deadline(const struct fpgaecc_hw_description *description);

/* Drops every job and polls until all `slots` are free. Leaves their interrupts enabled. */
enum fpgaecc_hw_result fpgaecc_hw_reset(const struct fpgaecc_hw_bus *bus, uint32_t slots);

/* The tag to use after `tag`. It is never 0 or 0xff, which a dead bus could echo. */
uint8_t fpgaecc_hw_next_tag(uint8_t tag);

/* Starts a job in a free slot. With a curve's id, that curve's operands are not sent. */
enum fpgaecc_hw_result fpgaecc_hw_start(const struct fpgaecc_hw_bus *bus, uint32_t slot,
					uint8_t tag, const struct fpgaecc_hw_job *job);

/* Reads which slots have ended. `busy` has a bit for each slot that was given a job. */
enum fpgaecc_hw_result fpgaecc_hw_ended(const struct fpgaecc_hw_bus *bus, uint32_t busy,
					uint32_t *ended);

/*
 * If the slot's job has ended, fetches its code, cycles and results, and frees the slot. The
 * results count only after FPGAECC_HW_SUCCESS with the code FPGAECC_HW_STATUS_OK.
 */
enum fpgaecc_hw_result fpgaecc_hw_finish(const struct fpgaecc_hw_bus *bus, uint32_t slot,
					 uint8_t tag, struct fpgaecc_hw_job *job);

/* Asks the slot's job to end. It must still be finished. */
enum fpgaecc_hw_result fpgaecc_hw_abort(const struct fpgaecc_hw_bus *bus, uint32_t slot);

/* Reads the low word of the clock. Any value is possible, so this cannot tell a dead bus. */
enum fpgaecc_hw_result fpgaecc_hw_clock(const struct fpgaecc_hw_bus *bus, uint32_t *cycles);

enum fpgaecc_hw_result fpgaecc_hw_read_counters(const struct fpgaecc_hw_bus *bus,
						struct fpgaecc_hw_counters *counters);

#endif
