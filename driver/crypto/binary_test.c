// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Known-answer tests on the binary curves, for which the kernel has no vectors. */
#include <linux/device.h>
#include <linux/slab.h>
#include <linux/string.h>

#include "binary_test.h"
#include "compat.h"
#include "curve.h"

/**
 * struct test - the test of one curve
 * @curve: the curve
 * @answers: its numbers
 * @work: runs one job after another
 * @decoded: the numbers that the present job has taken from @answers
 * @used: how much of @decoded they fill
 */
struct test {
	const struct fpgaecc_hw_curve *curve;
	const struct fpgaecc_binary_answers *answers;
	struct fpgaecc_work work;
	u8 decoded[5 * FPGAECC_CURVE_MAX_BYTES];
	size_t used;
};

/* A mistake in the module's own constants gives an empty number, which fails the test. */
static struct fpgaecc_hw_int decode(struct test *test, const char *hex)
{
	u8 *value = test->decoded + test->used;
	size_t len = strlen(hex) / 2;

	if (WARN_ON(len > sizeof(test->decoded) - test->used || hex2bin(value, hex, len)))
		len = 0;
	test->used += len;
	return fpgaecc_hw_int(value, len);
}

static int compare(struct test *test, const char *hex)
{
	const struct fpgaecc_hw_int expected = decode(test, hex);

	return expected.len && !memcmp(test->work.bytes, expected.data, expected.len) ? 0 : -EIO;
}

static int test_public_key(struct test *test)
{
	return fpgaecc_curve_public_key(&test->work, test->curve,
					decode(test, test->answers->private_key)) ?:
	       compare(test, test->answers->public_key);
}

static int test_shared_secret(struct test *test)
{
	const u8 *peer = decode(test, test->answers->public_key).data;

	return fpgaecc_curve_shared_secret(&test->work, test->curve,
					   decode(test, test->answers->private_key), peer) ?:
	       compare(test, test->answers->shared_secret);
}

static int test_key_check(struct test *test)
{
	return fpgaecc_curve_check_point(&test->work, test->curve,
					 decode(test, test->answers->public_key).data);
}

/* @flip is XORed into the digest's first byte. */
static int verify(struct test *test, u8 flip)
{
	const struct fpgaecc_hw_int digest = decode(test, fpgaecc_binary_digest);
	const struct fpgaecc_hw_int key = decode(test, test->answers->public_key);
	const struct fpgaecc_hw_int r = decode(test, test->answers->r);
	const struct fpgaecc_hw_int s = decode(test, test->answers->s);

	test->decoded[0] ^= flip;
	return fpgaecc_curve_verify(&test->work, test->curve, key.data, digest, r, s);
}

static int test_forgery(struct test *test)
{
	int err = verify(test, 1);

	return err == -EKEYREJECTED ? 0 : err ?: -EIO;
}

static int test_signature(struct test *test)
{
	return verify(test, 0);
}

static const struct {
	const char *name;
	u8 opcode;
	int (*run)(struct test *test);
} steps[] = {
	{ "public key", FPGAECC_HW_OP_POINT_MUL, test_public_key },
	{ "shared secret", FPGAECC_HW_OP_POINT_MUL, test_shared_secret },
	{ "key check", FPGAECC_HW_OP_POINT_CHECK, test_key_check },
	{ "wrong signature", FPGAECC_HW_OP_ECDSA_VERIFY, test_forgery },
	{ "signature", FPGAECC_HW_OP_ECDSA_VERIFY, test_signature },
};

static int test_curve(struct test *test)
{
	const char *name = test->curve->names[0];
	struct fpgaecc_device *fdev = test->work.fdev;
	unsigned int i;
	int err;

	test->answers = fpgaecc_binary_answers;
	while (test->answers->curve && strcmp(test->answers->curve, name))
		test->answers++;
	if (WARN_ON(!test->answers->curve))
		return -ENOENT;

	for (i = 0; i < ARRAY_SIZE(steps); i++) {
		if (!fpgaecc_curve_runs_on(test->curve, steps[i].opcode, fdev))
			continue;

		test->used = 0;
		fpgaecc_hw_begin(&test->work.req.job, NULL, NULL, 0);
		test->work.req.job.once = true;
		err = steps[i].run(test);
		if (err) {
			dev_err(fdev->dev, "known-answer test failed: %s %s: %d\n", name,
				steps[i].name, err);
			return -EIO;
		}
	}
	return 0;
}

int fpgaecc_binary_test(struct fpgaecc_device *fdev)
{
	struct test *test = kzalloc(sizeof(*test), GFP_KERNEL);
	unsigned int index = 0;
	int err = 0;

	if (!test)
		return -ENOMEM;

	test->work.fdev = fdev;
	while (!err && (test->curve = fpgaecc_curve_next(&index))) {
		if (test->curve->binary)
			err = test_curve(test);
	}
	kfree(test);
	return err;
}
