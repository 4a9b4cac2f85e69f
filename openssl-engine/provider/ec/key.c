/* SPDX-License-Identifier: MIT */
/* EC keys: their numbers, and the way from software's object to those and back. */
#include <string.h>

#include <openssl/crypto.h>
#include <openssl/err.h>
#include <openssl/params.h>

#include "ec.h"

/* ---- Points ---- */

static void get_public(public_value *out, const key_outline *numbers)
{
	const point *value = &((const ec_numbers *)numbers)->public_key;

	out->data[0] = POINT_CONVERSION_UNCOMPRESSED;
	memcpy(out->data + 1, value->x.data, value->x.len);
	memcpy(out->data + 1 + value->x.len, value->y.data, value->y.len);
	out->len = 1 + value->x.len + value->y.len;
}

/* NULL unless it is a point of the curve. */
static EC_POINT *parse_point(const ec_curve *on, const unsigned char *data, size_t len)
{
	ERR_set_mark();
	EC_POINT *parsed = EC_POINT_new(on->group);
	if (parsed != NULL && !EC_POINT_oct2point(on->group, parsed, data, len, NULL)) {
		EC_POINT_free(parsed);
		parsed = NULL;
	}
	ERR_pop_to_mark();
	return parsed;
}

static bool parses(const ec_curve *on, const unsigned char *data, size_t len)
{
	EC_POINT *parsed = parse_point(on, data, len);

	EC_POINT_free(parsed);
	return parsed != NULL;
}

bool ec_public_is_on_curve(const ec_numbers *numbers)
{
	public_value encoded;

	get_public(&encoded, &numbers->outline);
	return parses(numbers->curve, encoded.data, encoded.len);
}

/* A point in another format would become the key's option. */
static bool set_public(key_outline *numbers, fpgaecc_bytes value)
{
	ec_numbers *self = (ec_numbers *)numbers;
	const size_t len = self->curve->curve.field_len;

	if (value.len != 1 + 2 * len || value.data[0] != POINT_CONVERSION_UNCOMPRESSED ||
	    !parses(self->curve, value.data, value.len)) {
		return false;
	}
	self->public_key.x.len = self->public_key.y.len = len;
	memcpy(self->public_key.x.data, value.data + 1, len);
	memcpy(self->public_key.y.data, value.data + 1 + len, len);
	numbers->public_status = FPGAECC_OK;
	return true;
}

/* ---- From software's object and back ---- */

/* `group` may be NULL. */
static key_outline *new_numbers(const named_group *group)
{
	ec_numbers *self = OPENSSL_malloc(sizeof *self);

	if (self != NULL) {
		*self = (ec_numbers){ .outline = { group, group != NULL, FPGAECC_ERR_NO_PRIVATE_KEY,
						   FPGAECC_ERR_NO_PUBLIC_KEY },
				      .curve = (const ec_curve *)group };
	}
	return (key_outline *)self;
}

void ec_free_numbers(void *numbers)
{
	ec_numbers *self = numbers;

	ec_group_free((named_group *)self->own_curve);
	number_forget(self->private_key);
	OPENSSL_free(self);
}

static bool has_default_options(const OSSL_PARAM params[])
{
	static const char *const defaults[][2] = {
		{ OSSL_PKEY_PARAM_EC_ENCODING, OSSL_PKEY_EC_ENCODING_GROUP },
		{ OSSL_PKEY_PARAM_EC_POINT_CONVERSION_FORMAT,
		  OSSL_PKEY_EC_POINT_CONVERSION_FORMAT_UNCOMPRESSED },
		{ OSSL_PKEY_PARAM_EC_GROUP_CHECK_TYPE, OSSL_PKEY_EC_GROUP_CHECK_DEFAULT },
	};

	/* The point's format is there twice: the group's, and the key's. */
	for (; params->key != NULL; params++) {
		for (size_t i = 0; i < sizeof defaults / sizeof defaults[0]; i++) {
			if (strcmp(params->key, defaults[i][0]) == 0 &&
			    strcmp(params->data, defaults[i][1]) != 0) {
				return false;
			}
		}
	}
	return true;
}

bool ec_read_seed(ec_seed *seed, const key *source)
{
	OSSL_PARAM request[] = {
		OSSL_PARAM_octet_string(OSSL_PKEY_PARAM_EC_SEED, seed->data, sizeof seed->data),
		OSSL_PARAM_END,
	};
	const bool ok = SOFTWARE(source->type, keymgmt_get_params,
				 KEYMGMT_GET_PARAMS)(source->software, request);

	seed->len = OSSL_PARAM_modified(request) ? request->return_size : 0;
	return ok;
}

static bool has_usual_seed(const key *source, const ec_curve *named)
{
	ec_seed seed;

	return ec_read_seed(&seed, source) && seed.len == EC_GROUP_get_seed_len(named->group) &&
	       (seed.len == 0 ||
		memcmp(seed.data, EC_GROUP_get0_seed(named->group), seed.len) == 0);
}

static bool read_flag(const OSSL_PARAM params[], const char *name)
{
	const OSSL_PARAM *param = OSSL_PARAM_locate_const(params, name);
	int value = 0;

	return param != NULL && OSSL_PARAM_get_int(param, &value) && value != 0;
}

