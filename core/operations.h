/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * The operations. Each fills in a job after fpgaecc_hw_begin(), or sets its error: see job.h.
 * Operands are copied during the call. Each comment begins with the blocks that will hold the
 * results: RESULT means FPGAECC_BLOCK_RESULT, and so on.
 */
#ifndef FPGAECC_CORE_OPERATIONS_H
#define FPGAECC_CORE_OPERATIONS_H

#include "curve.h"

/* ---- modular.c ---- */

/* The maximum size of a modulus, an input, an exponent or a result. */
#define FPGAECC_HW_MAX_MODULUS_BYTES \
	((size_t)(FPGAECC_BLOCK_INPUT - FPGAECC_BLOCK_MODULUS) * FPGAECC_BLOCK_BYTES)
#define FPGAECC_HW_MAX_MODULUS_BITS (8 * FPGAECC_HW_MAX_MODULUS_BYTES)

/* RESULT, of command.size[0] bits for all of modular.c. `opcode` is MOD_MUL, _ADD or _SUB. */
void fpgaecc_hw_mod_combine(struct fpgaecc_hw_job *job, uint8_t opcode, struct fpgaecc_hw_int a,
			    struct fpgaecc_hw_int b, struct fpgaecc_hw_int modulus);

/* RESULT. The job must have a device. It runs on a binary engine if one is built for the field. */
void fpgaecc_hw_gf2m_mul(struct fpgaecc_hw_job *job, struct fpgaecc_hw_int a,
			 struct fpgaecc_hw_int b, struct fpgaecc_hw_int polynomial);

/*
 * RESULT. The device processes every bit of the exponent's buffer, up to `max_exponent_bits`. With
 * the flag PUBLIC_EXPONENT it skips leading zeros.
 */
void fpgaecc_hw_mod_exp(struct fpgaecc_hw_job *job, struct fpgaecc_hw_int base,
			struct fpgaecc_hw_int exponent, size_t max_exponent_bits,
			struct fpgaecc_hw_int modulus);

/* ---- rsa.c ---- */

/* A key component. A secret one is padded to the length of its upper bound. */
struct fpgaecc_hw_part {
	uint16_t bits; /* 0 if it is absent */
	uint8_t data[FPGAECC_HW_MAX_MODULUS_BYTES];
};

/* Returns false if the value is longer than `bits`, or if `bits` exceeds the buffer. */
bool fpgaecc_hw_set_part(struct fpgaecc_hw_part *part, struct fpgaecc_hw_int value, size_t bits);

static inline struct fpgaecc_hw_int fpgaecc_hw_part(const struct fpgaecc_hw_part *part)
{
	return fpgaecc_hw_int(part->data, FPGAECC_HW_BYTES(part->bits));
}

/* d may be empty. The five CRT components must be all present or all empty. */
struct fpgaecc_hw_rsa_numbers {
	struct fpgaecc_hw_int n, e, d, p, q, dp, dq, qinv;
};

struct fpgaecc_hw_rsa_key {
	struct fpgaecc_hw_part n, e, d, p, q, dp, dq, qinv;
};

/* Checks the numbers and copies them into a zeroed key, which stays zeroed on failure. */
unsigned int fpgaecc_hw_rsa_set_key(struct fpgaecc_hw_rsa_key *key,
				    const struct fpgaecc_hw_rsa_numbers *numbers);

/* RESULT. The private operation uses d only if the primes are absent or too long. */
void fpgaecc_hw_rsa_public(struct fpgaecc_hw_job *job, const struct fpgaecc_hw_rsa_key *key,
			   struct fpgaecc_hw_int input);
void fpgaecc_hw_rsa_private(struct fpgaecc_hw_job *job, const struct fpgaecc_hw_rsa_key *key,
			    struct fpgaecc_hw_int input);

/* ---- point.c ---- */

