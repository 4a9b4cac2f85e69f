/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#include "fpgaecc_hw.h"

#define GET(word, field) (((word)&FPGAECC_##field##_MASK) >> FPGAECC_##field##_SHIFT)
#define PUT(value, field) (((uint32_t)(value) << FPGAECC_##field##_SHIFT) & FPGAECC_##field##_MASK)

#define ALL_ONES 0xffffffffU
#define SCRATCH_PATTERN 0xa5c3961eU
#define KNOWN_PRIMES (1U << FPGAECC_HW_FLAG_KNOWN_PRIMES)

/* Some tens of microseconds: about what an interrupt and a wake-up cost a host. */
#define IRQ_DELAY_CYCLES 4096

/* A read takes at least a cycle, and a reset wipes a few thousand words. */
#define RESET_POLLS 65536

/*
 * An aborted job waits for the multiplications under way and is then wiped. The longest job has
 * thousands of multiplications, so this share of the cycle bound covers one for each context.
 */
#define ABORT_SHARE_OF_BOUND 1024
#define ABORT_WIPE_CYCLES 32768

/*
 * A run of transfers that stops at the first fault, so that the code using it checks once at the
 * end. After a fault, reads give 0 and writes are dropped: no command follows a lost operand.
 */
struct transfers {
	const struct fpgaecc_hw_bus *bus;
	enum fpgaecc_hw_result result;
};

static void require(struct transfers *run, int condition, enum fpgaecc_hw_result fault)
{
	if (run->result == FPGAECC_HW_SUCCESS && !condition) {
		run->result = fault;
	}
}

static uint32_t read_word(struct transfers *run, uint32_t offset)
{
	uint32_t value = 0;

	if (run->result == FPGAECC_HW_SUCCESS) {
		require(run, run->bus->read(run->bus->context, offset, &value) == 0,
			FPGAECC_HW_BUS_FAULT);
	}
	return run->result == FPGAECC_HW_SUCCESS ? value : 0;
}

/* For the registers that a working device never shows as all zeros or all ones. */
static uint32_t read_live(struct transfers *run, uint32_t offset)
{
	uint32_t value = read_word(run, offset);

	require(run, value != 0 && value != ALL_ONES, FPGAECC_HW_BUS_FAULT);
	return value;
}

static void write_word(struct transfers *run, uint32_t offset, uint32_t value)
{
	if (run->result == FPGAECC_HW_SUCCESS) {
		require(run, run->bus->write(run->bus->context, offset, value) == 0,
			FPGAECC_HW_BUS_FAULT);
	}
}

static void check_magic(struct transfers *run, enum fpgaecc_hw_result fault)
{
	require(run, read_live(run, FPGAECC_REG_MAGIC) == FPGAECC_HW_MAGIC, fault);
}

static void check_scratch(struct transfers *run, uint32_t pattern)
{
	write_word(run, FPGAECC_REG_SCRATCH, pattern);
	require(run, read_word(run, FPGAECC_REG_SCRATCH) == pattern, FPGAECC_HW_BUS_FAULT);
}

static void read_name(struct transfers *run, char *name)
{
	for (uint32_t i = 0; i < FPGAECC_REG_NAME_COUNT; i++) {
		uint32_t word = read_word(run, FPGAECC_REG_NAME(i));

		for (uint32_t shift = 0; shift < 32; shift += 8) {
			uint32_t byte = (word >> shift) & 0xffU;

			/* The name ends up in logs and terminals. */
			*name++ = (char)(byte == 0 || (byte >= ' ' && byte <= '~') ? byte : '?');
		}
	}
	*name = '\0';
}

