/* SPDX-License-Identifier: MIT */
/* Steps with an EVP_PKEY_CTX. A few stay alive, so later steps find them in any state. */
#include <openssl/rsa.h>

#include "differential.h"

typedef enum action {
	SIGN,
	VERIFY,
	RECOVER,
	ENCRYPT,
	DECRYPT,
	DERIVE,
	ENCAPSULATE,
	DECAPSULATE
} action;

static struct operation {
	EVP_PKEY_CTX *context;
	action action;
} operations[3];

const char *const signature_settings[] = {
	"digest:SHA1",
	"digest:SHA256",
	"digest:SHA2-256",
	"digest:SHA3-224",
	"digest:MD5-SHA1",
	"digest:RIPEMD160",
	"digest:SM3",
	"digest:SHAKE128",
	"digest:nonsense",
	"digest:SHA256,properties:provider=default",
	"digest:SHA256,properties:provider=nonsense",
	"digest:SHA1,pad-mode:pss",
	"digest:SHA256,pad-mode:pss,saltlen:digest",
	"digest:SHA256,pad-mode:pss,saltlen:max,mgf1-digest:SHA1",
	"pad-mode:pss",
	"pad-mode:pss,saltlen:0",
	"pad-mode:pss,saltlen:auto",
	"pad-mode:pss,saltlen:70",
	"pad-mode:pkcs1",
	"pad-mode:none",
	"pad-mode:x931",
	"pad-mode:oaep",
	"saltlen:8",
	"saltlen:auto-digestmax",
	"mgf1-digest:SHA384",
	"size:20",
	"nonce-type:1",
	"digest:SHA256,nonce-type:1",
};
const size_t signature_setting_count = COUNT(signature_settings);

static const char *const cipher_settings[] = {
	"pad-mode:oaep",
	"pad-mode:oaep,digest:SHA224",
	"pad-mode:oaep,mgf1-digest:SHA256",
	"pad-mode:oaep,oaep-label:label",
	"pad-mode:oaep,digest:SHA512",
	"pad-mode:none",
	"pad-mode:pkcs1",
	"pad-mode:x931",
	"implicit-rejection:0",
	"tls-client-version:771",
	"tls-client-version:771,tls-negotiated-version:769",
};

static const char *const exchange_settings[] = {
	"ecdh-cofactor-mode:1",
	"ecdh-cofactor-mode:0",
	"ecdh-cofactor-mode:-1",
	"ecdh-cofactor-mode:2",
	"pad:1",
	"pad:0",
	"kdf-type:X963KDF,kdf-digest:SHA256,kdf-outlen:40",
	"kdf-type:X963KDF,kdf-digest:SHA1,kdf-outlen:9,kdf-ukm:material",
	"kdf-type:X963KDF,kdf-digest:SHA1",
	"kdf-type:X942KDF-ASN1,kdf-digest:SHA256,kdf-outlen:16,cekalg:AES-128-WRAP",
	"kdf-type:X942KDF-ASN1,kdf-digest:SHA1,kdf-outlen:24,cekalg:AES-192-WRAP,kdf-ukm:material",
	"kdf-outlen:0",
	"kdf-type:",
};

static const char *const kem_settings[] = { "operation:RSASVE", "operation:RSASVE",
					    "operation:DHKEM", "operation:nonsense" };
static const char *const mlkem_settings[] = { "ikme:0123456789abcdef0123456789abcdef", "ikme:short",
					      "operation:nonsense" };

/* What was last signed, encrypted or encapsulated, and the result. */
static signed_input last;

int set_context_params(void *context, const OSSL_PARAM params[])
{
	return EVP_PKEY_CTX_set_params(context, params);
}

static int get_context_params(void *context, OSSL_PARAM params[])
{
	return EVP_PKEY_CTX_get_params(context, params);
}

void show_context(EVP_PKEY_CTX *context)
{
	show_names("settable", EVP_PKEY_CTX_settable_params(context));
	show_gettable(EVP_PKEY_CTX_gettable_params(context), get_context_params, context);
}

