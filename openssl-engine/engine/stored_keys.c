/* SPDX-License-Identifier: MIT */
#include "stored_keys.h"

#include <openssl/engine.h>

#include "methods.h"
#include "offload/pause.h"
#include "offload/stored.h"

/* Like those of methods.h, these are made once and never freed. */
static RSA_METHOD *stored_rsa_method;
static EC_KEY_METHOD *stored_ec_method;
static EVP_PKEY_METHOD *stored_ed25519_method;

/* Where an object keeps its stored key. */
static int rsa_index, ec_index, ed25519_index;

static int hold(CRYPTO_EX_DATA *to, const CRYPTO_EX_DATA *from, void **stored, int index,
		long unused_number, void *unused)
{
	(void)from, (void)unused_number, (void)unused;
	stored_release(CRYPTO_get_ex_data(to, index));
	stored_hold(*stored);
	return 1;
}

static void release(void *object, void *stored, CRYPTO_EX_DATA *all, int index, long unused_number,
		    void *unused)
{
	(void)object, (void)all, (void)index, (void)unused_number, (void)unused;
	stored_release(stored);
}

/* ---- RSA ---- */

static int private_power(BIGNUM *result, const BIGNUM *input, RSA *rsa, BN_CTX *ctx)
{
	const stored_key *stored = RSA_get_ex_data(rsa, rsa_index);
	fpgaecc_status status = FPGAECC_OK;
	number value;
	guard value_guard;

	(void)ctx;
	guard_secret(&value_guard, &value, sizeof value);
	number_pad(&status, &value, input, stored->info.n.len, FPGAECC_ERR_OPERAND_RANGE);
	if (status == FPGAECC_OK) {
		status = stored_rsa_private(&value, stored);
	}
	number_get(&status, result, &value);
	guard_end(&value_guard);
	return stored_check(stored, status, "RSA private operation");
}

/* Without d, OpenSSL would report a bad PKCS #1 v1.5 padding, which is a padding oracle. */
static int decrypt(int len, const unsigned char *in, unsigned char *out, RSA *rsa, int padding)
{
	if (padding == RSA_PKCS1_PADDING) {
		stored_report(RSA_get_ex_data(rsa, rsa_index), FPGAECC_ERR_UNSUPPORTED,
			      "only the provider does PKCS #1 v1.5 decryption");
		return -1;
	}
	return RSA_meth_get_priv_dec(RSA_PKCS1_OpenSSL())(len, in, out, rsa, padding);
}

static bool make_rsa_method(void)
{
	const RSA_METHOD *software = RSA_PKCS1_OpenSSL();
	RSA_METHOD *method = stored_rsa_method = RSA_meth_dup(rsa_method());

	rsa_index = RSA_get_ex_new_index(0, NULL, NULL, hold, release);
	return method != NULL && rsa_index >= 0 &&
	       RSA_meth_set_init(method, RSA_meth_get_init(software)) &&
	       RSA_meth_set_priv_enc(method, RSA_meth_get_priv_enc(software)) &&
	       RSA_meth_set_priv_dec(method, decrypt) &&
	       RSA_meth_set_mod_exp(method, private_power);
}

static EVP_PKEY *make_rsa(stored_key *stored, bool only_public)
{
	BIGNUM *n = BN_bin2bn(stored->info.n.data, (int)stored->info.n.len, NULL);
	BIGNUM *e = BN_bin2bn(stored->info.e.data, (int)stored->info.e.len, NULL);
	EVP_PKEY *key = EVP_PKEY_new();
	RSA *rsa = RSA_new();
	bool ok = rsa != NULL && RSA_set0_key(rsa, n, e, NULL);

	if (!ok) {
		BN_free(e);
		BN_free(n);
	} else if (!only_public) {
		ok = RSA_set_method(rsa, stored_rsa_method) &&
		     RSA_set_ex_data(rsa, rsa_index, stored);
		stored_hold(ok ? stored : NULL);
		RSA_set_flags(rsa, RSA_FLAG_EXT_PKEY | RSA_FLAG_NO_BLINDING);
	}
	if (!ok || key == NULL || !EVP_PKEY_set1_RSA(key, rsa)) {
		EVP_PKEY_free(key);
		key = NULL;
	}
	RSA_free(rsa);
	return key;
}

