/* SPDX-License-Identifier: MIT */
/* fpgaecc doctor --pid: why a running process is offloaded, or is not. */
#include "../openssl_conf.h"
#include "../watch/escape.h"
#include "../watch/process.h"
#include "doctor.h"

#include <errno.h>
#include <fpgaecc.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* The process chooses the file that is parsed, which can include a pipe that never ends. */
#define PATIENCE_SECONDS 10

static const char switch_on[] =
	"start it with 'fpgaecc run', or for a service use 'fpgaecc enable --now'";

/* OPENSSL_CONF as it was when the process started, for the caller to free, or NULL. */
static char *conf_variable(int pid)
{
	static const char start[] = "OPENSSL_CONF=";
	char *entry = NULL, *value = NULL;
	size_t size = 0;
	FILE *environment = process_file(pid, "environ");

	while (environment != NULL && value == NULL &&
	       getdelim(&entry, &size, '\0', environment) > 0) {
		value = strncmp(entry, start, strlen(start)) == 0 ? strdup(entry + strlen(start))
								  : NULL;
	}
	if (environment != NULL) {
		fclose(environment);
	}
	free(entry);
	return value;
}

static bool explain_conf(int pid, const char *conf)
{
	const struct escaped shown = for_terminal(conf);
	char path[PATH_MAX];
	struct stat status;

	snprintf(path, sizeof path, "/proc/%d/%s/%s", pid, conf[0] == '/' ? "root" : "cwd", conf);
	if (stat(path, &status) != 0) {
		return obstacle(switch_on, "its OPENSSL_CONF is '%s', which it cannot access (%s)",
				shown.text, strerror(errno));
	}
#ifdef HAVE_OPENSSL
	alarm(PATIENCE_SECONDS);
	const bool named = S_ISREG(status.st_mode) &&
			   (conf_names_module(path, false) || conf_names_module(path, true));
	alarm(0);
	if (!named) {
		return obstacle(
			switch_on,
			"its OPENSSL_CONF is '%s', which loads neither the provider nor the engine",
			shown.text);
	}
#endif
	return obstacle("check that file with 'fpgaecc doctor --openssl-conf'; if it passes, the "
			"program has not read it yet, ignores it, or is set-user-ID",
			"its OPENSSL_CONF is '%s', but it has loaded no module", shown.text);
}

static bool explain_no_module(const struct process *process)
{
	char *conf = conf_variable(process->pid);

	if (!process->has_libcrypto) {
		obstacle("use a build of the program that is linked with the system's OpenSSL",
			 "it has not loaded OpenSSL's shared libcrypto");
	} else if (conf == NULL) {
		obstacle(switch_on,
			 "it has loaded no module, and its environment has no OPENSSL_CONF");
	} else {
		explain_conf(process->pid, conf);
	}
	free(conf);
	return false;
}

static void note_reasons(const char *what, const _Atomic uint64_t *counts)
{
	for (unsigned reason = 0; reason < RECORD_REASONS; reason++) {
		if (counts[reason] > 0) {
			noted("%" PRIu64 " of its operations %s: %s", (uint64_t)counts[reason],
			      what, reason_text(reason));
		}
	}
}

static bool check_use(const struct process *process)
{
	const unsigned failure = (unsigned)(process->module.failure % RECORD_REASONS);
	const uint64_t hardware = process->library.hardware;

	if (hardware > 0) {
		passed("a device has answered %" PRIu64 " of its jobs", hardware);
	}
	note_reasons("fell back to software", process->module.fallbacks);
	note_reasons("were refused", process->module.refusals);
	if (failure == REASON_SANDBOX) {
		return obstacle(
			"turn the program's sandbox off, if offload matters more",
			"it is in a seccomp sandbox, which might kill it for using a device");
	}
	if (failure != FPGAECC_OK && process->module.hardware_at_failure == hardware) {
		return obstacle(
			failure == FPGAECC_ERR_PERMISSION
				? "put its user in the group fpgaecc; for a service, use 'fpgaecc enable'"
				: "run 'fpgaecc doctor' to check the device, and check that the process can see it",
			"its device fails: %s", reason_text(failure));
	}
	if (hardware > 0) {
		return true;
	}
	if (process_is_user(process)) {
		return obstacle("compare its keys and settings with what 'fpgaecc info' shows",
				"none of its operations has reached a device");
	}
	return obstacle("make it do a handshake or a signature; if it has, it overrides OpenSSL's "
			"choice of provider, or the 'offload' setting excludes that operation",
			"it has loaded the %s, but has never used it", process_module(process));
}

static bool check_loaded(const struct process *process)
{
	if (process->error != 0) {
		return obstacle(process->error == EPROTO ? "restart it" : "run this as root",
				"its counts cannot be read: %s", process_error(process));
	}
	if (!process->has_module && !process->has_library) {
		return explain_no_module(process);
	}
	passed("process %d (%s) has loaded the %s", process->pid,
	       for_terminal(process->command).text, process_module(process));
	if (process->module.problem[0] != '\0') {
		return obstacle("fix that, and restart it", "%s",
				for_terminal(process->module.problem).text);
	}
	return true;
}

bool check_process(int pid)
{
	struct process process, child;
	bool has_worker = false, sound = true;

	if (!process_read(&process, pid)) {
		return errno == ENOENT || errno == ESRCH
			       ? obstacle("look up the process ID with ps",
					  "there is no process %d", pid)
			       : obstacle("run this as root", "cannot inspect process %d: %s", pid,
					  strerror(errno));
	}
	/* A server's first process often leaves all the work to its children. */
	DIR *proc = process_is_user(&process) ? NULL : opendir("/proc");
	while (proc != NULL && sound && process_next(&child, proc)) {
		if (child.parent == pid && process_is_user(&child)) {
			noted("process %d performs no operations itself, but its child %d does",
			      pid, child.pid);
			has_worker = true;
			sound = check_loaded(&child) && check_use(&child);
		}
	}
	if (proc != NULL) {
		closedir(proc);
	}
	return has_worker ? sound : check_loaded(&process) && check_use(&process);
}
