/* SPDX-License-Identifier: MIT */
/*
 * Decodes a reference file: a PEM block that holds a key's URI as a DER UTF8String. OpenSSL's file
 * loader wants PEM turned into DER first, so there is a decoder for each of the two steps. One that
 * finds something else returns 1, and OpenSSL tries the next.
 */
#include <stdio.h>
#include <string.h>

#include <openssl/core_object.h>
#include <openssl/param_build.h>
#include <openssl/pem.h>

#include "offload/errors.h"
#include "stored.h"

#define BEGIN_LINE "-----BEGIN FPGAECC PRIVATE KEY-----"
#define END_LINE "-----END "
#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define STRUCTURE "fpgaecc"

enum {
	HEADER_BYTES = 2, /* the tag, and a length below 128 */
	MAX_URI = 127,
	MAX_PEM = 1024
};

/* ---- The key ---- */

static const char *type_name(const stored_key *stored)
{
	return stored->info.type == FPGAECC_KEY_RSA  ? "RSA"
	       : stored->info.type == FPGAECC_KEY_EC ? "EC"
						     : "ED25519";
}

static bool push_public_part(OSSL_PARAM_BLD *list, const fpgaecc_stored_key_info *info, BIGNUM *n,
			     BIGNUM *e)
{
	if (info->type == FPGAECC_KEY_RSA) {
		return BN_bin2bn(info->n.data, (int)info->n.len, n) != NULL &&
		       BN_bin2bn(info->e.data, (int)info->e.len, e) != NULL &&
		       OSSL_PARAM_BLD_push_BN(list, OSSL_PKEY_PARAM_RSA_N, n) &&
		       OSSL_PARAM_BLD_push_BN(list, OSSL_PKEY_PARAM_RSA_E, e);
	}
	return (info->curve == NULL || OSSL_PARAM_BLD_push_utf8_string(
					       list, OSSL_PKEY_PARAM_GROUP_NAME, info->curve, 0)) &&
	       OSSL_PARAM_BLD_push_octet_string(list, OSSL_PKEY_PARAM_PUB_KEY, info->point.data,
						info->point.len);
}

static key *public_key_of(const provider *owner, const stored_key *stored)
{
	const algorithm *type = algorithm_called(owner, OSSL_OP_KEYMGMT, type_name(stored));
	OSSL_PARAM_BLD *list = OSSL_PARAM_BLD_new();
	BIGNUM *n = BN_new();
	BIGNUM *e = BN_new();
	OSSL_PARAM *params = list != NULL && n != NULL && e != NULL &&
					     push_public_part(list, &stored->info, n, e)
				     ? OSSL_PARAM_BLD_to_param(list)
				     : NULL;
	void *software = params != NULL ? software_import(type, EVP_PKEY_PUBLIC_KEY, params) : NULL;

	OSSL_PARAM_free(params);
	BN_free(e);
	BN_free(n);
	OSSL_PARAM_BLD_free(list);
	return key_wrap(type, software);
}

static int deliver_key(const provider *owner, const char *uri, bool only_public,
		       OSSL_CALLBACK *deliver, void *recipient)
{
	stored_key *stored = stored_open(uri);
	key *made = stored != NULL ? public_key_of(owner, stored) : NULL;
	int ok = 0;

	if (made != NULL) {
		made->stored = only_public ? NULL : stored_hold(stored);
		ok = key_deliver(made, type_name(stored), deliver, recipient);
	}
	key_release(made);
	stored_release(stored);
	return ok;
}

/* ---- The decoders ---- */

/* They have no state, so the provider serves as their context. */
static void *create(void *owner)
{
	return owner;
}

static void destroy(void *owner)
{
	(void)owner;
}

static int does_selection(void *owner, int selection)
{
	(void)owner;
	return selection == 0 || (selection & OSSL_KEYMGMT_SELECT_KEYPAIR) != 0;
}

static bool parse(char uri[MAX_URI + 1], const unsigned char *der, size_t len)
{
	if (len <= HEADER_BYTES || len > HEADER_BYTES + MAX_URI || der[0] != V_ASN1_UTF8STRING ||
	    der[1] != len - HEADER_BYTES) {
		return false;
	}
	memcpy(uri, der + HEADER_BYTES, der[1]);
	uri[der[1]] = '\0';
	return strlen(uri) == der[1] && strncmp(uri, STORED_SCHEME ":", sizeof STORED_SCHEME) == 0;
}

/*
 * Reads to the end of one block, which is where OpenSSL's PEM functions look for the next. Keeps
 * it only if it is a reference, since another may be secret.
 */
