/* SPDX-License-Identifier: MIT */
/* What a status of the library says about the device. */
#ifndef OFFLOAD_STATUS_H
#define OFFLOAD_STATUS_H

#include <stdbool.h>

#include <fpgaecc.h>

/* Whether the device is missing or broken, so that no other job would fare better. */
static inline bool offload_is_device_failure(fpgaecc_status status)
{
	switch (status) {
	case FPGAECC_ERR_NO_MEMORY: /* which includes having no descriptor to open it with */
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

/* Whether another device, or software, might do what this device has not. */
static inline bool offload_may_work_elsewhere(fpgaecc_status status)
{
	switch (status) {
	case FPGAECC_ERR_FLAGS: /* the one flag that a device may lack is that for masking */
	case FPGAECC_ERR_UNSUPPORTED:
	case FPGAECC_ERR_TOO_LARGE:
	case FPGAECC_ERR_WRONG_FIELD:
	case FPGAECC_ERR_CHECK_FAILED: /* a lasting fault looks just like a bad key */
		return true;
	default:
		return offload_is_device_failure(status);
	}
}

#endif
