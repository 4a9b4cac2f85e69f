/* SPDX-License-Identifier: MIT */
#include "workload.h"

#include "bench_keys.h"
#include "cli.h"
#include "spelling.h"

#include <stdio.h>
#include <string.h>

/* What is done on every named curve. A name is the prefix, the curve's label and the suffix. */
static const struct {
	const char *prefix;
	const char *suffix;
	enum step step;
} curve_steps[] = {
	{ "ecdh", "", STEP_ECDH },
	{ "ecdsa", "-sign", STEP_ECDSA_SIGN },
	{ "ecdsa", "-verify", STEP_ECDSA_VERIFY },
};

static const struct workload other_workloads[] = {
	{ "ecdhx25519", STEP_X25519, 0, NULL, NULL },
	{ "x25519-keygen", STEP_X25519_PUBLIC_KEY, 0, NULL, NULL },
	{ "ed25519-sign", STEP_ED25519_SIGN, 0, NULL, NULL },
	{ "ed25519-verify", STEP_ED25519_VERIFY, 0, NULL, NULL },
	{ "rsa1024-sign", STEP_RSA_SIGN, 0, NULL, &bench_keys_1024 },
	{ "rsa1024-verify", STEP_RSA_VERIFY, 0, NULL, &bench_keys_1024 },
	{ "rsa1024-encrypt", STEP_RSA_ENCRYPT, 0, NULL, &bench_keys_1024 },
	{ "rsa2048-sign", STEP_RSA_SIGN, 0, NULL, &bench_keys_2048 },
	{ "rsa2048-verify", STEP_RSA_VERIFY, 0, NULL, &bench_keys_2048 },
	{ "rsa2048-encrypt", STEP_RSA_ENCRYPT, 0, NULL, &bench_keys_2048 },
	{ "rsa3072-sign", STEP_RSA_SIGN, 0, NULL, &bench_keys_3072 },
	{ "rsa3072-verify", STEP_RSA_VERIFY, 0, NULL, &bench_keys_3072 },
	{ "rsa3072-encrypt", STEP_RSA_ENCRYPT, 0, NULL, &bench_keys_3072 },
	{ "rsa4096-sign", STEP_RSA_SIGN, 0, NULL, &bench_keys_4096 },
	{ "rsa4096-verify", STEP_RSA_VERIFY, 0, NULL, &bench_keys_4096 },
	{ "rsa4096-encrypt", STEP_RSA_ENCRYPT, 0, NULL, &bench_keys_4096 },
	{ "mlkem512-keygen", STEP_MLKEM_KEYGEN, 512, NULL, NULL },
	{ "mlkem512-encap", STEP_MLKEM_ENCAPS, 512, NULL, NULL },
	{ "mlkem512-decap", STEP_MLKEM_DECAPS, 512, NULL, NULL },
	{ "mlkem768-keygen", STEP_MLKEM_KEYGEN, 768, NULL, NULL },
	{ "mlkem768-encap", STEP_MLKEM_ENCAPS, 768, NULL, NULL },
	{ "mlkem768-decap", STEP_MLKEM_DECAPS, 768, NULL, NULL },
	{ "mlkem1024-keygen", STEP_MLKEM_KEYGEN, 1024, NULL, NULL },
	{ "mlkem1024-encap", STEP_MLKEM_ENCAPS, 1024, NULL, NULL },
	{ "mlkem1024-decap", STEP_MLKEM_DECAPS, 1024, NULL, NULL },
};

/* Labels follow `openssl speed`: p256 for P-256, and brp256r1 for brainpoolP256r1. */
static struct workload curve_workload(const char *curve, size_t step)
{
	struct workload workload = { .step = curve_steps[step].step, .curve = curve };
	struct text name = text_of(curve);
	const char *family = text_take(&name, "brainpool") ? "br" : "";

	(void)snprintf(workload.name, sizeof workload.name, "%s%s%c%s%s", curve_steps[step].prefix,
		       family, text_lower(name.start[0]), name.start + 1 + (name.start[1] == '-'),
		       curve_steps[step].suffix);
	return workload;
}

