/* SPDX-License-Identifier: MIT */
/* fpgaecc selftest: runs the known answers that the device's engines can take. */
#include "cli.h"
#include "known_answers.h"
#include "number.h"

#include <stdio.h>
#include <string.h>

/*
 * A multiplier is slow if this exponentiation takes more cycles for each bit of the exponent. That
 * parts the pipelined ones from the rest, on which the long tests take over ten million cycles.
 */
enum {
	PROBE_MODULUS_BYTES = 32,
	PROBE_EXPONENT_BYTES = 8,
	SLOW_CYCLES_PER_BIT = 110
};

/* One test under way. Its outputs are as long as the expected ones. */
struct trial {
	fpgaecc_device *device;
	const struct known_answer *answer;
	fpgaecc_curve *curve;
	fpgaecc_ec_key *ec_key;
	fpgaecc_rsa_key *rsa_key;
	struct number in[MAX_INPUTS];
	struct number out[MAX_OUTPUTS];
};

typedef fpgaecc_status modular_function(fpgaecc_device *, uint8_t *, size_t, const uint8_t *,
					size_t, const uint8_t *, size_t, const uint8_t *, size_t,
					uint32_t, fpgaecc_job **);
typedef fpgaecc_status rsa_function(fpgaecc_device *, uint8_t *, size_t, const fpgaecc_rsa_key *,
				    const uint8_t *, size_t, uint32_t, fpgaecc_job **);

static fpgaecc_status call_modular(struct trial *t, modular_function *function)
{
	return function(t->device, t->out[0].data, t->out[0].len, t->in[0].data, t->in[0].len,
			t->in[1].data, t->in[1].len, t->in[2].data, t->in[2].len, t->answer->flags,
			NULL);
}

static fpgaecc_status call_rsa(struct trial *t, rsa_function *function)
{
	const fpgaecc_rsa_params params = {
		.size = sizeof params,
		.n = number_bytes(&t->in[1]),
		.e = number_bytes(&t->in[2]),
		.d = number_bytes(&t->in[3]),
		.p = number_bytes(&t->in[4]),
		.q = number_bytes(&t->in[5]),
		.dp = number_bytes(&t->in[6]),
		.dq = number_bytes(&t->in[7]),
		.qinv = number_bytes(&t->in[8]),
	};
	fpgaecc_status status = fpgaecc_rsa_key_new(&t->rsa_key, &params, 0);

	if (status != FPGAECC_OK) {
		return status;
	}
	return function(t->device, t->out[0].data, t->out[0].len, t->rsa_key, t->in[0].data,
			t->in[0].len, 0, NULL);
}

/* For the calls whose first input is a private key. */
static fpgaecc_status call_with_private_key(struct trial *t)
{
	const struct number *in = t->in;
	struct number *out = t->out;
	fpgaecc_status status =
		fpgaecc_ec_key_new(&t->ec_key, t->curve, in[0].data, in[0].len, NULL, NULL, 0, 0);

	if (status != FPGAECC_OK) {
		return status;
	}
	if (t->answer->call == CALL_DERIVE_PUBLIC) {
		return fpgaecc_ec_derive_public(t->device, out[0].data, out[1].data, out[0].len,
						t->ec_key, 0, NULL);
	}
	if (t->answer->call == CALL_ECDH) {
		return fpgaecc_ecdh(t->device, out[0].data, out[0].len, t->ec_key, in[1].data,
				    in[2].data, in[1].len, t->answer->flags, NULL);
	}
	return fpgaecc_ecdsa_sign_with_nonce(t->device, out[0].data, out[1].data, out[0].len,
					     t->ec_key, in[1].data, in[1].len, in[2].data,
					     in[2].len, 0, NULL);
}

static fpgaecc_status call_verify(struct trial *t)
{
	const struct number *in = t->in;
	fpgaecc_status status = fpgaecc_ec_key_new(&t->ec_key, t->curve, NULL, 0, in[0].data,
						   in[1].data, in[0].len, 0);

	if (status != FPGAECC_OK) {
		return status;
	}
	return fpgaecc_ecdsa_verify(t->device, t->ec_key, in[2].data, in[2].len, in[3].data,
				    in[4].data, in[3].len, 0, NULL);
}

