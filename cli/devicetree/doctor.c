/* SPDX-License-Identifier: MIT */
/* fpgaecc doctor: goes from the device tree to OpenSSL, and stops at the first obstacle. */
#include "doctor.h"

#include "../cli.h"
#include "../words.h"
#include "node.h"
#include "placement.h"
#include "tree.h"

#include <getopt.h>
#include <inttypes.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char help[] =
	"Usage: fpgaecc doctor [OPTION...]\n"
	"Find the first problem that stops OpenSSL from using the accelerator.\n"
	"\n"
	"  -d, --device NAME        the device to open; a simulator needs no tree or driver\n"
	"                           (default: $FPGAECC_DEVICE, else /dev/fpgaecc0)\n"
	"      --openssl-conf FILE  (default: $OPENSSL_CONF, else the system's)\n"
	"      --pid N              only explain why that running process is or is not offloaded\n"
	"      --tree TREE          check this .dtb or directory, not the running system\n"
	"\n"
	"Exit status: 0 no problem found, 1 a problem found, 2 a usage error.\n";

__attribute__((format(printf, 2, 0))) static void print_line(const char *label, const char *format,
							     va_list arguments)
{
	printf("%-9s", label);
	vprintf(format, arguments);
	printf("\n");
	/* The next step touches the device, which can hang a board. */
	fflush(stdout);
}

void passed(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	print_line("ok", format, arguments);
	va_end(arguments);
}

void noted(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	print_line("note", format, arguments);
	va_end(arguments);
}

bool obstacle(const char *remedy, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	print_line("PROBLEM", format, arguments);
	va_end(arguments);
	printf("%-9s%s\n", "to fix", remedy);
	return false;
}

static int next_enabled(const void *tree, int node)
{
	do {
		node = next_accelerator(tree, node);
	} while (node >= 0 && !node_enabled(tree, node));
	return node;
}

static bool check_node(const void *tree, int node)
{
	struct node_path path = node_path(tree, node);
	struct interrupt interrupt;
	struct fault fault;

	if (!check_placement(tree, node, &fault)) {
		return obstacle(fault.remedy, "%s", fault.cause);
	}
	if (node_interrupt(tree, node, 0, &interrupt)) {
		passed("the device tree has %s, on interrupt %" PRIu32, path.text,
		       interrupt.number);
	} else {
		passed("the device tree has %s, with no interrupt", path.text);
	}
	return true;
}

static bool check_nodes(const void *tree, bool (*check)(const void *tree, int node))
{
	int node = next_enabled(tree, -1);

	if (node < 0) {
		node = next_accelerator(tree, -1);
		if (node >= 0) {
			return obstacle("set the status of that node and of its bus to \"okay\"",
					"%s is disabled", node_path(tree, node).text);
		}
		return obstacle("load the bitstream and apply its overlay",
				"the device tree has no node for an fpgaecc");
	}
	for (; node >= 0; node = next_enabled(tree, node)) {
		if (!check(tree, node)) {
			return false;
		}
	}
	return true;
}

static bool check_tree(const char *path, bool live)
{
	if (live && access(path, F_OK) != 0) {
		return obstacle("run this on the board, or pass --device sim to use the simulator",
				"this machine has no device tree");
	}
	void *tree = tree_load(path);
	bool sound = tree != NULL && check_nodes(tree, check_node) &&
		     (!live || check_nodes(tree, check_driver));

	free(tree);
	return sound;
}

static const char *remedy_for(fpgaecc_status status)
{
	switch (status) {
	case FPGAECC_ERR_PERMISSION:
		return "install 60-fpgaecc.rules, join the group fpgaecc, and log in again";
	case FPGAECC_ERR_VERSION:
		return "take the bitstream, the module and the library from the same release";
	case FPGAECC_ERR_NO_DEVICE:
		return "check --device and FPGAECC_DEVICE; a container needs the device node";
	default:
		return "check --device and FPGAECC_DEVICE, and the kernel's log";
	}
}

