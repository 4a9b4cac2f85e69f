/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * The algorithms that the module registers with the crypto API.
 *
 * Each transform owns a transform of the kernel's generic algorithm as its
 * software fallback. Ordinary requests run on the device. A public-key request
 * that is unusual, or that the device rejects or fails to complete, is passed
 * unchanged to the fallback. Error codes and corner cases, which differ between
 * kernel versions, therefore match the kernel's own. The generic code is not
 * constant time, so a private-key request falls back only if
 * fpgaecc_secret_falls_back() allows it. Binary curves have no generic code.
 *
 * Every operation is synchronous, because some callers, such as TPM sessions,
 * never wait for asynchronous completion. It may sleep, like the generic code.
 */
#ifndef FPGAECC_CRYPTO_ALGORITHM_H
#define FPGAECC_CRYPTO_ALGORITHM_H

#include <crypto/akcipher.h>
#include <crypto/kpp.h>
#include <linux/list.h>

#include "compat.h"
#include "curve.h"

#if FPGAECC_HAVE_SIG_ALG
#include <crypto/sig.h>
#endif

struct fpgaecc_alg;

/**
 * struct fpgaecc_family - one algorithm, or one for each of several curves
 * @name: the algorithm's name, or the prefix to which the curve's name is appended
 * @covers: returns whether the family supports a named curve; NULL if it uses no curve
 * @smallest: the smallest command that a device must support. For a family with
 *	curves only the opcode is used, and it is the prime-curve opcode.
 * @add: fills in the union of a &struct fpgaecc_alg, and registers it
 * @remove: unregisters it
 */
struct fpgaecc_family {
	const char *name;
	bool (*covers)(const struct fpgaecc_hw_curve *curve);
	struct fpgaecc_hw_command smallest;
	int (*add)(struct fpgaecc_alg *alg);
	void (*remove)(struct fpgaecc_alg *alg);
};

/**
 * struct fpgaecc_alg - a registered algorithm
 * @akcipher: the structure registered with the crypto API, for an akcipher algorithm
 * @kpp: the same, for a kpp algorithm
 * @sig: the same, for a sig algorithm
 * @family: its family
 * @curve: its curve, or NULL if the family has none
 * @priority: for &crypto_alg.cra_priority
 * @name: for &crypto_alg.cra_name
 * @node: entry in the list of registered algorithms
 */
struct fpgaecc_alg {
	union {
		struct akcipher_alg akcipher;
		struct kpp_alg kpp;
#if FPGAECC_HAVE_SIG_ALG
		struct sig_alg sig;
#endif
	};
	const struct fpgaecc_family *family;
	const struct fpgaecc_hw_curve *curve;
	int priority;
	char name[24];
	struct list_head node;
};

extern const struct fpgaecc_family fpgaecc_rsa_family;
extern const struct fpgaecc_family fpgaecc_dh_family;
extern const struct fpgaecc_family fpgaecc_ecdh_family;
extern const struct fpgaecc_family fpgaecc_ecdsa_family;
extern const struct fpgaecc_family fpgaecc_curve25519_family;

/* For &fpgaecc_family.add: fills in @base, which is in @alg's union. */
void fpgaecc_alg_describe(const struct fpgaecc_alg *alg, struct crypto_alg *base,
			  size_t context_size);

static inline bool fpgaecc_alg_has_generic(const struct fpgaecc_alg *alg)
{
	return !alg->curve || !alg->curve->binary;
}

/*
 * Writes the driver name of @alg's generic implementation. Requesting the fallback by
 * this name rules out other drivers, which may be asynchronous.
 */
void fpgaecc_alg_generic_name(const struct fpgaecc_alg *alg, char name[CRYPTO_MAX_ALG_NAME]);

/* Call this for each request that falls back to software. */
void fpgaecc_count_fallback(void);

#endif
