/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* X25519. The device clamps the private key and reduces u, so the host only moves bytes. */
#include "operations.h"

const uint8_t fpgaecc_hw_x25519_base[FPGAECC_HW_X25519_BYTES] = { 9 };

void fpgaecc_hw_x25519(struct fpgaecc_hw_job *job, const uint8_t *private_key, const uint8_t *u)
{
	fpgaecc_hw_set_opcode(job, FPGAECC_HW_OP_X25519);
	fpgaecc_hw_put_string(job, FPGAECC_BLOCK_SCALAR, private_key, FPGAECC_HW_X25519_BYTES);
	fpgaecc_hw_put_string(job, FPGAECC_BLOCK_POINT_X, u, FPGAECC_HW_X25519_BYTES);
	fpgaecc_hw_fetch(job, FPGAECC_BLOCK_RESULT_X, (size_t)8 * FPGAECC_HW_X25519_BYTES);
}