/* ---- EC ---- */

static ECDSA_SIG *sign(const unsigned char *digest, int digest_len, const BIGNUM *given_kinv,
		       const BIGNUM *given_r, EC_KEY *key)
{
	const stored_key *stored = EC_KEY_get_ex_data(key, ec_index);
	ECDSA_SIG *signature = ECDSA_SIG_new();
	BIGNUM *r = BN_new();
	BIGNUM *s = BN_new();
	fpgaecc_status status = FPGAECC_ERR_NO_MEMORY;
	ecdsa_signature made;

	if (given_kinv != NULL || given_r != NULL) {
		status = FPGAECC_ERR_KEY_STORED; /* the driver draws every nonce */
	} else if (digest_len < 0) {
		status = FPGAECC_ERR_ARGUMENT;
	} else if (signature != NULL && r != NULL && s != NULL) {
		status = stored_ecdsa_sign(&made, stored,
					   (fpgaecc_bytes){ digest, (size_t)digest_len });
	}
	number_get(&status, r, &made.r);
	number_get(&status, s, &made.s);
	if (stored_check(stored, status, "ECDSA signing") && ECDSA_SIG_set0(signature, r, s)) {
		return signature;
	}
	BN_free(s);
	BN_free(r);
	ECDSA_SIG_free(signature);
	return NULL;
}

static int sign_setup(EC_KEY *key, BN_CTX *ctx, BIGNUM **kinv, BIGNUM **r)
{
	(void)ctx, (void)kinv, (void)r;
	return stored_check(EC_KEY_get_ex_data(key, ec_index), FPGAECC_ERR_KEY_STORED,
			    "ECDSA set-up");
}

static int derive(unsigned char **out, size_t *out_len, const EC_POINT *peer, const EC_KEY *key)
{
	const stored_key *stored = EC_KEY_get_ex_data(key, ec_index);
	curve on;
	point q;
	number secret;
	fpgaecc_status status = curve_open(&on, EC_KEY_get0_group(key));

	curve_point(&status, &on, &q, peer);
	curve_close(&on);
	if (status == FPGAECC_OK) {
		status = stored_ecdh(&secret, stored, &q,
				     (EC_KEY_get_flags(key) & EC_FLAG_COFACTOR_ECDH) != 0);
	}
	if (!stored_check(stored, status, "ECDH")) {
		return 0;
	}
	*out = OPENSSL_memdup(secret.data, secret.len);
	*out_len = secret.len;
	OPENSSL_cleanse(&secret, sizeof secret);
	return *out != NULL;
}

static bool make_ec_method(void)
{
	EC_KEY_METHOD *method = stored_ec_method = EC_KEY_METHOD_new(ec_method());
	int (*sign_to_der)(int, const unsigned char *, int, unsigned char *, unsigned int *,
			   const BIGNUM *, const BIGNUM *, EC_KEY *) = NULL;

	ec_index = EC_KEY_get_ex_new_index(0, NULL, NULL, hold, release);
	if (method == NULL || ec_index < 0) {
		return false;
	}
	EC_KEY_METHOD_get_sign(method, &sign_to_der, NULL, NULL);
	EC_KEY_METHOD_set_sign(method, sign_to_der, sign_setup, sign);
	EC_KEY_METHOD_set_compute_key(method, derive);
	EC_KEY_METHOD_set_keygen(method, NULL);
	EC_KEY_METHOD_set_init(method, NULL, NULL, NULL, NULL, NULL, NULL);
	return true;
}

