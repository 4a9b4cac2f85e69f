/* SPDX-License-Identifier: MIT */
/* Key generation. The device computes the public keys of EC, DH, X25519, Ed25519 and ML-KEM. */
#ifndef PROVIDER_GENERATION_H
#define PROVIDER_GENERATION_H

#include "key.h"
#include "seed.h"

enum {
	MAX_GROUP_NAME = 63
};

struct generation {
	const algorithm *type;
	int selection;
	/* Two software generators with the same parameters, created on first use. */
	void *whole;
	void *domain; /* makes a key without values; NULL unless the device can generate them */

	key *template;
	bool template_is_pending; /* not yet passed to software's generators */
	char group[MAX_GROUP_NAME + 1];
	int private_bits; /* of a DH key, or 0 */
	bool has_other_params;
	bool seeded;	 /* the private key is to be derived from a seed */
	given_seed seed; /* for ML-KEM; the device can use this one */
};

void *generation_new(const algorithm *type, int selection, const OSSL_PARAM params[]);
OSSL_FUNC_keymgmt_gen_set_template_fn generation_set_template;
OSSL_FUNC_keymgmt_gen_get_params_fn generation_get_params;
OSSL_FUNC_keymgmt_gen_set_params_fn generation_set_params;
OSSL_FUNC_keymgmt_gen_fn generation_run;
OSSL_FUNC_keymgmt_gen_cleanup_fn generation_free;

/* Implements gen_gettable_params and gen_settable_params. `self` may be NULL. */
const OSSL_PARAM *generation_list(generation *self, const algorithm *type, int function_id);

/* Runs the `domain` generator. Raises no error on failure. */
key *generation_empty_key(generation *self);

#endif
