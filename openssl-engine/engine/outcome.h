/* SPDX-License-Identifier: MIT */
/* What a key method does after it has tried an operation on the device. */
#ifndef ENGINE_OUTCOME_H
#define ENGINE_OUTCOME_H

#include "offload/policy.h"
#include "offload/report.h"
#include "offload/status.h"

typedef enum outcome {
	OUTCOME_DONE,	  /* the device did it */
	OUTCOME_SOFTWARE, /* the caller must fall back to software; already counted */
	OUTCOME_ERROR	  /* bad input, or a forbidden fallback; OpenSSL's error queue says which */
} outcome;

/* Call it once for each operation. `description` names the operation in messages. */
static inline outcome outcome_of(fpgaecc_status status, offload_operation operation,
				 const char *description)
{
	if (status == FPGAECC_OK) {
		return OUTCOME_DONE;
	}
	if (!offload_may_work_elsewhere(status)) {
		offload_report_error(OFFLOAD_REASON_FAILED, status, description);
		return OUTCOME_ERROR;
	}
	return offload_fall_back(status, operation, description) ? OUTCOME_SOFTWARE : OUTCOME_ERROR;
}

#endif
