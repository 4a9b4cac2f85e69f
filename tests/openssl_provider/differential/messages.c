/* SPDX-License-Identifier: MIT */
/* Steps that sign and verify messages, in any order of calls. */
#include "differential.h"

static struct message {
	EVP_MD_CTX *hash;
	EVP_PKEY_CTX *context; /* the hash's */
	bool signs;
	bytes so_far;
} messages[2];

static signed_input last;

static const char *const digests[] = { "SHA256", "SHA256",   "SHA2-256", "SHA384",   "SHA1",
				       "SHA512", "SHA3-256", "MD5",	 "nonsense", NULL };

/* Nonces differ, so the reference checks this signature, and makes the one that is kept. */
static void replace_ecdsa(EVP_PKEY_CTX *signer, signed_input *made)
{
	EVP_PKEY *key = reference_copy(EVP_PKEY_CTX_get0_pkey(signer));
	EVP_MD_CTX *hash = EVP_MD_CTX_new();
	bytes *signature = &made->signature;
	char name[80] = "";
	unsigned nonce_type = 0;
	OSSL_PARAM request[] = {
		OSSL_PARAM_utf8_string(OSSL_SIGNATURE_PARAM_DIGEST, name, sizeof name),
		OSSL_PARAM_uint("nonce-type", &nonce_type),
		OSSL_PARAM_END,
	};
	/* To ask the signer itself would bring a software context into being. */
	EVP_PKEY_CTX *copy = EVP_PKEY_CTX_dup(signer);

	if (EVP_PKEY_CTX_get_params(copy, request) > 0 && nonce_type != 0) {
		show_bytes("deterministic", signature->data, signature->len);
	}
	if (key != NULL &&
	    EVP_DigestVerifyInit_ex(hash, NULL, name, reference, NULL, key, NULL) > 0) {
		(void)TRY(EVP_DigestVerify(hash, signature->data, signature->len, made->input.data,
					   made->input.len));
	}
	EVP_MD_CTX_reset(hash);
	signature->len = MAX_BYTES;
	if (key == NULL ||
	    EVP_DigestSignInit_ex(hash, NULL, name, reference, NULL, key, NULL) <= 0 ||
	    !TRY(EVP_DigestSign(hash, signature->data, &signature->len, made->input.data,
				made->input.len))) {
		signature->len = 0;
	}
	ERR_clear_error();
	EVP_PKEY_CTX_free(copy);
	EVP_MD_CTX_free(hash);
	EVP_PKEY_free(key);
}

static void keep_signature(EVP_PKEY_CTX *signer, signed_input *made)
{
	if (EVP_PKEY_is_a(EVP_PKEY_CTX_get0_pkey(signer), "EC")) {
		replace_ecdsa(signer, made);
	}
	show_bytes("signature", made->signature.data, made->signature.len);
	last = *made;
}

/* The next part of a message: random for a signer, and the rest of the last one for a verifier. */
static void next_part(bytes *part, const struct message *m)
{
	part->len = 0;
	if (m->signs && m->so_far.len < MAX_BYTES / 2) {
		random_bytes(part, below(100));
	} else if (!m->signs && last.input.len > m->so_far.len) {
		part->len = last.input.len - m->so_far.len;
		memcpy(part->data, last.input.data + m->so_far.len, part->len);
	}
}

static void append(bytes *whole, const bytes *part)
{
	memcpy(whole->data + whole->len, part->data, part->len);
	whole->len += part->len;
}

static void update(struct message *m)
{
	bytes part;

	next_part(&part, m);
	if (TRY(m->signs ? EVP_DigestSignUpdate(m->hash, part.data, part.len)
			 : EVP_DigestVerifyUpdate(m->hash, part.data, part.len))) {
		append(&m->so_far, &part);
	}
}

static void finish(struct message *m)
{
	signed_input made = { .input = m->so_far };
	bytes *signature = &made.signature;

	if (!m->signs) {
		*signature = last.signature;
		if (one_in(4)) {
			spoil(signature);
		}
		(void)TRY(EVP_DigestVerifyFinal(m->hash, signature->data, signature->len));
		return;
	}
	signature->len = MAX_BYTES;
	if (one_in(2) && TRY(EVP_DigestSignFinal(m->hash, NULL, &signature->len))) {
		printf("  length %zu\n", signature->len);
		signature->len = room_for(signature->len);
	}
	if (TRY(EVP_DigestSignFinal(m->hash, signature->data, &signature->len))) {
		keep_signature(m->context, &made);
	}
}

static void configure(const struct message *m)
{
	set_one_of(signature_settings, signature_setting_count,
		   EVP_PKEY_CTX_settable_params(m->context), set_context_params, m->context);
}

static void forget(struct message *m)
{
	EVP_MD_CTX_free(m->hash);
	m->hash = NULL;
}

