/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * The algorithms that the module offers to the crypto API.
 *
 * Each transform owns one of the generic algorithm. The device gets the
 * ordinary requests. Any other request with a public key, and any that the
 * device refuses or loses, goes to the generic transform untouched, so that
 * error codes and corner cases, which change between kernels, are the kernel's
 * own. The generic code's timing depends on a private key, so it gets such a
 * request only if fpgaecc_secret_falls_back() agrees. Binary curves have no
 * generic code at all.
 *
 * Every operation has finished when it returns, because some callers, such as
 * TPM sessions, never wait. It sleeps, as the generic code may.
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
 * @name: the algorithm's name, or what comes before the curve's
 * @covers: says which curves of the table it has; NULL if it needs none
 * @smallest: the command that a device must admit. With a curve, only the
 *	opcode counts, in its form for prime fields.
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
 * @akcipher: what the crypto API holds, if it is of this type
 * @kpp: likewise
 * @sig: likewise
 * @family: its family
 * @curve: its curve, or NULL if the family has none
 * @priority: for &crypto_alg.cra_priority
 * @name: for &crypto_alg.cra_name
 * @node: in the list of registered algorithms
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
 * Writes the driver name of @alg's generic counterpart. Asking for that, rather
 * than for any fallback, rules out other drivers, which may be asynchronous.
 */
void fpgaecc_alg_generic_name(const struct fpgaecc_alg *alg, char name[CRYPTO_MAX_ALG_NAME]);

/* Call this for each request that goes to a generic transform. */
void fpgaecc_count_fallback(void);

#endif
