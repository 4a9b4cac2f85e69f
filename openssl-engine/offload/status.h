/* SPDX-License-Identifier: MIT */
/* Classifies the library's status codes. */
#ifndef OFFLOAD_STATUS_H
#define OFFLOAD_STATUS_H

#include <stdbool.h>

#include <fpgaecc.h>

/* Whether the device is missing or broken, so that any other job would fail too. */
static inline bool offload_is_device_failure(fpgaecc_status status)
{
	switch (status) {
	case FPGAECC_ERR_NO_MEMORY: /* includes running out of file descriptors */
	case FPGAECC_ERR_NO_DEVICE:
	case FPGAECC_ERR_DEVICE_NAME:
	case FPGAECC_ERR_PERMISSION:
	case FPGAECC_ERR_NOT_FPGAECC:
	case FPGAECC_ERR_VERSION:
	case FPGAECC_ERR_BUS:
	case FPGAECC_ERR_PROTOCOL:
	case FPGAECC_ERR_TIMEOUT:
	case FPGAECC_ERR_ABORTED:
	case FPGAECC_ERR_CANCELLED:
	case FPGAECC_ERR_FORKED:
		return true;
	default:
		return false;
	}
}

/* Whether the operation might succeed on another device, or in software. */
static inline bool offload_may_work_elsewhere(fpgaecc_status status)
{
	switch (status) {
	case FPGAECC_ERR_FLAGS: /* masking is the only flag that a device may not support */
	case FPGAECC_ERR_UNSUPPORTED:
	case FPGAECC_ERR_TOO_LARGE:
	case FPGAECC_ERR_WRONG_FIELD:
	case FPGAECC_ERR_CHECK_FAILED: /* a permanent fault looks the same as a bad key */
		return true;
	default:
		return offload_is_device_failure(status);
	}
}

#endif
