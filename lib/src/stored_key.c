/* SPDX-License-Identifier: MIT */
/* Opens and lists the driver's stored keys. */
#include <errno.h>
#include <linux/keyctl.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "../text/roots_keyring.h"
#include "../text/spelling.h"
#include "core/key_name.h"
#include "device.h"
#include "curve.h"
#include "ed25519.h"
#include "rsa.h"
#include "sized.h"

/* NOLINTBEGIN(misc-redundant-expression): that they are the same is the point */
_Static_assert(FPGAECC_MAX_KEY_NAME + 1 == FPGAECC_IOC_KEY_NAME_BYTES &&
		       FPGAECC_KEY_RSA == FPGAECC_IOC_KEY_RSA &&
		       FPGAECC_KEY_EC == FPGAECC_IOC_KEY_EC &&
		       FPGAECC_KEY_ED25519 == FPGAECC_IOC_KEY_ED25519 &&
		       FPGAECC_USE_SIGN == FPGAECC_IOC_USE_SIGN &&
		       FPGAECC_USE_DECRYPT == FPGAECC_IOC_USE_DECRYPT &&
		       FPGAECC_USE_DERIVE == FPGAECC_IOC_USE_DERIVE,
	       "the driver's numbers");
/* NOLINTEND(misc-redundant-expression) */

#define ED25519_FIELD_BITS 255

struct fpgaecc_stored_key {
	struct key_file *file;
	fpgaecc_stored_key_info info; /* it points into the other members */
	struct fpgaecc_ioc_open_key request;
	fpgaecc_ed25519_key ed25519;
};

static fpgaecc_stored_key_info info_of(const char *name, int32_t id,
				       const struct fpgaecc_ioc_key *key)
{
	const struct fpgaecc_hw_curve *curve = fpgaecc_hw_find_curve(key->curve);
	const fpgaecc_bytes first = { key->data, key->length[0] };
	fpgaecc_stored_key_info info = {
		.size = sizeof info,
		.name = name,
		.id = (uint32_t)id,
		.type = key->type,
		.uses = key->uses,
	};

	if (key->type == FPGAECC_KEY_RSA) {
		info.n = first;
		info.e = (fpgaecc_bytes){ key->data + first.len, key->length[1] };
		info.bits = (uint32_t)fpgaecc_hw_int_bits(int_of(first));
	} else if (key->type != 0) {
		info.point = first;
		info.curve = curve ? curve->names[0] : NULL;
		info.bits = curve ? curve->field_bits : ED25519_FIELD_BITS;
	}
	return info;
}

static fpgaecc_status add_rsa_handle(fpgaecc_stored_key *key)
{
	const fpgaecc_rsa_params params = {
		.size = sizeof params,
		.n = key->info.n,
		.e = key->info.e,
		.d = { (const uint8_t *)"", 1 },
	};
	fpgaecc_rsa_key *rsa = NULL;
	const fpgaecc_status status = fpgaecc_rsa_key_new(&rsa, &params, 0);

	if (status == FPGAECC_OK) {
		rsa->stored = key->file;
		key->info.rsa = rsa;
	}
	return status;
}

static fpgaecc_status add_ec_handle(fpgaecc_stored_key *key)
{
	const uint8_t *x = key->info.point.data + 1;
	const size_t len = key->info.point.len / 2;
	fpgaecc_curve *curve = NULL;
	fpgaecc_ec_key *ec = NULL;
	fpgaecc_status status = fpgaecc_curve_by_name(&curve, key->request.opened.key.curve);

	if (status == FPGAECC_OK) {
		status = fpgaecc_ec_key_new(&ec, curve, NULL, 0, x, x + len, len, 0);
	}
	if (status == FPGAECC_OK) {
		ec->has_private = true;
		ec->stored = key->file;
		key->info.ec = ec;
	}
	fpgaecc_curve_free(curve);
	return status;
}

