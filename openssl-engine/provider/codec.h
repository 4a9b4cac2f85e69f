/* SPDX-License-Identifier: MIT */
/* Code shared by encoders and decoders. Each wraps software's, to work on this provider's keys. */
#ifndef PROVIDER_CODEC_H
#define PROVIDER_CODEC_H

#include "algorithm.h"

typedef struct codec {
	const algorithm *algorithm;
	void *software;	  /* created on first use: OpenSSL creates dozens of codecs to use one */
	char *properties; /* the program's property query, if OpenSSL passes it on */
} codec;

void *codec_new(const algorithm *which);
void codec_free(void *data);
int codec_set_params(void *data, const OSSL_PARAM params[]);
const OSSL_PARAM *codec_settable(const algorithm *which);
int codec_does_selection(const algorithm *which, int selection);

/* Returns software's context, creating it if needed, or NULL on failure. */
void *codec_software(codec *self);

#define DEFINE_CODEC_ENTRY_POINTS(OPERATION, slot)                                          \
	static void *new_##slot(void *owner)                                                \
	{                                                                                   \
		return codec_new(algorithm_in(owner, OSSL_OP_##OPERATION, slot));           \
	}                                                                                   \
	static const OSSL_PARAM *settable_##slot(void *owner)                               \
	{                                                                                   \
		return codec_settable(algorithm_in(owner, OSSL_OP_##OPERATION, slot));      \
	}                                                                                   \
	static int does_##slot(void *owner, int selection)                                  \
	{                                                                                   \
		return codec_does_selection(algorithm_in(owner, OSSL_OP_##OPERATION, slot), \
					    selection);                                     \
	}

#define CODEC_ENTRY_POINTS(OPERATION, slot)                                 \
	FUNCTION(OPERATION##_NEWCTX, new_##slot),                           \
		FUNCTION(OPERATION##_SETTABLE_CTX_PARAMS, settable_##slot), \
		FUNCTION(OPERATION##_DOES_SELECTION, does_##slot),

#endif
