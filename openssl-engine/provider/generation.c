/* SPDX-License-Identifier: MIT */
#include "generation.h"

#include <string.h>

#include <openssl/crypto.h>
#include <openssl/err.h>
#include <openssl/params.h>

#include "ec/ec.h"
#include "fallback.h"
#include "spelling.h"

static void end_software(generation *self)
{
	if (self->whole != NULL) {
		SOFTWARE(self->type, keymgmt_gen_cleanup, KEYMGMT_GEN_CLEANUP)(self->whole);
	}
	if (self->domain != NULL) {
		SOFTWARE(self->type, keymgmt_gen_cleanup, KEYMGMT_GEN_CLEANUP)(self->domain);
	}
	self->whole = self->domain = NULL;
}

void generation_free(void *data)
{
	generation *self = data;

	if (self == NULL) {
		return;
	}
	end_software(self);
	seed_wipe(&self->seed);
	key_release(self->template);
	OPENSSL_free(self);
}

static bool read_group_name(char name[MAX_GROUP_NAME + 1], const OSSL_PARAM *param)
{
	return strcmp(param->key, OSSL_PKEY_PARAM_GROUP_NAME) == 0 &&
	       param->data_type == OSSL_PARAM_UTF8_STRING && param->data != NULL &&
	       text_copy(name, MAX_GROUP_NAME + 1,
			 (struct text){ param->data, strnlen(param->data, param->data_size) });
}

/* Returns false unless it is one that the families can follow by themselves. */
static bool note_param(generation *self, const OSSL_PARAM *param)
{
	if (read_group_name(self->group, param)) {
		return true;
	}
	if (strcmp(param->key, OSSL_PKEY_PARAM_DH_PRIV_LEN) == 0 &&
	    self->type->family == &dh_family) {
		return OSSL_PARAM_get_int(param, &self->private_bits);
	}
	if (strcmp(param->key, OSSL_PKEY_PARAM_ML_KEM_SEED) == 0 &&
	    self->type->family == &mlkem_family) {
		seed_note(&self->seed, param, param->key, true);
		return true;
	}
	self->seeded |= strcmp(param->key, OSSL_PKEY_PARAM_DHKEM_IKM) == 0;
	return false;
}

/* Software has accepted these parameters. */
static void note_params(generation *self, const OSSL_PARAM params[])
{
	for (; params != NULL && params->key != NULL; params++) {
		self->has_other_params |= !note_param(self, params);
	}
}

static bool makes_values(const generation *self)
{
	return (self->selection & OSSL_KEYMGMT_SELECT_KEYPAIR) != 0 &&
	       self->type->family->generate != NULL;
}

static bool start_software(generation *self, const OSSL_PARAM params[])
{
	OSSL_FUNC_keymgmt_gen_init_fn *init =
		SOFTWARE(self->type, keymgmt_gen_init, KEYMGMT_GEN_INIT);
	void *software = software_context(self->type);

	if (makes_values(self) && self->domain == NULL) {
		self->domain = init(software, OSSL_KEYMGMT_SELECT_DOMAIN_PARAMETERS, params);
	}
	if (!makes_values(self) || self->domain != NULL) {
		self->whole = init(software, self->selection, params);
	}
	return self->whole != NULL;
}

/* All that software's generators can have missed is the name of a group. */
static bool has_software(generation *self)
{
	if (self->whole != NULL) {
		return true;
	}
	const OSSL_PARAM missed[] = {
		OSSL_PARAM_construct_utf8_string(OSSL_PKEY_PARAM_GROUP_NAME, self->group, 0),
		OSSL_PARAM_END,
	};
	return start_software(self, self->group[0] != '\0' ? missed : NULL);
}

void *generation_new(const algorithm *type, int selection, const OSSL_PARAM params[])
{
	generation *self =
		require_software_context(type) != NULL ? OPENSSL_zalloc(sizeof *self) : NULL;

	if (self == NULL) {
		return NULL;
	}
	self->type = type;
	self->selection = selection;
	if ((type->family->compact == NULL || params != NULL) && !start_software(self, params)) {
		generation_free(self);
		return NULL;
	}
	note_params(self, params);
	return self;
}

const OSSL_PARAM *generation_list(generation *self, const algorithm *type, int function_id)
{
	return OSSL_FUNC_keymgmt_gen_settable_params(software_entry(type, function_id))(
		self != NULL && has_software(self) ? self->whole : NULL, software_context(type));
}

