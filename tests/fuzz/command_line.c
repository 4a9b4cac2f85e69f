/* SPDX-License-Identifier: MIT */
/* The tool's arguments, with zero bytes between them. No path that they name is opened. */
#include <errno.h>
#include <libfdt.h>

#include "../../cli/devicetree/doctor.h"
#include "../../cli/devicetree/tree.h"
#include "../../cli/service/unit.h"
#include "../../cli/watch/snapshot.h"
#include "tool.h"

WRAPPED(fpgaecc_open);
WRAPPED(tree_load);
WRAPPED(fopen);
WRAPPED(execvp);
WRAPPED(snapshot_take);
WRAPPED(check_process);
WRAPPED(unit_find);
WRAPPED(unlink);

static _Alignas(8) char written[4096];
static bool wrote;

fpgaecc_status __wrap_fpgaecc_open(fpgaecc_device **device, const char *name, uint32_t flags)
{
	REQUIRE(name != NULL && flags == 0);
	*device = NULL;
	return FPGAECC_ERR_NO_DEVICE;
}

void *__wrap_tree_load(const char *path)
{
	REQUIRE(path != NULL);
	return NULL;
}

bool __wrap_snapshot_take(struct snapshot *snapshot)
{
	REQUIRE(snapshot->process_count == 0);
	return false;
}

bool __wrap_check_process(int pid)
{
	REQUIRE(pid > 0);
	return false;
}

bool __wrap_unit_find(struct unit *unit, struct unit_name name)
{
	REQUIRE(strchr(name.text, '/') == NULL);
	unit->name = name;
	return false;
}

/* libFuzzer removes files of its own corpus. */
int __wrap_unlink(const char *path)
{
	if (strncmp(path, "/etc/", strlen("/etc/")) != 0) {
		return __real_unlink(path);
	}
	REQUIRE(strcmp(basename(path), OUR_DROP_IN) == 0);
	errno = EACCES;
	return -1;
}

int __wrap_execvp(const char *program, char *const argv[])
{
	REQUIRE(program == argv[0]);
	unsetenv("OPENSSL_CONF");
	unsetenv("FPGAECC_DEVICE");
	errno = ENOENT;
	return -1;
}

/* The only file that the tool writes is an overlay. */
FILE *__wrap_fopen(const char *path, const char *mode)
{
	REQUIRE(path != NULL);
	if (mode[0] == 'r') {
		errno = ENOENT;
		return NULL;
	}
	wrote = true;
	return fmemopen(written, sizeof written, mode);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	wrote = false;
	/* `key import` can read it. */
	REQUIRE(freopen("/dev/null", "r", stdin) != NULL);
	const int status = run_tool((struct input){ data, size });

	REQUIRE((status >= EXIT_CODE_OK && status <= EXIT_CODE_NO_DEVICE) ||
		status == EXIT_CODE_NOT_TRIED || status == EXIT_CODE_NOT_FOUND);
	REQUIRE(!wrote || (status == EXIT_CODE_OK && fdt_check_full(written, sizeof written) == 0));
	return 0;
}
