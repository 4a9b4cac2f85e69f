/* SPDX-License-Identifier: MIT */
/*
 * Prints, in hexadecimal, what the library makes of random bytes; or the name of its error.
 *
 *   draw sample CURVE COUNT      scalars straight from the sampler
 *   draw keygen CURVE            a private key, x and y
 *   draw sign CURVE KEY DIGEST   r and s
 *   draw x25519                  a private and a public key
 */
#include <string.h>

#include "check.h"
#include "random.h"

#define MAX_LEN (FPGAECC_MAX_CURVE_BITS / 8)

static void print(const uint8_t *value, size_t len)
{
	for (size_t i = 0; i < len; i++) {
		printf("%02x", value[i]);
	}
	putchar('\n');
}

static size_t parse(uint8_t *out, const char *hex)
{
	size_t len = strlen(hex) / 2;

	CHECK(len <= MAX_LEN);
	for (size_t i = 0; i < len; i++) {
		const char digits[] = { hex[2 * i], hex[2 * i + 1], '\0' };

		out[i] = (uint8_t)strtoul(digits, NULL, 16);
	}
	return len;
}

static fpgaecc_status sample(const fpgaecc_curve *curve, unsigned long count)
{
	fpgaecc_curve_params params = { .size = sizeof params };
	uint8_t scalar[MAX_LEN];

	CHECK_OK(fpgaecc_curve_get_params(curve, &params));
	while (count-- > 0) {
		if (!fpgaecc_hw_int_draw(scalar, fpgaecc_hw_int(params.n.data, params.n.len),
					 &fpgaecc_system_random)) {
			return FPGAECC_ERR_RANDOM;
		}
		print(scalar, params.n.len);
	}
	return FPGAECC_OK;
}

static fpgaecc_status keygen(fpgaecc_device *device, const fpgaecc_curve *curve)
{
	uint8_t scalar[MAX_LEN], x[MAX_LEN], y[MAX_LEN];
	fpgaecc_ec_key *key = NULL;
	fpgaecc_status status = fpgaecc_ec_keygen(device, &key, curve, 0, NULL);

	if (status == FPGAECC_OK) {
		CHECK_OK(fpgaecc_ec_key_get_private(key, scalar, MAX_LEN));
		CHECK_OK(fpgaecc_ec_key_get_public(key, x, y, MAX_LEN));
		print(scalar, MAX_LEN);
		print(x, MAX_LEN);
		print(y, MAX_LEN);
	}
	fpgaecc_ec_key_free(key);
	return status;
}

static fpgaecc_status sign(fpgaecc_device *device, const fpgaecc_curve *curve, const char *key_hex,
			   const char *digest_hex)
{
	uint8_t scalar[MAX_LEN], digest[MAX_LEN], r[MAX_LEN], s[MAX_LEN];
	size_t scalar_len = parse(scalar, key_hex);
	size_t digest_len = parse(digest, digest_hex);
	fpgaecc_ec_key *key = NULL;

	CHECK_OK(fpgaecc_ec_key_new(&key, curve, scalar, scalar_len, NULL, NULL, 0, 0));
	fpgaecc_status status =
		fpgaecc_ecdsa_sign(device, r, s, MAX_LEN, key, digest, digest_len, 0, NULL);
	if (status == FPGAECC_OK) {
		print(r, MAX_LEN);
		print(s, MAX_LEN);
	}
	fpgaecc_ec_key_free(key);
	return status;
}

static fpgaecc_status x25519(fpgaecc_device *device)
{
	uint8_t private_key[FPGAECC_X25519_BYTES], public_key[FPGAECC_X25519_BYTES];
	fpgaecc_status status = fpgaecc_x25519_keygen(device, private_key, public_key, 0, NULL);

	if (status == FPGAECC_OK) {
		print(private_key, sizeof private_key);
		print(public_key, sizeof public_key);
	}
	return status;
}

int main(int argc, char **argv)
{
	fpgaecc_device *device = NULL;
	fpgaecc_curve *curve = NULL;
	fpgaecc_status status = FPGAECC_ERR_ARGUMENT;

	CHECK(argc >= 2);
	CHECK_OK(fpgaecc_open(&device, "sim:prime", 0));
	CHECK(argc == 2 || fpgaecc_curve_by_name(&curve, argv[2]) == FPGAECC_OK);
	if (strcmp(argv[1], "x25519") == 0) {
		status = x25519(device);
	} else if (strcmp(argv[1], "sample") == 0 && argc == 4) {
		status = sample(curve, strtoul(argv[3], NULL, 10));
	} else if (strcmp(argv[1], "keygen") == 0) {
		status = keygen(device, curve);
	} else if (strcmp(argv[1], "sign") == 0 && argc == 5) {
		status = sign(device, curve, argv[3], argv[4]);
	}
	if (status != FPGAECC_OK) {
		puts(fpgaecc_status_name(status));
	}
	fpgaecc_curve_free(curve);
	fpgaecc_close(device);
	return 0;
}