bool workload_by_index(struct workload *workload, size_t index)
{
	for (size_t i = 0; fpgaecc_curve_list(i) != NULL; i++) {
		if (index < COUNT_OF(curve_steps)) {
			*workload = curve_workload(fpgaecc_curve_list(i), index);
			return true;
		}
		index -= COUNT_OF(curve_steps);
	}
	if (index < COUNT_OF(other_workloads)) {
		*workload = other_workloads[index];
	}
	return index < COUNT_OF(other_workloads);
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
	} else if (workload->mlkem_set != 0) {
		party->mlkem_set = workload->mlkem_set;
		make_message(&party->secret, FPGAECC_MLKEM_SEED_BYTES, index);
		make_message(&party->message, FPGAECC_MLKEM_MESSAGE_BYTES, index);
	} else {
		make_message(&party->secret, FPGAECC_X25519_BYTES, index);
		make_message(&party->message, FPGAECC_X25519_BYTES, index + 1);
	}
	return status;
}

void party_free(struct party *party)
{
	fpgaecc_rsa_key_free(party->rsa_key);
	fpgaecc_ed25519_key_free(party->ed25519_key);
	fpgaecc_ec_key_free(party->ec_key);
	fpgaecc_curve_free(party->curve);
}

/* What a workload asks of an engine that is not binary, with the jobs that make its keys and
 * signatures. */
static const uint32_t needed_operations[] = {
	[STEP_ECDH] = FPGAECC_OP_POINT_MUL,
	[STEP_ECDSA_SIGN] = FPGAECC_OP_POINT_MUL | FPGAECC_OP_ECDSA_SIGN,
	[STEP_ECDSA_VERIFY] =
		FPGAECC_OP_POINT_MUL | FPGAECC_OP_ECDSA_SIGN | FPGAECC_OP_ECDSA_VERIFY,
	[STEP_RSA_SIGN] = FPGAECC_OP_RSA_CRT,
	[STEP_RSA_VERIFY] = FPGAECC_OP_MOD_EXP,
	[STEP_RSA_ENCRYPT] = FPGAECC_OP_MOD_EXP,
	[STEP_X25519_PUBLIC_KEY] = FPGAECC_OP_X25519,
	[STEP_X25519] = FPGAECC_OP_X25519,
	[STEP_ED25519_SIGN] = FPGAECC_OP_ED25519_BASE_MUL,
	[STEP_ED25519_VERIFY] = FPGAECC_OP_ED25519_BASE_MUL | FPGAECC_OP_ED25519_VERIFY,
	[STEP_MLKEM_KEYGEN] = FPGAECC_OP_MLKEM_KEYGEN,
	[STEP_MLKEM_ENCAPS] = FPGAECC_OP_MLKEM_KEYGEN | FPGAECC_OP_MLKEM_ENCAPS,
	[STEP_MLKEM_DECAPS] =
		FPGAECC_OP_MLKEM_KEYGEN | FPGAECC_OP_MLKEM_ENCAPS | FPGAECC_OP_MLKEM_DECAPS,
};

static bool engine_fits(fpgaecc_device *device, enum step step, size_t rsa_bits)
{
	fpgaecc_engine_info engine = { .size = sizeof engine };

	for (uint32_t i = 0; fpgaecc_get_engine_info(device, &engine, i) == FPGAECC_OK; i++) {
		if ((needed_operations[step] & ~engine.operations) == 0 &&
		    rsa_bits <= engine.modulus_bits &&
		    (step != STEP_RSA_SIGN || rsa_bits / 2 <= engine.crt_prime_bits)) {
			return true;
		}
	}
	return false;
}

bool workload_fits(const struct workload *workload, fpgaecc_device *device)
{
	fpgaecc_curve_params curve = { .size = sizeof curve };
	struct party party;
	bool fits = true;

	/* If the party cannot be made, the measurement will say why. */
	if (party_init(&party, workload, 0) == FPGAECC_OK) {
		if (fpgaecc_curve_get_params(party.curve, &curve) == FPGAECC_OK) {
			fits = fpgaecc_supports_curve(device, party.curve) == FPGAECC_OK;
		}
		if (fits && curve.field != FPGAECC_FIELD_BINARY) {
			fits = engine_fits(device, workload->step,
					   fpgaecc_rsa_key_bits(party.rsa_key));
		}
	}
	party_free(&party);
	return fits;
}

