/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#include "bus.h"

#define GET(word, field) (((word)&FPGAECC_##field##_MASK) >> FPGAECC_##field##_SHIFT)
#define PUT(value, field) (((uint32_t)(value) << FPGAECC_##field##_SHIFT) & FPGAECC_##field##_MASK)

#define ALL_ONES 0xffffffffU
#define SCRATCH_PATTERN 0xa5c3961eU

/* The operands that a held curve stands for. */
#define CURVE_OPERANDS ((1ULL << (FPGAECC_BLOCK_BASE_Y + 1)) - 1)

/* Some tens of microseconds: about what an interrupt and a wake-up cost a host. */
#define IRQ_DELAY_CYCLES 4096

/* A read takes at least a cycle, and a reset wipes a few thousand words. */
#define RESET_POLLS 65536

/*
 * A run of transfers that stops at the first fault, so that the code using it checks once at the
 * end. After a fault, reads give 0 and writes are dropped: no command follows a lost operand.
 */
struct transfers {
	const struct fpgaecc_hw_bus *bus;
	unsigned int status;
	bool on_upper_page;
	bool votes; /* a word is read twice, and a third time if those differ */
};

static void require(struct transfers *run, bool condition, unsigned int fault)
{
	if (run->status == FPGAECC_HW_STATUS_OK && !condition) {
		run->status = fault;
	}
}

static uint32_t read_once(struct transfers *run, uint32_t offset)
{
	uint32_t value = 0;

	if (run->status == FPGAECC_HW_STATUS_OK) {
		require(run, run->bus->read(run->bus->context, offset, &value) == 0,
			FPGAECC_HW_STATUS_BUS_FAULT);
	}
	return run->status == FPGAECC_HW_STATUS_OK ? value : 0;
}

static uint32_t read_word(struct transfers *run, uint32_t offset)
{
	const uint32_t value = read_once(run, offset);

	return !run->votes || value == read_once(run, offset) ? value : read_once(run, offset);
}

/* For the registers that a working device never shows as all zeros or all ones. */
static uint32_t read_live(struct transfers *run, uint32_t offset)
{
	uint32_t value = read_word(run, offset);

	require(run, value != 0 && value != ALL_ONES, FPGAECC_HW_STATUS_BUS_FAULT);
	return value;
}

static void write_word(struct transfers *run, uint32_t offset, uint32_t value)
{
	if (run->status == FPGAECC_HW_STATUS_OK) {
		require(run, run->bus->write(run->bus->context, offset, value) == 0,
			FPGAECC_HW_STATUS_BUS_FAULT);
	}
}

static void check_magic(struct transfers *run, unsigned int fault)
{
	require(run, read_live(run, FPGAECC_REG_MAGIC) == FPGAECC_HW_MAGIC, fault);
}

static void check_scratch(struct transfers *run, uint32_t pattern)
{
	write_word(run, FPGAECC_REG_SCRATCH, pattern);
	require(run, read_word(run, FPGAECC_REG_SCRATCH) == pattern, FPGAECC_HW_STATUS_BUS_FAULT);
}

/* Fills `size` bytes, the terminator included. */
static void read_name(struct transfers *run, uint32_t offset, char *name, uint32_t size)
{
	uint32_t word = 0;

	for (uint32_t i = 0; i < size - 1; i++) {
		uint8_t byte;

		word = i % 4 ? word >> 8 : read_word(run, offset + i);
		byte = (uint8_t)word;
		/* The name ends up in logs and terminals. */
		name[i] = (char)(byte == 0 || (byte >= ' ' && byte <= '~') ? byte : '?');
	}
	name[size - 1] = '\0';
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
	read_name(run, FPGAECC_REG_ENGINE_KIND_NAME(index), engine->kind_name,
		  sizeof engine->kind_name);
}

unsigned int fpgaecc_hw_probe(const struct fpgaecc_hw_bus *bus,
			      struct fpgaecc_hw_description *description)
{
	/* A flip in one of these reads would last for as long as the device is open. */
	struct transfers run = { .bus = bus, .status = FPGAECC_HW_STATUS_OK, .votes = true };
	uint32_t word;

	check_magic(&run, FPGAECC_HW_STATUS_WRONG_DEVICE);
	word = read_live(&run, FPGAECC_REG_VERSION);
	description->version_major = GET(word, VERSION_MAJOR);
	description->version_minor = GET(word, VERSION_MINOR);
	require(&run, description->version_major == FPGAECC_HW_VERSION_MAJOR,
		FPGAECC_HW_STATUS_WRONG_VERSION);

