/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * A status is either a device status code from fpgaecc_regs.h or one of the values below. When the
 * core rejects input that the device would reject too, it uses the device's code. Only
 * FPGAECC_HW_STATUS_OK is success, and its value is not 0.
 */
#ifndef FPGAECC_CORE_STATUS_H
#define FPGAECC_CORE_STATUS_H

#include "fpgaecc_regs.h"

enum {
	FPGAECC_HW_STATUS_PENDING = 0x100, /* the job has neither failed nor completed */

	FPGAECC_HW_STATUS_BUS_FAULT,	 /* a failed transfer, a dead bus or a stopped clock */
	FPGAECC_HW_STATUS_WRONG_DEVICE,	 /* not an fpgaecc device */
	FPGAECC_HW_STATUS_WRONG_VERSION, /* an unsupported major version */
	FPGAECC_HW_STATUS_WRONG_ANSWER,	 /* the device sent a wrong tag or invalid value */
	FPGAECC_HW_STATUS_STUCK,	 /* a reset did not finish */
	FPGAECC_HW_STATUS_TIMEOUT,	 /* the job exceeded the device's cycle bound */
	FPGAECC_HW_STATUS_CANCELLED,	 /* the job's owner cancelled it */
	FPGAECC_HW_STATUS_GONE,		 /* the host has released the device */

	FPGAECC_HW_STATUS_NULL_POINTER,
	FPGAECC_HW_STATUS_NO_RANDOM, /* the random source failed, or gave nothing usable */
	FPGAECC_HW_STATUS_NO_COFACTOR,
	FPGAECC_HW_STATUS_BAD_KEY, /* a part of a key is missing or out of range */
	FPGAECC_HW_STATUS_NO_PRIVATE_KEY,
	FPGAECC_HW_STATUS_BAD_SIGNATURE,
	FPGAECC_HW_STATUS_PARAMETER_SET,
	FPGAECC_HW_STATUS_KEY_LENGTH,
	FPGAECC_HW_STATUS_CIPHERTEXT_LENGTH,
	FPGAECC_HW_STATUS_CONTEXT_LENGTH,
	FPGAECC_HW_STATUS_DIGEST_LENGTH,
	FPGAECC_HW_STATUS_NO_SHA512,

	/* Host-defined error codes start here. The core passes them through. */
	FPGAECC_HW_STATUS_HOST = 0x200
};

#endif