enum step workload_key_step(const struct workload *workload)
{
	switch (workload->step) {
	case STEP_X25519_PUBLIC_KEY:
	case STEP_X25519:
		return STEP_X25519_PUBLIC_KEY;
	case STEP_ED25519_SIGN:
	case STEP_ED25519_VERIFY:
		return STEP_ED25519_KEY;
	default:
		return workload->mlkem_set != 0 ? STEP_MLKEM_KEYGEN : STEP_PUBLIC_KEY;
	}
}

bool workload_can_be_masked(const struct workload *workload)
{
	return workload->step != STEP_ECDSA_VERIFY && workload->step != STEP_RSA_VERIFY &&
	       workload->step != STEP_RSA_ENCRYPT && workload->step != STEP_ED25519_VERIFY &&
	       workload->mlkem_set == 0;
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

static fpgaecc_status submit_ed25519_verification(fpgaecc_device *device, const struct party *party,
						  uint32_t flags, fpgaecc_job **job)
{
	uint8_t public_key[FPGAECC_ED25519_KEY_BYTES];
	const fpgaecc_status status =
		fpgaecc_ed25519_key_get_public(party->ed25519_key, public_key);

	if (status != FPGAECC_OK) {
		return status;
	}
	return fpgaecc_ed25519_verify(device, public_key, party->message.data, party->message.len,
				      NULL, 0, party->result.data, flags, job);
}

fpgaecc_status party_submit(fpgaecc_device *device, enum step step, struct party *party,
			    const struct party *peer, uint32_t flags, fpgaecc_job **job)
{
	const struct number *message = &party->message;
	struct number *result = &party->result;
	const uint32_t set = party->mlkem_set;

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
				    peer->y, sizeof peer->x, flags | FPGAECC_PEER_VALIDATED, job);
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
					  message->data, message->len, flags | FPGAECC_VERIFYING,
					  job);
	case STEP_RSA_ENCRYPT:
		return fpgaecc_rsa_public(device, result->data, result->len, party->rsa_key,
					  message->data, message->len, flags, job);
	case STEP_X25519_PUBLIC_KEY:
		return fpgaecc_x25519_derive_public(device, party->x25519_public,
						    party->secret.data, flags, job);
	case STEP_X25519:
		return fpgaecc_x25519(device, result->data, party->secret.data, peer->x25519_public,
				      flags, job);
	case STEP_ED25519_KEY:
		return fpgaecc_ed25519_key_new(device, &party->ed25519_key, party->secret.data,
					       flags, job);
	case STEP_ED25519_SIGN:
		return fpgaecc_ed25519_sign(device, result->data, party->ed25519_key, message->data,
					    message->len, NULL, 0, flags, job);
	case STEP_ED25519_VERIFY:
		return submit_ed25519_verification(device, party, flags, job);
	case STEP_MLKEM_KEYGEN:
		return fpgaecc_mlkem_keygen(device, party->mlkem_private,
					    sizeof party->mlkem_private, party->mlkem_public,
					    sizeof party->mlkem_public, set, party->secret.data,
					    flags, job);
	case STEP_MLKEM_ENCAPS:
		return fpgaecc_mlkem_encaps(device, result->data, party->ciphertext,
					    sizeof party->ciphertext, set, party->mlkem_public,
					    FPGAECC_MLKEM_PUBLIC_KEY_BYTES(set), message->data,
					    flags, job);
	case STEP_MLKEM_DECAPS:
		return fpgaecc_mlkem_decaps(device, result->data, set, party->mlkem_private,
					    FPGAECC_MLKEM_PRIVATE_KEY_BYTES(set), party->ciphertext,
					    FPGAECC_MLKEM_CIPHERTEXT_BYTES(set), flags, job);
	}
	return FPGAECC_ERR_ARGUMENT;
}