static fpgaecc_status open_key(fpgaecc_device *device, fpgaecc_stored_key *key, const char *name)
{
	struct fpgaecc_ioc_open_key *request = &key->request;

	if (!text_copy(request->name, sizeof request->name, text_of(name)) ||
	    !fpgaecc_hw_is_key_name(request->name)) {
		return FPGAECC_ERR_KEY_NAME;
	}
	if (!device->backend->ops->open_key) {
		return FPGAECC_ERR_NO_DRIVER;
	}
	key->file = malloc(sizeof *key->file);
	if (!key->file) {
		return FPGAECC_ERR_NO_MEMORY;
	}
	*key->file = (struct key_file){ .holders = 1, .fd = -1 };

	const fpgaecc_status status =
		device->backend->ops->open_key(device->backend, &key->file->fd, request);
	if (status != FPGAECC_OK) {
		return status;
	}
	key->file->id = request->opened.id;
	key->file->token = request->opened.token;
	key->info = info_of(request->name, request->opened.id, &request->opened.key);
	switch (key->info.type) {
	case FPGAECC_KEY_RSA:
		return add_rsa_handle(key);
	case FPGAECC_KEY_EC:
		return add_ec_handle(key);
	case FPGAECC_KEY_ED25519:
		memcpy(key->ed25519.hw.public_key, key->info.point.data, FPGAECC_ED25519_KEY_BYTES);
		key->ed25519.stored = key->file;
		key->info.ed25519 = &key->ed25519;
		return FPGAECC_OK;
	default:
		return FPGAECC_ERR_UNSUPPORTED;
	}
}

fpgaecc_status fpgaecc_stored_key_open(fpgaecc_device *device, fpgaecc_stored_key **key,
				       const char *name, uint32_t flags)
{
	if (key) {
		*key = NULL;
	}
	if (!device || !key || !name) {
		return FPGAECC_ERR_ARGUMENT;
	}
	if (flags) {
		return FPGAECC_ERR_FLAGS;
	}
	fpgaecc_stored_key *created = calloc(1, sizeof *created);
	if (!created) {
		return FPGAECC_ERR_NO_MEMORY;
	}
	const fpgaecc_status status = open_key(device, created, name);
	if (status == FPGAECC_OK) {
		*key = created;
	} else {
		fpgaecc_stored_key_free(created);
	}
	return status;
}

void fpgaecc_stored_key_free(fpgaecc_stored_key *key)
{
	if (key) {
		fpgaecc_rsa_key_free((fpgaecc_rsa_key *)key->info.rsa);
		fpgaecc_ec_key_free((fpgaecc_ec_key *)key->info.ec);
		fpgaecc_key_file_release(key->file);
		free(key);
	}
}

fpgaecc_status fpgaecc_stored_key_get_info(const fpgaecc_stored_key *key,
					   fpgaecc_stored_key_info *info)
{
	return key ? fpgaecc_sized_export(info, &key->info, sizeof key->info)
		   : FPGAECC_ERR_ARGUMENT;
}

typedef void visitor(void *context, const fpgaecc_stored_key_info *info);

/* Skips another type of key, and one that has been deleted or has expired. */
static void visit_key(int32_t id, visitor *visit, void *context)
{
	static const char type[] = FPGAECC_IOC_KEY_TYPE ";";
	char description[256] = ""; /* type;uid;gid;permissions;name */
	struct fpgaecc_ioc_key key = { 0 };

	if (syscall(SYS_keyctl, KEYCTL_DESCRIBE, id, description, sizeof description - 1) > 0 &&
	    strncmp(description, type, sizeof type - 1) == 0 &&
	    (syscall(SYS_keyctl, KEYCTL_READ, id, &key, sizeof key) > 0 || errno == EACCES)) {
		const fpgaecc_stored_key_info info =
			info_of(strrchr(description, ';') + 1, id, &key);

		visit(context, &info);
	}
}

static fpgaecc_status visit_keyring(long keyring, visitor *visit, void *context)
{
	int32_t *ids = NULL;
	long room = 0, len = 0;

	/* A key may be added between two calls. */
	while ((len = syscall(SYS_keyctl, KEYCTL_READ, keyring, ids, room)) > room) {
		free(ids);
		room = 2 * len;
		ids = malloc((size_t)room);
		if (!ids) {
			return FPGAECC_ERR_NO_MEMORY;
		}
	}
	for (long i = 0; ids && i < len / (long)sizeof *ids; i++) {
		visit_key(ids[i], visit, context);
	}
	free(ids);
	return len < 0 ? FPGAECC_ERR_KEY_PERMISSION : FPGAECC_OK;
}

fpgaecc_status fpgaecc_stored_key_list(visitor *visit, void *context)
{
	if (!visit) {
		return FPGAECC_ERR_ARGUMENT;
	}
	const long keyring = roots_keyring();
	if (!keyring) {
		return FPGAECC_ERR_NO_DRIVER;
	}
	const fpgaecc_status status = visit_keyring(keyring, visit, context);
	return status == FPGAECC_OK ? visit_keyring(KEY_SPEC_USER_KEYRING, visit, context) : status;
}
