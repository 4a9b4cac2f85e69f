/* SPDX-License-Identifier: MIT */
/* Generation of DH keys. Software cannot draw a private key without computing its public key. */
#include <string.h>

#include <openssl/crypto.h>
#include <openssl/param_build.h>
#include <openssl/params.h>

#include "dh.h"
#include "offload/pause.h"

enum {
	MAX_DRAWS = 128, /* at least half of the draws are in range */
	MAX_PARAMS = 24	 /* software exports about a dozen */
};

/* ---- The private key, as SP 800-56A and OpenSSL draw it ---- */

/* The named groups that the device takes, with OpenSSL's lengths of their private keys. */
static const struct named_size {
	int modulus_bits;
	int least_bits;	     /* twice the strength in SP 800-56B */
	int safe_prime_bits; /* RFC 7919's advice; the other groups take the least */
} named_sizes[] = {
	{ 1024, 160, 160 }, { 1536, 192, 200 }, { 2048, 224, 225 },
	{ 3072, 256, 275 }, { 4096, 304, 325 },
};

/* Uniform in [1, min(2^bits, q)). */
static bool draw_below(BIGNUM *out, int bits, const BIGNUM *q, BN_CTX *pool)
{
	BIGNUM *power = BN_CTX_get(pool);

	if (power == NULL || !BN_lshift(power, BN_value_one(), bits)) {
		return false;
	}
	const BIGNUM *limit = BN_cmp(power, q) > 0 ? q : power;
	for (int draw = 0;
	     draw < MAX_DRAWS && BN_priv_rand_range_ex(out, power, 0, pool) && BN_add_word(out, 1);
	     draw++) {
		if (BN_cmp(out, limit) < 0) {
			return true;
		}
	}
	return false;
}

/* Those versions draw keys of the full length. */
static bool is_before_3_0_6(void)
{
	return OPENSSL_version_major() == 3 && OPENSSL_version_minor() == 0 &&
	       OPENSSL_version_patch() < 6;
}

static int usual_bits(const struct named_size *size, int q_bits)
{
	if (is_before_3_0_6()) {
		return q_bits;
	}
	return q_bits == size->modulus_bits - 1 ? size->safe_prime_bits : size->least_bits;
}

static fpgaecc_status draw_in_named_group(dh_numbers *own, BN_CTX *pool)
{
	const struct named_size *size = named_sizes;
	const struct named_size *end = size + sizeof named_sizes / sizeof named_sizes[0];

	while (size < end && size->modulus_bits != BN_num_bits(own->p)) {
		size++;
	}
	if (size == end || own->q == NULL) {
		return FPGAECC_ERR_UNSUPPORTED;
	}
	const int q_bits = BN_num_bits(own->q);
	const int bits = own->private_bits > 0 ? own->private_bits : usual_bits(size, q_bits);

	if (bits < size->least_bits || bits > q_bits) {
		return FPGAECC_ERR_ARGUMENT;
	}
	return draw_below(own->private_key, bits, own->q, pool) ? FPGAECC_OK : FPGAECC_ERR_RANDOM;
}

/* Software checks such a group at each key, with rules that differ by version and by size. */
static fpgaecc_status draw_in_subgroup(dh_numbers *own, BN_CTX *pool)
{
	const int p_bits = BN_num_bits(own->p);
	const int q_bits = BN_num_bits(own->q);
	BIGNUM *power = BN_CTX_get(pool);

	if (!(p_bits == 1024 && q_bits == 160) &&
	    !(p_bits == 2048 && (q_bits == 224 || q_bits == 256))) {
		return FPGAECC_ERR_UNSUPPORTED;
	}
	if (power == NULL || !BN_is_odd(own->p) || BN_cmp(own->g, BN_value_one()) <= 0 ||
	    BN_cmp(own->g, own->p) >= 0 || !BN_mod_exp(power, own->g, own->q, own->p, pool) ||
	    !BN_is_one(power)) {
		return FPGAECC_ERR_ARGUMENT;
	}
	return draw_below(own->private_key, q_bits, own->q, pool) ? FPGAECC_OK : FPGAECC_ERR_RANDOM;
}

static fpgaecc_status draw_without_order(dh_numbers *own, BN_CTX *pool)
{
	const int most = BN_num_bits(own->p) - (is_before_3_0_6() ? 1 : 2);
	const int bits =
		own->private_bits > 0 && own->private_bits < most ? own->private_bits : most;

	if (own->private_bits >= BN_num_bits(own->p) || most < 1) {
		return FPGAECC_ERR_ARGUMENT;
	}
	if (!BN_priv_rand_ex(own->private_key, bits, BN_RAND_TOP_ONE, BN_RAND_BOTTOM_ANY, 0,
			     pool)) {
		return FPGAECC_ERR_RANDOM;
	}
	/* If 2 is not a square modulo p, the public key would show the lowest bit. */
	if (BN_is_word(own->g, 2) && !BN_is_bit_set(own->p, 2) &&
	    !BN_clear_bit(own->private_key, 0)) {
		return FPGAECC_ERR_RANDOM;
	}
	return FPGAECC_OK;
}

