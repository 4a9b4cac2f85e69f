/* SPDX-License-Identifier: MIT */
#include "workload.h"

#include "bench_keys.h"
#include "cli.h"

#include <stdio.h>
#include <string.h>

enum family {
	FAMILY_CURVE,
	FAMILY_X25519,
	FAMILY_RSA
};

/* A name is a step's prefix, a label and the step's suffix. Labels follow `openssl speed`. */
static const struct {
	const char *label;
	enum family family;
	const char *curve;
	const struct bench_keys *rsa_keys;
} subjects[] = {
	{ "p192", FAMILY_CURVE, "P-192", NULL },
	{ "p224", FAMILY_CURVE, "P-224", NULL },
	{ "p256", FAMILY_CURVE, "P-256", NULL },
	{ "p384", FAMILY_CURVE, "P-384", NULL },
	{ "p521", FAMILY_CURVE, "P-521", NULL },
	{ "secp256k1", FAMILY_CURVE, "secp256k1", NULL },
	{ "brp160r1", FAMILY_CURVE, "brainpoolP160r1", NULL },
	{ "brp192r1", FAMILY_CURVE, "brainpoolP192r1", NULL },
	{ "brp224r1", FAMILY_CURVE, "brainpoolP224r1", NULL },
	{ "brp256r1", FAMILY_CURVE, "brainpoolP256r1", NULL },
	{ "brp320r1", FAMILY_CURVE, "brainpoolP320r1", NULL },
	{ "brp384r1", FAMILY_CURVE, "brainpoolP384r1", NULL },
	{ "brp512r1", FAMILY_CURVE, "brainpoolP512r1", NULL },
	{ "brp256t1", FAMILY_CURVE, "brainpoolP256t1", NULL },
	{ "brp384t1", FAMILY_CURVE, "brainpoolP384t1", NULL },
	{ "brp512t1", FAMILY_CURVE, "brainpoolP512t1", NULL },
	{ "k163", FAMILY_CURVE, "K-163", NULL },
	{ "b163", FAMILY_CURVE, "B-163", NULL },
	{ "k233", FAMILY_CURVE, "K-233", NULL },
	{ "b233", FAMILY_CURVE, "B-233", NULL },
	{ "k283", FAMILY_CURVE, "K-283", NULL },
	{ "b283", FAMILY_CURVE, "B-283", NULL },
	{ "k409", FAMILY_CURVE, "K-409", NULL },
	{ "b409", FAMILY_CURVE, "B-409", NULL },
	{ "k571", FAMILY_CURVE, "K-571", NULL },
	{ "b571", FAMILY_CURVE, "B-571", NULL },
	{ "sect163r1", FAMILY_CURVE, "sect163r1", NULL },
	{ "sect193r1", FAMILY_CURVE, "sect193r1", NULL },
	{ "sect193r2", FAMILY_CURVE, "sect193r2", NULL },
	{ "sect239k1", FAMILY_CURVE, "sect239k1", NULL },
	{ "x25519", FAMILY_X25519, NULL, NULL },
	{ "1024", FAMILY_RSA, NULL, &bench_keys_1024 },
	{ "2048", FAMILY_RSA, NULL, &bench_keys_2048 },
	{ "3072", FAMILY_RSA, NULL, &bench_keys_3072 },
	{ "4096", FAMILY_RSA, NULL, &bench_keys_4096 },
};

static const struct {
	const char *prefix;
	const char *suffix;
	enum step step;
	enum family family;
} steps[] = {
	{ "ecdh", "", STEP_ECDH, FAMILY_CURVE },
	{ "ecdsa", "-sign", STEP_ECDSA_SIGN, FAMILY_CURVE },
	{ "ecdsa", "-verify", STEP_ECDSA_VERIFY, FAMILY_CURVE },
	{ "ecdh", "", STEP_X25519, FAMILY_X25519 },
	{ "rsa", "-sign", STEP_RSA_SIGN, FAMILY_RSA },
	{ "rsa", "-verify", STEP_RSA_VERIFY, FAMILY_RSA },
};

