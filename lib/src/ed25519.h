/* SPDX-License-Identifier: MIT */
#ifndef FPGAECC_ED25519_H
#define FPGAECC_ED25519_H

#include "core/operations.h"
#include "fpgaecc.h"

struct fpgaecc_ed25519_key {
	struct fpgaecc_hw_ed25519_key hw;
	uint8_t private_key[FPGAECC_ED25519_KEY_BYTES];
	struct key_file
		*stored; /* borrowed, if it is a stored key, which has only the public key */
};

#endif