static void read_engine(struct transfers *run, uint32_t index, struct fpgaecc_hw_engine *engine)
{
	uint32_t identity = read_live(run, FPGAECC_REG_ENGINE_IDENTITY(index));
	uint32_t limits = read_word(run, FPGAECC_REG_ENGINE_LIMITS(index));
	uint32_t field_high = read_word(run, FPGAECC_REG_ENGINE_FIELD_HIGH(index));
	uint32_t field_low = read_word(run, FPGAECC_REG_ENGINE_FIELD_LOW(index));

	engine->kind = GET(identity, ENGINE_IDENTITY_KIND);
	engine->multiplier = GET(identity, ENGINE_IDENTITY_MULTIPLIER);
	engine->contexts = GET(identity, ENGINE_IDENTITY_CONTEXTS);
	engine->opcodes = read_live(run, FPGAECC_REG_ENGINE_OPERATIONS(index));
	engine->flags = GET(read_word(run, FPGAECC_REG_ENGINE_FLAGS(index)), ENGINE_FLAGS_FLAGS);
	engine->modulus_bits = GET(limits, ENGINE_LIMITS_MODULUS_BITS);
	engine->curve_bits = GET(limits, ENGINE_LIMITS_CURVE_BITS);
	engine->crt_prime_bits = GET(read_word(run, FPGAECC_REG_ENGINE_CRT_LIMITS(index)),
				     ENGINE_CRT_LIMITS_PRIME_BITS);
	engine->polynomial[0] = GET(field_high, ENGINE_FIELD_HIGH_M);
	engine->polynomial[1] = GET(field_high, ENGINE_FIELD_HIGH_K3);
	engine->polynomial[2] = GET(field_low, ENGINE_FIELD_LOW_K2);
	engine->polynomial[3] = GET(field_low, ENGINE_FIELD_LOW_K1);
	engine->cycle_bound = read_live(run, FPGAECC_REG_ENGINE_CYCLE_BOUND(index));
	engine->curves = read_word(run, FPGAECC_REG_ENGINE_CURVES(index));
}

enum fpgaecc_hw_result fpgaecc_hw_probe(const struct fpgaecc_hw_bus *bus,
					struct fpgaecc_hw_description *description)
{
	struct transfers run = { bus, FPGAECC_HW_SUCCESS };
	uint32_t word;

	check_magic(&run, FPGAECC_HW_WRONG_DEVICE);
	word = read_live(&run, FPGAECC_REG_VERSION);
	description->version_major = GET(word, VERSION_MAJOR);
	description->version_minor = GET(word, VERSION_MINOR);
	require(&run, description->version_major == FPGAECC_HW_VERSION_MAJOR,
		FPGAECC_HW_WRONG_VERSION);

	check_scratch(&run, SCRATCH_PATTERN);
	check_scratch(&run, ~SCRATCH_PATTERN);

	word = read_live(&run, FPGAECC_REG_TOPOLOGY);
	description->slots = GET(word, TOPOLOGY_SLOTS);
	description->engines = GET(word, TOPOLOGY_ENGINES);
	require(&run, description->slots >= 1 && description->slots <= FPGAECC_REG_SLOT_COUNT,
		FPGAECC_HW_WRONG_ANSWER);
	require(&run, description->engines >= 1 && description->engines <= FPGAECC_REG_ENGINE_COUNT,
		FPGAECC_HW_WRONG_ANSWER);
	if (run.result != FPGAECC_HW_SUCCESS) {
		return run.result;
	}

	read_name(&run, description->name);
	description->cycle_bound = 0;
	for (uint32_t i = 0; i < description->engines; i++) {
		read_engine(&run, i, &description->engine[i]);
		if (description->engine[i].cycle_bound > description->cycle_bound) {
			description->cycle_bound = description->engine[i].cycle_bound;
		}
	}
	return run.result;
}

static int sizes_fit(const struct fpgaecc_hw_engine *engine,
		     const struct fpgaecc_hw_command *command)
{
	const uint16_t *size = command->size;

	switch (command->opcode) {
	case FPGAECC_HW_OP_POINT_MUL:
	case FPGAECC_HW_OP_POINT_CHECK:
	case FPGAECC_HW_OP_ECDSA_SIGN:
	case FPGAECC_HW_OP_ECDSA_VERIFY:
		return size[0] <= engine->curve_bits && size[1] <= engine->curve_bits + 1;
	case FPGAECC_HW_OP_POLY_MUL:
		return size[0] < engine->modulus_bits;
	case FPGAECC_HW_OP_RSA_CRT:
		return size[0] <= engine->modulus_bits && size[1] <= engine->modulus_bits &&
		       size[2] <= engine->crt_prime_bits && size[3] <= engine->crt_prime_bits;
	default:
		return size[0] <= engine->modulus_bits && size[1] <= engine->modulus_bits &&
		       size[2] <= engine->modulus_bits;
	}
}