/* Software may hold a point that is off the curve, after it has refused to take one. */
static fpgaecc_status read_point(point *out, const ec_curve *on, const OSSL_PARAM *param)
{
	fpgaecc_status status = FPGAECC_OK;
	EC_POINT *parsed = parse_point(on, param->data, param->data_size);

	if (parsed == NULL) {
		return FPGAECC_ERR_NOT_ON_CURVE;
	}
	curve_point(&status, &on->curve, out, parsed);
	EC_POINT_free(parsed);
	return status;
}

typedef struct reading {
	const key *source;
	ec_numbers *numbers;
} reading;

static int read_exported(const OSSL_PARAM params[], void *data)
{
	const key *source = ((reading *)data)->source;
	ec_numbers *self = ((reading *)data)->numbers;
	const OSSL_PARAM *name = OSSL_PARAM_locate_const(params, OSSL_PKEY_PARAM_GROUP_NAME);
	const OSSL_PARAM *public_key = OSSL_PARAM_locate_const(params, OSSL_PKEY_PARAM_PUB_KEY);
	bool ok = true;

	self->outline.group = name != NULL ? ec_group_called(source->type, name->data) : NULL;
	self->curve = (const ec_curve *)self->outline.group;
	self->cofactor = read_flag(params, OSSL_PKEY_PARAM_USE_COFACTOR_ECDH);
	self->outline.is_standard =
		self->curve != NULL && !self->cofactor && has_usual_seed(source, self->curve) &&
		has_default_options(params) &&
		!read_flag(params, OSSL_PKEY_PARAM_EC_DECODED_FROM_EXPLICIT_PARAMS);
	if (self->curve == NULL) {
		self->curve = self->own_curve = ec_curve_new(source->type, params);
	}
	if (self->curve == NULL || self->curve->status != FPGAECC_OK) {
		self->outline.private_status = self->outline.public_status =
			FPGAECC_ERR_UNSUPPORTED;
		return 1;
	}
	if (public_key != NULL) {
		self->outline.public_status =
			read_point(&self->public_key, self->curve, public_key);
	}
	BIGNUM *scalar = read_number(&ok, params, OSSL_PKEY_PARAM_PRIV_KEY, true);
	self->outline.private_status = ok ? FPGAECC_OK : FPGAECC_ERR_NO_MEMORY;
	number padded;
	curve_scalar(&self->outline.private_status, &self->curve->curve, &padded, scalar);
	number_keep(&self->outline.private_status, &self->private_key, &padded);
	BN_clear_free(scalar);
	return 1;
}

void *ec_read_numbers(const key *source)
{
	reading from = { source, (ec_numbers *)new_numbers(NULL) };

	/* It has no curve, or a private key that is longer than the order. */
	if (from.numbers != NULL && !key_read(source, read_exported, &from)) {
		from.numbers->outline.private_status = from.numbers->outline.public_status =
			FPGAECC_ERR_UNSUPPORTED;
	}
	return from.numbers;
}

bool ec_import_values(const algorithm *type, void *software, const OSSL_PARAM domain[],
		      const ec_numbers *values)
{
	const size_t len = values->private_key.len;
	const uint16_t one = 1;
	unsigned char native[NUMBER_MAX_BYTES];
	public_value encoded;
	OSSL_PARAM own[3] = { OSSL_PARAM_END, OSSL_PARAM_END, OSSL_PARAM_END };
	size_t count = 0;

	if (values->outline.public_status == FPGAECC_OK) {
		get_public(&encoded, &values->outline);
		own[count++] = OSSL_PARAM_construct_octet_string(OSSL_PKEY_PARAM_PUB_KEY,
								 encoded.data, encoded.len);
	}
	if (values->outline.private_status == FPGAECC_OK) {
		/* A parameter's bytes are in the processor's order. */
		for (size_t i = 0; i < len; i++) {
			native[*(const unsigned char *)&one ? len - 1 - i : i] =
				values->private_key.data[i];
		}
		own[count] = OSSL_PARAM_construct_BN(OSSL_PKEY_PARAM_PRIV_KEY, native, len);
	}
	OSSL_PARAM *all = OSSL_PARAM_merge(domain, own);
	const bool ok =
		all != NULL &&
		SOFTWARE(type, keymgmt_import, KEYMGMT_IMPORT)(
			software,
			OSSL_KEYMGMT_SELECT_KEYPAIR | OSSL_KEYMGMT_SELECT_DOMAIN_PARAMETERS, all);
	OSSL_PARAM_free(all);
	OPENSSL_cleanse(native, sizeof native);
	return ok;
}

static void *to_software(const key *self)
{
	const ec_numbers *numbers = self->numbers;
	const OSSL_PARAM domain[] = {
		OSSL_PARAM_construct_utf8_string(OSSL_PKEY_PARAM_GROUP_NAME,
						 (char *)numbers->outline.group->name, 0),
		OSSL_PARAM_END,
	};
	void *software = software_new(self->type);

	if (software != NULL && !ec_import_values(self->type, software, domain, numbers)) {
		SOFTWARE(self->type, keymgmt_free, KEYMGMT_FREE)(software);
		return NULL;
	}
	return software;
}

const compact_form ec_compact_form = {
	.group_called = ec_group_called,
	.free_group = ec_group_free,
	.new_numbers = new_numbers,
	.to_software = to_software,
	.get_public = get_public,
	.set_public = set_public,
};
