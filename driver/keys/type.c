// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Keys belong to the module and not to a device, so they outlive any reset, unbind or
 * bitstream. Unloading the module destroys them, so each of root's keys holds a reference to
 * it. Other users' keys do not: root could neither see nor delete such a key.
 * The type has no update(): nothing about a key changes once it has been added.
 */
#include <keys/user-type.h>
#include <linux/cred.h>
#include <linux/module.h>
#include <linux/overflow.h>
#include <linux/slab.h>
#include <linux/string.h>

#include "core/key_name.h"
#include "type.h"

#define HEADER_BYTES	offsetof(struct fpgaecc_ioc_key, data)

struct key *fpgaecc_keyring;

static int keyring_id;
module_param_named(keyring, keyring_id, int, 0444);
MODULE_PARM_DESC(keyring, "Serial number of the keyring of stored keys (output only)");

struct fpgaecc_hw_rsa_key *fpgaecc_key_expand_rsa(const struct fpgaecc_key *stored)
{
	const struct fpgaecc_hw_int *part = stored->part;
	const struct fpgaecc_hw_rsa_numbers numbers = {
		part[0], part[1], part[2], part[3], part[4], part[5], part[6], part[7]
	};
	struct fpgaecc_hw_rsa_key *rsa = kzalloc(sizeof(*rsa), GFP_KERNEL);

	if (!rsa)
		return ERR_PTR(-ENOMEM);
	if (fpgaecc_hw_rsa_set_key(rsa, &numbers) == FPGAECC_HW_STATUS_OK)
		return rsa;

	kfree(rsa);
	return ERR_PTR(-EINVAL);
}

static int check_rsa(const struct fpgaecc_key *stored)
{
	struct fpgaecc_hw_rsa_key *rsa = fpgaecc_key_expand_rsa(stored);
	bool valid;

	if (IS_ERR(rsa))
		return PTR_ERR(rsa);

	valid = rsa->n.bits >= FPGAECC_IOC_KEY_MIN_RSA_BITS && rsa->d.bits &&
		stored->part[0].data[0] && stored->part[1].data[0] &&
		!(stored->uses & ~(FPGAECC_IOC_USE_SIGN | FPGAECC_IOC_USE_DECRYPT));
	kfree_sensitive(rsa);
	return valid ? 0 : -EINVAL;
}

static bool is_ec_key(const struct fpgaecc_key *stored)
{
	const struct fpgaecc_hw_int point = stored->part[0];
	const struct fpgaecc_hw_int scalar = fpgaecc_key_secret(stored);
	const struct fpgaecc_hw_curve *curve = stored->curve;

	return curve && point.len == 1 + 2 * curve->gx.len && point.data[0] == 4 &&
	       scalar.len == curve->n.len && fpgaecc_hw_int_is_scalar(scalar, curve->n) &&
	       !(stored->uses & ~(FPGAECC_IOC_USE_SIGN | FPGAECC_IOC_USE_DERIVE));
}

/* The parts have @len bytes in all. */
static int check(const struct fpgaecc_key *stored, size_t len)
{
	if (stored->type == FPGAECC_IOC_KEY_RSA)
		return check_rsa(stored);
	if (len != stored->part[0].len + fpgaecc_key_secret(stored).len)
		return -EINVAL;
	if (stored->type == FPGAECC_IOC_KEY_EC)
		return is_ec_key(stored) ? 0 : -EINVAL;
	return stored->type == FPGAECC_IOC_KEY_ED25519 && stored->uses == FPGAECC_IOC_USE_SIGN &&
	       stored->part[0].len == FPGAECC_HW_ED25519_KEY_BYTES &&
	       len == 2 * FPGAECC_HW_ED25519_KEY_BYTES ? 0 : -EINVAL;
}

static int parse(struct fpgaecc_key *stored, const struct fpgaecc_ioc_key *in, size_t len)
{
	size_t used = 0;
	unsigned int i;

	stored->type = in->type;
	stored->uses = in->uses;
	memcpy(stored->data, in->data, len);
	for (i = 0; i < FPGAECC_IOC_KEY_PARTS; i++) {
		if (in->length[i] > min_t(size_t, len - used, FPGAECC_HW_MAX_MODULUS_BYTES))
			return -EINVAL;
		stored->part[i] = fpgaecc_hw_int(stored->data + used, in->length[i]);
		used += in->length[i];
	}
	if (used != len || !in->uses || !memchr(in->curve, 0, sizeof(in->curve)) ||
	    (in->curve[0] && in->type != FPGAECC_IOC_KEY_EC))
		return -EINVAL;

	stored->curve = fpgaecc_hw_find_curve(in->curve);
	return check(stored, len);
}

