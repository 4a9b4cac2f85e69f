/* SPDX-License-Identifier: MIT */
/* A step that signs and verifies with Ed25519, in each instance and each way of calling it. */
#include "differential.h"

#define SIXTY_FOUR "0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef"

static const char *const settings[] = {
	"instance:Ed25519",
	"instance:Ed25519ph",
	"instance:ED25519PH",
	"instance:Ed25519ph,context-string:label",
	"instance:Ed25519ctx",
	"instance:Ed25519ctx,context-string:label",
	("instance:Ed25519ctx,context-string:" SIXTY_FOUR SIXTY_FOUR SIXTY_FOUR),
	("instance:Ed25519ctx,context-string:" SIXTY_FOUR SIXTY_FOUR SIXTY_FOUR SIXTY_FOUR),
	"instance:Ed448",
	"instance:nonsense",
	"context-string:label",
	"context-string:",
};

/* A signer or a verifier. `hash` is NULL unless it was started by EVP_DigestSignInit(). */
typedef struct party {
	bool signs;
	EVP_MD_CTX *hash;
	EVP_PKEY_CTX *context;
} party;

static bool start_digest(party *p, EVP_PKEY *key)
{
	static unsigned char label[] = "label";
	const OSSL_PARAM given[] = {
		OSSL_PARAM_utf8_string("instance", "Ed25519ctx", 10),
		OSSL_PARAM_octet_string("context-string", label, sizeof label),
		OSSL_PARAM_END,
	};
	const char *digest = one_in(20) ? "SHA512" : NULL;
	const OSSL_PARAM *params = one_in(4) ? given : NULL;

	return TRY((p->signs ? EVP_DigestSignInit_ex : EVP_DigestVerifyInit_ex)(
		p->hash, &p->context, digest, library, query(), key, params));
}

static bool start(party *p, EVP_PKEY *key)
{
	if (!OPENSSL_VERSION_PREREQ(3, 4) || one_in(2)) {
		p->hash = EVP_MD_CTX_new();
		return start_digest(p, key);
	}
	bool ok = false;
#if OPENSSL_VERSION_PREREQ(3, 4)
	static const char *const names[] = { "ED25519", "ED25519ph", "ED25519ctx" };
	const char *name = PICK(names);
	const char *properties = query();
	EVP_SIGNATURE *algorithm = EVP_SIGNATURE_fetch(library, name, properties);

	printf("  %s\n", name);
	p->context = EVP_PKEY_CTX_new_from_pkey(library, key, properties);
	ok = one_in(2) ? TRY((p->signs ? EVP_PKEY_sign_message_init
				       : EVP_PKEY_verify_message_init)(p->context, algorithm, NULL))
		       : TRY((p->signs ? EVP_PKEY_sign_init_ex2
				       : EVP_PKEY_verify_init_ex2)(p->context, algorithm, NULL));
	EVP_SIGNATURE_free(algorithm);
#endif
	return ok;
}

static void finish(const party *p)
{
	if (p->hash != NULL) {
		EVP_MD_CTX_free(p->hash);
	} else {
		EVP_PKEY_CTX_free(p->context);
	}
}

/* Sets parameters, copies the context and restarts it, in any order. */
static bool vary(party *p)
{
	while (!one_in(3)) {
		const size_t how = below(6);
		party copy = { .signs = p->signs };

		if (how == 0 && p->hash != NULL) {
			if (!start_digest(p, NULL)) {
				return false;
			}
		} else if (how == 1) {
			copy.hash = p->hash != NULL ? EVP_MD_CTX_new() : NULL;
			(void)(p->hash != NULL && TRY(EVP_MD_CTX_copy_ex(copy.hash, p->hash)));
			copy.context = p->hash != NULL ? EVP_MD_CTX_get_pkey_ctx(copy.hash)
						       : EVP_PKEY_CTX_dup(p->context);
			finish(p);
			*p = copy;
		} else if (how == 2) {
			show_context(p->context);
		} else {
			set_one_of(settings, COUNT(settings),
				   EVP_PKEY_CTX_settable_params(p->context), set_context_params,
				   p->context);
		}
	}
	return true;
}

static int call(const party *p, unsigned char *signature, size_t *len, const bytes *input)
{
	if (p->hash != NULL) {
		return p->signs ? EVP_DigestSign(p->hash, signature, len, input->data, input->len)
				: EVP_DigestVerify(p->hash, signature, *len, input->data,
						   input->len);
	}
	return p->signs ? EVP_PKEY_sign(p->context, signature, len, input->data, input->len)
			: EVP_PKEY_verify(p->context, signature, *len, input->data, input->len);
}

static void use(const party *p, signed_input *made)
{
	bytes *signature = &made->signature;

	if (!p->signs) {
		if (one_in(4)) {
			spoil(one_in(2) ? &made->input : signature);
		}
		(void)TRY(call(p, signature->data, &signature->len, &made->input));
		return;
	}
	signature->len = 64;
	(void)(one_in(2) && TRY(call(p, NULL, &signature->len, &made->input)));
	signature->len = room_for(signature->len);
	if (TRY(call(p, signature->data, &signature->len, &made->input))) {
		show_bytes("signature", signature->data, signature->len);
	} else {
		signature->len = 64;
	}
}

/* The provider differs on purpose for a key whose halves do not match: see test_ed25519.py. */
static bool halves_differ(EVP_PKEY *key)
{
	EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_pkey(library, key, query());
	const bool differ =
		EVP_PKEY_private_check(context) > 0 && EVP_PKEY_pairwise_check(context) <= 0;

	ERR_clear_error();
	EVP_PKEY_CTX_free(context);
	return differ;
}

/* The verifier makes the signer's choices, so that most signatures are valid. */
void ed25519_signature(void)
{
	EVP_PKEY *key = key_of_type("ED25519");
	const uint64_t choices = below(SIZE_MAX);
	signed_input made = { 0 };

	if (key == NULL || !EVP_PKEY_is_a(key, "ED25519")) {
		return;
	}
	random_bytes(&made.input, one_in(2) ? 64 : below(300));
	for (int verifies = halves_differ(key); verifies < 2; verifies++) {
		party p = { .signs = !verifies };

		seed_choices(choices);
		if (start(&p, key) && vary(&p)) {
			use(&p, &made);
		}
		finish(&p);
	}
}