bool workload_by_index(struct workload *workload, size_t index)
{
	size_t found = 0;

	for (size_t i = 0; i < COUNT_OF(subjects); i++) {
		for (size_t j = 0; j < COUNT_OF(steps); j++) {
			if (steps[j].family == subjects[i].family && found++ == index) {
				(void)snprintf(workload->name, sizeof workload->name, "%s%s%s",
					       steps[j].prefix, subjects[i].label, steps[j].suffix);
				workload->step = steps[j].step;
				workload->curve = subjects[i].curve;
				workload->rsa_keys = subjects[i].rsa_keys;
				return true;
			}
		}
	}
	return false;
}

bool workload_by_name(struct workload *workload, const char *name)
{
	for (size_t i = 0; workload_by_index(workload, i); i++) {
		if (strcmp(workload->name, name) == 0) {
			return true;
		}
	}
	return false;
}

static fpgaecc_status make_rsa_key(fpgaecc_rsa_key **key, const struct bench_keys *keys,
				   size_t index)
{
	struct {
		struct number n, e, p, q, dp, dq, qinv;
	} parts;

	number_from_hex(&parts.e, keys->e);
	number_from_hex(&parts.p, keys->primes[keys->keys[index].p].value);
	number_from_hex(&parts.q, keys->primes[keys->keys[index].q].value);
	number_from_hex(&parts.dp, keys->primes[keys->keys[index].p].exponent);
	number_from_hex(&parts.dq, keys->primes[keys->keys[index].q].exponent);
	number_from_hex(&parts.qinv, keys->keys[index].qinv);
	number_multiply(&parts.n, &parts.p, &parts.q);

	/* Without d, the library cannot quietly measure the plain exponentiation instead of CRT. */
	const fpgaecc_rsa_params params = {
		.size = sizeof params,
		.n = number_bytes(&parts.n),
		.e = number_bytes(&parts.e),
		.p = number_bytes(&parts.p),
		.q = number_bytes(&parts.q),
		.dp = number_bytes(&parts.dp),
		.dq = number_bytes(&parts.dq),
		.qinv = number_bytes(&parts.qinv),
	};
	return fpgaecc_rsa_key_new(key, &params, 0);
}

/* Arbitrary bytes that differ between parties, none of them 0. */
static void make_message(struct number *message, size_t len, size_t index)
{
	message->len = len;
	for (size_t i = 0; i < len; i++) {
		message->data[i] = (uint8_t)(1 + (i + 1) * (index + 97) % 251);
	}
}

/* Like a random number one bit shorter than the order, which a verification's time may notice. */
static void make_scalar(struct number *scalar, size_t order_bits, uint32_t seed)
{
	scalar->len = (order_bits + 6) / 8;
	for (size_t i = 0; i < scalar->len; i++) {
		seed = seed * 1664525U + 1013904223U;
		scalar->data[i] = (uint8_t)(seed >> 24);
	}
	scalar->data[0] >>= 8 * scalar->len - (order_bits - 1);
}

static fpgaecc_status make_ec_key(struct party *party, const char *curve, size_t index)
{
	fpgaecc_status status = fpgaecc_curve_by_name(&party->curve, curve);

	if (status != FPGAECC_OK) {
		return status;
	}
	make_scalar(&party->secret, fpgaecc_curve_order_bits(party->curve), 2 * (uint32_t)index);
	make_scalar(&party->nonce, fpgaecc_curve_order_bits(party->curve), 2 * (uint32_t)index + 1);
	return fpgaecc_ec_key_new(&party->ec_key, party->curve, party->secret.data,
				  party->secret.len, NULL, NULL, 0, 0);
}

fpgaecc_status party_init(struct party *party, const struct workload *workload, size_t index)
{
	fpgaecc_status status = FPGAECC_OK;

	*party = (struct party){ 0 };
	if (workload->curve != NULL) {
		status = make_ec_key(party, workload->curve, index);
		party->result.len = (fpgaecc_curve_field_bits(party->curve) + 7) / 8;
		make_message(&party->message, party->result.len, index);
	} else if (workload->rsa_keys != NULL) {
		status = make_rsa_key(&party->rsa_key, workload->rsa_keys, index % BENCH_KEYS);
		party->result.len = (fpgaecc_rsa_key_bits(party->rsa_key) + 7) / 8;
		make_message(&party->message, party->result.len, index);
		party->message.data[0] = 1; /* below n */
	} else {
		make_message(&party->secret, FPGAECC_X25519_BYTES, index);
	}
	return status;
}