void spoil(bytes *value)
{
	const size_t how = below(4);

	printf("  spoilt in way %zu\n", how);
	if (value->len == 0 || how == 0) {
		value->data[value->len++] = 0;
	} else if (how == 1) {
		value->len--;
	} else if (how == 2) {
		value->data[0] = 0xff;
	} else {
		value->data[value->len - 1] ^= 1;
	}
}

size_t room_for(size_t needed)
{
	return one_in(10) && needed > 0		 ? needed - 1
	       : one_in(2) && needed < MAX_BYTES ? needed
						 : MAX_BYTES;
}

static void configure(const struct operation *o)
{
	const OSSL_PARAM *settable = EVP_PKEY_CTX_settable_params(o->context);

	if (o->action <= RECOVER) {
		set_one_of(signature_settings, signature_setting_count, settable,
			   set_context_params, o->context);
	} else if (o->action == DECRYPT && one_in(4)) {
		(void)TRY(EVP_PKEY_CTX_set_rsa_padding(o->context, RSA_PKCS1_WITH_TLS_PADDING));
		set_one_of(cipher_settings + COUNT(cipher_settings) - 2, 2, settable,
			   set_context_params, o->context);
	} else if (o->action <= DECRYPT) {
		set_one_of(cipher_settings, COUNT(cipher_settings), settable, set_context_params,
			   o->context);
	} else if (o->action == DERIVE) {
		set_one_of(exchange_settings, COUNT(exchange_settings), settable,
			   set_context_params, o->context);
	} else if (only_mlkem) {
		set_one_of(mlkem_settings, COUNT(mlkem_settings), settable, set_context_params,
			   o->context);
	} else {
		set_one_of(kem_settings, COUNT(kem_settings), settable, set_context_params,
			   o->context);
	}
}

static bool begin(const struct operation *o)
{
	static int (*const inits[])(EVP_PKEY_CTX *, const OSSL_PARAM[]) = {
		EVP_PKEY_sign_init_ex,		 EVP_PKEY_verify_init_ex,
		EVP_PKEY_verify_recover_init_ex, EVP_PKEY_encrypt_init_ex,
		EVP_PKEY_decrypt_init_ex,	 EVP_PKEY_derive_init_ex,
		EVP_PKEY_encapsulate_init,	 EVP_PKEY_decapsulate_init,
	};

	printf("  action %d\n", o->action);
	return TRY(inits[o->action](o->context, NULL));
}

/* Mostly of a length that suits the context. */
static void make_input(bytes *input, const struct operation *o)
{
	const size_t size = (size_t)EVP_PKEY_get_size(EVP_PKEY_CTX_get0_pkey(o->context));
	const size_t lengths[] = { 20, 32, 48, 48, size, size - 11, size - 10, 1, 0 };
	const EVP_MD *digest = NULL;
	size_t len = PICK(lengths) % MAX_BYTES;

	if (o->action == SIGN && !one_in(8) &&
	    EVP_PKEY_CTX_get_signature_md(o->context, &digest) > 0 && digest != NULL) {
		len = (size_t)EVP_MD_get_size(digest);
	}
	ERR_clear_error();
	random_bytes(input, len);
	/* The start of a premaster secret, which is also below any modulus of whole bytes. */
	if (len > 1 && !one_in(6)) {
		input->data[0] = 3;
		input->data[1] = one_in(2) ? 3 : 1;
	}
}

typedef int transform(EVP_PKEY_CTX *, unsigned char *, size_t *, const unsigned char *, size_t);

/* `room` is NULL unless this OpenSSL is sure to mind a short buffer. */
static bool apply(transform *function, EVP_PKEY_CTX *context, bytes *out, const bytes *in,
		  size_t (*room)(size_t))
{
	out->len = MAX_BYTES;
	if (TRY(function(context, NULL, &out->len, in->data, in->len))) {
		printf("  length %zu\n", out->len);
	}
	out->len = room != NULL ? room(out->len) : out->len;
	return TRY(function(context, out->data, &out->len, in->data, in->len));
}

