/* SPDX-License-Identifier: MIT */
/* Translates between the core's statuses and the public ones. */
#ifndef FPGAECC_STATUS_H
#define FPGAECC_STATUS_H

#include "core/status.h"
#include "fpgaecc.h"

/* A code that the library does not know gives FPGAECC_ERR_PROTOCOL. */
fpgaecc_status fpgaecc_status_of(unsigned int core_status);

/* One of the library's own errors, in the form that a core job carries. */
static inline unsigned int core_status_of(fpgaecc_status error)
{
	return FPGAECC_HW_STATUS_HOST + (unsigned int)error;
}

#endif
