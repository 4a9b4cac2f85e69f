/* SPDX-License-Identifier: MIT */
/*
 * Usage: crowd PROCESSES WORK...
 *
 * Processes start together, each with its own numbers, and OpenSSL's software checks every result.
 * A WORK is "power", "modular", "rsa", "fields", "x25519", "ed25519", or a curve's name for every
 * operation on it. Prints how many jobs ran, and a mask of the opcodes that went to the driver.
 */
#define _GNU_SOURCE
#define OPENSSL_API_COMPAT 10101
#include <openssl/bn.h>
#include <openssl/ec.h>
#include <openssl/evp.h>
#include <openssl/objects.h>
#include <stdarg.h>
#include <sys/mman.h>
#include <sys/syscall.h>

#include "rig.h"

#define POWERS 12 /* more than the slots */
#define POWER_BYTES 32
#define MAX_BYTES 72
#define LONGEST_BYTES (FPGAECC_MAX_MODULUS_BITS / 8)

static fpgaecc_device *device;
static BN_CTX *context;
static _Atomic uint32_t *opcodes; /* shared by the processes */

/* Comes between the library and the C library. */
int ioctl(int fd, unsigned long request, ...)
{
	va_list arguments;

	va_start(arguments, request);
	void *argument = va_arg(arguments, void *);
	va_end(arguments);
	if (request == FPGAECC_IOC_RUN || request == FPGAECC_IOC_SUBMIT) {
		*opcodes |= 1U << ((struct fpgaecc_ioc_job *)argument)->opcode;
	}
	return (int)syscall(SYS_ioctl, fd, request, argument);
}

static void draw(uint8_t *bytes, size_t count)
{
	static uint64_t state;

	if (!state) {
		state = (uint64_t)getpid();
	}
	while (count--) {
		state = state * 6364136223846793005U + 1442695040888963407U;
		*bytes++ = (uint8_t)(state >> 56);
	}
}

static BIGNUM *number(const uint8_t *bytes, size_t count)
{
	BIGNUM *value = BN_CTX_get(context);

	CHECK(BN_bin2bn(bytes, (int)count, value));
	return value;
}

static void powers(void)
{
	struct {
		uint8_t base[POWER_BYTES - 1], exponent[2], modulus[POWER_BYTES],
			result[POWER_BYTES];
		fpgaecc_job *job;
	} all[POWERS], *power;

	for (power = all; power < all + POWERS; power++) {
		draw((uint8_t *)power, sizeof *power);
		power->modulus[0] |= 0x80;
		power->modulus[POWER_BYTES - 1] |= 1;
		CHECK(fpgaecc_mod_exp(device, power->result, POWER_BYTES, power->base,
				      sizeof power->base, power->exponent, sizeof power->exponent,
				      power->modulus, POWER_BYTES, 0,
				      &power->job) == FPGAECC_PENDING);
	}
	for (power = all; power < all + POWERS; power++) {
		BIGNUM *expected = BN_CTX_get(context);

		CHECK(BN_mod_exp(expected, number(power->base, sizeof power->base),
				 number(power->exponent, sizeof power->exponent),
				 number(power->modulus, POWER_BYTES), context));
		CHECK_OK(fpgaecc_job_wait(power->job));
		CHECK(BN_cmp(number(power->result, POWER_BYTES), expected) == 0);
		fpgaecc_job_free(power->job);
	}
}

