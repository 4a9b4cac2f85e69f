// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * The known-answer tests of probe. A bitstream that misses timing gives wrong
 * results rather than none, and nothing else would notice.
 *
 * Numbers have their least significant word first. Moduli, inputs and the scalar
 * come from put_modulus() and put_input().
 */
#include <linux/bits.h>
#include <linux/device.h>
#include <linux/kernel.h>
#include <linux/slab.h>
#include <linux/string.h>

#include "core/curve.h"
#include "selftest.h"

static const u32 p256_result_x[] = {
	0x844f8f4f, 0x4b9d23ff, 0xd9f88260, 0xf0825695,
	0xdc72c243, 0x53815b20, 0x3cddd0a4, 0xc75d9c00,
};

static const u32 p256_result_y[] = {
	0x23341735, 0x21b631be, 0xdb3d367e, 0x720196e5,
	0x2d54b820, 0x9fa404c5, 0xb09035b3, 0x7dc6cdd0,
};

static const u32 square_result[] = {
	0xc6b9f93f, 0x8fb65a59, 0x5be063ec, 0xd4fff413,
};

static const u32 power_result[] = {
	0xb7b25f27, 0x8ea52c32, 0x237be917, 0xb97ff781, 0x6bd938d1, 0x73a1b746,
	0x87690e48, 0x86fe96e0, 0x40bacfd2, 0xe3cad311, 0xc7b139ae, 0x76ef7459,
	0x6d84e398, 0x7933daf4, 0x678fa431, 0x069f3daf, 0x5a4faaea, 0xe1021dc3,
	0x0fd79ace, 0x2aa0dc23, 0x9e40612b, 0x0121984f, 0x0bdec264, 0xf91aa483,
	0xe558fd6b, 0x77d943f8, 0xde154f80, 0x6996d892, 0x08c6425b, 0xb93678e9,
	0xb6710253, 0xa58bd2f2, 0x59ba7d21, 0x6b099283, 0x9cc10de4, 0x4728d03c,
	0x6a137599, 0x58d4d924, 0x887e84bf, 0x4a93241c, 0xcae9e649, 0x6d2e237f,
	0xa0f20114, 0x44c6ab66, 0x308411c9, 0x04923e5a, 0x7df23199, 0x172668b1,
	0xcc58d39b, 0xfd23f983, 0xf57bf9ce, 0x15d17717, 0x77a2f03e, 0x5a182b81,
	0x301e8fc2, 0x01c6cf52, 0x5e19a856, 0xe4f84ebc, 0xfbfd7cb9, 0x38d72d81,
	0x296d77fb, 0x0351a9fd, 0xf39aab9e, 0x5eac604a,
};

static void put(struct fpgaecc_hw_job *job, unsigned int block, const u32 *value, u8 words)
{
	memcpy(fpgaecc_hw_span(job, block, words), value, words * sizeof(u32));
}

/* Word i is (i + 1) * step. */
static u32 *put_multiples(struct fpgaecc_hw_job *job, unsigned int block, u32 step, u8 words)
{
	u32 *value = fpgaecc_hw_span(job, block, words);
	unsigned int i;

	for (i = 0; i < words; i++)
		value[i] = (i + 1) * step;
	return value;
}

static void put_modulus(struct fpgaecc_hw_job *job, u8 words)
{
	put_multiples(job, FPGAECC_BLOCK_MODULUS, 0x9e3779b9, words)[words - 1] |= BIT(31);
}

static void put_input(struct fpgaecc_hw_job *job, unsigned int block, u8 words)
{
	put_multiples(job, block, 0x85ebca6b, words)[words - 1] &= ~BIT(31);
}

static void square_operands(struct fpgaecc_hw_job *job, u8 words)
{
	put_modulus(job, words);
	put_input(job, FPGAECC_BLOCK_INPUT, words);
	put_input(job, FPGAECC_BLOCK_SECOND, words);
}

static void power_operands(struct fpgaecc_hw_job *job, u8 words)
{
	const u32 exponent = 65537;

	put_modulus(job, words);
	put_input(job, FPGAECC_BLOCK_INPUT, words);
	put(job, FPGAECC_BLOCK_EXPONENT, &exponent, 1);
}

static void p256_operands(struct fpgaecc_hw_job *job, u8 words)
{
	const struct fpgaecc_hw_curve *curve = fpgaecc_hw_find_curve("P-256");

	fpgaecc_hw_put_curve(job, FPGAECC_HW_OP_POINT_MUL, curve);
	fpgaecc_hw_put_point(job, FPGAECC_BLOCK_POINT_X, curve, NULL);
	put_input(job, FPGAECC_BLOCK_SCALAR, words);
}

/**
 * struct known_answer - a job and what it must give
 * @name: for messages
 * @command: the operation
 * @words: the length of its numbers
 * @put_operands: fills them in
 * @results: what the first and second result blocks must hold, or NULL
 */
struct known_answer {
	const char *name;
	struct fpgaecc_hw_command command;
	u8 words;
	void (*put_operands)(struct fpgaecc_hw_job *job, u8 words);
	const u32 *results[2];
};

static const struct known_answer square = {
	.name = "128-bit product",
	.command = { .opcode = FPGAECC_HW_OP_MOD_MUL, .size = { 128 } },
	.words = ARRAY_SIZE(square_result),
	.put_operands = square_operands,
	.results = { square_result },
};

