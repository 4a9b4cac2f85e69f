/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Generated from hw/spec by `make generate`. Do not edit. */
#include "description.h"

/* clang-format off */
const struct fpgaecc_hw_operation fpgaecc_hw_operations[FPGAECC_HW_OPCODES] = {
	[FPGAECC_HW_OP_MOD_MUL] = {
		.limit = {
			FPGAECC_HW_LIMIT_MODULUS,
		},
	},
	[FPGAECC_HW_OP_MOD_ADD] = {
		.limit = {
			FPGAECC_HW_LIMIT_MODULUS,
		},
	},
	[FPGAECC_HW_OP_MOD_SUB] = {
		.limit = {
			FPGAECC_HW_LIMIT_MODULUS,
		},
	},
	[FPGAECC_HW_OP_MOD_EXP] = {
		.limit = {
			FPGAECC_HW_LIMIT_MODULUS,
			FPGAECC_HW_LIMIT_MODULUS,
		},
	},
	[FPGAECC_HW_OP_RSA_PRIVATE] = {
		.limit = {
			FPGAECC_HW_LIMIT_MODULUS,
			FPGAECC_HW_LIMIT_MODULUS,
			FPGAECC_HW_LIMIT_MODULUS,
		},
	},
	[FPGAECC_HW_OP_RSA_CRT] = {
		.limit = {
			FPGAECC_HW_LIMIT_MODULUS,
			FPGAECC_HW_LIMIT_MODULUS,
			FPGAECC_HW_LIMIT_CRT_PRIME,
			FPGAECC_HW_LIMIT_CRT_PRIME,
		},
	},
	[FPGAECC_HW_OP_POLY_MUL] = {
		.limit = {
			FPGAECC_HW_LIMIT_DEGREE,
		},
	},
	[FPGAECC_HW_OP_POINT_MUL] = {
		.binary_form = FPGAECC_HW_OP_BINARY_POINT_MUL,
		.limit = {
			FPGAECC_HW_LIMIT_CURVE,
			FPGAECC_HW_LIMIT_ORDER,
			FPGAECC_HW_LIMIT_NONE,
			FPGAECC_HW_LIMIT_NONE,
		},
	},
	[FPGAECC_HW_OP_POINT_CHECK] = {
		.binary_form = FPGAECC_HW_OP_BINARY_POINT_CHECK,
		.limit = {
			FPGAECC_HW_LIMIT_CURVE,
			FPGAECC_HW_LIMIT_ORDER,
		},
	},
	[FPGAECC_HW_OP_ECDSA_SIGN] = {
		.binary_form = FPGAECC_HW_OP_BINARY_ECDSA_SIGN,
		.limit = {
			FPGAECC_HW_LIMIT_CURVE,
			FPGAECC_HW_LIMIT_ORDER,
		},
	},
	[FPGAECC_HW_OP_ECDSA_VERIFY] = {
		.binary_form = FPGAECC_HW_OP_BINARY_ECDSA_VERIFY,
		.limit = {
			FPGAECC_HW_LIMIT_CURVE,
			FPGAECC_HW_LIMIT_ORDER,
		},
	},
	[FPGAECC_HW_OP_X25519] = {
	},
	[FPGAECC_HW_OP_ED25519_BASE_MUL] = {
	},
	[FPGAECC_HW_OP_ED25519_VERIFY] = {
	},
	[FPGAECC_HW_OP_FIELD_MUL] = {
		.limit = {
			FPGAECC_HW_LIMIT_BINARY_FIELD,
		},
	},
	[FPGAECC_HW_OP_BINARY_POINT_MUL] = {
		.limit = {
			FPGAECC_HW_LIMIT_BINARY_FIELD,
			FPGAECC_HW_LIMIT_BINARY_ORDER,
			FPGAECC_HW_LIMIT_NONE,
			FPGAECC_HW_LIMIT_NONE,
		},
	},
	[FPGAECC_HW_OP_BINARY_POINT_CHECK] = {
		.limit = {
			FPGAECC_HW_LIMIT_BINARY_FIELD,
			FPGAECC_HW_LIMIT_BINARY_ORDER,
		},
	},
	[FPGAECC_HW_OP_BINARY_ECDSA_SIGN] = {
		.handovers = 1,
		.limit = {
			FPGAECC_HW_LIMIT_BINARY_FIELD,
			FPGAECC_HW_LIMIT_BINARY_ORDER,
		},
	},
	[FPGAECC_HW_OP_BINARY_ECDSA_VERIFY] = {
		.handovers = 3,
		.limit = {
			FPGAECC_HW_LIMIT_BINARY_FIELD,
			FPGAECC_HW_LIMIT_BINARY_ORDER,
		},
	},
	[FPGAECC_HW_OP_MLKEM_KEYGEN] = {
		.first_result = 39,
		.limit = {
			FPGAECC_HW_LIMIT_MODULUS,
		},
	},
	[FPGAECC_HW_OP_MLKEM_ENCAPS] = {
		.first_result = 39,
		.limit = {
			FPGAECC_HW_LIMIT_MODULUS,
		},
	},
	[FPGAECC_HW_OP_MLKEM_DECAPS] = {
		.first_result = 39,
		.limit = {
			FPGAECC_HW_LIMIT_MODULUS,
		},
	},
};
