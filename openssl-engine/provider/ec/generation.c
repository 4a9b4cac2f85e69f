/* SPDX-License-Identifier: MIT */
/* Generation of EC keys and parameters. */
#include <openssl/crypto.h>
#include <openssl/obj_mac.h>
#include <openssl/params.h>

#include "ec.h"
#include "offload/pause.h"

void ec_keep_first_curve(generation *self, key *fresh)
{
	const algorithm *type = self->type;

	if (fresh == NULL || type->family != &ec_family || self->template != NULL) {
		return;
	}
	self->template = key_is_compact(fresh)
				 ? compact_duplicate(fresh, OSSL_KEYMGMT_SELECT_DOMAIN_PARAMETERS)
				 : key_wrap(type, SOFTWARE(type, keymgmt_dup, KEYMGMT_DUP)(
							  fresh->software,
							  OSSL_KEYMGMT_SELECT_DOMAIN_PARAMETERS));
	self->template_is_pending = self->template != NULL;
}

static fpgaecc_status draw_values(ec_numbers *values, OSSL_LIB_CTX *library)
{
	const ec_curve *on = values->curve;
	number drawn;
	guard drawn_guard;

	guard_secret(&drawn_guard, &drawn, sizeof drawn);
	fpgaecc_status status = offload_ec_keygen(&drawn, &values->public_key, &on->curve,
						  EC_GROUP_get0_order(on->group), library);

	/* A prime engine checks the point after it has stored it, and a binary engine only before.
	 */
	if (status == FPGAECC_OK && EC_GROUP_get_field_type(on->group) != NID_X9_62_prime_field &&
	    !ec_public_is_on_curve(values)) {
		status = FPGAECC_ERR_CHECK_FAILED;
	}
	number_keep(&status, &values->private_key, &drawn);
	guard_end(&drawn_guard);
	values->outline.private_status = values->outline.public_status = status;
	return status;
}

static int copy_params(const OSSL_PARAM params[], void *copy)
{
	*(OSSL_PARAM **)copy = OSSL_PARAM_dup(params);
	return *(OSSL_PARAM **)copy != NULL;
}

/*
 * Software takes a private key only together with its curve, so it is given its own again. A name
 * brings the usual seed with it, so that is put back too.
 */
static bool complete(key *empty, const ec_numbers *values)
{
	const algorithm *type = empty->type;
	void *software = key_software_to_change(empty);
	OSSL_PARAM *domain = NULL;
	ec_seed seed;

	if (!ec_read_seed(&seed, empty)) {
		return false;
	}
	const OSSL_PARAM own_seed[] = {
		OSSL_PARAM_octet_string(OSSL_PKEY_PARAM_EC_SEED, seed.data, seed.len),
		OSSL_PARAM_END,
	};
	const bool ok =
		SOFTWARE(type, keymgmt_export, KEYMGMT_EXPORT)(
			software, OSSL_KEYMGMT_SELECT_DOMAIN_PARAMETERS, copy_params, &domain) &&
		ec_import_values(type, software, domain, values) &&
		SOFTWARE(type, keymgmt_set_params, KEYMGMT_SET_PARAMS)(software, own_seed);

	OSSL_PARAM_free(domain);
	return ok;
}

static fpgaecc_status fill(key *empty)
{
	const ec_numbers *numbers = key_numbers(empty);

	if (numbers == NULL) {
		return FPGAECC_ERR_NO_MEMORY;
	}
	/* Software generates an EC key on the SM2 curve, but would refuse to import its values. */
	if (numbers->outline.private_status != FPGAECC_ERR_NO_PRIVATE_KEY ||
	    EC_GROUP_get_curve_name(numbers->curve->group) == NID_sm2) {
		return FPGAECC_ERR_UNSUPPORTED;
	}
	ec_numbers values = *numbers;
	fpgaecc_status status = draw_values(&values, empty->type->owner->library);

	if (status == FPGAECC_OK && key_is_compact(empty)) {
		*(ec_numbers *)empty->numbers = values;
		return status;
	}
	if (status == FPGAECC_OK && !complete(empty, &values)) {
		status = FPGAECC_ERR_NO_MEMORY;
	}
	number_forget(values.private_key);
	return status;
}

fpgaecc_status ec_generate(generation *self, key **fresh)
{
	key *made = compact_generate(self);

	made = made != NULL ? made : generation_empty_key(self);
	const fpgaecc_status status = made != NULL ? fill(made) : FPGAECC_ERR_ARGUMENT;

	if (status != FPGAECC_OK) {
		key_release(made);
		made = NULL;
	}
	*fresh = made;
	return status;
}
