/* SPDX-License-Identifier: MIT */
/* Every function of libfpgaecc that takes or makes a secret. The argument is "masked" or not. */
#define _GNU_SOURCE
#include <string.h>
#include <sys/random.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "fpgaecc.h"
#include "secrecy.h"

#define OK(call) REQUIRE((call) == FPGAECC_OK)

static fpgaecc_device *device;
static uint32_t flags;
static fpgaecc_curve *curve;
static size_t field_len, order_len;

/* Keys, nonces and masks come from here. */
/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): libc's are reserved */
ssize_t getrandom(void *buffer, size_t len, unsigned options)
{
	const ssize_t got = syscall(SYS_getrandom, buffer, len, options);

	mark_secret(buffer, len);
	return got;
}

static fpgaecc_bytes bytes(const value *operand)
{
	return (fpgaecc_bytes){ BOTH(operand) };
}

static void combine(__typeof__(fpgaecc_mod_mul) *operation, value *(*second)(void), uint32_t with)
{
	value *a = secret_operand();
	const value *b = second();
	const value *modulus = public_operand();

	OK(operation(device, BOTH(a), BOTH(a), BOTH(b), BOTH(modulus), with, NULL));
	answer(BOTH(a));
}

static void mod_mul(void)
{
	combine(fpgaecc_mod_mul, secret_operand, 0);
}

static void mod_add(void)
{
	combine(fpgaecc_mod_add, secret_operand, 0);
}

static void mod_sub(void)
{
	combine(fpgaecc_mod_sub, secret_operand, 0);
}

static void gf2m_mul(void)
{
	combine(fpgaecc_gf2m_mul, secret_operand, 0);
}

static void mod_exp(void)
{
	combine(fpgaecc_mod_exp, secret_operand, flags);
}

static void public_power(void)
{
	combine(fpgaecc_mod_exp, public_operand, FPGAECC_PUBLIC_EXPONENT);
}

/* A deliberate leak: the library trims an exponent that it is told is public. */
static void leaky_power(void)
{
	combine(fpgaecc_mod_exp, secret_operand, FPGAECC_PUBLIC_EXPONENT);
}

/* Encrypts and decrypts, the second through a job handle. */
static void rsa(bool crt)
{
	fpgaecc_rsa_params params = { .size = sizeof params };
	value *message = secret_operand();
	fpgaecc_rsa_key *key;
	fpgaecc_job *job;

	params.n = bytes(public_operand());
	params.e = bytes(public_operand());
	params.d = bytes(secret_operand());
	if (crt) {
		params.p = bytes(prime_operand());
		params.q = bytes(prime_operand());
		params.dp = bytes(secret_operand());
		params.dq = bytes(secret_operand());
		params.qinv = bytes(secret_operand());
	}
	OK(fpgaecc_rsa_key_new(&key, &params, 0));
	OK(fpgaecc_rsa_public(device, BOTH(message), key, BOTH(message), 0, NULL));
	REQUIRE(fpgaecc_rsa_private(device, BOTH(message), key, BOTH(message), flags, &job) ==
		FPGAECC_PENDING);
	OK(fpgaecc_job_wait(job));
	answer(BOTH(message));
	fpgaecc_job_free(job);
	fpgaecc_rsa_key_free(key);
}

static void rsa_crt(void)
{
	rsa(true);
}

static void rsa_plain(void)
{
	rsa(false);
}

static void read_curve(void)
{
	fpgaecc_curve_free(curve);
	OK(fpgaecc_curve_by_name(&curve, word_operand()));
	field_len = (fpgaecc_curve_field_bits(curve) + 7) / 8;
	order_len = (fpgaecc_curve_order_bits(curve) + 7) / 8;
}

static fpgaecc_ec_key *read_key(void)
{
	fpgaecc_ec_key *key;

	read_curve();
	const value *scalar = secret_operand();
	OK(fpgaecc_ec_key_new(&key, curve, BOTH(scalar), NULL, NULL, 0, 0));
	return key;
}

static void point_mul(void)
{
	read_curve();
	const value *scalar = secret_operand();
	value *x = secret_operand();
	value *y = secret_operand();

	OK(fpgaecc_point_mul(device, x->data, BOTH(y), curve, BOTH(scalar), x->data, BOTH(y), flags,
			     NULL));
	answer(BOTH(x));
	answer(BOTH(y));
}

static void ecdh(void)
{
	fpgaecc_ec_key *key = read_key();
	value *x = public_operand();
	const value *y = public_operand();

	OK(fpgaecc_ecdh(device, BOTH(x), key, x->data, BOTH(y), flags | FPGAECC_COFACTOR, NULL));
	answer(BOTH(x));
	fpgaecc_ec_key_free(key);
}

static void keygen(void)
{
	fpgaecc_ec_key *key;

	read_curve();
	value *scalar = new_value(order_len);
	value *x = new_value(field_len);
	value *y = new_value(field_len);

	OK(fpgaecc_ec_keygen(device, &key, curve, flags, NULL));
	OK(fpgaecc_ec_key_get_private(key, BOTH(scalar)));
	OK(fpgaecc_ec_derive_public(device, x->data, BOTH(y), key, flags, NULL));
	answer(BOTH(scalar));
	answer(BOTH(x));
	answer(BOTH(y));
	fpgaecc_ec_key_free(key);
}

