/* SPDX-License-Identifier: MIT */
/*
 * A seed that the program has given for one operation, in place of random bytes. Software checks it
 * and keeps a copy, but that cannot be read back.
 */
#ifndef PROVIDER_SEED_H
#define PROVIDER_SEED_H

#include <stdbool.h>
#include <string.h>

#include <fpgaecc.h>
#include <openssl/crypto.h>
#include <openssl/params.h>

typedef struct given_seed {
	size_t len; /* 0 if there is none */
	uint8_t bytes[FPGAECC_MLKEM_SEED_BYTES];
} given_seed;

static inline void seed_wipe(given_seed *self)
{
	explicit_bzero(self, sizeof *self);
}

/* Call this after passing `params` to software. Like software, keeps no seed if it is rejected. */
static inline void seed_note(given_seed *self, const OSSL_PARAM params[], const char *name,
			     bool accepted)
{
	const OSSL_PARAM *param = OSSL_PARAM_locate_const(params, name);
	void *bytes = self->bytes;

	if (param != NULL &&
	    (!accepted || param->data_type != OSSL_PARAM_OCTET_STRING ||
	     param->data_size > sizeof self->bytes ||
	     !OSSL_PARAM_get_octet_string(param, &bytes, sizeof self->bytes, &self->len))) {
		seed_wipe(self);
	}
}

#endif