/* Nonces differ, so the reference checks this signature, and makes the one that is kept. */
static void replace_ecdsa(EVP_PKEY_CTX *signer, signed_input *made)
{
	EVP_PKEY *key = reference_copy(EVP_PKEY_CTX_get0_pkey(signer));
	EVP_PKEY_CTX *context =
		key != NULL ? EVP_PKEY_CTX_new_from_pkey(reference, key, NULL) : NULL;
	unsigned nonce_type = 0;
	OSSL_PARAM request[] = { OSSL_PARAM_uint("nonce-type", &nonce_type), OSSL_PARAM_END };

	if (EVP_PKEY_CTX_get_params(signer, request) > 0 && nonce_type != 0) {
		show_bytes("deterministic", made->signature.data, made->signature.len);
	}
	if (context != NULL && EVP_PKEY_verify_init(context) > 0) {
		(void)TRY(EVP_PKEY_verify(context, made->signature.data, made->signature.len,
					  made->input.data, made->input.len));
	}
	made->signature.len = MAX_BYTES;
	if (context == NULL || EVP_PKEY_sign_init(context) <= 0 ||
	    !TRY(EVP_PKEY_sign(context, made->signature.data, &made->signature.len,
			       made->input.data, made->input.len))) {
		made->signature.len = 0;
	}
	ERR_clear_error();
	EVP_PKEY_CTX_free(context);
	EVP_PKEY_free(key);
}

static void produce(const struct operation *o)
{
	signed_input made;

	make_input(&made.input, o);
	if (!apply(o->action == SIGN ? EVP_PKEY_sign : EVP_PKEY_encrypt, o->context,
		   &made.signature, &made.input, o->action == SIGN ? room_for : NULL)) {
		return;
	}
	if (EVP_PKEY_is_a(EVP_PKEY_CTX_get0_pkey(o->context), "EC")) {
		replace_ecdsa(o->context, &made);
	}
	show_bytes("result", made.signature.data, made.signature.len);
	last = made;
}

static void consume(const struct operation *o)
{
	signed_input given = last;
	bytes out;

	if (one_in(4)) {
		spoil(one_in(3) ? &given.input : &given.signature);
	}
	if (o->action == VERIFY) {
		(void)TRY(EVP_PKEY_verify(o->context, given.signature.data, given.signature.len,
					  given.input.data, given.input.len));
		return;
	}
	transform *function = o->action == RECOVER   ? EVP_PKEY_verify_recover
			      : o->action == DECRYPT ? EVP_PKEY_decrypt
						     : EVP_PKEY_decapsulate;
	if (apply(function, o->context, &out, &given.signature,
		  o->action == DECRYPT || only_mlkem ? room_for : NULL)) {
		show_bytes("result", out.data, out.len);
	}
}

static void derive(const struct operation *o)
{
	bytes secret = { 0 };

	if (!one_in(4)) {
		EVP_PKEY *peer = peer_for(EVP_PKEY_CTX_get0_pkey(o->context));
		/* Given a P-256 peer with no point, OpenSSL computes with whatever is on its stack.
		 */
		const bool check =
			one_in(2) || (EVP_PKEY_get_bits(peer) == 256 && !has_public_value(peer));

		(void)TRY(EVP_PKEY_derive_set_peer_ex(o->context, peer, check));
	}
	if (TRY(EVP_PKEY_derive(o->context, NULL, &secret.len))) {
		printf("  length %zu\n", secret.len);
	}
	secret.len = room_for(secret.len);
	if (TRY(EVP_PKEY_derive(o->context, secret.data, &secret.len))) {
		show_bytes("secret", secret.data, secret.len);
	}
}