/* An empty nonce leaves it to the library. */
static void sign(void)
{
	fpgaecc_ec_key *key = read_key();
	const value *digest = secret_operand();
	const value *nonce = secret_operand();
	value *r = new_value(order_len);
	value *s = new_value(order_len);

	if (nonce->len > 0) {
		OK(fpgaecc_ecdsa_sign_with_nonce(device, r->data, BOTH(s), key, BOTH(digest),
						 BOTH(nonce), flags, NULL));
	} else {
		OK(fpgaecc_ecdsa_sign(device, r->data, BOTH(s), key, BOTH(digest), flags, NULL));
	}
	answer(BOTH(r));
	answer(BOTH(s));
	fpgaecc_ec_key_free(key);
}

static void x25519(void)
{
	value *own = new_value(FPGAECC_X25519_BYTES);
	value *public_key = new_value(FPGAECC_X25519_BYTES);
	value *peer = public_operand();

	OK(fpgaecc_x25519_keygen(device, own->data, public_key->data, flags, NULL));
	OK(fpgaecc_x25519(device, peer->data, own->data, peer->data, flags, NULL));
	answer(BOTH(own));
	answer(BOTH(public_key));
	answer(BOTH(peer));
}

/* Signs with a new key, through a job handle. */
static void ed25519(void)
{
	value *private_key = new_value(FPGAECC_ED25519_KEY_BYTES);
	value *signature = new_value(FPGAECC_ED25519_SIGNATURE_BYTES);
	const value *message = secret_operand();
	fpgaecc_ed25519_key *key;
	fpgaecc_job *job;

	OK(fpgaecc_ed25519_keygen(device, &key, flags, NULL));
	OK(fpgaecc_ed25519_key_get_private(key, private_key->data));
	REQUIRE(fpgaecc_ed25519_sign(device, signature->data, key, BOTH(message), NULL, 0, flags,
				     &job) == FPGAECC_PENDING);
	OK(fpgaecc_job_wait(job));
	answer(BOTH(private_key));
	answer(BOTH(signature));
	fpgaecc_job_free(job);
	fpgaecc_ed25519_key_free(key);
}

static void mlkem(void)
{
	uint8_t private_key[FPGAECC_MLKEM_PRIVATE_KEY_BYTES(512)];
	value *public_key = new_value(FPGAECC_MLKEM_PUBLIC_KEY_BYTES(512));
	value *ciphertext = new_value(FPGAECC_MLKEM_CIPHERTEXT_BYTES(512));
	value *sent = new_value(FPGAECC_MLKEM_SECRET_BYTES);
	value *received = new_value(FPGAECC_MLKEM_SECRET_BYTES);

	OK(fpgaecc_mlkem_keygen(device, private_key, sizeof private_key, BOTH(public_key), 512,
				NULL, 0, NULL));
	declassify(BOTH(public_key));
	OK(fpgaecc_mlkem_encaps(device, sent->data, BOTH(ciphertext), 512, BOTH(public_key), NULL,
				0, NULL));
	declassify(BOTH(ciphertext));
	OK(fpgaecc_mlkem_decaps(device, received->data, 512, private_key, sizeof private_key,
				BOTH(ciphertext), 0, NULL));
	answer(BOTH(sent));
	answer(BOTH(received));
}

/* A deliberate leak with no branch: a result chooses an address. */
static void leaky_lookup(void)
{
	static volatile uint8_t table[256];
	value *a = public_operand();
	const value *modulus = public_operand();

	OK(fpgaecc_mod_add(device, BOTH(a), BOTH(a), BOTH(a), BOTH(modulus), 0, NULL));
	table[a->data[0]] = 1;
	REQUIRE(table[0] <= 1);
}

int main(int argc, char **argv)
{
	static const request requests[] = {
		{ "mod_mul", mod_mul },
		{ "mod_add", mod_add },
		{ "mod_sub", mod_sub },
		{ "gf2m_mul", gf2m_mul },
		{ "mod_exp", mod_exp },
		{ "public_power", public_power },
		{ "rsa_crt", rsa_crt },
		{ "rsa_plain", rsa_plain },
		{ "point_mul", point_mul },
		{ "ecdh", ecdh },
		{ "keygen", keygen },
		{ "sign", sign },
		{ "x25519", x25519 },
		{ "ed25519", ed25519 },
		{ "mlkem", mlkem },
		{ "leaky_power", leaky_power },
		{ "leaky_lookup", leaky_lookup },
		{ NULL, NULL },
	};

	flags = argc > 1 && strcmp(argv[1], "masked") == 0 ? FPGAECC_MASKED : 0;
	OK(fpgaecc_open(&device, NULL, 0));
	serve_requests(requests);
	fpgaecc_close(device);
	return 0;
}
