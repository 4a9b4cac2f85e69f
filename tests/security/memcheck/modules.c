/* SPDX-License-Identifier: MIT */
/*
 * Private-key operations through the OpenSSL module that $OPENSSL_CONF loads. The argument says
 * which: "engine" or "provider". Every bit of every word of a secret BIGNUM is marked.
 */
#define _GNU_SOURCE
#define OPENSSL_API_COMPAT 10101
#include <dlfcn.h>
#include <string.h>

#include <openssl/core_names.h>
#include <openssl/dh.h>
#include <openssl/ec.h>
#include <openssl/evp.h>
#include <openssl/params.h>
#include <openssl/rand.h>
#include <openssl/rsa.h>
#include <openssl/x509.h>

#include "secrecy.h"

#define REAL(function) ((__typeof__(function) *)dlsym(RTLD_NEXT, #function))

static bool engine;

/* OpenSSL offers no way to a BIGNUM's words. These have always been its first members. */
struct bignum_start {
	BN_ULONG *words;
	int count;
};

/* `spared` bytes at the top stay public. */
static void mark_number(const BIGNUM *number, size_t spared)
{
	if (number != NULL) {
		const struct bignum_start *start = (const void *)number;

		mark_secret(start->words, (size_t)start->count * sizeof(BN_ULONG) - spared);
	}
}

static bool is_from_module(const void *return_address)
{
	Dl_info caller;

	REQUIRE(dladdr(return_address, &caller));
	return strstr(caller.dli_fname, "/fpgaecc.so") != NULL;
}

/* These two take the place of libcrypto's: the modules' new keys and nonces come from them. */
int RAND_priv_bytes_ex(OSSL_LIB_CTX *ctx, unsigned char *buf, size_t num, unsigned strength)
{
	const int result = REAL(RAND_priv_bytes_ex)(ctx, buf, num, strength);

	if (is_from_module(__builtin_return_address(0))) {
		mark_secret(buf, num);
	}
	return result;
}

int BN_priv_rand_range_ex(BIGNUM *r, const BIGNUM *range, unsigned strength, BN_CTX *ctx)
{
	const int result = REAL(BN_priv_rand_range_ex)(r, range, strength, ctx);

	if (is_from_module(__builtin_return_address(0))) {
		mark_number(r, 0);
	}
	return result;
}

static bool is_private(const char *name)
{
	return strcmp(name, OSSL_PKEY_PARAM_PRIV_KEY) == 0 ||
	       strcmp(name, OSSL_PKEY_PARAM_RSA_D) == 0 || strstr(name, "rsa-") == name;
}

static bool is_prime_factor(const char *name)
{
	return strncmp(name, OSSL_PKEY_PARAM_RSA_FACTOR, strlen(OSSL_PKEY_PARAM_RSA_FACTOR)) == 0;
}

/* The provider gets a key's numbers from here. A prime's top byte gives its public length. */
int OSSL_PARAM_get_BN(const OSSL_PARAM *p, BIGNUM **val)
{
	const int result = REAL(OSSL_PARAM_get_BN)(p, val);

	if (result && is_from_module(__builtin_return_address(0)) && is_private(p->key)) {
		mark_number(*val, is_prime_factor(p->key));
	}
	return result;
}

/* The engine works on the numbers of an RSA or an EC_KEY. This gives a key of one, marked. */
static EVP_PKEY *marked_for_engine(EVP_PKEY *key)
{
	EVP_PKEY *marked = EVP_PKEY_new();

	if (EVP_PKEY_is_a(key, "RSA")) {
		RSA *rsa = EVP_PKEY_get1_RSA(key);

		REQUIRE(EVP_PKEY_assign_RSA(marked, rsa));
		mark_number(RSA_get0_d(rsa), 0);
		mark_number(RSA_get0_p(rsa), 1);
		mark_number(RSA_get0_q(rsa), 1);
		mark_number(RSA_get0_dmp1(rsa), 0);
		mark_number(RSA_get0_dmq1(rsa), 0);
		mark_number(RSA_get0_iqmp(rsa), 0);
	} else {
		EC_KEY *ec = EVP_PKEY_get1_EC_KEY(key);

		REQUIRE(EVP_PKEY_assign_EC_KEY(marked, ec));
		mark_number(EC_KEY_get0_private_key(ec), 0);
	}
	EVP_PKEY_free(key);
	return marked;
}

