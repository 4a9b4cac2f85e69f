/* SPDX-License-Identifier: MIT */
/*
 * Writes and prints this provider's keys. Software's encoders would do that too, but from an
 * exported copy, which does not hold all that the key does.
 */
#include "codec.h"
#include "key.h"

/* With no import_object function, OpenSSL offers an encoder only its own provider's keys. */
static int encode(void *data, OSSL_CORE_BIO *out, const void *object, const OSSL_PARAM abstract[],
		  int selection, OSSL_PASSPHRASE_CALLBACK *ask, void *argument)
{
	codec *self = data;
	const void *software = object != NULL ? key_software((key *)object) : NULL;

	return codec_software(self) != NULL &&
	       (object == NULL || (software != NULL && key_may_be_read(object, selection))) &&
	       SOFTWARE(self->algorithm, encoder_encode, ENCODER_ENCODE)(
		       self->software, out, software, abstract, selection, ask, argument);
}

#define DEFINE_ENTRY_POINTS(slot) DEFINE_CODEC_ENTRY_POINTS(ENCODER, slot)
#define ENTRY_POINTS(slot) CODEC_ENTRY_POINTS(ENCODER, slot)

FOR_112_SLOTS(DEFINE_ENTRY_POINTS)
static const OSSL_DISPATCH entry_points[] = { FOR_112_SLOTS(ENTRY_POINTS) };

static const OSSL_DISPATCH functions[] = {
	FUNCTION(ENCODER_FREECTX, codec_free),
	FUNCTION(ENCODER_SET_CTX_PARAMS, codec_set_params),
	FUNCTION(ENCODER_ENCODE, encode),
	{ 0, NULL },
};

DEFINE_INTERFACE(encoder_interface, ENCODER, 112);
