/* SPDX-License-Identifier: MIT */
#include "report.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <syslog.h>

#include "sandbox.h"
#include "settings.h"
#include "spelling.h"
#include "status.h"

static struct module_record record = { .magic = MODULE_RECORD_MAGIC };

static void restart_counts(void)
{
	for (unsigned reason = 0; reason < RECORD_REASONS; reason++) {
		record.fallbacks[reason] = 0;
		record.refusals[reason] = 0;
	}
	record.failure = FPGAECC_OK;
}

__attribute__((constructor)) static void restart_counts_in_children(void)
{
	(void)pthread_atfork(NULL, NULL, restart_counts);
}

static bool writes_stats;

__attribute__((constructor)) static void note_stats_file(void)
{
	writes_stats = secure_getenv("FPGAECC_STATS") != NULL;
}

/* The library's destructor runs after this one, and opens that file unless it knows of a sandbox.
 */
__attribute__((destructor)) static void look_for_sandbox_at_exit(void)
{
	if (writes_stats) {
		(void)offload_is_sandboxed();
	}
}

void offload_note_loaded(module_kind kind)
{
	record.kinds = kind;
}

void offload_note_problem(const char *problem)
{
	snprintf(record.problem, sizeof record.problem, "%s", problem);
}

static struct text device_names(void)
{
	const char *list = offload_device_list();

	return text_of(list != NULL ? list : fpgaecc_default_device());
}

/* A device that did not open is tried again for each operation, on that operation's thread. */
static const char *detail_of(fpgaecc_status status)
{
	const bool of_opening =
		status == FPGAECC_ERR_NO_DEVICE || status == FPGAECC_ERR_NOT_FPGAECC;

	return of_opening ? fpgaecc_open_detail() : "";
}

static void warn_once(fpgaecc_status status)
{
	static atomic_flag warned = ATOMIC_FLAG_INIT;

	if (!atomic_flag_test_and_set(&warned)) {
		fprintf(stderr,
			"fpgaecc: %.*s: %s (%s); using software whenever the device fails%s%s\n",
			(int)device_names().len, device_names().start, fpgaecc_strerror(status),
			fpgaecc_status_name(status), *detail_of(status) ? "; " : "",
			detail_of(status));
	}
}

static void raise_error(offload_reason reason, fpgaecc_status status, const char *description)
{
	if (offload_was_sandboxed()) {
		offload_raise(reason, "%s: this process is in a seccomp sandbox", description);
		return;
	}
	offload_raise(reason, "%s on %.*s: %s (%s)%s%s", description, (int)device_names().len,
		      device_names().start, fpgaecc_strerror(status), fpgaecc_status_name(status),
		      *detail_of(status) ? "; " : "", detail_of(status));
}

/* A sandbox shows as a lack of permission. */
static unsigned reason_of(fpgaecc_status status)
{
	if (status == FPGAECC_ERR_PERMISSION && offload_was_sandboxed()) {
		return REASON_SANDBOX;
	}
	return (unsigned)status < REASON_MISTAKE ? status : REASON_UNNAMED;
}

/* Counts an operation that the device did not do, and tells syslog of each kind of failure once. */
static void count(fpgaecc_status status, bool refused, const char *description)
{
	static atomic_bool logged[RECORD_REASONS];
	const unsigned reason = reason_of(status);
	const bool failed = offload_is_device_failure(status);
	fpgaecc_stats stats = { .size = sizeof stats };

	(refused ? record.refusals : record.fallbacks)[reason]++;
	if (failed && fpgaecc_get_stats(&stats) == FPGAECC_OK) {
		record.failure = reason;
		record.hardware_at_failure = stats.hardware;
	}
	if ((refused || failed || status == FPGAECC_ERR_CHECK_FAILED) &&
	    !atomic_exchange(&logged[reason], true) && !offload_is_sandboxed()) {
		syslog(refused ? LOG_ERR : LOG_WARNING, "fpgaecc: %s on %.*s: %s (%s); %s",
		       description, (int)device_names().len, device_names().start,
		       fpgaecc_strerror(status), fpgaecc_status_name(status),
		       refused ? "the settings forbid software" : "using software");
	}
}

void offload_report_mistake(const char *description)
{
	static atomic_flag logged = ATOMIC_FLAG_INIT;

	record.refusals[REASON_MISTAKE]++;
	offload_raise(OFFLOAD_REASON_SETTING, "%s is refused: %s", description, offload_mistake());
	if (!atomic_flag_test_and_set(&logged) && !offload_is_sandboxed()) {
		syslog(LOG_ERR, "fpgaecc: %s; rejecting every operation", offload_mistake());
	}
}

void offload_report_fallback(fpgaecc_status status, const char *description)
{
	if (offload_is_device_failure(status) && !offload_was_sandboxed()) {
		warn_once(status);
	}
	fpgaecc_count_fallback();
	count(status, false, description);
}

void offload_report_forbidden(offload_reason reason, fpgaecc_status status, const char *description)
{
	count(status, true, description);
	raise_error(reason, status, description);
}

void offload_report_error(offload_reason reason, fpgaecc_status status, const char *description)
{
	raise_error(reason, status, description);
}