/* How an engine that has the command's operation and flags would answer its sizes. */
static uint8_t judge_sizes(const struct fpgaecc_hw_engine *engine,
			   const struct fpgaecc_hw_command *command)
{
	if (engine->kind == FPGAECC_HW_KIND_PRIME) {
		return sizes_fit(engine, command) ? FPGAECC_HW_STATUS_OK
						  : FPGAECC_HW_STATUS_BAD_SIZE;
	}
	if (command->size[0] != engine->polynomial[0]) {
		return FPGAECC_HW_STATUS_WRONG_FIELD;
	}
	return command->size[1] <= command->size[0] + 1 ? FPGAECC_HW_STATUS_OK
							: FPGAECC_HW_STATUS_BAD_SIZE;
}

static int has_opcode(const struct fpgaecc_hw_engine *engine, uint8_t opcode)
{
	return (engine->kind == FPGAECC_HW_KIND_PRIME || engine->kind == FPGAECC_HW_KIND_BINARY) &&
	       opcode < 32 && (engine->opcodes & (1U << opcode));
}

uint8_t fpgaecc_hw_admit(const struct fpgaecc_hw_description *description,
			 const struct fpgaecc_hw_command *command)
{
	uint8_t answer = FPGAECC_HW_STATUS_BAD_OPCODE;

	for (uint32_t i = 0; i < description->engines && answer != FPGAECC_HW_STATUS_OK; i++) {
		const struct fpgaecc_hw_engine *engine = &description->engine[i];

		if (!has_opcode(engine, command->opcode)) {
			continue;
		}
		if (!(command->flags & ~engine->flags & ~KNOWN_PRIMES)) {
			answer = judge_sizes(engine, command);
		} else if (answer == FPGAECC_HW_STATUS_BAD_OPCODE) {
			answer = FPGAECC_HW_STATUS_BAD_FLAGS;
		}
	}
	return answer;
}

void fpgaecc_hw_settle_curve(const struct fpgaecc_hw_description *description,
			     struct fpgaecc_hw_command *command)
{
	uint32_t held = 0;
	uint32_t flags = ~KNOWN_PRIMES;

	for (uint32_t i = 0; i < description->engines; i++) {
		if (has_opcode(&description->engine[i], command->opcode)) {
			held |= description->engine[i].curves;
			flags |= description->engine[i].flags;
		}
	}
	command->flags &= (uint8_t)flags;
	if (command->curve >= 32 || !(held & (1U << command->curve))) {
		command->curve = FPGAECC_HW_CURVE_EXPLICIT;
	}
}

int fpgaecc_hw_has_field(const struct fpgaecc_hw_engine *engine, const uint32_t *polynomial)
{
	int same = engine->kind == FPGAECC_HW_KIND_BINARY &&
		   engine->polynomial[0] < 32 * FPGAECC_HW_BLOCK_WORDS;

	for (uint32_t i = 0; same && i < FPGAECC_HW_BLOCK_WORDS; i++) {
		uint32_t word = i == 0; /* the constant term, which unused exponents repeat */

		for (uint32_t term = 0; term < FPGAECC_HW_POLYNOMIAL_TERMS; term++) {
			if (engine->polynomial[term] / 32 == i) {
				word |= 1U << (engine->polynomial[term] % 32);
			}
		}
		same = word == polynomial[i];
	}
	return same;
}

/* How often a job queues for an engine. ECDSA on a binary curve alternates between two kinds. */
static uint32_t passes(uint8_t opcode)
{
	switch (opcode) {
	case FPGAECC_HW_OP_BINARY_ECDSA_SIGN:
		return 2;
	case FPGAECC_HW_OP_BINARY_ECDSA_VERIFY:
		return 4;
	default:
		return 1;
	}
}

/*
 * The queue is first come, first served. So at worst a pass waits for one pass of every other job:
 * the first for those that were there, and a later one for whatever has filled the slots since.
 */