static fpgaecc_status call_round_trip(struct trial *t)
{
	const struct number *digest = &t->in[0];
	uint8_t r[FPGAECC_MAX_CURVE_BITS / 8];
	uint8_t s[sizeof r];
	fpgaecc_status status = fpgaecc_ec_keygen(t->device, &t->ec_key, t->curve, 0, NULL);

	if (status == FPGAECC_OK) {
		status = fpgaecc_ecdsa_sign(t->device, r, s, sizeof r, t->ec_key, digest->data,
					    digest->len, 0, NULL);
	}
	if (status == FPGAECC_OK) {
		status = fpgaecc_ecdsa_verify(t->device, t->ec_key, digest->data, digest->len, r, s,
					      sizeof r, 0, NULL);
	}
	return status;
}

/* The first secret depends on the whole of both keys, and the second on the whole ciphertext. */
static fpgaecc_status call_mlkem(struct trial *t)
{
	const uint32_t set = t->answer->bits;
	uint8_t private_key[FPGAECC_MLKEM_PRIVATE_KEY_BYTES(1024)];
	uint8_t public_key[FPGAECC_MLKEM_PUBLIC_KEY_BYTES(1024)];
	uint8_t ciphertext[FPGAECC_MLKEM_CIPHERTEXT_BYTES(1024)] = { 0 };
	uint8_t sent[FPGAECC_MLKEM_SECRET_BYTES] = { 0 };
	fpgaecc_status status =
		fpgaecc_mlkem_keygen(t->device, private_key, sizeof private_key, public_key,
				     sizeof public_key, set, t->in[0].data, 0, NULL);

	if (status == FPGAECC_OK) {
		status = fpgaecc_mlkem_encaps(t->device, sent, ciphertext, sizeof ciphertext, set,
					      public_key, FPGAECC_MLKEM_PUBLIC_KEY_BYTES(set),
					      t->in[1].data, 0, NULL);
	}
	for (size_t i = 0; i < MAX_OUTPUTS && status == FPGAECC_OK; i++) {
		status = fpgaecc_mlkem_decaps(t->device, t->out[i].data, set, private_key,
					      FPGAECC_MLKEM_PRIVATE_KEY_BYTES(set), ciphertext,
					      FPGAECC_MLKEM_CIPHERTEXT_BYTES(set), 0, NULL);
		ciphertext[0] ^= 1;
	}
	return status == FPGAECC_OK && memcmp(sent, t->out[0].data, sizeof sent) != 0
		       ? FPGAECC_ERR_CHECK_FAILED
		       : status;
}

static fpgaecc_status call_ed25519_sign(struct trial *t)
{
	fpgaecc_ed25519_key *key = NULL;
	fpgaecc_status status = fpgaecc_ed25519_key_new(t->device, &key, t->in[0].data, 0, NULL);

	if (status == FPGAECC_OK) {
		status = fpgaecc_ed25519_key_get_public(key, t->out[0].data);
	}
	if (status == FPGAECC_OK) {
		status = fpgaecc_ed25519_sign(t->device, t->out[1].data, key, t->in[1].data,
					      t->in[1].len, NULL, 0, 0, NULL);
	}
	fpgaecc_ed25519_key_free(key);
	return status;
}