static EVP_PKEY *read_private_key(void)
{
	const value *der = public_operand();
	const uint8_t *cursor = der->data;
	EVP_PKEY *key = d2i_AutoPrivateKey(NULL, &cursor, (long)der->len);

	REQUIRE(key != NULL);
	return engine ? marked_for_engine(key) : key;
}

static EVP_PKEY *read_public_key(void)
{
	const value *der = public_operand();
	const uint8_t *cursor = der->data;
	EVP_PKEY *key = d2i_PUBKEY(NULL, &cursor, (long)der->len);

	REQUIRE(key != NULL);
	return key;
}

/* Takes over the key. */
static EVP_PKEY_CTX *start(EVP_PKEY *key, int (*init)(EVP_PKEY_CTX *))
{
	EVP_PKEY_CTX *context = EVP_PKEY_CTX_new(key, NULL);

	REQUIRE(context != NULL && init(context) > 0);
	EVP_PKEY_free(key);
	return context;
}

static void finish(EVP_PKEY_CTX *context, const value *result)
{
	answer(BOTH(result));
	EVP_PKEY_CTX_free(context);
}

static void sign(void)
{
	EVP_PKEY_CTX *context = start(read_private_key(), EVP_PKEY_sign_init);
	const value *digest = public_operand();
	value *signature = new_value(MAX_VALUE_BYTES);

	results_are_public();
	REQUIRE(EVP_PKEY_sign(context, signature->data, &signature->len, BOTH(digest)) > 0);
	finish(context, signature);
}

/* Whether the padding was good is the caller's to know, but not the module's to act on. */
static void decrypt(int padding)
{
	EVP_PKEY_CTX *context = start(read_private_key(), EVP_PKEY_decrypt_init);
	const value *input = public_operand();
	value *message = new_value(MAX_VALUE_BYTES);

	REQUIRE(EVP_PKEY_CTX_set_rsa_padding(context, padding) > 0);
	REQUIRE(padding != RSA_PKCS1_WITH_TLS_PADDING ||
		EVP_PKEY_CTX_ctrl_str(context, OSSL_ASYM_CIPHER_PARAM_TLS_CLIENT_VERSION, "771") >
			0);
	int verdict = EVP_PKEY_decrypt(context, message->data, &message->len, BOTH(input));
	declassify(&verdict, sizeof verdict);
	declassify(&message->len, sizeof message->len);
	REQUIRE(verdict > 0);
	finish(context, message);
}

static void decrypt_pkcs1(void)
{
	decrypt(RSA_PKCS1_PADDING);
}

static void decrypt_oaep(void)
{
	decrypt(RSA_PKCS1_OAEP_PADDING);
}

/* RSA_PKCS1_WITH_TLS_PADDING is the provider's alone. */
static void decrypt_premaster(void)
{
	decrypt(RSA_PKCS1_WITH_TLS_PADDING);
}

static void derive_with(EVP_PKEY *own)
{
	const bool dh = EVP_PKEY_is_a(own, "DH");
	EVP_PKEY_CTX *context = start(own, EVP_PKEY_derive_init);
	EVP_PKEY *peer = read_public_key();
	value *secret = new_value(MAX_VALUE_BYTES);

	REQUIRE(!dh || EVP_PKEY_CTX_set_dh_pad(context, 1) > 0);
	REQUIRE(EVP_PKEY_derive_set_peer_ex(context, peer, 0) > 0);
	REQUIRE(EVP_PKEY_derive(context, secret->data, &secret->len) > 0);
	EVP_PKEY_free(peer);
	finish(context, secret);
}

static void derive(void)
{
	derive_with(read_private_key());
}

static void derive_x25519(void)
{
	const value *own = secret_operand();

	derive_with(EVP_PKEY_new_raw_private_key_ex(NULL, "X25519", NULL, BOTH(own)));
}

/* The key is new, since software would branch on one that it imported. */
static void sign_ed25519(void)
{
	const value *message = public_operand();
	value *public_key = new_value(MAX_VALUE_BYTES);
	value *signature = new_value(MAX_VALUE_BYTES);
	EVP_MD_CTX *signer = EVP_MD_CTX_new();

	results_are_public();
	EVP_PKEY *key = EVP_PKEY_Q_keygen(NULL, NULL, "ED25519");
	REQUIRE(EVP_DigestSignInit(signer, NULL, NULL, NULL, key) > 0);
	REQUIRE(EVP_DigestSign(signer, signature->data, &signature->len, BOTH(message)) > 0);
	REQUIRE(EVP_PKEY_get_raw_public_key(key, public_key->data, &public_key->len) > 0);
	answer(BOTH(public_key));
	answer(BOTH(signature));
	EVP_MD_CTX_free(signer);
	EVP_PKEY_free(key);
}