uint64_t fpgaecc_hw_job_deadline(const struct fpgaecc_hw_description *description,
				 const struct fpgaecc_hw_command *command, uint32_t busy_slots)
{
	uint32_t turns = busy_slots + (passes(command->opcode) - 1) * description->slots;

	return (uint64_t)description->cycle_bound * turns;
}

uint32_t fpgaecc_hw_abort_deadline(const struct fpgaecc_hw_description *description)
{
	return description->cycle_bound / ABORT_SHARE_OF_BOUND + ABORT_WIPE_CYCLES;
}

enum fpgaecc_hw_result fpgaecc_hw_reset(const struct fpgaecc_hw_bus *bus, uint32_t slots)
{
	struct transfers run = { bus, FPGAECC_HW_SUCCESS };
	uint32_t slot = 0;

	write_word(&run, FPGAECC_REG_CONTROL, FPGAECC_CONTROL_RESET_MASK);
	for (uint32_t polls = 0; slot < slots && run.result == FPGAECC_HW_SUCCESS; polls++) {
		uint32_t status = read_live(&run, FPGAECC_REG_SLOT_STATUS(slot));

		if (GET(status, SLOT_STATUS_STATE) == FPGAECC_HW_STATE_FREE) {
			slot++;
		}
		require(&run, polls < RESET_POLLS, FPGAECC_HW_STUCK);
	}
	write_word(&run, FPGAECC_REG_IRQ_DELAY, IRQ_DELAY_CYCLES);
	write_word(&run, FPGAECC_REG_IRQ_ENABLE, slots < 32 ? (1U << slots) - 1 : ALL_ONES);
	return run.result;
}

uint8_t fpgaecc_hw_next_tag(uint8_t tag)
{
	return (uint8_t)(tag % 0xfe + 1);
}

enum fpgaecc_hw_result fpgaecc_hw_start(const struct fpgaecc_hw_bus *bus, uint32_t slot,
					uint8_t tag, const struct fpgaecc_hw_job *job)
{
	struct transfers run = { bus, FPGAECC_HW_SUCCESS };
	const struct fpgaecc_hw_command *command = &job->command;
	const uint32_t first_block = command->curve ? FPGAECC_BLOCK_BASE_Y + 1 : 0;

	for (uint32_t block = first_block; block < FPGAECC_BLOCK_RESULT; block++) {
		uint32_t first = block * FPGAECC_HW_BLOCK_WORDS;

		for (uint32_t i = first; i < first + job->words[block]; i++) {
			write_word(&run, FPGAECC_REG_DATA(slot) + 4 * i, job->data[i]);
		}
	}
	write_word(&run, FPGAECC_REG_SLOT_SIZES_LOW(slot),
		   PUT(command->size[0], SLOT_SIZES_LOW_SIZE0) |
			   PUT(command->size[1], SLOT_SIZES_LOW_SIZE1));
	/* A free slot's sizes are already zero. */
	if (command->size[2] || command->size[3]) {
		write_word(&run, FPGAECC_REG_SLOT_SIZES_HIGH(slot),
			   PUT(command->size[2], SLOT_SIZES_HIGH_SIZE2) |
				   PUT(command->size[3], SLOT_SIZES_HIGH_SIZE3));
	}
	write_word(&run, FPGAECC_REG_SLOT_COMMAND(slot),
		   PUT(command->opcode, SLOT_COMMAND_OPCODE) |
			   PUT(command->flags, SLOT_COMMAND_FLAGS) |
			   PUT(command->curve, SLOT_COMMAND_CURVE) | PUT(tag, SLOT_COMMAND_TAG));
	return run.result;
}

enum fpgaecc_hw_result fpgaecc_hw_ended(const struct fpgaecc_hw_bus *bus, uint32_t busy,
					uint32_t *ended)
{
	struct transfers run = { bus, FPGAECC_HW_SUCCESS };

	*ended = read_word(&run, FPGAECC_REG_DONE);
	require(&run, !(*ended & ~busy),
		*ended == ALL_ONES ? FPGAECC_HW_BUS_FAULT : FPGAECC_HW_WRONG_ANSWER);
	return run.result;
}

