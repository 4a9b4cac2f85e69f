// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * The known-answer tests. A bitstream that misses timing gives wrong results rather
 * than none, and it may do so in one engine only.
 *
 * A host cannot choose an engine, but the device gives each job to the one that has the
 * fewest. So if a test has a copy for each engine, and they all run at once, each engine
 * has one. To start them within one job's time, their commands are held back until all
 * operands are written.
 */
#include <linux/bitfield.h>
#include <linux/bits.h>
#include <linux/delay.h>
#include <linux/device.h>
#include <linux/irqflags.h>
#include <linux/mm.h>
#include <linux/overflow.h>
#include <linux/slab.h>
#include <linux/string.h>

#include "compat.h"
#include "core/operations.h"
#include "core/slots.h"
#include "queue.h"
#include "selftest.h"

/* Copies fail to overlap only if something holds up a processor whose interrupts are off. */
#define SPREAD_ATTEMPTS	8

/* The device hands over a job in less time than a read takes. */
#define START_POLLS	(4 * FPGAECC_REG_ENGINE_COUNT)

/* The longest operand */
#define NUMBER_BYTES	FPGAECC_HW_MLKEM_PRIVATE_KEY_BYTES(512)

/**
 * struct bench - the state of the tests
 * @fdev: the device under test
 * @bus: its registers
 * @slots: runs the jobs, on a bus that can hold back commands
 * @trouble: why @slots has had to reset the device, or NULL
 * @holding: commands go to @commands and not to the device
 * @commands: by slot
 * @operands: those of the present test
 * @results: what it must give; an empty one is not compared
 * @bytes: room for the numbers of both
 * @answer: a result that the device gave
 * @rooms: for each of @jobs, in case it is long
 * @jobs: one for each engine
 */
struct bench {
	struct fpgaecc_device *fdev;
	const struct fpgaecc_hw_bus *bus;
	struct fpgaecc_hw_slots slots;
	const char *trouble;
	bool holding;
	u32 commands[FPGAECC_REG_ENGINE_COUNT];
	struct fpgaecc_hw_int operands[3], results[2];
	u8 bytes[5][NUMBER_BYTES];
	u8 answer[NUMBER_BYTES];
	u32 (*rooms)[FPGAECC_HW_LONG_BYTES / 4];
	struct fpgaecc_hw_job jobs[];
};

static int bench_read(void *context, u32 offset, u32 *value)
{
	struct bench *bench = context;

	return bench->bus->read(bench->bus->context, offset, value);
}

static int bench_write(void *context, u32 offset, u32 value)
{
	struct bench *bench = context;
	unsigned int slot;

	for (slot = 0; bench->holding && slot < ARRAY_SIZE(bench->commands); slot++) {
		if (offset == FPGAECC_REG_SLOT_COMMAND(slot)) {
			bench->commands[slot] = value;
			return 0;
		}
	}
	return bench->bus->write(bench->bus->context, offset, value);
}

static void note_trouble(struct fpgaecc_hw_slots *slots, const char *why)
{
	container_of(slots, struct bench, slots)->trouble = why;
}

static u32 state_of(struct bench *bench, unsigned int slot)
{
	u32 status = 0;

	bench_read(bench, FPGAECC_REG_SLOT_STATUS(slot), &status);
	return FIELD_GET(FPGAECC_SLOT_STATUS_STATE_MASK, status);
}

/* Returns whether the first job was still running when the last had begun. */
static bool start_together(struct bench *bench, unsigned int copies)
{
	unsigned int i, polls = 0;
	unsigned long flags;
	bool together;

	bench->holding = true;
	for (i = 0; i < copies; i++)
		fpgaecc_hw_slots_start(&bench->slots, &bench->jobs[i]);
	bench->holding = false;

	local_irq_save(flags);
	for (i = 0; i < copies; i++)
		bench_write(bench, FPGAECC_REG_SLOT_COMMAND(i), bench->commands[i]);
	while (state_of(bench, copies - 1) == FPGAECC_HW_STATE_QUEUED && polls < START_POLLS)
		polls++;
	together = polls < START_POLLS && state_of(bench, 0) == FPGAECC_HW_STATE_RUNNING;
	local_irq_restore(flags);
	return together || copies == 1;
}