/* The longest numbers fill their blocks, and all of the outcome. */
static void modular(size_t bytes)
{
	static const struct {
		__typeof__(fpgaecc_mod_mul) *ours;
		__typeof__(BN_mod_mul) *reference;
	} pairs[] = {
		{ fpgaecc_mod_mul, BN_mod_mul },
		{ fpgaecc_mod_add, BN_mod_add },
		{ fpgaecc_mod_sub, BN_mod_sub },
	};
	uint8_t a[LONGEST_BYTES], b[sizeof a], m[sizeof a], result[sizeof a];
	BIGNUM *expected = BN_CTX_get(context);

	draw(a, bytes);
	draw(b, bytes);
	draw(m, bytes);
	a[0] &= 0x7f;
	b[0] &= 0x7f;
	m[0] |= 0x80;
	m[bytes - 1] |= 1;
	for (size_t i = 0; i < COUNT(pairs); i++) {
		CHECK_OK(pairs[i].ours(device, result, bytes, a, bytes, b, bytes, m, bytes, 0,
				       NULL));
		CHECK(pairs[i].reference(expected, number(a, bytes), number(b, bytes),
					 number(m, bytes), context));
		CHECK(BN_cmp(number(result, bytes), expected) == 0);
	}
	CHECK(fpgaecc_mod_mul(device, result, bytes, m, bytes, b, bytes, m, bytes, 0, NULL) ==
	      FPGAECC_ERR_OPERAND_RANGE);
}

/* 2 ^ exponent - less */
static BIGNUM *near_power(int exponent, unsigned less)
{
	BIGNUM *value = BN_CTX_get(context);

	CHECK(BN_lshift(value, BN_value_one(), exponent) && BN_sub_word(value, less));
	return value;
}

static BIGNUM *inverse(const BIGNUM *value, const BIGNUM *modulus)
{
	BIGNUM *result = BN_CTX_get(context);

	CHECK(BN_mod_inverse(result, value, modulus, context));
	return result;
}

/* The bytes last as long as the process. */
static fpgaecc_bytes bytes_of(const BIGNUM *value)
{
	static uint8_t pool[1024];
	static size_t used;
	uint8_t *bytes = pool + used;

	used += (size_t)BN_num_bytes(value);
	CHECK(used <= sizeof pool);
	return (fpgaecc_bytes){ bytes, (size_t)BN_bn2bin(value, bytes) };
}

static void check_rsa(const fpgaecc_rsa_params *params, const BIGNUM *d, const BIGNUM *n)
{
	const size_t bytes = params->n.len;
	uint8_t input[MAX_BYTES], signature[MAX_BYTES], back[MAX_BYTES];
	BIGNUM *expected = BN_CTX_get(context);
	fpgaecc_rsa_key *key = NULL;

	draw(input, bytes);
	input[0] = 0;
	CHECK_OK(fpgaecc_rsa_key_new(&key, params, 0));
	CHECK_OK(fpgaecc_rsa_private(device, signature, bytes, key, input, bytes, 0, NULL));
	CHECK(BN_mod_exp(expected, number(input, bytes), d, n, context));
	CHECK(BN_cmp(number(signature, bytes), expected) == 0);
	CHECK_OK(fpgaecc_rsa_public(device, back, bytes, key, signature, bytes, 0, NULL));
	CHECK(memcmp(back, input, bytes) == 0);
	fpgaecc_rsa_key_free(key);
}

/* Without CRT and with it, on two Mersenne primes. */
static void rsa(void)
{
	const BIGNUM *p = near_power(127, 1), *p_less_1 = near_power(127, 2);
	const BIGNUM *q = near_power(107, 1), *q_less_1 = near_power(107, 2);
	BIGNUM *n = BN_CTX_get(context), *e = BN_CTX_get(context), *phi = BN_CTX_get(context);

	CHECK(BN_mul(n, p, q, context) && BN_mul(phi, p_less_1, q_less_1, context));
	CHECK(BN_set_word(e, 65537));
	const BIGNUM *d = inverse(e, phi);
	fpgaecc_rsa_params params = {
		.size = sizeof params, .n = bytes_of(n), .e = bytes_of(e), .d = bytes_of(d)
	};

	check_rsa(&params, d, n);
	params.p = bytes_of(p);
	params.q = bytes_of(q);
	params.dp = bytes_of(inverse(e, p_less_1));
	params.dq = bytes_of(inverse(e, q_less_1));
	params.qinv = bytes_of(inverse(q, p));
	check_rsa(&params, d, n);
}

