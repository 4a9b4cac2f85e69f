/* SPDX-License-Identifier: MIT */
/* Elliptic curves. */
#ifndef PROVIDER_EC_H
#define PROVIDER_EC_H

#include "provider/compact.h"

/* ---- curves.c ---- */

typedef struct ec_curve {
	named_group named; /* zeros if its parameters are explicit */
	EC_GROUP *group;
	curve curve;
	fpgaecc_status status; /* of opening that */
} ec_curve;

const named_group *ec_group_called(const algorithm *type, const char *name);

/* From a key's exported parameters. The caller frees it. */
ec_curve *ec_curve_new(const algorithm *type, const OSSL_PARAM params[]);

/* Takes a curve's first member. Ignores NULL. */
void ec_group_free(named_group *group);

/* ---- key.c ---- */

typedef struct ec_numbers {
	key_outline outline;
	const ec_curve *curve; /* NULL if the key has none */
	ec_curve *own_curve;   /* the same if it is explicit */
	bool cofactor;
	fpgaecc_bytes private_key; /* from number_keep() */
	point public_key;
} ec_numbers;

extern const compact_form ec_compact_form;

void *ec_read_numbers(const key *source);
void ec_free_numbers(void *numbers);

/* Imports the numbers' public and private keys, with these parameters, into software's object. */
bool ec_import_values(const algorithm *type, void *software, const OSSL_PARAM domain[],
		      const ec_numbers *values);

/* The seed of a key's curve. A named curve may have lost its own, or been given another. */
typedef struct ec_seed {
	size_t len;
	unsigned char data[NUMBER_MAX_BYTES];
} ec_seed;

bool ec_read_seed(ec_seed *seed, const key *source);

bool ec_public_is_on_curve(const ec_numbers *numbers);

/* ---- generation.c ---- */

fpgaecc_status ec_generate(generation *self, key **fresh);

/* Software's generator keeps the curve of its first key, whatever name it is given later. */
void ec_keep_first_curve(generation *self, key *fresh);

/* ---- operations.c ---- */

/* The room that software asks for: that of a signature with the order as both r and s. */
size_t ec_signature_size(const ec_numbers *signer);

#endif