	check_scratch(&run, SCRATCH_PATTERN);
	check_scratch(&run, ~SCRATCH_PATTERN);

	word = read_live(&run, FPGAECC_REG_TOPOLOGY);
	description->slots = GET(word, TOPOLOGY_SLOTS);
	description->engines = GET(word, TOPOLOGY_ENGINES);
	description->long_slots = GET(word, TOPOLOGY_LONG_SLOTS);
	require(&run, description->slots >= 1 && description->slots <= FPGAECC_REG_SLOT_COUNT,
		FPGAECC_HW_STATUS_WRONG_ANSWER);
	require(&run, description->engines >= 1 && description->engines <= FPGAECC_REG_ENGINE_COUNT,
		FPGAECC_HW_STATUS_WRONG_ANSWER);
	if (run.status != FPGAECC_HW_STATUS_OK) {
		return run.status;
	}

	read_name(&run, FPGAECC_REG_NAME(0), description->name, sizeof description->name);
	description->cycle_bound = 0;
	for (uint32_t i = 0; i < description->engines; i++) {
		read_engine(&run, i, &description->engine[i]);
		if (description->engine[i].cycle_bound > description->cycle_bound) {
			description->cycle_bound = description->engine[i].cycle_bound;
		}
	}
	return run.status;
}

unsigned int fpgaecc_hw_reset(const struct fpgaecc_hw_bus *bus, uint32_t slots)
{
	struct transfers run = { .bus = bus, .status = FPGAECC_HW_STATUS_OK };
	uint32_t slot = 0;

	write_word(&run, FPGAECC_REG_CONTROL, FPGAECC_CONTROL_RESET_MASK);
	for (uint32_t polls = 0; slot < slots && run.status == FPGAECC_HW_STATUS_OK; polls++) {
		uint32_t status = read_live(&run, FPGAECC_REG_SLOT_STATUS(slot));

		if (GET(status, SLOT_STATUS_STATE) == FPGAECC_HW_STATE_FREE) {
			slot++;
		}
		require(&run, polls < RESET_POLLS, FPGAECC_HW_STATUS_STUCK);
	}
	write_word(&run, FPGAECC_REG_IRQ_DELAY, IRQ_DELAY_CYCLES);
	write_word(&run, FPGAECC_REG_IRQ_ENABLE, slots < 32 ? (1U << slots) - 1 : ALL_ONES);
	return run.status;
}

/*
 * The offset at which a word of a slot's data shows, once the slot has been turned to its page.
 * A job starts and ends on the lower page, and its spans go in rising order.
 */
static uint32_t reach(struct transfers *run, uint32_t slot, uint32_t word)
{
	if (word >= FPGAECC_HW_PAGE_WORDS && !run->on_upper_page) {
		write_word(run, FPGAECC_REG_SLOT_PAGE(slot), FPGAECC_SLOT_PAGE_UPPER_MASK);
		run->on_upper_page = true;
	}
	return FPGAECC_REG_DATA(slot) + 4 * (word % FPGAECC_HW_PAGE_WORDS);
}