int generation_get_params(void *data, OSSL_PARAM params[])
{
	generation *self = data;

	return has_software(self) && SOFTWARE(self->type, keymgmt_gen_get_params,
					      KEYMGMT_GEN_GET_PARAMS)(self->whole, params);
}

/* Takes the name of a group that software is known to have, if that is all there is. */
static bool take_group_name(generation *self, const OSSL_PARAM params[])
{
	char name[sizeof self->group];

	if (self->whole != NULL || params == NULL || params[0].key == NULL ||
	    params[1].key != NULL || !read_group_name(name, params) || name[0] == '\0' ||
	    self->type->family->compact->group_called(self->type, name) == NULL) {
		return false;
	}
	memcpy(self->group, name, strlen(name) + 1);
	return true;
}

/* A call that fails may have set some of its parameters, so both generators get it. */
int generation_set_params(void *data, const OSSL_PARAM params[])
{
	generation *self = data;

	if (take_group_name(self, params)) {
		return 1;
	}
	OSSL_FUNC_keymgmt_gen_set_params_fn *set =
		SOFTWARE(self->type, keymgmt_gen_set_params, KEYMGMT_GEN_SET_PARAMS);
	const int result = has_software(self) ? set(self->whole, params) : 0;

	if (self->domain != NULL) {
		ERR_set_mark();
		set(self->domain, params);
		ERR_pop_to_mark();
	}
	if (result > 0) {
		note_params(self, params);
	} else {
		self->has_other_params = true;
	}
	return result;
}

static int show_template(generation *self, key *template)
{
	OSSL_FUNC_keymgmt_gen_set_template_fn *set =
		SOFTWARE(self->type, keymgmt_gen_set_template, KEYMGMT_GEN_SET_TEMPLATE);
	void *software = template != NULL ? key_software(template) : NULL;

	return has_software(self) && set(self->whole, software) &&
	       (self->domain == NULL || set(self->domain, software));
}

int generation_set_template(void *data, void *template)
{
	generation *self = data;
	const bool can_wait = template != NULL && standard_group_of(template) != NULL;

	if (!can_wait && !show_template(self, template)) {
		return 0;
	}
	key_hold(template);
	key_release(self->template);
	self->template = template;
	self->template_is_pending = can_wait;
	return 1;
}

/* `generator` is one of the two members. */
static key *run(generation *self, void *const *generator, OSSL_CALLBACK *progress, void *argument)
{
	if (!has_software(self) ||
	    (self->template_is_pending && !show_template(self, self->template))) {
		return NULL;
	}
	self->template_is_pending = false;
	return key_wrap(self->type, SOFTWARE(self->type, keymgmt_gen,
					     KEYMGMT_GEN)(*generator, progress, argument));
}

key *generation_empty_key(generation *self)
{
	ERR_set_mark();
	key *empty = run(self, &self->domain, NULL, NULL);
	ERR_pop_to_mark();
	return empty;
}

static key *generate_pair(generation *self, OSSL_CALLBACK *progress, void *argument)
{
	const task *work = &self->type->family->generating;
	fpgaecc_status status = NOT_CHOSEN;
	key *fresh = NULL;

	if (is_chosen(work)) {
		status = self->seeded ? FPGAECC_ERR_UNSUPPORTED
				      : self->type->family->generate(self, &fresh);
	}
	if (status != FPGAECC_OK && !fallback_allows(work, status)) {
		return NULL;
	}
	/* A seed serves once, so software's generators must not keep one that the device has used.
	 */
	if (status == FPGAECC_OK && self->seed.len > 0) {
		end_software(self);
	}
	seed_wipe(&self->seed);
	if (status == FPGAECC_OK) {
		return fresh;
	}
	fresh = run(self, &self->whole, progress, argument);
	if (!fallback_ends(work, status, fresh != NULL)) {
		key_release(fresh);
		return NULL;
	}
	return fresh;
}

void *generation_run(void *data, OSSL_CALLBACK *progress, void *argument)
{
	generation *self = data;
	key *fresh = NULL;

	if (makes_values(self)) {
		fresh = generate_pair(self, progress, argument);
	} else {
		fresh = compact_generate(self);
		fresh = fresh != NULL ? fresh : run(self, &self->whole, progress, argument);
	}
	ec_keep_first_curve(self, fresh);
	return fresh;
}
