/* SPDX-License-Identifier: MIT */
/*
 * Makes the libcrypto calls that the openssl command cannot, or checks too well beforehand. It
 * gets the engine from OPENSSL_CONF, so without that it shows what software does.
 *
 * Numbers are hexadecimal, and "-" leaves one out. KEY is a DER file. A call that fails prints the
 * error queue and exits with 1.
 */
#define OPENSSL_API_COMPAT 10101

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <openssl/ec.h>
#include <openssl/err.h>
#include <openssl/rsa.h>
#include <openssl/x509.h>

enum {
	MAX_BYTES = 1024
};

static void require(int ok)
{
	if (!ok) {
		ERR_print_errors_fp(stderr);
		exit(1);
	}
}

static BIGNUM *number(const char *text)
{
	BIGNUM *value = NULL;

	if (strcmp(text, "-") != 0)
		require(BN_hex2bn(&value, text));
	return value;
}

static int read_bytes(unsigned char bytes[MAX_BYTES], const char *text)
{
	size_t len = 0;

	require(OPENSSL_hexstr2buf_ex(bytes, MAX_BYTES, &len, text, '\0'));
	return (int)len;
}

static void print_bytes(const unsigned char *bytes, int len)
{
	require(len > 0);
	for (int i = 0; i < len; i++)
		printf("%02x", bytes[i]);
	printf("\n");
}

static void print_number(const BIGNUM *value)
{
	require(BN_print_fp(stdout, value));
	printf("\n");
}

static void print_signature(ECDSA_SIG *signature)
{
	require(signature != NULL);
	print_number(ECDSA_SIG_get0_r(signature));
	print_number(ECDSA_SIG_get0_s(signature));
	ECDSA_SIG_free(signature);
}

static EC_KEY *read_key(const char *path)
{
	BIO *file = BIO_new_file(path, "rb");

	require(file != NULL);
	EC_KEY *key = d2i_ECPrivateKey_bio(file, NULL);
	require(key != NULL);
	BIO_free(file);
	return key;
}

/* KEY DIGEST COUNT: prints r and s of each signature. */
static void sign(char **args)
{
	unsigned char digest[MAX_BYTES];
	const int len = read_bytes(digest, args[1]);
	EC_KEY *key = read_key(args[0]);

	for (long left = strtol(args[2], NULL, 16); left > 0; left--)
		print_signature(ECDSA_do_sign(digest, len, key));
}

/* KEY DIGEST KINV R: prints r and s. */
static void sign_given(char **args)
{
	unsigned char digest[MAX_BYTES];
	const int len = read_bytes(digest, args[1]);

	print_signature(
		ECDSA_do_sign_ex(digest, len, number(args[2]), number(args[3]), read_key(args[0])));
}

/* KEY: prints kinv and r. */
static void sign_setup(char **args)
{
	BIGNUM *kinv = NULL;
	BIGNUM *r = NULL;

	require(ECDSA_sign_setup(read_key(args[0]), NULL, &kinv, &r));
	print_number(kinv);
	print_number(r);
}

/* KEY DIGEST R S: prints 1, 0 or -1. */
static void verify_with(char **args, EC_KEY *key)
{
	unsigned char digest[MAX_BYTES];
	const int len = read_bytes(digest, args[1]);
	ECDSA_SIG *signature = ECDSA_SIG_new();

	require(signature != NULL && ECDSA_SIG_set0(signature, number(args[2]), number(args[3])));
	printf("%d\n", ECDSA_do_verify(digest, len, signature, key));
}

static void verify(char **args)
{
	verify_with(args, read_key(args[0]));
}

static void verify_at_infinity(char **args)
{
	EC_KEY *key = read_key(args[0]);
	const EC_GROUP *group = EC_KEY_get0_group(key);
	EC_POINT *infinity = EC_POINT_new(group);

	require(infinity != NULL && EC_POINT_set_to_infinity(group, infinity) &&
		EC_KEY_set_public_key(key, infinity));
	verify_with(args, key);
}

/* KEY X Y Z: prints the secret shared with a point in Jacobian form, which nothing has checked. */
static void ecdh(char **args)
{
	unsigned char secret[MAX_BYTES];
	EC_KEY *key = read_key(args[0]);
	const EC_GROUP *group = EC_KEY_get0_group(key);
	EC_POINT *peer = EC_POINT_new(group);

	require(peer != NULL &&
		EC_POINT_set_Jprojective_coordinates_GFp(group, peer, number(args[1]),
							 number(args[2]), number(args[3]), NULL));
	print_bytes(secret, ECDH_compute_key(secret, sizeof secret, peer, key, NULL));
}

/* INPUT N E D P Q DP DQ QINV: prints the raw private operation's result. */
static void rsa_private(char **args, __typeof__(RSA_private_encrypt) *operation,
			const RSA_METHOD *method)
{
	unsigned char input[MAX_BYTES];
	unsigned char output[MAX_BYTES];
	const int len = read_bytes(input, args[0]);
	RSA *key = RSA_new();
	BIGNUM *p = number(args[4]);

	require(key != NULL &&
		RSA_set0_key(key, number(args[1]), number(args[2]), number(args[3])));
	if (p != NULL)
		require(RSA_set0_factors(key, p, number(args[5])) &&
			RSA_set0_crt_params(key, number(args[6]), number(args[7]),
					    number(args[8])));
	if (BN_is_zero(RSA_get0_e(key)))
		RSA_blinding_off(key);
	if (method != NULL)
		require(RSA_set_method(key, method));
	print_bytes(output, operation(len, input, output, key, RSA_NO_PADDING));
}

static void rsa(char **args)
{
	rsa_private(args, RSA_private_encrypt, NULL);
}

static void rsa_decrypt(char **args)
{
	rsa_private(args, RSA_private_decrypt, NULL);
}

static int renew_blinding_and_sign(int len, const unsigned char *from, unsigned char *to, RSA *key,
				   int padding)
{
	require(RSA_public_encrypt(len, from, to, key, padding) > 0 && RSA_blinding_on(key, NULL));
	return RSA_private_encrypt(len, from, to, key, padding);
}

static void rsa_blinded_afresh(char **args)
{
	rsa_private(args, renew_blinding_and_sign, NULL);
}

static void rsa_in_software(char **args)
{
	rsa_private(args, RSA_private_encrypt, RSA_PKCS1_OpenSSL());
}

int main(int argc, char **argv)
{
	static const struct {
		const char *name;
		int arguments;
		void (*run)(char **args);
	} calls[] = {
		{ "sign", 3, sign },
		{ "sign-given", 4, sign_given },
		{ "sign-setup", 1, sign_setup },
		{ "verify", 4, verify },
		{ "verify-at-infinity", 4, verify_at_infinity },
		{ "ecdh", 4, ecdh },
		{ "rsa", 9, rsa },
		{ "rsa-decrypt", 9, rsa_decrypt },
		{ "rsa-blinded-afresh", 9, rsa_blinded_afresh },
		{ "rsa-in-software", 9, rsa_in_software },
	};

	require(OPENSSL_init_crypto(OPENSSL_INIT_LOAD_CONFIG, NULL));
	for (size_t i = 0; i < sizeof calls / sizeof calls[0]; i++) {
		if (argc == 2 + calls[i].arguments && strcmp(argv[1], calls[i].name) == 0) {
			calls[i].run(argv + 2);
			return 0;
		}
	}
	fprintf(stderr, "usage: calls NAME ARGUMENT...\n");
	return 2;
}