static void read_results(struct transfers *run, uint32_t slot, struct fpgaecc_hw_job *job)
{
	for (uint32_t block = FPGAECC_BLOCK_RESULT; block < FPGAECC_HW_BLOCKS; block++) {
		uint32_t first = block * FPGAECC_HW_BLOCK_WORDS;

		for (uint32_t i = first; i < first + job->words[block]; i++) {
			job->data[i] = read_word(run, FPGAECC_REG_DATA(slot) + 4 * i);
		}
	}
}

enum fpgaecc_hw_result fpgaecc_hw_finish(const struct fpgaecc_hw_bus *bus, uint32_t slot,
					 uint8_t tag, struct fpgaecc_hw_job *job)
{
	struct transfers run = { bus, FPGAECC_HW_SUCCESS };
	uint32_t status = read_live(&run, FPGAECC_REG_SLOT_STATUS(slot));
	uint32_t state = GET(status, SLOT_STATUS_STATE);

	require(&run,
		state != FPGAECC_HW_STATE_QUEUED && state != FPGAECC_HW_STATE_RUNNING &&
			state != FPGAECC_HW_STATE_WIPING,
		FPGAECC_HW_PENDING);
	require(&run, state == FPGAECC_HW_STATE_DONE && GET(status, SLOT_STATUS_TAG) == tag,
		FPGAECC_HW_WRONG_ANSWER);
	if (run.result != FPGAECC_HW_SUCCESS) {
		return run.result;
	}

	job->code = (uint8_t)GET(status, SLOT_STATUS_CODE);
	job->cycles = read_word(&run, FPGAECC_REG_SLOT_CYCLES(slot));
	if (job->code == FPGAECC_HW_STATUS_OK) {
		read_results(&run, slot, job);
		/* Results may have any value. Only this shows that the bus is still alive. */
		require(&run, read_live(&run, FPGAECC_REG_SLOT_STATUS(slot)) == status,
			FPGAECC_HW_WRONG_ANSWER);
	}
	write_word(&run, FPGAECC_REG_SLOT_CONTROL(slot), FPGAECC_SLOT_CONTROL_FREE_MASK);
	return run.result;
}

enum fpgaecc_hw_result fpgaecc_hw_abort(const struct fpgaecc_hw_bus *bus, uint32_t slot)
{
	struct transfers run = { bus, FPGAECC_HW_SUCCESS };

	write_word(&run, FPGAECC_REG_SLOT_CONTROL(slot), FPGAECC_SLOT_CONTROL_ABORT_MASK);
	return run.result;
}

enum fpgaecc_hw_result fpgaecc_hw_clock(const struct fpgaecc_hw_bus *bus, uint32_t *cycles)
{
	struct transfers run = { bus, FPGAECC_HW_SUCCESS };

	*cycles = read_word(&run, FPGAECC_REG_CYCLES(0));
	return run.result;
}

/* The low word cannot carry twice within a few reads, so a second try is enough. */
static uint64_t read_wide(struct transfers *run, uint32_t low_offset, uint32_t high_offset)
{
	uint32_t before = read_word(run, high_offset);
	uint32_t low = read_word(run, low_offset);
	uint32_t high = read_word(run, high_offset);

	if (high != before) {
		low = read_word(run, low_offset);
	}
	return (uint64_t)high << 32 | low;
}

enum fpgaecc_hw_result fpgaecc_hw_read_counters(const struct fpgaecc_hw_bus *bus,
						struct fpgaecc_hw_counters *counters)
{
	struct transfers run = { bus, FPGAECC_HW_SUCCESS };

	counters->jobs = read_word(&run, FPGAECC_REG_JOBS);
	counters->accesses = read_word(&run, FPGAECC_REG_ACCESSES);
	for (uint32_t i = 0; i < FPGAECC_REG_ACTIVITY_COUNT; i++) {
		counters->activity[i] = read_word(&run, FPGAECC_REG_ACTIVITY(i));
	}
	counters->busy_cycles =
		read_wide(&run, FPGAECC_REG_BUSY_CYCLES(0), FPGAECC_REG_BUSY_CYCLES(1));
	counters->cycles = read_wide(&run, FPGAECC_REG_CYCLES(0), FPGAECC_REG_CYCLES(1));
	check_magic(&run, FPGAECC_HW_WRONG_ANSWER);
	return run.result;
}