void party_free(struct party *party)
{
	fpgaecc_rsa_key_free(party->rsa_key);
	fpgaecc_ec_key_free(party->ec_key);
	fpgaecc_curve_free(party->curve);
}

static bool engine_fits(const fpgaecc_engine_info *engine, enum step step, size_t rsa_bits)
{
	if (step == STEP_X25519) {
		return (engine->operations & FPGAECC_OP_X25519) != 0;
	}
	return engine->field == FPGAECC_FIELD_PRIME && rsa_bits <= engine->modulus_bits &&
	       (step != STEP_RSA_SIGN || rsa_bits / 2 <= engine->crt_prime_bits);
}

bool workload_fits(const struct workload *workload, fpgaecc_device *device)
{
	fpgaecc_engine_info engine = { .size = sizeof engine };
	struct party party;
	bool fits = false;

	/* If the party cannot be made, the measurement will say why. */
	if (party_init(&party, workload, 0) != FPGAECC_OK) {
		fits = true;
	} else if (party.curve != NULL) {
		fits = fpgaecc_supports_curve(device, party.curve) == FPGAECC_OK;
	} else {
		for (uint32_t i = 0; fpgaecc_get_engine_info(device, &engine, i) == FPGAECC_OK;
		     i++) {
			fits |= engine_fits(&engine, workload->step,
					    fpgaecc_rsa_key_bits(party.rsa_key));
		}
	}
	party_free(&party);
	return fits;
}

bool workload_has_secret(const struct workload *workload)
{
	return workload->step != STEP_ECDSA_VERIFY && workload->step != STEP_RSA_VERIFY;
}

static fpgaecc_status submit_verification(fpgaecc_device *device, const struct party *party,
					  uint32_t flags, fpgaecc_job **job)
{
	fpgaecc_ec_key *key = NULL;
	fpgaecc_status status = fpgaecc_ec_key_new(&key, party->curve, NULL, 0, party->x, party->y,
						   sizeof party->x, 0);

	if (status == FPGAECC_OK) {
		status = fpgaecc_ecdsa_verify(device, key, party->message.data, party->message.len,
					      party->r, party->s, sizeof party->r, flags, job);
	}
	fpgaecc_ec_key_free(key);
	return status;
}

fpgaecc_status party_submit(fpgaecc_device *device, enum step step, struct party *party,
			    const struct party *peer, uint32_t flags, fpgaecc_job **job)
{
	const struct number *message = &party->message;
	struct number *result = &party->result;

	switch (step) {
	case STEP_PUBLIC_KEY:
		return fpgaecc_ec_derive_public(device, party->x, party->y, sizeof party->x,
						party->ec_key, flags, job);
	case STEP_FIXED_SIGNATURE:
		return fpgaecc_ecdsa_sign_with_nonce(
			device, party->r, party->s, sizeof party->r, party->ec_key, message->data,
			message->len, party->nonce.data, party->nonce.len, flags, job);
	case STEP_ECDH:
		return fpgaecc_ecdh(device, result->data, result->len, party->ec_key, peer->x,
				    peer->y, sizeof peer->x, flags, job);
	case STEP_ECDSA_SIGN:
		return fpgaecc_ecdsa_sign(device, party->r, party->s, sizeof party->r,
					  party->ec_key, message->data, message->len, flags, job);
	case STEP_ECDSA_VERIFY:
		return submit_verification(device, party, flags, job);
	case STEP_RSA_SIGN:
		return fpgaecc_rsa_private(device, result->data, result->len, party->rsa_key,
					   message->data, message->len, flags, job);
	case STEP_RSA_VERIFY:
		return fpgaecc_rsa_public(device, result->data, result->len, party->rsa_key,
					  message->data, message->len, flags, job);
	case STEP_X25519_PUBLIC_KEY:
		return fpgaecc_x25519_derive_public(device, party->x25519_public,
						    party->secret.data, flags, job);
	case STEP_X25519:
		return fpgaecc_x25519(device, result->data, party->secret.data, peer->x25519_public,
				      flags, job);
	}
	return FPGAECC_ERR_ARGUMENT;
}
