/* SPDX-License-Identifier: MIT */
/*
 * Tells of what the device did not do: in `fpgaecc stats`, syslog, standard error and OpenSSL's
 * error queue. `status` says why, and `description` names the operation.
 */
#ifndef OFFLOAD_REPORT_H
#define OFFLOAD_REPORT_H

#include <fpgaecc.h>

#include "../../lib/src/records.h"
#include "errors.h"

/* Which module this is, and what keeps it from offloading anything. */
void offload_note_loaded(module_kind kind);
void offload_note_problem(const char *problem);

#define OFFLOAD_OTHER_LIBCRYPTO \
	"the program has its own copy of OpenSSL, which cannot use the module"

/* Software does the operation. */
void offload_report_fallback(fpgaecc_status status, const char *description);

/* The rest raise an error. Here a setting, which `reason` names, forbids software. */
void offload_report_forbidden(offload_reason reason, fpgaecc_status status,
			      const char *description);

/* The settings have a mistake. */
void offload_report_mistake(const char *description);

/* A failure that software could not make up for. */
void offload_report_error(offload_reason reason, fpgaecc_status status, const char *description);

#endif
