/* SPDX-License-Identifier: MIT */
/*
 * The two ways to load a stored key: by its URI, and from a reference file. The result is an
 * ordinary key of this provider whose software object holds only the public part.
 */
#ifndef PROVIDER_STORED_H
#define PROVIDER_STORED_H

#include "provider/key.h"

/* ---- loader.c ---- */

extern const OSSL_ALGORITHM stored_loaders[];

/* ---- reference.c ---- */

enum {
	REFERENCE_DECODER_COUNT = 4
};

extern const OSSL_ALGORITHM reference_decoders[REFERENCE_DECODER_COUNT];

/* Passes a DER-encoded key reference to a loader's or decoder's callback, if the key opens. */
int reference_deliver(const char *uri, OSSL_CALLBACK *deliver, void *recipient);

#endif