static bool is_right(struct bench *bench, const struct fpgaecc_hw_job *job)
{
	unsigned int i;

	if (job->status != FPGAECC_HW_STATUS_OK)
		return false;

	for (i = 0; i < ARRAY_SIZE(bench->results) && bench->results[i].len; i++) {
		fpgaecc_hw_get(job, job->first_result + i, bench->answer, bench->results[i].len);
		if (memcmp(bench->answer, bench->results[i].data, bench->results[i].len))
			return false;
	}
	return true;
}

static bool all_end_right(struct bench *bench)
{
	struct fpgaecc_hw_job *job;
	bool right = true;

	while (bench->slots.busy) {
		usleep_range(100, 200);
		fpgaecc_hw_slots_poll(&bench->slots);
	}
	while ((job = fpgaecc_hw_slots_collect(&bench->slots)))
		right &= is_right(bench, job);
	return right;
}

/* The job is left PENDING if the test applies to this device. */
static void fill(struct bench *bench, struct fpgaecc_hw_job *job,
		 const struct fpgaecc_known_answer *test)
{
	const struct fpgaecc_hw_int *in = bench->operands;
	struct fpgaecc_hw_curve curve;

	fpgaecc_hw_begin(job, &bench->fdev->description, NULL, 0);
	switch (test->opcode) {
	case FPGAECC_HW_OP_MOD_MUL:
		fpgaecc_hw_mod_combine(job, test->opcode, in[0], in[1], in[2]);
		break;
	case FPGAECC_HW_OP_MOD_EXP:
		job->command.flags = FPGAECC_HW_FLAG(PUBLIC_EXPONENT);
		fpgaecc_hw_mod_exp(job, in[0], in[1], 8 * in[1].len, in[2]);
		break;
	case FPGAECC_HW_OP_FIELD_MUL:
		fpgaecc_hw_gf2m_mul(job, in[0], in[1], in[2]);
		break;
	case FPGAECC_HW_OP_POINT_MUL:
		/* Sent in full, the curve gets a ladder and not the comb. */
		curve = *fpgaecc_hw_find_curve(test->curve);
		curve.id = FPGAECC_HW_CURVE_EXPLICIT;
		fpgaecc_hw_point_mul(job, &curve, in[0], NULL, 0);
		break;
	case FPGAECC_HW_OP_ECDSA_SIGN:
		/* It reads every number of a held curve. */
		fpgaecc_hw_ecdsa_sign(job, fpgaecc_hw_find_curve(test->curve), in[0], in[1],
				      &in[2]);
		fpgaecc_hw_require(job, job->command.curve != FPGAECC_HW_CURVE_EXPLICIT,
				   FPGAECC_HW_STATUS_BAD_CURVE_ID);
		break;
	case FPGAECC_HW_OP_MLKEM_DECAPS:
		/* It encapsulates again, so a wrong bit anywhere gives another secret. */
		fpgaecc_hw_lengthen(job, bench->rooms[job - bench->jobs]);
		fpgaecc_hw_mlkem_decaps(job, 512, in[0], in[1]);
		break;
	}
}

static unsigned int engines_for(const struct fpgaecc_hw_description *description, u8 opcode)
{
	unsigned int i, count = 0;

	for (i = 0; i < description->engines; i++)
		count += description->engine[i].opcodes >> opcode & 1;
	return min(count, description->slots);
}

/* The test's numbers are in @bench. */
static bool passes(struct bench *bench, const struct fpgaecc_known_answer *test)
{
	/* One product can end before the next command arrives. */
	const bool brief = test->opcode == FPGAECC_HW_OP_MOD_MUL ||
			   test->opcode == FPGAECC_HW_OP_FIELD_MUL;
	struct fpgaecc_device *fdev = bench->fdev;
	struct fpgaecc_hw_job *first = bench->jobs;
	unsigned int i, copies, attempts = 0;
	bool spread;

	do {
		fill(bench, first, test);
		if (first->status != FPGAECC_HW_STATUS_PENDING)
			return true;

		copies = engines_for(&fdev->description, first->command.opcode);
		for (i = 1; i < copies; i++)
			fill(bench, &bench->jobs[i], test);
		spread = start_together(bench, copies) || brief;
		if (!all_end_right(bench))
			return false;
	} while (!spread && ++attempts < SPREAD_ATTEMPTS);

	if (!spread)
		dev_warn(fdev->dev, "the %s may not have reached every engine\n", test->name);
	if (first->command.opcode == FPGAECC_HW_OP_MOD_EXP)
		fdev->cycles.rsa2048_public = first->cycles;
	if (first->command.opcode == FPGAECC_HW_OP_POINT_MUL)
		fdev->cycles.p256_mul = first->cycles;
	return true;
}

