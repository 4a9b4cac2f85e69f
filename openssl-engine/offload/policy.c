/* SPDX-License-Identifier: MIT */
#include "policy.h"

#include "report.h"

uint32_t offload_secret_flags(void)
{
	return offload_is_masked() ? FPGAECC_MASKED : 0;
}

bool offload_fall_back(fpgaecc_status status, offload_operation operation, const char *description)
{
	if (offload_mistake() != NULL) {
		offload_report_mistake(description);
	} else if (offload_must_be_masked(operation)) {
		offload_report_forbidden(OFFLOAD_REASON_MASKED, status, description);
	} else if (offload_is_strict()) {
		offload_report_forbidden(OFFLOAD_REASON_STRICT, status, description);
	} else {
		offload_report_fallback(status, description);
		return true;
	}
	return false;
}