static int preparse(struct key_preparsed_payload *prep)
{
	const size_t len = prep->datalen - HEADER_BYTES;
	struct fpgaecc_key *stored;
	int err;

	if (prep->datalen < HEADER_BYTES || prep->datalen > sizeof(struct fpgaecc_ioc_key))
		return -EINVAL;

	stored = kzalloc(struct_size(stored, data, len), GFP_KERNEL_ACCOUNT);
	if (!stored)
		return -ENOMEM;

	mutex_init(&stored->mutex);
	err = parse(stored, prep->data, len);
	stored->holds_module = uid_eq(current_euid(), GLOBAL_ROOT_UID);
	if (!err && stored->holds_module && !try_module_get(THIS_MODULE))
		err = -ENODEV;
	if (err) {
		kfree_sensitive(stored);
		return err;
	}
	prep->payload.data[0] = stored;
	prep->quotalen = struct_size(stored, data, len);
	return 0;
}

/* unregister_key_type() waits for every caller, so this may drop the last reference. */
static void discard(union key_payload *payload)
{
	struct fpgaecc_key *stored = payload->data[0];
	const bool held_module = stored && stored->holds_module;

	payload->data[0] = NULL;
	kfree_sensitive(stored);
	if (held_module)
		module_put(THIS_MODULE);
}

static void free_preparse(struct key_preparsed_payload *prep)
{
	discard(&prep->payload);
}

static void destroy(struct key *key)
{
	discard(&key->payload);
}

static void revoke(struct key *key)
{
	key_payload_reserve(key, 0);
	discard(&key->payload);
}

size_t fpgaecc_key_get_public(const struct fpgaecc_key *stored, struct fpgaecc_ioc_key *out)
{
	size_t used = 0;
	unsigned int i;

	out->type = stored->type;
	out->uses = stored->uses;
	if (stored->curve)
		strscpy(out->curve, stored->curve->names[0], sizeof(out->curve));
	for (i = 0; i < FPGAECC_IOC_KEY_PUBLIC_PARTS; i++) {
		out->length[i] = stored->part[i].len;
		memcpy(out->data + used, stored->part[i].data, out->length[i]);
		used += out->length[i];
	}
	return HEADER_BYTES + used;
}

/* The keyring holds &key.sem and has checked that the key is not revoked. */
static long read_public(const struct key *key, char *buffer, size_t room)
{
	struct fpgaecc_ioc_key *public = kzalloc(sizeof(*public), GFP_KERNEL);
	size_t len;

	if (!public)
		return -ENOMEM;

	len = fpgaecc_key_get_public(fpgaecc_key_payload(key), public);
	if (buffer && len <= room)
		memcpy(buffer, public, len);
	kfree(public);
	return len;
}

static int vet_name(const char *name)
{
	return fpgaecc_hw_is_key_name(name) ? 0 : -EINVAL;
}

struct key_type fpgaecc_key_type = {
	.name = FPGAECC_IOC_KEY_TYPE,
	.vet_description = vet_name,
	.preparse = preparse,
	.free_preparse = free_preparse,
	.instantiate = generic_key_instantiate,
	.revoke = revoke,
	.destroy = destroy,
	.describe = user_describe,
	.read = read_public,
};

int fpgaecc_keys_init(void)
{
	/* Nobody may link it, so only the driver ever searches it as its possessor. */
	const key_perm_t permissions = KEY_POS_SEARCH | KEY_USR_VIEW | KEY_USR_READ |
				       KEY_USR_WRITE | KEY_OTH_VIEW | KEY_OTH_READ;
	int err;

	fpgaecc_keyring = keyring_alloc(".fpgaecc", GLOBAL_ROOT_UID, GLOBAL_ROOT_GID,
					current_cred(), permissions, KEY_ALLOC_NOT_IN_QUOTA,
					NULL, NULL);
	if (IS_ERR(fpgaecc_keyring))
		return PTR_ERR(fpgaecc_keyring);
	keyring_id = key_serial(fpgaecc_keyring);

	err = register_key_type(&fpgaecc_key_type);
	if (err)
		key_put(fpgaecc_keyring);
	return err;
}

void fpgaecc_keys_exit(void)
{
	key_put(fpgaecc_keyring);
	unregister_key_type(&fpgaecc_key_type);
}