#define FPGAECC_HW_TIMES_COFACTOR 0x1U
#define FPGAECC_HW_X_ONLY 0x2U
#define FPGAECC_HW_CHECK_FIRST 0x4U /* first check that the point has order n */

/* RESULT_X and RESULT_Y, as `options` modify them. A null point means the base point. */
void fpgaecc_hw_point_mul(struct fpgaecc_hw_job *job, const struct fpgaecc_hw_curve *curve,
			  struct fpgaecc_hw_int scalar, const struct fpgaecc_hw_point *point,
			  unsigned int options);

/* No result. With the flag SUBGROUP, the point must have order n too. */
void fpgaecc_hw_point_check(struct fpgaecc_hw_job *job, const struct fpgaecc_hw_curve *curve,
			    const struct fpgaecc_hw_point *point);

/* ---- ecdsa.c. A digest may have any length. ---- */

/* r in RESULT_X, s in RESULT_Y. A null nonce means a random one, replaced if r or s is 0. */
void fpgaecc_hw_ecdsa_sign(struct fpgaecc_hw_job *job, const struct fpgaecc_hw_curve *curve,
			   struct fpgaecc_hw_int private_key, struct fpgaecc_hw_int digest,
			   const struct fpgaecc_hw_int *nonce);

/* No result. After fpgaecc_hw_conclude(), the status is OK only if the signature is valid. */
void fpgaecc_hw_ecdsa_verify(struct fpgaecc_hw_job *job, const struct fpgaecc_hw_curve *curve,
			     const struct fpgaecc_hw_point *public_key,
			     struct fpgaecc_hw_int digest, struct fpgaecc_hw_int r,
			     struct fpgaecc_hw_int s);

/* ---- x25519.c ---- */

#define FPGAECC_HW_X25519_BYTES 32

extern const uint8_t fpgaecc_hw_x25519_base[FPGAECC_HW_X25519_BYTES];

/* RESULT_X. The result, the key and u are byte strings of length FPGAECC_HW_X25519_BYTES. */
void fpgaecc_hw_x25519(struct fpgaecc_hw_job *job, const uint8_t *private_key, const uint8_t *u);

/* ---- ed25519.c. Keys and signatures are encoded as in RFC 8032. ---- */

#define FPGAECC_HW_ED25519_KEY_BYTES 32
#define FPGAECC_HW_ED25519_SIGNATURE_BYTES 64
#define FPGAECC_HW_ED25519_MAX_CONTEXT_BYTES 255
#define FPGAECC_HW_SHA512_BYTES 64
#define FPGAECC_HW_SHA512_MAX_PARTS 6

/*
 * The host's SHA-512 callback. digest() hashes the concatenation of the parts, and must leave no
 * copy of them or of the result in memory. An empty part may have a null pointer. It returns 0, or
 * nonzero on failure, which gives the status NO_SHA512.
 */
struct fpgaecc_hw_sha512 {
	void *context;
	int (*digest)(void *context, uint8_t out[FPGAECC_HW_SHA512_BYTES],
		      const struct fpgaecc_hw_int *parts, size_t count);
};

/* A number modulo the group's order, kept in two forms so that a single fault is detected. */
struct fpgaecc_hw_ed25519_scalar {
	uint32_t form[2][8];
};

struct fpgaecc_hw_ed25519_key {
	struct fpgaecc_hw_ed25519_scalar scalar;
	uint8_t prefix[FPGAECC_HW_ED25519_KEY_BYTES];
	uint8_t public_key[FPGAECC_HW_ED25519_KEY_BYTES];
	uint32_t public_key_checksum;
};

/*
 * If `prehashed` is set, the variant is Ed25519ph and `text` is a SHA-512 digest. Otherwise it is
 * Ed25519ctx if there is a context, and plain Ed25519 if there is none.
 */
struct fpgaecc_hw_ed25519_message {
	struct fpgaecc_hw_int text, context;
	bool prehashed;
};

