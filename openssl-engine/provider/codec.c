/* SPDX-License-Identifier: MIT */
#include "codec.h"

#include <openssl/crypto.h>
#include <openssl/params.h>

_Static_assert(OSSL_FUNC_ENCODER_NEWCTX == OSSL_FUNC_DECODER_NEWCTX &&
		       OSSL_FUNC_ENCODER_FREECTX == OSSL_FUNC_DECODER_FREECTX &&
		       OSSL_FUNC_ENCODER_SET_CTX_PARAMS == OSSL_FUNC_DECODER_SET_CTX_PARAMS &&
		       OSSL_FUNC_ENCODER_SETTABLE_CTX_PARAMS ==
			       OSSL_FUNC_DECODER_SETTABLE_CTX_PARAMS &&
		       OSSL_FUNC_ENCODER_DOES_SELECTION == OSSL_FUNC_DECODER_DOES_SELECTION,
	       "an encoder's numbers and types serve for a decoder");

void *codec_new(const algorithm *which)
{
	codec *self = OPENSSL_zalloc(sizeof *self);

	if (self != NULL) {
		self->algorithm = which;
	}
	return self;
}

void codec_free(void *data)
{
	codec *self = data;

	if (self == NULL) {
		return;
	}
	if (self->software != NULL) {
		SOFTWARE(self->algorithm, encoder_freectx, ENCODER_FREECTX)(self->software);
	}
	OPENSSL_free(self->properties);
	OPENSSL_free(self);
}

void *codec_software(codec *self)
{
	if (self->software == NULL && require_software_context(self->algorithm) != NULL) {
		self->software = SOFTWARE(self->algorithm, encoder_newctx,
					  ENCODER_NEWCTX)(software_context(self->algorithm));
	}
	return self->software;
}

int codec_set_params(void *data, const OSSL_PARAM params[])
{
	codec *self = data;
	const OSSL_PARAM *query = OSSL_PARAM_locate_const(params, OSSL_DECODER_PARAM_PROPERTIES);

	if (codec_software(self) == NULL ||
	    !SOFTWARE(self->algorithm, encoder_set_ctx_params,
		      ENCODER_SET_CTX_PARAMS)(self->software, params)) {
		return 0;
	}
	if (query != NULL && query->data != NULL) {
		OPENSSL_free(self->properties);
		self->properties = NULL;
		return OSSL_PARAM_get_utf8_string(query, &self->properties, 0);
	}
	return 1;
}

const OSSL_PARAM *codec_settable(const algorithm *which)
{
	return SOFTWARE(which, encoder_settable_ctx_params,
			ENCODER_SETTABLE_CTX_PARAMS)(software_context(which));
}

int codec_does_selection(const algorithm *which, int selection)
{
	void *software = software_context(which);

	return software != NULL &&
	       SOFTWARE(which, encoder_does_selection, ENCODER_DOES_SELECTION)(software, selection);
}