static fpgaecc_status draw_private_key(dh_numbers *own, OSSL_LIB_CTX *library)
{
	BN_CTX *pool = BN_CTX_new_ex(library);
	fpgaecc_status status = FPGAECC_ERR_NO_MEMORY;

	if (pool == NULL || own->private_key == NULL) {
		BN_CTX_free(pool);
		return status;
	}
	BN_set_flags(own->private_key, BN_FLG_CONSTTIME);
	BN_CTX_start(pool);
	if (own->is_named) {
		status = draw_in_named_group(own, pool);
	} else {
		status = own->q != NULL ? draw_in_subgroup(own, pool)
					: draw_without_order(own, pool);
	}
	BN_CTX_end(pool);
	BN_CTX_free(pool);
	return status;
}

/* ---- The key ---- */

typedef struct assembly {
	const algorithm *type;
	const OSSL_PARAM *values;
	void *software;
} assembly;

/* As in software, the new key has its template's parameters, but not the seed or the length. */
static int assemble(const OSSL_PARAM domain[], void *data)
{
	assembly *parts = data;
	OSSL_PARAM kept[MAX_PARAMS + 1] = { 0 };
	size_t count = 0;

	for (; domain->key != NULL && count < MAX_PARAMS; domain++) {
		if (strcmp(domain->key, OSSL_PKEY_PARAM_FFC_SEED) != 0 &&
		    strcmp(domain->key, OSSL_PKEY_PARAM_DH_PRIV_LEN) != 0) {
			kept[count++] = *domain;
		}
	}
	OSSL_PARAM *all = domain->key == NULL ? OSSL_PARAM_merge(kept, parts->values) : NULL;
	if (all != NULL) {
		parts->software = software_import(parts->type, OSSL_KEYMGMT_SELECT_ALL, all);
	}
	OSSL_PARAM_free(all);
	return parts->software != NULL;
}

static key *make_key(const generation *self, const key *group, const dh_numbers *own,
		     const number *public_key)
{
	/* X9.42 keys are checked by FIPS 186-2's rules, unless their group was given by name. */
	const bool legacy =
		self->type == algorithm_called(self->type->owner, OSSL_OP_KEYMGMT, "DHX") &&
		self->group[0] == '\0';
	OSSL_PARAM_BLD *builder = OSSL_PARAM_BLD_new();
	BIGNUM *y = BN_bin2bn(public_key->data, (int)public_key->len, NULL);
	OSSL_PARAM *values = NULL;

	if (builder != NULL && y != NULL &&
	    OSSL_PARAM_BLD_push_int(builder, OSSL_PKEY_PARAM_FFC_VALIDATE_LEGACY, legacy) &&
	    OSSL_PARAM_BLD_push_int(builder, OSSL_PKEY_PARAM_DH_PRIV_LEN, own->private_bits) &&
	    OSSL_PARAM_BLD_push_BN(builder, OSSL_PKEY_PARAM_PUB_KEY, y) &&
	    OSSL_PARAM_BLD_push_BN_pad(builder, OSSL_PKEY_PARAM_PRIV_KEY, own->private_key,
				       public_key->len)) {
		values = OSSL_PARAM_BLD_to_param(builder);
	}
	assembly parts = { self->type, values, NULL };
	if (values != NULL) {
		SOFTWARE(self->type, keymgmt_export, KEYMGMT_EXPORT)
		(group->software, OSSL_KEYMGMT_SELECT_DOMAIN_PARAMETERS, assemble, &parts);
	}
	OSSL_PARAM_free(values);
	OSSL_PARAM_BLD_free(builder);
	BN_free(y);
	return key_wrap(self->type, parts.software);
}

static void free_secret(void *value)
{
	BN_clear_free(value);
}

static fpgaecc_status generate_in(const generation *self, key *group, key **fresh)
{
	const dh_numbers *numbers = key_numbers(group);

	if (numbers == NULL || numbers->p == NULL || numbers->g == NULL) {
		return FPGAECC_ERR_ARGUMENT;
	}
	if (BN_num_bits(numbers->p) > FPGAECC_MAX_MODULUS_BITS) {
		return FPGAECC_ERR_TOO_LARGE;
	}
	dh_numbers own = *numbers;
	number public_key;
	guard private_guard;

	own.private_bits = self->private_bits > 0 ? self->private_bits : 0;
	own.private_key = BN_secure_new();
	guard_resource(&private_guard, free_secret, own.private_key);
	fpgaecc_status status = draw_private_key(&own, self->type->owner->library);
	if (status == FPGAECC_OK) {
		status = dh_power(&public_key, own.g, &own);
	}
	if (status == FPGAECC_OK) {
		*fresh = make_key(self, group, &own, &public_key);
		status = *fresh != NULL ? FPGAECC_OK : FPGAECC_ERR_NO_MEMORY;
	}
	guard_end(&private_guard);
	return status;
}

/* Without a template or a name, software's generator of parameters would search for a prime. */
fpgaecc_status dh_generate(generation *self, key **fresh)
{
	if (self->has_other_params || (self->template == NULL && self->group[0] == '\0')) {
		return self->has_other_params ? FPGAECC_ERR_UNSUPPORTED : FPGAECC_ERR_ARGUMENT;
	}
	key *group = self->template != NULL ? key_hold(self->template) : generation_empty_key(self);
	const fpgaecc_status status =
		group != NULL ? generate_in(self, group, fresh) : FPGAECC_ERR_ARGUMENT;

	key_release(group);
	return status;
}