static void read_block(char text[MAX_PEM], const provider *owner, OSSL_CORE_BIO *in)
{
	OSSL_FUNC_BIO_gets_fn *read_line =
		OSSL_FUNC_BIO_gets(dispatch_entry(owner->core, OSSL_FUNC_BIO_GETS));
	char line[256] = "";

	text[0] = '\0';
	while (strncmp(line, END_LINE, strlen(END_LINE)) != 0 &&
	       read_line(in, line, sizeof line) > 0) {
		const char *start = line + strspn(line, BYTE_ORDER_MARK);

		if (text[0] != '\0' || strncmp(start, BEGIN_LINE, strlen(BEGIN_LINE)) == 0) {
			OPENSSL_strlcat(text, line, MAX_PEM);
		}
	}
	OPENSSL_cleanse(line, sizeof line);
}

/* The key's type decides which decoder gets the DER. */
int reference_deliver(const char *uri, OSSL_CALLBACK *deliver, void *recipient)
{
	stored_key *stored = stored_open(uri);
	char der[HEADER_BYTES + MAX_URI] = { V_ASN1_UTF8STRING };
	int object_type = OSSL_OBJECT_PKEY;

	if (stored == NULL) {
		return 0;
	}
	der[1] =
		(char)snprintf(der + HEADER_BYTES, MAX_URI, STORED_SCHEME ":%s", stored->info.name);
	const OSSL_PARAM object[] = {
		OSSL_PARAM_int(OSSL_OBJECT_PARAM_TYPE, &object_type),
		OSSL_PARAM_construct_utf8_string(OSSL_OBJECT_PARAM_DATA_TYPE,
						 (char *)type_name(stored), 0),
		OSSL_PARAM_construct_utf8_string(OSSL_OBJECT_PARAM_DATA_STRUCTURE, STRUCTURE, 0),
		OSSL_PARAM_octet_string(OSSL_OBJECT_PARAM_DATA, der, HEADER_BYTES + (size_t)der[1]),
		OSSL_PARAM_END,
	};
	stored_release(stored);
	return deliver(object, recipient);
}

static int decode_pem(void *owner, OSSL_CORE_BIO *in, int selection, OSSL_CALLBACK *deliver,
		      void *recipient, OSSL_PASSPHRASE_CALLBACK *ask, void *argument)
{
	char text[MAX_PEM];
	char uri[MAX_URI + 1];
	char *label = NULL;
	char *headers = NULL;
	unsigned char *der = NULL;
	long len = 0;

	(void)ask, (void)argument;
	read_block(text, owner, in);
	if (text[0] == '\0' || !does_selection(owner, selection)) {
		return 1;
	}
	BIO *block = BIO_new_mem_buf(text, -1);
	const bool is_valid = block != NULL && PEM_read_bio(block, &label, &headers, &der, &len) &&
			      parse(uri, der, (size_t)len);

	OPENSSL_free(der);
	OPENSSL_free(headers);
	OPENSSL_free(label);
	BIO_free(block);
	if (!is_valid) {
		offload_raise(OFFLOAD_REASON_FAILED, "the reference file names no stored key");
	}
	return is_valid && reference_deliver(uri, deliver, recipient);
}

static int decode_der(void *data, OSSL_CORE_BIO *in, int selection, OSSL_CALLBACK *deliver,
		      void *recipient, OSSL_PASSPHRASE_CALLBACK *ask, void *argument)
{
	const provider *owner = data;
	OSSL_FUNC_BIO_read_ex_fn *read_bytes =
		OSSL_FUNC_BIO_read_ex(dispatch_entry(owner->core, OSSL_FUNC_BIO_READ_EX));
	const bool only_public =
		selection != 0 && (selection & OSSL_KEYMGMT_SELECT_PRIVATE_KEY) == 0;
	unsigned char der[HEADER_BYTES + MAX_URI];
	char uri[MAX_URI + 1];
	size_t len = 0;

	(void)ask, (void)argument;
	/* Any other key is not read past its first byte. */
	if (!read_bytes(in, der, 1, &len) || der[0] != V_ASN1_UTF8STRING ||
	    !read_bytes(in, der + 1, sizeof der - 1, &len) || !parse(uri, der, 1 + len)) {
		return 1;
	}
	return deliver_key(owner, uri, only_public, deliver, recipient);
}

static const OSSL_DISPATCH pem_functions[] = {
	FUNCTION(DECODER_NEWCTX, create),
	FUNCTION(DECODER_FREECTX, destroy),
	FUNCTION(DECODER_DECODE, decode_pem),
	{ 0, NULL },
};

static const OSSL_DISPATCH der_functions[] = {
	FUNCTION(DECODER_NEWCTX, create),
	FUNCTION(DECODER_FREECTX, destroy),
	FUNCTION(DECODER_DOES_SELECTION, does_selection),
	FUNCTION(DECODER_DECODE, decode_der),
	{ 0, NULL },
};

#define FROM_DER OWN_PROPERTY ",input=der,structure=" STRUCTURE

const OSSL_ALGORITHM reference_decoders[REFERENCE_DECODER_COUNT] = {
	{ "DER", OWN_PROPERTY ",input=pem", pem_functions, NULL },
	{ "RSA", FROM_DER, der_functions, NULL },
	{ "EC", FROM_DER, der_functions, NULL },
	{ "ED25519", FROM_DER, der_functions, NULL },
};