/* A product in the field of this NIST curve. */
static void field_product(const char *name)
{
	const BIGNUM *polynomial =
		EC_GROUP_get0_field(EC_GROUP_new_by_curve_name(EC_curve_nist2nid(name)));
	const fpgaecc_bytes f = bytes_of(polynomial);
	uint8_t a[MAX_BYTES], b[MAX_BYTES], result[MAX_BYTES];
	BIGNUM *expected = BN_CTX_get(context);

	draw(a, f.len - 1);
	draw(b, f.len - 1);
	CHECK_OK(fpgaecc_gf2m_mul(device, result, f.len, a, f.len - 1, b, f.len - 1, f.data, f.len,
				  0, NULL));
	CHECK(BN_GF2m_mod_mul(expected, number(a, f.len - 1), number(b, f.len - 1), polynomial,
			      context));
	CHECK(BN_cmp(number(result, f.len), expected) == 0);
}

/* A binary engine has one of these at most, and a prime engine may take any polynomial. */
static void fields(void)
{
	field_product("B-163");
	if (attribute("operations") & FPGAECC_OP_POLY_MUL) {
		field_product("B-233");
	}
}

static void x25519(void)
{
	uint8_t own[FPGAECC_X25519_BYTES], peer[sizeof own], secret[sizeof own],
		expected[sizeof own];
	size_t length = sizeof expected;

	draw(own, sizeof own);
	draw(peer, sizeof peer);
	CHECK_OK(fpgaecc_x25519(device, secret, own, peer, 0, NULL));

	EVP_PKEY_CTX *agreement = EVP_PKEY_CTX_new(
		EVP_PKEY_new_raw_private_key(EVP_PKEY_X25519, NULL, own, sizeof own), NULL);
	EVP_PKEY *other = EVP_PKEY_new_raw_public_key(EVP_PKEY_X25519, NULL, peer, sizeof peer);
	CHECK(EVP_PKEY_derive_init(agreement) == 1 &&
	      EVP_PKEY_derive_set_peer(agreement, other) == 1);
	CHECK(EVP_PKEY_derive(agreement, expected, &length) == 1);
	CHECK(memcmp(secret, expected, sizeof secret) == 0);
}

static void ed25519(void)
{
	uint8_t own[FPGAECC_ED25519_KEY_BYTES], public_key[sizeof own], message[40];
	uint8_t signature[FPGAECC_ED25519_SIGNATURE_BYTES], expected[sizeof signature];
	size_t length = sizeof expected;
	EVP_MD_CTX *signing = EVP_MD_CTX_new();
	fpgaecc_ed25519_key *key = NULL;

	draw(own, sizeof own);
	draw(message, sizeof message);
	CHECK_OK(fpgaecc_ed25519_key_new(device, &key, own, 0, NULL));
	CHECK_OK(fpgaecc_ed25519_key_get_public(key, public_key));
	CHECK_OK(fpgaecc_ed25519_sign(device, signature, key, message, sizeof message, NULL, 0, 0,
				      NULL));
	fpgaecc_ed25519_key_free(key);

	EVP_PKEY *reference = EVP_PKEY_new_raw_private_key(EVP_PKEY_ED25519, NULL, own, sizeof own);
	CHECK(EVP_DigestSignInit(signing, NULL, NULL, NULL, reference) == 1);
	CHECK(EVP_DigestSign(signing, expected, &length, message, sizeof message) == 1);
	CHECK(memcmp(signature, expected, sizeof signature) == 0);
	CHECK_OK(fpgaecc_ed25519_verify(device, public_key, message, sizeof message, NULL, 0,
					expected, 0, NULL));
}