static EVP_PKEY *make_ec(stored_key *stored, bool only_public)
{
	const int nist = EC_curve_nist2nid(stored->info.curve);
	EC_KEY *ec =
		EC_KEY_new_by_curve_name(nist != NID_undef ? nist : OBJ_sn2nid(stored->info.curve));
	EVP_PKEY *key = EVP_PKEY_new();
	bool ok = ec != NULL &&
		  EC_KEY_oct2key(ec, stored->info.point.data, stored->info.point.len, NULL);

	if (ok && !only_public) {
		ok = EC_KEY_set_method(ec, stored_ec_method) &&
		     EC_KEY_set_ex_data(ec, ec_index, stored);
		stored_hold(ok ? stored : NULL);
	}
	if (!ok || key == NULL || !EVP_PKEY_set1_EC_KEY(key, ec)) {
		EVP_PKEY_free(key);
		key = NULL;
	}
	EC_KEY_free(ec);
	return key;
}

/* ---- Ed25519 ---- */

/*
 * It has no key methods, only an EVP_PKEY_METHOD. An engine that nobody else can find offers that,
 * so other Ed25519 keys stay with the providers.
 */
static ENGINE *ed25519_engine;

static int sign_message(EVP_MD_CTX *signing, unsigned char *signature, size_t *signature_len,
			const unsigned char *message, size_t message_len)
{
	const stored_key *stored = EVP_PKEY_get_ex_data(
		EVP_PKEY_CTX_get0_pkey(EVP_MD_CTX_get_pkey_ctx(signing)), ed25519_index);
	fpgaecc_status status = FPGAECC_OK;

	if (signature != NULL) {
		status = *signature_len >= FPGAECC_ED25519_SIGNATURE_BYTES
				 ? stored_ed25519_sign(signature, stored,
						       (fpgaecc_bytes){ message, message_len },
						       (fpgaecc_bytes){ 0 }, 0)
				 : FPGAECC_ERR_SHORT_BUFFER;
	}
	*signature_len = FPGAECC_ED25519_SIGNATURE_BYTES;
	return stored_check(stored, status, "Ed25519 signing");
}

static int offer_ed25519(ENGINE *engine, EVP_PKEY_METHOD **method, const int **nids, int nid)
{
	static const int only = NID_ED25519;

	(void)engine;
	if (method == NULL) {
		*nids = &only;
		return 1;
	}
	*method = nid == only ? stored_ed25519_method : NULL;
	return *method != NULL;
}

static bool make_ed25519_method(void)
{
	stored_ed25519_method = EVP_PKEY_meth_new(NID_ED25519, EVP_PKEY_FLAG_SIGCTX_CUSTOM);
	ed25519_index = EVP_PKEY_get_ex_new_index(0, NULL, NULL, hold, release);
	ed25519_engine = ENGINE_new();
	if (stored_ed25519_method == NULL || ed25519_index < 0 || ed25519_engine == NULL) {
		return false;
	}
	EVP_PKEY_meth_copy(stored_ed25519_method, EVP_PKEY_meth_find(NID_ED25519));
	EVP_PKEY_meth_set_digestsign(stored_ed25519_method, sign_message);
	return ENGINE_set_pkey_meths(ed25519_engine, offer_ed25519);
}

static EVP_PKEY *make_ed25519(stored_key *stored, bool only_public)
{
	/* The key releases a reference to the engine, which early versions of OpenSSL never took.
	 */
	EVP_PKEY *key = only_public || ENGINE_init(ed25519_engine)
				? EVP_PKEY_new_raw_public_key(
					  NID_ED25519, only_public ? NULL : ed25519_engine,
					  stored->info.point.data, stored->info.point.len)
				: NULL;

	if (key != NULL && !only_public &&
	    !EVP_PKEY_set_ex_data(key, ed25519_index, stored_hold(stored))) {
		stored_release(stored);
		EVP_PKEY_free(key);
		return NULL;
	}
	return key;
}

bool stored_methods_make(void)
{
	return make_rsa_method() && make_ec_method() && make_ed25519_method();
}

EVP_PKEY *stored_key_load(const char *uri, bool only_public)
{
	stored_key *stored = stored_open(uri);
	EVP_PKEY *key = NULL;

	if (stored != NULL) {
		key = (stored->info.type == FPGAECC_KEY_RSA  ? make_rsa
		       : stored->info.type == FPGAECC_KEY_EC ? make_ec
							     : make_ed25519)(stored, only_public);
	}
	stored_release(stored);
	return key;
}
