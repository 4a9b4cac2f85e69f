/* SPDX-License-Identifier: MIT */
/* The test vectors of fpgaecc selftest. hw/gen/cli_tables.py computes them with Python integers. */
#ifndef FPGAECC_CLI_KNOWN_ANSWERS_H
#define FPGAECC_CLI_KNOWN_ANSWERS_H

#include <fpgaecc.h>
#include <stdbool.h>

/* The operation that a test calls. Each comment lists its inputs -> outputs, in order. */
enum call {
	CALL_MOD_MUL,	     /* a, b, modulus -> result */
	CALL_MOD_ADD,	     /* the same */
	CALL_MOD_SUB,	     /* the same */
	CALL_MOD_EXP,	     /* base, exponent, modulus -> result */
	CALL_GF2M_MUL,	     /* a, b, polynomial -> result */
	CALL_RSA_PUBLIC,     /* input, n, e -> result */
	CALL_RSA_PRIVATE,    /* input, n, e, d, p, q, dp, dq, qinv -> result */
	CALL_POINT_MUL,	     /* scalar, x, y -> x, y */
	CALL_POINT_CHECK,    /* x, y */
	CALL_DERIVE_PUBLIC,  /* private key -> x, y */
	CALL_ECDH,	     /* private key, x, y -> secret */
	CALL_ECDSA_SIGN,     /* private key, digest, nonce -> r, s */
	CALL_ECDSA_VERIFY,   /* x, y, digest, r, s */
	CALL_ROUND_TRIP,     /* digest: makes a key, signs with a random nonce and verifies */
	CALL_X25519,	     /* private key, peer -> secret */
	CALL_ED25519_SIGN,   /* private key, message -> public key, signature */
	CALL_ED25519_VERIFY, /* public key, message, signature */
	CALL_MLKEM, /* seed, message -> shared secrets of a valid and a corrupted ciphertext */
};

enum {
	CURVE_PARAMETERS = 7,
	MAX_INPUTS = 9,
	MAX_OUTPUTS = 2
};

/* Numbers are in hex, or NULL if absent. x and y have the same length, and so do r and s. */
struct known_answer {
	const char *name;
	enum call call;
	uint32_t flags;
	uint32_t operations;	/* the FPGAECC_OP_* bits that an engine needs to run it */
	uint32_t bits;		/* of the modulus or the field; ML-KEM's parameter set */
	uint32_t polynomial[4]; /* that a binary engine needs, as in fpgaecc_engine_info */
	bool is_long;		/* may be skipped: shorter tests cover its operations */
	fpgaecc_status status;
	const char *curve_name;
	const char
		*curve_parameters[CURVE_PARAMETERS]; /* instead of a name: p, a, b, gx, gy, n, h */
	const char *inputs[MAX_INPUTS];
	const char *outputs[MAX_OUTPUTS];
};

extern const struct known_answer known_answers[];
extern const size_t known_answer_count;

#endif