unsigned int fpgaecc_hw_start(const struct fpgaecc_hw_bus *bus, uint32_t slot, uint8_t tag,
			      const struct fpgaecc_hw_job *job)
{
	struct transfers run = { .bus = bus, .status = FPGAECC_HW_STATUS_OK };
	const struct fpgaecc_hw_command *command = &job->command;
	uint64_t left = fpgaecc_hw_operands(job) & ~(command->curve ? CURVE_OPERANDS : 0);

	if (job->first_result != FPGAECC_BLOCK_RESULT) {
		write_word(&run, FPGAECC_REG_SLOT_FIRST_RESULT(slot), job->first_result);
	}
	while (left) {
		const uint32_t block = fpgaecc_hw_take_lowest(&left);
		const uint32_t first = block * FPGAECC_HW_BLOCK_WORDS;

		for (uint32_t i = first; i < first + job->words[block]; i++) {
			write_word(&run, reach(&run, slot, i), job->data[i]);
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
	return run.status;
}

unsigned int fpgaecc_hw_ended(const struct fpgaecc_hw_bus *bus, uint32_t busy, uint32_t *ended)
{
	struct transfers run = { .bus = bus, .status = FPGAECC_HW_STATUS_OK };

	*ended = read_word(&run, FPGAECC_REG_DONE);
	require(&run, !(*ended & ~busy),
		*ended == ALL_ONES ? FPGAECC_HW_STATUS_BUS_FAULT : FPGAECC_HW_STATUS_WRONG_ANSWER);
	return run.status;
}

static void read_results(struct transfers *run, uint32_t slot, struct fpgaecc_hw_job *job)
{
	for (uint64_t left = fpgaecc_hw_results(job); left;) {
		const uint32_t block = fpgaecc_hw_take_lowest(&left);
		const uint32_t first = block * FPGAECC_HW_BLOCK_WORDS;

		for (uint32_t i = first; i < first + job->words[block]; i++) {
			job->data[i] = read_word(run, reach(run, slot, i));
		}
	}
}

unsigned int fpgaecc_hw_finish(const struct fpgaecc_hw_bus *bus, uint32_t slot, uint8_t tag,
			       struct fpgaecc_hw_job *job)
{
	struct transfers run = { .bus = bus, .status = FPGAECC_HW_STATUS_OK };
	uint32_t status = read_live(&run, FPGAECC_REG_SLOT_STATUS(slot));
	uint32_t state = GET(status, SLOT_STATUS_STATE);

	require(&run,
		state != FPGAECC_HW_STATE_QUEUED && state != FPGAECC_HW_STATE_RUNNING &&
			state != FPGAECC_HW_STATE_WIPING,
		FPGAECC_HW_STATUS_PENDING);
	require(&run, state == FPGAECC_HW_STATE_DONE && GET(status, SLOT_STATUS_TAG) == tag,
		FPGAECC_HW_STATUS_WRONG_ANSWER);
	if (run.status != FPGAECC_HW_STATUS_OK) {
		return run.status;
	}

	job->code = (uint8_t)GET(status, SLOT_STATUS_CODE);
	job->cycles = read_word(&run, FPGAECC_REG_SLOT_CYCLES(slot));
	if (job->code == FPGAECC_HW_STATUS_OK) {
		read_results(&run, slot, job);
		/* Results may have any value. Only this shows that the bus is still alive. */
		require(&run, read_live(&run, FPGAECC_REG_SLOT_STATUS(slot)) == status,
			FPGAECC_HW_STATUS_WRONG_ANSWER);
	}
	write_word(&run, FPGAECC_REG_SLOT_CONTROL(slot), FPGAECC_SLOT_CONTROL_FREE_MASK);
	return run.status;
}

unsigned int fpgaecc_hw_abort(const struct fpgaecc_hw_bus *bus, uint32_t slot)
{
	struct transfers run = { .bus = bus, .status = FPGAECC_HW_STATUS_OK };

	write_word(&run, FPGAECC_REG_SLOT_CONTROL(slot), FPGAECC_SLOT_CONTROL_ABORT_MASK);
	return run.status;
}

unsigned int fpgaecc_hw_clock(const struct fpgaecc_hw_bus *bus, uint32_t *cycles)
{
	struct transfers run = { .bus = bus, .status = FPGAECC_HW_STATUS_OK };

	*cycles = read_word(&run, FPGAECC_REG_CYCLES(0));
	return run.status;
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

unsigned int fpgaecc_hw_read_counters(const struct fpgaecc_hw_bus *bus,
				      struct fpgaecc_hw_counters *counters)
{
	struct transfers run = { .bus = bus, .status = FPGAECC_HW_STATUS_OK };

	counters->jobs = read_word(&run, FPGAECC_REG_JOBS);
	counters->accesses = read_word(&run, FPGAECC_REG_ACCESSES);
	for (uint32_t i = 0; i < FPGAECC_REG_ACTIVITY_COUNT; i++) {
		counters->activity[i] = read_word(&run, FPGAECC_REG_ACTIVITY(i));
	}
	counters->busy_cycles =
		read_wide(&run, FPGAECC_REG_BUSY_CYCLES(0), FPGAECC_REG_BUSY_CYCLES(1));
	counters->cycles = read_wide(&run, FPGAECC_REG_CYCLES(0), FPGAECC_REG_CYCLES(1));
	check_magic(&run, FPGAECC_HW_STATUS_WRONG_ANSWER);
	return run.status;
}