static void encapsulate(const struct operation *o)
{
	signed_input made = { .input.len = MAX_BYTES, .signature.len = MAX_BYTES };

	if (only_mlkem && TRY(EVP_PKEY_encapsulate(o->context, NULL, &made.signature.len, NULL,
						   &made.input.len))) {
		printf("  lengths %zu, %zu\n", made.signature.len, made.input.len);
		made.signature.len = room_for(made.signature.len);
		made.input.len = room_for(made.input.len);
	}
	if (TRY(EVP_PKEY_encapsulate(o->context, made.signature.data, &made.signature.len,
				     made.input.data, &made.input.len))) {
		show_bytes("result", made.signature.data, made.signature.len);
		show_bytes("secret", made.input.data, made.input.len);
		last = made;
	}
}

static void run(const struct operation *o)
{
	if (o->action == SIGN || o->action == ENCRYPT) {
		produce(o);
	} else if (o->action == DERIVE) {
		derive(o);
	} else if (o->action == ENCAPSULATE) {
		encapsulate(o);
	} else {
		consume(o);
	}
}

/* The same choices give the two directions of an operation the same settings. */
static bool begin_with(struct operation *o, action what, uint64_t settings)
{
	const uint64_t afterwards = below(SIZE_MAX);

	o->action = what;
	const bool ok = begin(o);
	seed_choices(settings);
	for (size_t count = below(3) + (what >= ENCAPSULATE && !only_mlkem); ok && count > 0;
	     count--) {
		configure(o);
	}
	seed_choices(afterwards);
	if (!ok) {
		EVP_PKEY_CTX_free(o->context);
		o->context = NULL;
	}
	return ok;
}

void start_operation(void)
{
	static const struct plan {
		const char *type;
		action first, second;
	} plans[] = {
		{ "EC", SIGN, VERIFY },	      { "RSA", SIGN, VERIFY },
		{ "RSA", SIGN, VERIFY },      { "RSA-PSS", SIGN, VERIFY },
		{ "RSA", SIGN, RECOVER },     { "RSA", ENCRYPT, DECRYPT },
		{ "RSA", ENCRYPT, DECRYPT },  { "RSA", ENCAPSULATE, DECAPSULATE },
		{ "EC", DERIVE, DERIVE },     { "EC", DERIVE, DERIVE },
		{ "DH", DERIVE, DERIVE },     { "DHX", DERIVE, DERIVE },
		{ "X25519", DERIVE, DERIVE }, { "X25519", ENCAPSULATE, DECAPSULATE },
	};
	static const struct plan any_kem = { NULL, ENCAPSULATE, DECAPSULATE };
	const struct plan *plan = only_mlkem ? &any_kem : &PICK(plans);
	const uint64_t settings = below(SIZE_MAX);
	struct operation *o = &PICK(operations);
	EVP_PKEY *key = key_of_type(plan->type);

	if (key == NULL) {
		return;
	}
	EVP_PKEY_CTX_free(o->context);
	o->context = EVP_PKEY_CTX_new_from_pkey(library, key, query());
	if (TRY(o->context != NULL) && begin_with(o, plan->first, settings)) {
		run(o);
		if (plan->second != plan->first && !one_in(5) &&
		    begin_with(o, plan->second, settings + one_in(5))) {
			run(o);
		}
	}
}

void continue_operation(void)
{
	struct operation *o = &PICK(operations);
	EVP_PKEY_CTX *copy = NULL;

	if (o->context == NULL) {
		return;
	}
	switch (below(6)) {
	case 0:
		configure(o);
		break;
	case 1:
		show_context(o->context);
		break;
	case 2:
		if (TRY((copy = EVP_PKEY_CTX_dup(o->context)) != NULL)) {
			EVP_PKEY_CTX_free(o->context);
			o->context = copy;
		}
		break;
	default:
		run(o);
	}
}

void free_operations(void)
{
	for (size_t i = 0; i < COUNT(operations); i++) {
		EVP_PKEY_CTX_free(operations[i].context);
	}
}