/* With no key, it starts the same context again. */
static bool begin(struct message *m, EVP_PKEY *key, const char *digest)
{
	printf("  %s with %s\n", m->signs ? "signing" : "verifying",
	       digest != NULL ? digest : "none");
	m->so_far.len = 0;
	if (!TRY((m->signs ? EVP_DigestSignInit_ex : EVP_DigestVerifyInit_ex)(
		    m->hash, &m->context, digest, library, query(), key, NULL))) {
		forget(m);
	}
	return m->hash != NULL;
}

void start_message(void)
{
	static const char *const types[] = { "EC", "EC", "RSA", "RSA", "RSA-PSS" };
	EVP_PKEY *key = key_of_type(PICK(types));
	const char *digest = PICK(digests);
	const uint64_t settings = below(SIZE_MAX);

	for (size_t i = 0; key != NULL && i < COUNT(messages); i++) {
		struct message *m = &messages[i];
		const uint64_t afterwards = below(SIZE_MAX);

		forget(m);
		*m = (struct message){ .hash = EVP_MD_CTX_new(), .signs = i == 0 };
		if (!begin(m, key, digest)) {
			return;
		}
		seed_choices(settings);
		while (one_in(3)) {
			configure(m);
		}
		seed_choices(afterwards);
		update(m);
		finish(m);
	}
}

void continue_message(void)
{
	struct message *m = &PICK(messages);
	EVP_MD_CTX *copy = NULL;

	if (m->hash == NULL) {
		return;
	}
	switch (below(7)) {
	case 0:
		configure(m);
		break;
	case 1:
		show_context(m->context);
		break;
	case 2:
		if (TRY(EVP_MD_CTX_copy_ex(copy = EVP_MD_CTX_new(), m->hash))) {
			EVP_MD_CTX_free(m->hash);
			m->hash = copy;
			m->context = EVP_MD_CTX_get_pkey_ctx(copy);
		} else {
			EVP_MD_CTX_free(copy);
		}
		break;
	case 3:
		begin(m, NULL, PICK(digests));
		break;
	case 4:
		update(m);
		break;
	default:
		finish(m);
	}
}

void free_messages(void)
{
	for (size_t i = 0; i < COUNT(messages); i++) {
		forget(&messages[i]);
	}
}

#if OPENSSL_VERSION_PREREQ(3, 4)
static void sign_named(EVP_PKEY_CTX *context, signed_input *made)
{
	bytes *signature = &made->signature;
	bytes part;

	for (size_t calls = 1 + below(3); calls > 0; calls--) {
		const size_t call = below(4);
		signed_input whole = *made;

		random_bytes(&part, below(60));
		signature->len =
			room_for((size_t)EVP_PKEY_get_size(EVP_PKEY_CTX_get0_pkey(context)));
		append(&whole.input, &part);
		if (call == 0 && TRY(EVP_PKEY_sign_message_update(context, part.data, part.len))) {
			made->input = whole.input;
		} else if (call == 1 && TRY(EVP_PKEY_sign_message_final(context, signature->data,
									&signature->len))) {
			keep_signature(context, made);
		} else if (call > 1 && TRY(EVP_PKEY_sign(context, signature->data, &signature->len,
							 part.data, part.len))) {
			made->input = whole.input;
			keep_signature(context, made);
		}
	}
}

static void verify_named(EVP_PKEY_CTX *context)
{
	signed_input given = last;
	const bytes *signature = &given.signature;

	if (one_in(4)) {
		spoil(one_in(2) ? &given.input : &given.signature);
	}
	if (one_in(2)) {
		(void)TRY(
			EVP_PKEY_verify_message_update(context, given.input.data, given.input.len));
		(void)(one_in(8) ||
		       TRY(EVP_PKEY_CTX_set_signature(context, signature->data, signature->len)));
		(void)TRY(EVP_PKEY_verify_message_final(context));
	}
	(void)TRY(EVP_PKEY_verify(context, signature->data, signature->len, given.input.data,
				  given.input.len));
}

/* An algorithm that names its digest, fetched by the program. */
void named_signature(void)
{
	static const char *const names[][2] = {
		{ "RSA", "RSA-SHA256" },  { "RSA", "RSA-SHA1" },      { "RSA", "RSA-SM3" },
		{ "EC", "ECDSA-SHA256" }, { "EC", "ECDSA-SHA3-384" }, { "EC", "ECDSA" },
	};
	const char *const *name = PICK(names);
	const char *properties = query();
	EVP_PKEY *key = key_of_type(name[0]);
	EVP_PKEY_CTX *context =
		key != NULL ? EVP_PKEY_CTX_new_from_pkey(library, key, properties) : NULL;
	EVP_SIGNATURE *algorithm = EVP_SIGNATURE_fetch(library, name[1], properties);
	signed_input made = { 0 };

	printf("  %s\n", name[1]);
	if (context != NULL && TRY(EVP_PKEY_sign_message_init(context, algorithm, NULL))) {
		show_context(context);
		sign_named(context, &made);
	}
	if (context != NULL && TRY(EVP_PKEY_verify_message_init(context, algorithm, NULL))) {
		verify_named(context);
	}
	EVP_SIGNATURE_free(algorithm);
	EVP_PKEY_CTX_free(context);
}
#else
void named_signature(void)
{
	start_message();
}
#endif