static struct fpgaecc_hw_int decode(u8 *bytes, const char *hex)
{
	size_t len = hex ? strlen(hex) / 2 : 0;

	if (WARN_ON(len > NUMBER_BYTES || hex2bin(bytes, hex, len)))
		len = 0;
	return fpgaecc_hw_int(bytes, len);
}

static bool passes_listed(struct bench *bench, const struct fpgaecc_known_answer *test)
{
	unsigned int i, used = 0;

	for (i = 0; i < ARRAY_SIZE(test->operands); i++)
		bench->operands[i] = decode(bench->bytes[used++], test->operands[i]);
	for (i = 0; i < ARRAY_SIZE(test->results); i++)
		bench->results[i] = decode(bench->bytes[used++], test->results[i]);
	return passes(bench, test);
}

static const struct fpgaecc_known_answer field_product = {
	.name = "binary field product",
	.opcode = FPGAECC_HW_OP_FIELD_MUL,
};

/* A bitstream may have a field that no named curve has, so this is worked out: a * (x + 1). */
static bool passes_field(struct bench *bench, const struct fpgaecc_hw_engine *engine)
{
	u8 *a = bench->bytes[0], *polynomial = bench->bytes[1], *product = bench->bytes[2];
	const u32 m = engine->polynomial[0], len = m / 8 + 1;
	static const u8 x_plus_1 = 3;
	unsigned int i;

	if (m < 2 || len > NUMBER_BYTES)
		return false;

	memset(polynomial, 0, len);
	polynomial[len - 1] = 1;
	for (i = 0; i < ARRAY_SIZE(engine->polynomial); i++) {
		u32 exponent = min(engine->polynomial[i], m);

		polynomial[len - 1 - exponent / 8] |= BIT(exponent % 8);
	}

	for (i = 0; i < len; i++)
		a[i] = (i + 1) * 0x6b;
	a[0] &= BIT(m % 8) - 1;
	a[len - 1 - (m - 1) / 8] |= BIT((m - 1) % 8);
	for (i = 0; i < len; i++)
		product[i] = a[i] ^ (a[i] << 1 | (i + 1 < len ? a[i + 1] >> 7 : 0)) ^ polynomial[i];

	bench->operands[0] = fpgaecc_hw_int(a, len);
	bench->operands[1] = fpgaecc_hw_int(&x_plus_1, 1);
	bench->operands[2] = fpgaecc_hw_int(polynomial, len);
	bench->results[0] = fpgaecc_hw_int(product, len);
	bench->results[1].len = 0;
	return passes(bench, &field_product);
}

/* Returns the name of what failed, or NULL. */
static const char *run_tests(struct bench *bench)
{
	const struct fpgaecc_hw_host host = { fpgaecc_milliseconds, note_trouble };
	const struct fpgaecc_hw_description *description = &bench->fdev->description;
	const struct fpgaecc_hw_bus bus = { bench, bench_read, bench_write };
	const struct fpgaecc_known_answer *test;
	unsigned int i;

	if (fpgaecc_hw_slots_init(&bench->slots, &bus, description, &host) != FPGAECC_HW_STATUS_OK)
		return "reset";

	for (i = 0; i < description->engines; i++) {
		if (description->engine[i].kind != FPGAECC_HW_KIND_BINARY)
			continue;
		if (!passes_field(bench, &description->engine[i]))
			return field_product.name;
		break;
	}
	for (test = fpgaecc_known_answers; test->name; test++) {
		if (!passes_listed(bench, test))
			return test->name;
	}
	return NULL;
}

int fpgaecc_selftest(struct fpgaecc_device *fdev, const struct fpgaecc_hw_bus *bus, char *fault,
		     size_t size)
{
	struct bench *bench;
	const char *failed;

	bench = kvzalloc(struct_size(bench, jobs, fdev->description.engines), GFP_KERNEL);
	if (bench)
		bench->rooms = kvcalloc(fdev->description.engines, sizeof(*bench->rooms),
					GFP_KERNEL);
	if (!bench || !bench->rooms) {
		kvfree(bench);
		strscpy(fault, "no memory for the known-answer tests", size);
		return -ENOMEM;
	}

	bench->fdev = fdev;
	bench->bus = bus;
	failed = run_tests(bench);
	if (failed)
		snprintf(fault, size, "known-answer test failed: %s: %s", failed,
			 bench->trouble ?: "wrong result");
	kvfree(bench->rooms);
	kvfree(bench);
	return failed ? -EIO : 0;
}
