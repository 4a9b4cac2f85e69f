/* SPDX-License-Identifier: MIT */
/* Generated from hw/spec by `make generate`. Do not edit. */
#ifndef FPGAECC_CLI_NAMES_H
#define FPGAECC_CLI_NAMES_H

#include "fpgaecc.h"

struct named {
	uint32_t value;
	const char *name;
};

static const struct named field_names[] = {
	{ FPGAECC_FIELD_PRIME, "prime" },
	{ FPGAECC_FIELD_BINARY, "binary" },
	{ FPGAECC_FIELD_MLKEM, "mlkem" },
};

static const struct named multiplier_names[] = {
	{ FPGAECC_MULTIPLIER_KARATSUBA, "karatsuba" },
	{ FPGAECC_MULTIPLIER_KARATSUBA_DFP, "karatsuba-dfp" },
	{ FPGAECC_MULTIPLIER_CIOS, "cios" },
	{ FPGAECC_MULTIPLIER_CSA, "csa" },
	{ FPGAECC_MULTIPLIER_HPECC, "hpecc" },
	{ FPGAECC_MULTIPLIER_LLECC, "llecc" },
	{ FPGAECC_MULTIPLIER_LFSR, "lfsr" },
};

static const struct named operation_names[] = {
	{ FPGAECC_OP_MOD_MUL, "mod-mul" },
	{ FPGAECC_OP_MOD_ADD, "mod-add" },
	{ FPGAECC_OP_MOD_SUB, "mod-sub" },
	{ FPGAECC_OP_MOD_EXP, "mod-exp" },
	{ FPGAECC_OP_RSA_PRIVATE, "rsa-private" },
	{ FPGAECC_OP_RSA_CRT, "rsa-crt" },
	{ FPGAECC_OP_POLY_MUL, "poly-mul" },
	{ FPGAECC_OP_POINT_MUL, "point-mul" },
	{ FPGAECC_OP_POINT_CHECK, "point-check" },
	{ FPGAECC_OP_ECDSA_SIGN, "ecdsa-sign" },
	{ FPGAECC_OP_ECDSA_VERIFY, "ecdsa-verify" },
	{ FPGAECC_OP_X25519, "x25519" },
	{ FPGAECC_OP_ED25519_BASE_MUL, "ed25519-base-mul" },
	{ FPGAECC_OP_ED25519_VERIFY, "ed25519-verify" },
	{ FPGAECC_OP_FIELD_MUL, "field-mul" },
	{ FPGAECC_OP_BINARY_POINT_MUL, "binary-point-mul" },
	{ FPGAECC_OP_BINARY_POINT_CHECK, "binary-point-check" },
	{ FPGAECC_OP_BINARY_ECDSA_SIGN, "binary-ecdsa-sign" },
	{ FPGAECC_OP_BINARY_ECDSA_VERIFY, "binary-ecdsa-verify" },
	{ FPGAECC_OP_MLKEM_KEYGEN, "mlkem-keygen" },
	{ FPGAECC_OP_MLKEM_ENCAPS, "mlkem-encaps" },
	{ FPGAECC_OP_MLKEM_DECAPS, "mlkem-decaps" },
};

static const struct named held_curve_names[] = {
	{ FPGAECC_HELD_P_256, "P-256" },
	{ FPGAECC_HELD_P_384, "P-384" },
	{ FPGAECC_HELD_P_521, "P-521" },
};

#endif
