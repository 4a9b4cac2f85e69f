/* SPDX-License-Identifier: MIT */
#include "policy.h"

#include <stdatomic.h>
#include <stdio.h>

#include "errors.h"
#include "spelling.h"

bool offload_is_device_failure(fpgaecc_status status)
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

bool offload_is_past_limits(fpgaecc_status status)
{
	/* The one flag that a device may lack is that for masking. */
	return status == FPGAECC_ERR_FLAGS || status == FPGAECC_ERR_UNSUPPORTED ||
	       status == FPGAECC_ERR_TOO_LARGE || status == FPGAECC_ERR_WRONG_FIELD ||
	       status == FPGAECC_ERR_TOO_MANY_JOBS;
}

static struct text device_names(void)
{
	const char *list = offload_device_list();

	return text_of(list != NULL ? list : fpgaecc_default_device());
}

static void warn_once(fpgaecc_status status)
{
	static atomic_flag warned = ATOMIC_FLAG_INIT;

	if (!atomic_flag_test_and_set(&warned)) {
		fprintf(stderr,
			"fpgaecc: %.*s: %s (%s); using software whenever the device fails\n",
			(int)device_names().len, device_names().start, fpgaecc_strerror(status),
			fpgaecc_status_name(status));
	}
}

uint32_t offload_secret_flags(void)
{
	return offload_is_masked() ? FPGAECC_MASKED : 0;
}

bool offload_allow_unmasked(const char *description)
{
	if (offload_is_masked()) {
		offload_raise(OFFLOAD_REASON_MASKED, "%s is never masked", description);
		return false;
	}
	return true;
}

static bool must_be_masked(offload_operation operation)
{
	return offload_is_masked() && operation != OFFLOAD_RSA_PUBLIC &&
	       operation != OFFLOAD_ECDSA_VERIFY;
}

static bool may_fall_back(offload_operation operation)
{
	return !offload_is_strict() && !must_be_masked(operation);
}

static offload_reason reason_not_to_fall_back(offload_operation operation)
{
	return must_be_masked(operation) ? OFFLOAD_REASON_MASKED : OFFLOAD_REASON_STRICT;
}

offload_result offload_settle(fpgaecc_status status, offload_operation operation,
			      const char *description)
{
	if (status == FPGAECC_OK) {
		return OFFLOAD_DONE;
	}
	const bool device_failed = offload_is_device_failure(status);
	const bool software_could = device_failed || offload_is_past_limits(status);

	if (software_could && may_fall_back(operation)) {
		if (device_failed) {
			warn_once(status);
		}
		fpgaecc_count_fallback();
		return OFFLOAD_SOFTWARE;
	}
	offload_raise(software_could ? reason_not_to_fall_back(operation) : OFFLOAD_REASON_FAILED,
		      "%s on %.*s: %s (%s)", description, (int)device_names().len,
		      device_names().start, fpgaecc_strerror(status), fpgaecc_status_name(status));
	return OFFLOAD_ERROR;
}

bool offload_leave_to_software(offload_operation operation, const char *description)
{
	if (!offload_is_chosen(operation)) {
		return true;
	}
	if (!may_fall_back(operation)) {
		offload_raise(reason_not_to_fall_back(operation), "%s is never offloaded",
			      description);
		return false;
	}
	fpgaecc_count_fallback();
	return true;
}