static bool check_device(const char *name)
{
	fpgaecc_device_info info = { .size = sizeof info };
	fpgaecc_device *device = NULL;
	fpgaecc_status status = fpgaecc_open(&device, name, 0);

	if (status == FPGAECC_OK) {
		status = fpgaecc_get_device_info(device, &info);
	}
	if (status == FPGAECC_OK) {
		passed("%s opens: configuration %s, interface %" PRIu32 ".%" PRIu32, name,
		       info.configuration, info.version_major, info.version_minor);
	}
	fpgaecc_close(device);

	if (status == FPGAECC_ERR_PERMISSION) {
		return obstacle(remedy_for(status), "you have no permission to open %s", name);
	}
	if (*fpgaecc_open_detail() != '\0') {
		return obstacle("build it with 'make sim', or set FPGAECC_SIM_DIR",
				"cannot open %s: %s", name, fpgaecc_open_detail());
	}
	return status == FPGAECC_OK ||
	       obstacle(remedy_for(status), "cannot open %s: %s", name, fpgaecc_strerror(status));
}

static bool check_system(const char *chosen, const char *openssl_conf)
{
	const struct text name = text_of(chosen != NULL ? chosen : fpgaecc_default_device());
	char device[PATH_MAX];

	if (!text_copy(device, sizeof device, name)) {
		return obstacle("check --device and FPGAECC_DEVICE", "the device name is too long");
	}
	/* The environment can pick the simulator just because the real device is missing. */
	if (chosen == NULL || !text_names_simulator(name)) {
		if (!check_tree(LIVE_TREE, true)) {
			return false;
		}
		if (text_names_simulator(name)) {
			return obstacle("unset it", "FPGAECC_DEVICE selects the simulator");
		}
	}
	if (!check_device(device)) {
		return false;
	}
#ifdef HAVE_OPENSSL
	return check_openssl(openssl_conf, device);
#else
	(void)openssl_conf;
	noted("OpenSSL is not checked: this tool was built without it");
	return true;
#endif
}

enum exit_code command_doctor(int argc, char **argv)
{
	static const struct option options[] = {
		{ "device", required_argument, NULL, 'd' },
		{ "openssl-conf", required_argument, NULL, 'c' },
		{ "pid", required_argument, NULL, 'p' },
		{ "tree", required_argument, NULL, 't' },
		{ "help", no_argument, NULL, 'h' },
		{ NULL, 0, NULL, 0 },
	};
	const char *device = NULL, *openssl_conf = NULL, *tree = NULL, *pid = NULL;

	for (int option; (option = getopt_long(argc, argv, "d:h", options, NULL)) != -1;) {
		switch (option) {
		case 'd':
			device = optarg;
			break;
		case 'c':
			openssl_conf = optarg;
			break;
		case 'p':
			pid = optarg;
			break;
		case 't':
			tree = optarg;
			break;
		case 'h':
			printf("%s", help);
			return EXIT_CODE_OK;
		default: /* getopt_long() has said what is wrong. */
			return EXIT_CODE_USAGE;
		}
	}
	if (optind + 1 < argc) {
		report_error("doctor takes only options, but got '%s'", argv[optind + 1]);
		return EXIT_CODE_USAGE;
	}
	if (pid != NULL) {
		if (device != NULL || openssl_conf != NULL || tree != NULL) {
			report_error("--pid cannot be combined with other options");
			return EXIT_CODE_USAGE;
		}
		if (number_in(pid) < 1 || number_in(pid) > INT_MAX) {
			report_error("--pid takes a process ID, not '%s'", pid);
			return EXIT_CODE_USAGE;
		}
		return check_process((int)number_in(pid)) ? EXIT_CODE_OK : EXIT_CODE_FAILED;
	}
	if (tree != NULL && (device != NULL || openssl_conf != NULL)) {
		report_error("--tree cannot be combined with --device or --openssl-conf");
		return EXIT_CODE_USAGE;
	}
	bool sound = tree != NULL ? check_tree(tree, false) : check_system(device, openssl_conf);
	return sound ? EXIT_CODE_OK : EXIT_CODE_FAILED;
}