/* Needs OpenSSL 3.5. The key's public half stays marked, as the device returned it. */
static void exchange_mlkem(void)
{
	EVP_PKEY *key = EVP_PKEY_Q_keygen(NULL, NULL, "ML-KEM-512");
	EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_pkey(NULL, key, NULL);
	value *ciphertext = new_value(MAX_VALUE_BYTES);
	value *sent = new_value(MAX_VALUE_BYTES);
	value *received = new_value(MAX_VALUE_BYTES);

	REQUIRE(EVP_PKEY_encapsulate_init(context, NULL) > 0 &&
		EVP_PKEY_encapsulate(context, ciphertext->data, &ciphertext->len, sent->data,
				     &sent->len) > 0);
	REQUIRE(EVP_PKEY_decapsulate_init(context, NULL) > 0 &&
		EVP_PKEY_decapsulate(context, received->data, &received->len, BOTH(ciphertext)) >
			0);
	answer(BOTH(sent));
	finish(context, received);
	EVP_PKEY_free(key);
}

static void keygen(void)
{
	const char *curve = word_operand();
	uint8_t *der = NULL;

	results_are_public();
	EVP_PKEY *key = strcmp(curve, "X25519") == 0 ? EVP_PKEY_Q_keygen(NULL, NULL, curve)
						     : EVP_PKEY_Q_keygen(NULL, NULL, "EC", curve);
	const int len = i2d_PUBKEY(key, &der);
	REQUIRE(len > 0);
	answer(der, (size_t)len);
	OPENSSL_free(der);
	EVP_PKEY_free(key);
}

/* Only the engine has ECDSA in two halves. */
static void sign_in_halves(void)
{
	EVP_PKEY *key = read_private_key();
	EC_KEY *ec = EVP_PKEY_get1_EC_KEY(key);
	const value *digest = public_operand();
	value *signature = new_value(MAX_VALUE_BYTES);
	BIGNUM *kinv = NULL;
	BIGNUM *r = NULL;
	unsigned len = 0;

	results_are_public();
	REQUIRE(ECDSA_sign_setup(ec, NULL, &kinv, &r) > 0);
	mark_number(kinv, 0);
	REQUIRE(ECDSA_sign_ex(0, digest->data, (int)digest->len, signature->data, &len, kinv, r,
			      ec) > 0);
	answer(signature->data, len);
	BN_free(kinv);
	BN_free(r);
	EC_KEY_free(ec);
	EVP_PKEY_free(key);
}

/* A deliberate leak: a secret as the exponent of RSA's public operation. */
static void leaky_encrypt(void)
{
	EVP_PKEY *key = read_public_key();
	RSA *rsa = EVP_PKEY_get1_RSA(key);
	value *message = public_operand();

	mark_number(RSA_get0_e(rsa), 0);
	REQUIRE(RSA_public_encrypt((int)message->len, message->data, message->data, rsa,
				   RSA_NO_PADDING) > 0);
	RSA_free(rsa);
	EVP_PKEY_free(key);
}

int main(int argc, char **argv)
{
	static const request requests[] = {
		{ "sign", sign },
		{ "decrypt_pkcs1", decrypt_pkcs1 },
		{ "decrypt_oaep", decrypt_oaep },
		{ "decrypt_premaster", decrypt_premaster },
		{ "derive", derive },
		{ "derive_x25519", derive_x25519 },
		{ "sign_ed25519", sign_ed25519 },
		{ "exchange_mlkem", exchange_mlkem },
		{ "keygen", keygen },
		{ "sign_in_halves", sign_in_halves },
		{ "leaky_encrypt", leaky_encrypt },
		{ NULL, NULL },
	};

	engine = argc > 1 && strcmp(argv[1], "engine") == 0;
	REQUIRE(OPENSSL_init_crypto(OPENSSL_INIT_LOAD_CONFIG, NULL));
	serve_requests(requests);
	return 0;
}