static fpgaecc_status call(struct trial *t)
{
	const struct number *in = t->in;

	switch (t->answer->call) {
	case CALL_MOD_MUL:
		return call_modular(t, fpgaecc_mod_mul);
	case CALL_MOD_ADD:
		return call_modular(t, fpgaecc_mod_add);
	case CALL_MOD_SUB:
		return call_modular(t, fpgaecc_mod_sub);
	case CALL_MOD_EXP:
		return call_modular(t, fpgaecc_mod_exp);
	case CALL_GF2M_MUL:
		return call_modular(t, fpgaecc_gf2m_mul);
	case CALL_RSA_PUBLIC:
		return call_rsa(t, fpgaecc_rsa_public);
	case CALL_RSA_PRIVATE:
		return call_rsa(t, fpgaecc_rsa_private);
	case CALL_POINT_MUL:
		return fpgaecc_point_mul(t->device, t->out[0].data, t->out[1].data, t->out[0].len,
					 t->curve, in[0].data, in[0].len, in[1].data, in[2].data,
					 in[1].len, t->answer->flags, NULL);
	case CALL_POINT_CHECK:
		return fpgaecc_point_check(t->device, t->curve, in[0].data, in[1].data, in[0].len,
					   t->answer->flags, NULL);
	case CALL_DERIVE_PUBLIC:
	case CALL_ECDH:
	case CALL_ECDSA_SIGN:
		return call_with_private_key(t);
	case CALL_ECDSA_VERIFY:
		return call_verify(t);
	case CALL_ROUND_TRIP:
		return call_round_trip(t);
	case CALL_X25519:
		return fpgaecc_x25519(t->device, t->out[0].data, in[0].data, in[1].data, 0, NULL);
	case CALL_ED25519_SIGN:
		return call_ed25519_sign(t);
	case CALL_ED25519_VERIFY:
		return fpgaecc_ed25519_verify(t->device, in[0].data, in[1].data, in[1].len, NULL, 0,
					      in[2].data, 0, NULL);
	case CALL_MLKEM:
		return call_mlkem(t);
	}
	return FPGAECC_ERR_ARGUMENT;
}

static bool has_curve(const struct known_answer *answer)
{
	return answer->curve_name != NULL || answer->curve_parameters[0] != NULL;
}

static fpgaecc_status make_curve(fpgaecc_curve **curve, const struct known_answer *answer)
{
	struct number numbers[CURVE_PARAMETERS];

	if (answer->curve_name != NULL) {
		return fpgaecc_curve_by_name(curve, answer->curve_name);
	}
	for (size_t i = 0; i < CURVE_PARAMETERS; i++) {
		number_from_hex(&numbers[i], answer->curve_parameters[i]);
	}
	const fpgaecc_curve_params params = {
		.size = sizeof params,
		.field = FPGAECC_FIELD_PRIME,
		.p = number_bytes(&numbers[0]),
		.a = number_bytes(&numbers[1]),
		.b = number_bytes(&numbers[2]),
		.gx = number_bytes(&numbers[3]),
		.gy = number_bytes(&numbers[4]),
		.n = number_bytes(&numbers[5]),
		.h = number_bytes(&numbers[6]),
	};
	return fpgaecc_curve_new(curve, &params, 0);
}

/* Runs a test and prints its verdict. Returns whether it passed. */
static bool run_test(fpgaecc_device *device, const struct known_answer *answer)
{
	struct trial t = { .device = device, .answer = answer };
	struct number expected[MAX_OUTPUTS];

	for (size_t i = 0; i < MAX_INPUTS; i++) {
		number_from_hex(&t.in[i], answer->inputs[i]);
	}
	for (size_t i = 0; i < MAX_OUTPUTS; i++) {
		number_from_hex(&expected[i], answer->outputs[i]);
		t.out[i].len = expected[i].len;
	}

	fpgaecc_status status = has_curve(answer) ? make_curve(&t.curve, answer) : FPGAECC_OK;
	if (status == FPGAECC_OK) {
		status = call(&t);
	}
	fpgaecc_rsa_key_free(t.rsa_key);
	fpgaecc_ec_key_free(t.ec_key);
	fpgaecc_curve_free(t.curve);

	if (status != answer->status) {
		printf("FAILED: %s instead of %s\n", fpgaecc_status_name(status),
		       fpgaecc_status_name(answer->status));
		return false;
	}
	/* A refusal expects zeros, so this also shows that it wrote nothing. */
	for (size_t i = 0; i < MAX_OUTPUTS; i++) {
		if (memcmp(t.out[i].data, expected[i].data, expected[i].len) != 0) {
			printf("FAILED: wrong result\n");
			return false;
		}
	}
	printf("ok\n");
	return true;
}

