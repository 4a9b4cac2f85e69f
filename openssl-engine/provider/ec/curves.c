/* SPDX-License-Identifier: MIT */
/* Curves as the provider holds them. */
#include <openssl/crypto.h>
#include <openssl/err.h>
#include <openssl/objects.h>
#include <openssl/params.h>

#include "ec.h"

ec_curve *ec_curve_new(const algorithm *type, const OSSL_PARAM params[])
{
	ec_curve *self = OPENSSL_zalloc(sizeof *self);

	if (self != NULL) {
		self->group = EC_GROUP_new_from_params(params, type->owner->library, NULL);
		self->status = curve_open(&self->curve, self->group);
	}
	return self;
}

void ec_group_free(named_group *group)
{
	ec_curve *self = (ec_curve *)group;

	if (self != NULL) {
		curve_close(&self->curve);
		EC_GROUP_free(self->group);
		OPENSSL_free(self);
	}
}

/* NULL if software has no EC keys by that name, as for the SM2 curve. */
static const named_group *build(const algorithm *type, const char *name)
{
	const OSSL_PARAM params[] = {
		OSSL_PARAM_construct_utf8_string(OSSL_PKEY_PARAM_GROUP_NAME, (char *)name, 0),
		OSSL_PARAM_END,
	};
	ec_curve *made = ec_curve_new(type, params);

	if (made == NULL || made->status != FPGAECC_OK) {
		ec_group_free((named_group *)made);
		return NULL;
	}
	/*
	 * Every TLS handshake checks the peer's point in full, which multiplies it by the order. If
	 * the cofactor is 1, any point of the curve passes that.
	 */
	made->named = (named_group){
		.type = type,
		.name = name,
		.secret_len = made->curve.field_len,
		.every_value_is_valid = BN_is_one(EC_GROUP_get0_cofactor(made->group)),
	};
	return named_group_add(
		&made->named,
		key_wrap(type,
			 software_import(type, OSSL_KEYMGMT_SELECT_DOMAIN_PARAMETERS, params)));
}

const named_group *ec_group_called(const algorithm *type, const char *name)
{
	const named_group *found = named_group_find(type, name);

	if (found != NULL) {
		return found;
	}
	const int nist = EC_curve_nist2nid(name);
	const int nid = nist != NID_undef ? nist : OBJ_sn2nid(name);

	if (nid == NID_undef) {
		return NULL;
	}
	found = named_group_find(type, OBJ_nid2sn(nid));
	if (found == NULL) {
		ERR_set_mark();
		found = build(type, OBJ_nid2sn(nid));
		ERR_pop_to_mark();
	}
	return found;
}
