/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * RSA signing and decryption are the same operation, so only the padding tells them
 * apart. A block is as long as the modulus, which has at least
 * FPGAECC_IOC_KEY_MIN_RSA_BITS bits. Each function may sleep, and returns 0, -EOPNOTSUPP
 * for any other padding, or -ENOMEM.
 */
#ifndef FPGAECC_KEYS_PADDING_H
#define FPGAECC_KEYS_PADDING_H

#include <linux/types.h>

/* Accepts PKCS #1 v1.5 and PSS, for a modulus of @bits. */
int fpgaecc_check_signature_block(const u8 *block, size_t bits);

/* Accepts OAEP with an empty label. How long a rejection takes does not depend on the block. */
int fpgaecc_check_oaep_block(const u8 *block, size_t len);

#endif