static const struct known_answer power = {
	.name = "2048-bit power",
	.command = {
		.opcode = FPGAECC_HW_OP_MOD_EXP,
		.flags = BIT(FPGAECC_HW_FLAG_PUBLIC_EXPONENT),
		.size = { 2048, 17 },
	},
	.words = ARRAY_SIZE(power_result),
	.put_operands = power_operands,
	.results = { power_result },
};

static const struct known_answer p256 = {
	.name = "P-256 multiple",
	.command = { .opcode = FPGAECC_HW_OP_POINT_MUL, .size = { 256, 256 } },
	.words = ARRAY_SIZE(p256_result_x),
	.put_operands = p256_operands,
	.results = { p256_result_x, p256_result_y },
};

static bool is_right(struct fpgaecc_hw_job *job, const struct known_answer *test)
{
	unsigned int i;

	if (job->status != FPGAECC_HW_STATUS_OK)
		return false;

	for (i = 0; i < ARRAY_SIZE(test->results) && test->results[i]; i++) {
		if (memcmp(fpgaecc_hw_block(job, FPGAECC_BLOCK_RESULT + i), test->results[i],
			   test->words * sizeof(u32)))
			return false;
	}
	return true;
}

static struct fpgaecc_request *new_request(void)
{
	struct fpgaecc_request *req = kmalloc(sizeof(*req), GFP_KERNEL);

	if (req)
		fpgaecc_hw_begin(&req->job, NULL, NULL, 0);
	return req;
}

/* Runs @req, whose operands are filled in, as @test. */
static int check_and_free(struct fpgaecc_device *fdev, struct fpgaecc_request *req,
			  const struct known_answer *test, u32 *cycles)
{
	unsigned int i;
	int err;

	req->job.command = test->command;
	for (i = 0; i < ARRAY_SIZE(test->results) && test->results[i]; i++)
		fpgaecc_hw_span(&req->job, FPGAECC_BLOCK_RESULT + i, test->words);

	err = fpgaecc_run(fdev, req);
	if (!err && !is_right(&req->job, test))
		err = -EIO;
	if (err)
		dev_err_probe(fdev->dev, err, "known-answer test failed: %s\n", test->name);
	else if (cycles)
		*cycles = req->job.cycles;

	kfree(req);
	return err;
}

static int run_test(struct fpgaecc_device *fdev, const struct known_answer *test, u32 *cycles)
{
	struct fpgaecc_request *req;

	if (fpgaecc_hw_admit(&fdev->description, &test->command) != FPGAECC_HW_STATUS_OK)
		return 0;

	req = new_request();
	if (!req)
		return -ENOMEM;

	test->put_operands(&req->job, test->words);
	return check_and_free(fdev, req, test, cycles);
}

/* The field is the bitstream's choice, so this answer is worked out: a * (x + 1). */
static int test_field(struct fpgaecc_device *fdev, const struct fpgaecc_hw_engine *engine)
{
	u32 expected[FPGAECC_HW_BLOCK_WORDS], *polynomial, *a, carry = 0;
	const u32 m = engine->polynomial[0], x_plus_1 = 3;
	const struct known_answer test = {
		.name = "binary field product",
		.command = { .opcode = FPGAECC_HW_OP_FIELD_MUL, .size = { m } },
		.words = m / 32 + 1,
		.results = { expected },
	};
	struct fpgaecc_request *req;
	unsigned int i;

	if (m < 2 || m >= 32 * FPGAECC_HW_BLOCK_WORDS)
		return dev_err_probe(fdev->dev, -EIO, "a field of %u bits is impossible\n", m);

	req = new_request();
	if (!req)
		return -ENOMEM;

	polynomial = put_multiples(&req->job, FPGAECC_BLOCK_MODULUS, 0, test.words);
	polynomial[0] = 1;
	for (i = 0; i < ARRAY_SIZE(engine->polynomial); i++)
		polynomial[min(engine->polynomial[i], m) / 32] |= BIT(engine->polynomial[i] % 32);

	a = put_multiples(&req->job, FPGAECC_BLOCK_INPUT, 0x85ebca6b, test.words);
	a[m / 32] &= BIT(m % 32) - 1;
	a[(m - 1) / 32] |= BIT((m - 1) % 32);
	put(&req->job, FPGAECC_BLOCK_SECOND, &x_plus_1, 1);

	for (i = 0; i < test.words; i++) {
		expected[i] = a[i] ^ (a[i] << 1 | carry) ^ polynomial[i];
		carry = a[i] >> 31;
	}
	return check_and_free(fdev, req, &test, NULL);
}

static int test_binary_engine(struct fpgaecc_device *fdev)
{
	unsigned int i;

	for (i = 0; i < fdev->description.engines; i++) {
		if (fdev->description.engine[i].opcodes & BIT(FPGAECC_HW_OP_FIELD_MUL))
			return test_field(fdev, &fdev->description.engine[i]);
	}
	return 0;
}

int fpgaecc_selftest(struct fpgaecc_device *fdev)
{
	return run_test(fdev, &square, NULL) ?:
	       run_test(fdev, &power, &fdev->cycles.rsa2048_public) ?:
	       run_test(fdev, &p256, &fdev->cycles.p256_mul) ?:
	       test_binary_engine(fdev);
}
