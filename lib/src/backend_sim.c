/* SPDX-License-Identifier: MIT */
/* Finds and loads a configuration's simulator, and presents it as a register bus. */
#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

#include "../text/spelling.h"
#include "backend.h"
#include "fpgaecc_sim.h"
#include "registry.h"

#define MAX_CONFIGURATION_LEN 64

struct simulator {
	struct fpgaecc_sim *instance;
	__typeof__(fpgaecc_sim_open) *open;
	__typeof__(fpgaecc_sim_close) *close;
	__typeof__(fpgaecc_sim_read) *read;
	__typeof__(fpgaecc_sim_write) *write;
	__typeof__(fpgaecc_sim_run) *run;
};

static const char install_folder[] = FPGAECC_SIM_INSTALL_DIR;

static _Thread_local char detail[1024];

const char *fpgaecc_open_detail(void)
{
	return detail;
}

void fpgaecc_forget_open_detail(void)
{
	detail[0] = '\0';
}

/* What does not fit is cut off. */
__attribute__((format(printf, 1, 2))) static void add_detail(const char *format, ...)
{
	const size_t used = strlen(detail);
	va_list arguments;

	va_start(arguments, format);
	(void)vsnprintf(detail + used, sizeof detail - used, format, arguments);
	va_end(arguments);
}

/* The name becomes part of a path, so it must not be able to leave the folder. */
static bool is_configuration(const char *name)
{
	size_t len = strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789-_");

	return len > 0 && len <= MAX_CONFIGURATION_LEN && name[len] == '\0';
}

static bool exists_in(char *path, const char *folder, size_t folder_len, const char *subfolder,
		      const char *configuration)
{
	int len = snprintf(path, PATH_MAX, "%.*s%s/libfpgaecc-sim-%s.so", (int)folder_len, folder,
			   subfolder, configuration);

	errno = ENAMETOOLONG;
	if (len > 0 && len < PATH_MAX && access(path, F_OK) == 0) {
		fpgaecc_forget_open_detail();
		return true;
	}
	const char *cause = strerror(errno);

	add_detail("%s%s: %s", detail[0] ? "; " : "looked for ", path, cause);
	return false;
}

static bool exists_beside_library(char *path, const char *configuration)
{
	Dl_info library;

	/* When linked statically the file name comes from argv[0], which the invoking user chooses.
	 */
	if (getauxval(AT_SECURE) || !dladdr(install_folder, &library) || !library.dli_fname) {
		return false;
	}
	const char *slash = strrchr(library.dli_fname, '/');
	return slash && exists_in(path, library.dli_fname, (size_t)(slash - library.dli_fname),
				  "/fpgaecc", configuration);
}

/* `path` has room for PATH_MAX bytes. */
static bool find(char *path, const char *configuration)
{
	const struct text folder = text_of(secure_getenv("FPGAECC_SIM_DIR"));

	if (folder.len > 0) {
		return exists_in(path, folder.start, folder.len, "", configuration);
	}
	return exists_beside_library(path, configuration) ||
	       exists_in(path, install_folder, strlen(install_folder), "", configuration);
}

/* ISO C has no cast from dlsym()'s result to a function pointer. */
static bool resolve(void *function_pointer, void *object, const char *name)
{
	void *symbol = dlsym(object, name);

	memcpy(function_pointer, (const void *)&symbol, sizeof symbol);
	return symbol != NULL;
}

static fpgaecc_status load(struct simulator *sim, const char *path)
{
	/* The object stays loaded: Verilator's runtime leaves thread-local destructors behind. */
	void *object = dlopen(path, RTLD_NOW | RTLD_LOCAL);

	if (!object) {
		add_detail("cannot load %s: %s", path, dlerror());
		return FPGAECC_ERR_NOT_FPGAECC;
	}
	if (!resolve((void *)&sim->open, object, "fpgaecc_sim_open") ||
	    !resolve((void *)&sim->close, object, "fpgaecc_sim_close") ||
	    !resolve((void *)&sim->read, object, "fpgaecc_sim_read") ||
	    !resolve((void *)&sim->write, object, "fpgaecc_sim_write") ||
	    !resolve((void *)&sim->run, object, "fpgaecc_sim_run")) {
		add_detail("%s is not a simulator: %s", path, dlerror());
		dlclose(object);
		return FPGAECC_ERR_NOT_FPGAECC;
	}
	sim->instance = sim->open();
	return sim->instance ? FPGAECC_OK : FPGAECC_ERR_NO_MEMORY;
}

static int sim_read(void *context, uint32_t offset, uint32_t *value)
{
	struct simulator *sim = context;

	return sim->read(sim->instance, offset, value);
}

static int sim_write(void *context, uint32_t offset, uint32_t value)
{
	struct simulator *sim = context;

	return sim->write(sim->instance, offset, value);
}

static bool sim_run(void *context, uint32_t max_cycles)
{
	struct simulator *sim = context;

	return sim->run(sim->instance, max_cycles) < max_cycles;
}

static void sim_close(void *context)
{
	struct simulator *sim = context;

	if (sim->instance) {
		fpgaecc_registry_lock();
		sim->close(sim->instance);
		fpgaecc_registry_unlock();
	}
	free(sim);
}

fpgaecc_status fpgaecc_backend_open_sim(struct backend **backend, const char *configuration)
{
	char path[PATH_MAX];

	if (!is_configuration(configuration)) {
		return FPGAECC_ERR_DEVICE_NAME;
	}
	if (!find(path, configuration)) {
		return FPGAECC_ERR_NO_DEVICE;
	}
	struct simulator *sim = calloc(1, sizeof *sim);
	if (!sim) {
		return FPGAECC_ERR_NO_MEMORY;
	}

	/* The loader and Verilator take locks of their own here, which a fork must not copy. */
	fpgaecc_registry_lock();
	fpgaecc_status status = load(sim, path);
	fpgaecc_registry_unlock();

	if (status == FPGAECC_OK) {
		static const struct simulator_ops ops = { sim_run, sim_close };
		const fpgaecc_bus bus = { sizeof bus, sim, sim_read, sim_write, NULL };

		status = fpgaecc_backend_open_bus(backend, &bus, &ops);
	}
	if (status != FPGAECC_OK) {
		sim_close(sim);
	}
	return status;
}