/* Fails the job unless the message is valid. Signing and verification start with this. */
bool fpgaecc_hw_ed25519_require_message(struct fpgaecc_hw_job *job,
					const struct fpgaecc_hw_ed25519_message *message);

/* Fills in the secret parts of `key`, and builds the job that derives its public key. */
void fpgaecc_hw_ed25519_expand(struct fpgaecc_hw_job *job, const struct fpgaecc_hw_sha512 *sha512,
			       struct fpgaecc_hw_ed25519_key *key, const uint8_t *private_key);

/* Stores the public key once that job has succeeded. Never set the public key in another way. */
void fpgaecc_hw_ed25519_take_public_key(const struct fpgaecc_hw_job *job,
					struct fpgaecc_hw_ed25519_key *key);

/* The first half of signing: R in RESULT_X. `nonce` is as secret as the key, and must be wiped. */
void fpgaecc_hw_ed25519_sign(struct fpgaecc_hw_job *job, const struct fpgaecc_hw_sha512 *sha512,
			     struct fpgaecc_hw_ed25519_scalar *nonce,
			     const struct fpgaecc_hw_ed25519_key *key,
			     const struct fpgaecc_hw_ed25519_message *message);

/*
 * The second half, to be called once that job's status is final. The message must be unchanged, or
 * the signature would reveal the key. Returns the status, and writes the signature only if that is
 * OK.
 */
unsigned int fpgaecc_hw_ed25519_finish(const struct fpgaecc_hw_job *job,
				       const struct fpgaecc_hw_sha512 *sha512, uint8_t *signature,
				       const struct fpgaecc_hw_ed25519_scalar *nonce,
				       const struct fpgaecc_hw_ed25519_key *key,
				       const struct fpgaecc_hw_ed25519_message *message);

/* No result. After fpgaecc_hw_conclude(), the status is OK only if the signature is valid. */
void fpgaecc_hw_ed25519_verify(struct fpgaecc_hw_job *job, const struct fpgaecc_hw_sha512 *sha512,
			       const uint8_t *public_key,
			       const struct fpgaecc_hw_ed25519_message *message,
			       const uint8_t *signature);

/* ---- mlkem.c. These are long jobs. All their operands and results are byte strings. ---- */

/* `set` is the parameter set: 512, 768 or 1024. */
#define FPGAECC_HW_MLKEM_SEED_BYTES 64
#define FPGAECC_HW_MLKEM_SECRET_BYTES 32 /* also the length of a message */
#define FPGAECC_HW_MLKEM_PUBLIC_KEY_BYTES(set) ((size_t)(set) / 2 * 3 + 32)
#define FPGAECC_HW_MLKEM_PRIVATE_KEY_BYTES(set) ((size_t)(set)*3 + 96)
#define FPGAECC_HW_MLKEM_CIPHERTEXT_BYTES(set) ((set) == 1024 ? 1568 : (size_t)(set) / 4 * 5 + 128)

/* NEW_PRIVATE_KEY. A null seed means a random one. */
void fpgaecc_hw_mlkem_keygen(struct fpgaecc_hw_job *job, uint32_t set, const uint8_t *seed);

/* Copies out the public key that is embedded in that result. `len` must be its exact length. */
void fpgaecc_hw_get_mlkem_public_key(const struct fpgaecc_hw_job *job, unsigned int block,
				     uint8_t *out, size_t len);

/* SHARED_SECRET and NEW_CIPHERTEXT. A null message means a random one. */
void fpgaecc_hw_mlkem_encaps(struct fpgaecc_hw_job *job, uint32_t set,
			     struct fpgaecc_hw_int public_key, const uint8_t *message);

/* SHARED_SECRET. */
void fpgaecc_hw_mlkem_decaps(struct fpgaecc_hw_job *job, uint32_t set,
			     struct fpgaecc_hw_int private_key, struct fpgaecc_hw_int ciphertext);

#endif
