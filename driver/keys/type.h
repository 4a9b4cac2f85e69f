/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The key type "fpgaecc", and who may use a key of that type. */
#ifndef FPGAECC_KEYS_TYPE_H
#define FPGAECC_KEYS_TYPE_H

#include <linux/key-type.h>
#include <linux/mutex.h>

#include "core/operations.h"
#include "keys.h"

/**
 * struct fpgaecc_key - a key's payload, protected by &key.sem
 * @type: FPGAECC_IOC_KEY_RSA, _EC or _ED25519
 * @uses: FPGAECC_IOC_USE_*
 * @holds_module: the key holds a reference to the module
 * @curve: the curve of an EC key
 * @mutex: protects @ed25519 and @expanded until @expanded is set
 * @ed25519: an Ed25519 key in the job core's format; valid if @expanded
 * @expanded: set by the first signature. Only this and @ed25519 change after creation.
 * @part: the parts of &struct fpgaecc_ioc_key, which point into @data
 * @data: storage for the parts
 */
struct fpgaecc_key {
	u16 type;
	u16 uses;
	bool holds_module;
	const struct fpgaecc_hw_curve *curve;
	struct mutex mutex; /* see above */
	struct fpgaecc_hw_ed25519_key ed25519;
	bool expanded;
	struct fpgaecc_hw_int part[FPGAECC_IOC_KEY_PARTS];
	u8 data[];
};

/* NULL once the key has been revoked. */
static inline struct fpgaecc_key *fpgaecc_key_payload(const struct key *key)
{
	return key->payload.data[0];
}

/* The private part of an EC or Ed25519 key. */
static inline struct fpgaecc_hw_int fpgaecc_key_secret(const struct fpgaecc_key *stored)
{
	return stored->part[FPGAECC_IOC_KEY_PUBLIC_PARTS];
}

extern struct key_type fpgaecc_key_type;

/* The keyring for root's keys. It is searched for every process, whatever its own keyrings. */
extern struct key *fpgaecc_keyring;

/* Copies the key without its secret parts to @out, which must be zeroed. Returns the size used. */
size_t fpgaecc_key_get_public(const struct fpgaecc_key *stored, struct fpgaecc_ioc_key *out);

/* Returns the RSA key in the job core's format, or ERR_PTR(). Free it with kfree_sensitive(). */
struct fpgaecc_hw_rsa_key *fpgaecc_key_expand_rsa(const struct fpgaecc_key *stored);

/* Looks up a job's key and checks permission to use it. Returns a reference, or ERR_PTR(). */
struct key *fpgaecc_key_of_job(const struct fpgaecc_ioc_job *in);

#endif
