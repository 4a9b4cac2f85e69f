/* SPDX-License-Identifier: MIT */
#ifndef FPGAECC_RSA_H
#define FPGAECC_RSA_H

#include "core/operations.h"
#include "fpgaecc.h"

struct fpgaecc_rsa_key {
	struct fpgaecc_hw_rsa_key hw;
	struct key_file *stored; /* borrowed, if it is a stored key, whose d is 0 */
};

#endif
