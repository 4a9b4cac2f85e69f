/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * RSA signs and decrypts with one operation, so only the padding tells the two uses apart.
 * A block is as long as the modulus, of at least FPGAECC_IOC_KEY_MIN_RSA_BITS. Each function
 * sleeps, and returns 0, -EOPNOTSUPP for another kind of block, or -ENOMEM.
 */
#ifndef FPGAECC_KEYS_PADDING_H
#define FPGAECC_KEYS_PADDING_H

#include <linux/types.h>

/* Accepts PKCS #1 v1.5 and PSS, for a modulus of @bits. */
int fpgaecc_check_signature_block(const u8 *block, size_t bits);

/* Accepts OAEP with an empty label. How long a rejection takes does not depend on the block. */
int fpgaecc_check_oaep_block(const u8 *block, size_t len);

#endif
