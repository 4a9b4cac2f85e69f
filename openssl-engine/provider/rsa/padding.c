/* SPDX-License-Identifier: MIT */
/* What RSA's signatures, encryption and decryption share of RFC 8017. */
#include <limits.h>

#include <openssl/crypto.h>
#include <openssl/params.h>

#include "rsa.h"

bool rsa_mask(unsigned char *data, size_t len, fpgaecc_bytes seed, const EVP_MD *digest)
{
	unsigned char mask[NUMBER_MAX_BYTES];
	const bool ok = PKCS1_MGF1(mask, (long)len, seed.data, (long)seed.len, digest) == 0;

	for (size_t i = 0; ok && i < len; i++) {
		data[i] ^= mask[i];
	}
	OPENSSL_cleanse(mask, len);
	return ok;
}

bool oaep_open(oaep *o, context *self)
{
	void *label = NULL;
	OSSL_PARAM request[] = {
		OSSL_PARAM_octet_ptr(OSSL_ASYM_CIPHER_PARAM_OAEP_LABEL, &label, 0),
		OSSL_PARAM_END,
	};

	*o = (oaep){ 0 };
	if (!context_get_params(self, request) || request->return_size > INT_MAX) {
		return false;
	}
	o->label = (fpgaecc_bytes){ label, request->return_size };
	return context_get_digest(self, OSSL_ASYM_CIPHER_PARAM_OAEP_DIGEST, &o->digest) &&
	       context_get_digest(self, OSSL_ASYM_CIPHER_PARAM_MGF1_DIGEST, &o->mask_digest) &&
	       EVP_MD_get_size(o->digest) > 0 && EVP_MD_get_size(o->mask_digest) > 0 &&
	       ((EVP_MD_get_flags(o->digest) | EVP_MD_get_flags(o->mask_digest)) &
		EVP_MD_FLAG_XOF) == 0;
}

void oaep_close(oaep *o)
{
	EVP_MD_free(o->digest);
	EVP_MD_free(o->mask_digest);
}