static bool engine_takes(const fpgaecc_engine_info *engine, const struct known_answer *answer)
{
	if ((engine->operations & answer->operations) != answer->operations) {
		return false;
	}
	if (engine->field == FPGAECC_FIELD_MLKEM) {
		return true;
	}
	if (engine->field == FPGAECC_FIELD_BINARY) {
		return memcmp(engine->polynomial, answer->polynomial, sizeof answer->polynomial) ==
		       0;
	}
	return engine->field == FPGAECC_FIELD_PRIME &&
	       answer->bits <= (has_curve(answer) ? engine->curve_bits : engine->modulus_bits) &&
	       (answer->operations != FPGAECC_OP_RSA_CRT ||
		answer->bits / 2 <= engine->crt_prime_bits);
}

/* Goes by the device's description, so that refusing a job it advertises counts as a failure. */
static bool device_takes(fpgaecc_device *device, const struct known_answer *answer)
{
	fpgaecc_engine_info engine = { .size = sizeof engine };

	for (uint32_t i = 0; fpgaecc_get_engine_info(device, &engine, i) == FPGAECC_OK; i++) {
		if (engine_takes(&engine, answer)) {
			return true;
		}
	}
	return false;
}

static uint32_t device_operations(fpgaecc_device *device)
{
	fpgaecc_engine_info engine = { .size = sizeof engine };
	uint32_t operations = 0;

	for (uint32_t i = 0; fpgaecc_get_engine_info(device, &engine, i) == FPGAECC_OK; i++) {
		operations |= engine.operations;
	}
	return operations;
}

/* Measured, so that it holds for a multiplier that has no name here. The tests report any fault. */
static bool multiplier_is_slow(fpgaecc_device *device)
{
	/* The check of a power would take longer than this short one itself. */
	const uint32_t unchecked = FPGAECC_PUBLIC_EXPONENT | FPGAECC_VERIFYING;
	uint8_t ones[PROBE_MODULUS_BYTES];
	uint8_t result[sizeof ones];
	fpgaecc_job *job = NULL;

	memset(ones, 0xff, sizeof ones);
	bool slow =
		fpgaecc_mod_exp(device, result, sizeof result, ones, 1, ones, PROBE_EXPONENT_BYTES,
				ones, sizeof ones, unchecked, &job) == FPGAECC_PENDING &&
		fpgaecc_job_wait(job) == FPGAECC_OK &&
		fpgaecc_job_cycles(job) > (uint64_t)SLOW_CYCLES_PER_BIT * 8 * PROBE_EXPONENT_BYTES;
	fpgaecc_job_free(job);
	return slow;
}

/* The tests for a binary field or an ML-KEM engine that is not there are not worth a line. */
static bool needs_optional_engine(const struct known_answer *answer)
{
	return answer->polynomial[0] != 0 || answer->call == CALL_GF2M_MUL ||
	       answer->call == CALL_MLKEM;
}

enum exit_code command_selftest(fpgaecc_device *device, bool full)
{
	const bool skip_long = !full && multiplier_is_slow(device);
	uint32_t untested = device_operations(device);
	size_t passed = 0;
	size_t failed = 0;
	size_t skipped = 0;

	for (size_t i = 0; i < known_answer_count; i++) {
		const struct known_answer *answer = &known_answers[i];
		const bool taken = device_takes(device, answer);

		if (!taken && needs_optional_engine(answer)) {
			continue;
		}
		/* Shows which test is running. main() checks for write errors. */
		printf("%-52s ", answer->name);
		(void)fflush(stdout);
		if (!taken || (answer->is_long && skip_long)) {
			printf("skipped: %s\n", taken ? "needs --full" : "no engine supports it");
			skipped++;
			continue;
		}
		untested &= ~answer->operations;
		if (run_test(device, answer)) {
			passed++;
		} else {
			failed++;
		}
	}
	if (untested != 0) {
		printf("no known-answer test for:");
		print_operations(untested);
		printf("\n");
	}
	printf("%zu passed, %zu failed, %zu skipped\n", passed, failed, skipped);
	if (passed + failed == 0) {
		report_error("the device supports none of the tests");
	}
	return passed > 0 && failed == 0 ? EXIT_CODE_OK : EXIT_CODE_FAILED;
}