/* Gives a key to both libraries, and leaves its public point in x and y. */
static fpgaecc_ec_key *share_key(EC_KEY *reference, const fpgaecc_curve *curve, uint8_t *x,
				 uint8_t *y, size_t bytes)
{
	const EC_GROUP *group = EC_KEY_get0_group(reference);
	EC_POINT *point = EC_POINT_new(group);
	BIGNUM *point_x = BN_CTX_get(context), *point_y = BN_CTX_get(context);
	uint8_t scalar[MAX_BYTES];
	fpgaecc_ec_key *key = NULL;

	draw(scalar, bytes - 2);
	CHECK(EC_KEY_set_private_key(reference, number(scalar, bytes - 2)));
	CHECK(EC_POINT_mul(group, point, EC_KEY_get0_private_key(reference), NULL, NULL, context));
	CHECK(EC_KEY_set_public_key(reference, point));
	CHECK(EC_POINT_get_affine_coordinates(group, point, point_x, point_y, context));
	CHECK(BN_bn2binpad(point_x, x, (int)bytes) > 0 && BN_bn2binpad(point_y, y, (int)bytes) > 0);
	CHECK_OK(fpgaecc_ec_key_new(&key, curve, scalar, bytes - 2, x, y, bytes, 0));
	return key;
}

static void on_curve(const char *name)
{
	EC_KEY *reference = EC_KEY_new_by_curve_name(EC_curve_nist2nid(name));
	uint8_t x[MAX_BYTES], y[MAX_BYTES], r[MAX_BYTES], s[MAX_BYTES], digest[32];
	ECDSA_SIG *signature = ECDSA_SIG_new();
	fpgaecc_curve *curve = NULL;

	CHECK(reference && fpgaecc_curve_by_name(&curve, name) == FPGAECC_OK);
	const size_t bytes = (fpgaecc_curve_field_bits(curve) + 7) / 8;
	const fpgaecc_ec_key *key = share_key(reference, curve, x, y, bytes);

	CHECK_OK(fpgaecc_point_check(device, curve, x, y, bytes, FPGAECC_CHECK_SUBGROUP, NULL));
	CHECK_OK(fpgaecc_ecdh(device, r, bytes, key, x, y, bytes, FPGAECC_PEER_VALIDATED, NULL));
	CHECK(ECDH_compute_key(s, bytes, EC_KEY_get0_public_key(reference), reference, NULL) > 0);
	CHECK(memcmp(r, s, bytes) == 0);

	draw(digest, sizeof digest);
	CHECK_OK(fpgaecc_ecdsa_sign(device, r, s, bytes, key, digest, sizeof digest, 0, NULL));
	CHECK(ECDSA_SIG_set0(signature, number(r, bytes), number(s, bytes)));
	CHECK(ECDSA_do_verify(digest, sizeof digest, signature, reference) == 1);
	CHECK_OK(fpgaecc_ecdsa_verify(device, key, digest, sizeof digest, r, s, bytes, 0, NULL));
}

static _Noreturn void work(int gate, char **names)
{
	char none = 0;

	alarm(HANG_SECONDS);
	context = BN_CTX_new();
	BN_CTX_start(context);
	CHECK_OK(fpgaecc_open(&device, NULL, 0));
	CHECK(read(gate, &none, 1) == 0);
	for (; *names; names++) {
		if (strcmp(*names, "power") == 0) {
			powers();
		} else if (strcmp(*names, "modular") == 0) {
			modular(1);
			modular(LONGEST_BYTES);
		} else if (strcmp(*names, "rsa") == 0) {
			rsa();
		} else if (strcmp(*names, "fields") == 0) {
			fields();
		} else if (strcmp(*names, "x25519") == 0) {
			x25519();
		} else if (strcmp(*names, "ed25519") == 0) {
			ed25519();
		} else {
			on_curve(*names);
		}
	}
	_exit(0);
}

int main(int argc, char **argv)
{
	const long long before = COUNTER("jobs");
	int gate[2], status = 0;

	opcodes = mmap(NULL, sizeof *opcodes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS,
		       -1, 0);
	CHECK(argc > 2 && opcodes != MAP_FAILED && pipe(gate) == 0);
	for (long left = strtol(argv[1], NULL, 10); left > 0; left--) {
		const pid_t child = fork();

		CHECK(child >= 0);
		if (child == 0) {
			close(gate[1]);
			work(gate[0], argv + 2);
		}
	}
	close(gate[1]);
	while (wait(&status) > 0) {
		CHECK(status == 0);
	}
	printf("%lld 0x%08x\n", COUNTER("jobs") - before, *opcodes);
	return 0;
}
