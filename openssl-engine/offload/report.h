/* SPDX-License-Identifier: MIT */
/*
 * Reports operations that the device did not do: to `fpgaecc stats`, syslog, standard error and
 * OpenSSL's error queue. `status` is the cause, and `description` names the operation.
 */
#ifndef OFFLOAD_REPORT_H
#define OFFLOAD_REPORT_H

#include <fpgaecc.h>

#include "../../lib/src/records.h"
#include "errors.h"

/* These record which module is loaded, and any problem that prevents all offloading. */
void offload_note_loaded(module_kind kind);
void offload_note_problem(const char *problem);

#define OFFLOAD_OTHER_LIBCRYPTO \
	"the program has its own copy of OpenSSL, which cannot use the module"

/* The operation falls back to software. */
void offload_report_fallback(fpgaecc_status status, const char *description);

/* The functions below raise an error. Here the setting that `reason` names forbids fallback. */
void offload_report_forbidden(offload_reason reason, fpgaecc_status status,
			      const char *description);

/* The settings are invalid: see offload_mistake(). */
void offload_report_mistake(const char *description);

/* A failure for which there is no software fallback. */
void offload_report_error(offload_reason reason, fpgaecc_status status, const char *description);

#endif
