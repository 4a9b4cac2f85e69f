/* SPDX-License-Identifier: MIT */
/* fpgaecc overlay: checks what the user says of a design, and writes its overlay. */
#include "../cli.h"
#include "../words.h"
#include "overlay_blob.h"
#include "placement.h"
#include "tree.h"

#include <errno.h>
#include <fpgaecc_regs.h>
#include <getopt.h>
#include <inttypes.h>
#include <libfdt.h>
#include <stdio.h>
#include <stdlib.h>

#define MIN_CLOCK_HZ 1000000

static const char help[] =
	"Usage: fpgaecc overlay --family NAME --address ADDRESS --clock MHZ -o FILE [OPTION...]\n"
	"Write a device-tree overlay for an fpgaecc in a design of your own.\n"
	"\n"
	"      --family NAME      zynq or zynqmp\n"
	"      --address ADDRESS  as in Vivado's address editor, such as 0xa0100000\n"
	"      --clock MHZ        the rate of the fabric's clock 0, at which timing was met\n"
	"      --interrupt SPI    29-36 or 52-59 on zynq, 89-96 or 104-111 on zynqmp\n"
	"                         (default: none, and the driver polls)\n"
	"      --port-width BITS  of the master port: 32, or on zynqmp 64 or 128\n"
	"                         (default: leave it as it is)\n"
	"      --firmware NAME    a .bit.bin for Linux to load when it applies the overlay\n"
	"      --base TREE        check the overlay against this .dtb or directory,\n"
	"                         such as /proc/device-tree\n"
	"  -o, --output FILE      the .dtbo to write\n";

/* The arguments of the options, or NULL. */
struct request {
	const char *family, *address, *clock, *interrupt, *port_width, *firmware, *base, *output;
	bool help;
};

static bool parse_options(struct request *request, int argc, char **argv)
{
	static const struct option options[] = {
		{ "family", required_argument, NULL, 'f' },
		{ "address", required_argument, NULL, 'a' },
		{ "clock", required_argument, NULL, 'c' },
		{ "interrupt", required_argument, NULL, 'i' },
		{ "port-width", required_argument, NULL, 'w' },
		{ "firmware", required_argument, NULL, 'F' },
		{ "base", required_argument, NULL, 'b' },
		{ "output", required_argument, NULL, 'o' },
		{ "help", no_argument, NULL, 'h' },
		{ NULL, 0, NULL, 0 },
	};

	for (;;) {
		switch (getopt_long(argc, argv, "ho:", options, NULL)) {
		case -1:
			return true;
		case 'f':
			request->family = optarg;
			break;
		case 'a':
			request->address = optarg;
			break;
		case 'c':
			request->clock = optarg;
			break;
		case 'i':
			request->interrupt = optarg;
			break;
		case 'w':
			request->port_width = optarg;
			break;
		case 'F':
			request->firmware = optarg;
			break;
		case 'b':
			request->base = optarg;
			break;
		case 'o':
			request->output = optarg;
			break;
		case 'h':
			request->help = true;
			break;
		default: /* getopt_long() has said what is wrong. */
			return false;
		}
	}
}

static bool parse_address(struct design *design, const char *text)
{
	const struct family *family = design->family;

	design->address = number_in(text);
	if (family_port(family, design->address) == NULL) {
		report_error(
			"--address takes an address in the FPGA fabric, not '%s'. On %s those are:",
			text, family->name);
		for (size_t i = 0; i < family->port_count; i++) {
			report_error("  0x%" PRIx64 " to 0x%" PRIx64, family->ports[i].first,
				     family->ports[i].last);
		}
		return false;
	}
	if (design->address % FPGAECC_WINDOW_BYTES != 0) {
		report_error("--address must be a multiple of 0x%x, and %s is not",
			     FPGAECC_WINDOW_BYTES, text);
		return false;
	}
	return true;
}

/* Takes an integer or a decimal fraction. Gives UINT64_MAX for anything else. */
static double parse_real(const char *text)
{
	char *end;
	double value = strtod(text, &end);
	bool decimal = text[strspn(text, "0123456789.")] == '\0' && *end == '\0';

	return decimal ? value : (double)number_in(text);
}

static bool parse_clock(struct design *design, const char *text)
{
	double hz = parse_real(text) * 1e6;

	if (hz < MIN_CLOCK_HZ || hz > design->family->max_clock_hz) {
		report_error("--clock takes MHz from %d to %" PRIu32 " on %s, not '%s'",
			     MIN_CLOCK_HZ / 1000000, design->family->max_clock_hz / 1000000,
			     design->family->name, text);
		return false;
	}
	/* Up to 10 kHz, for the reason that hw/vivado/overlay.tcl gives. */
	design->clock_hz = ((uint32_t)hz + 9999) / 10000 * 10000;
	return true;
}

static bool parse_interrupt(struct design *design, const char *text)
{
	const uint32_t *banks = design->family->bank_spi;
	uint64_t spi = number_in(text);

	if (spi - banks[0] >= BANK_LINES && spi - banks[1] >= BANK_LINES) {
		report_error("--interrupt takes %" PRIu32 " to %" PRIu32 " or %" PRIu32
			     " to %" PRIu32
			     " on %s, not '%s'; that is the GIC interrupt ID minus 32",
			     banks[0], banks[0] + BANK_LINES - 1, banks[1],
			     banks[1] + BANK_LINES - 1, design->family->name, text);
		return false;
	}
	design->spi = (uint32_t)spi;
	return true;
}

static bool parse_port_width(struct design *design, const char *text)
{
	bool fixed = family_port(design->family, design->address)->width_register == 0;
	uint64_t bits = number_in(text);

	if (bits != 32 && (fixed || (bits != 64 && bits != 128))) {
		report_error("--port-width takes %s on %s, not '%s'",
			     fixed ? "only 32" : "32, 64 or 128", design->family->name, text);
		return false;
	}
	design->port_bits = (uint32_t)bits;
	return true;
}

static bool parse_firmware(struct design *design, const char *text)
{
	if (text[0] == '\0' || text[0] == '/' || strlen(text) > MAX_FIRMWARE_NAME) {
		report_error("--firmware takes a name under /lib/firmware, of up to %d characters",
			     MAX_FIRMWARE_NAME);
		return false;
	}
	design->firmware = text;
	return true;
}

static bool parse_design(struct design *design, const struct request *request)
{
	if (request->family == NULL || request->address == NULL || request->clock == NULL ||
	    request->output == NULL) {
		report_error("overlay needs --family, --address, --clock and --output");
		return false;
	}
	design->family = family_by_name(request->family);
	if (design->family == NULL) {
		report_error("--family takes zynq or zynqmp, not '%s'", request->family);
		return false;
	}
	return parse_address(design, request->address) && parse_clock(design, request->clock) &&
	       (request->interrupt == NULL || parse_interrupt(design, request->interrupt)) &&
	       (request->port_width == NULL || parse_port_width(design, request->port_width)) &&
	       (request->firmware == NULL || parse_firmware(design, request->firmware));
}

/* The node that has a label, or a negative number. */
static int labelled(const void *tree, const char *label)
{
	const char *path =
		fdt_stringlist_get(tree, fdt_path_offset(tree, "/__symbols__"), label, 0, NULL);

	return path != NULL && path[0] == '/' ? fdt_path_offset(tree, path) : -FDT_ERR_NOTFOUND;
}

static bool has_labels(const void *tree, const char *path, const struct design *design)
{
	const char *const labels[] = {
		design->family->clock_label,
		BUS_LABEL,
		design->spi != 0 ? design->family->interrupt_label : NULL,
		design->firmware != NULL ? REGION_LABEL : NULL,
	};

	if (fdt_path_offset(tree, "/__symbols__") < 0) {
		report_error(
			"%s has no labels, so no overlay can be applied: compile it with dtc -@",
			path);
		return false;
	}
	for (size_t i = 0; i < COUNT_OF(labels); i++) {
		if (labels[i] != NULL && labelled(tree, labels[i]) < 0) {
			report_error("%s is not the tree of a %s: it has no label '%s'", path,
				     design->family->name, labels[i]);
			return false;
		}
	}
	return true;
}

/* Applying an overlay changes both it and the tree. */
static bool suits(void *tree, const char *path, const struct design *design,
		  struct overlay_blob overlay)
{
	struct node_name name = design_node_name(design);
	struct fault fault;

	if (!has_labels(tree, path, design)) {
		return false;
	}
	if (fdt_subnode_offset(tree, labelled(tree, BUS_LABEL), name.text) >= 0) {
		report_error("%s has a node %s already", path, name.text);
		return false;
	}
	int error = fdt_open_into(tree, tree, TREE_MAX_BYTES);
	if (error == 0) {
		error = fdt_overlay_apply(tree, overlay.bytes);
	}
	int node = error;
	if (error == 0) {
		node = fdt_subnode_offset(tree, labelled(tree, BUS_LABEL), name.text);
	}
	if (node < 0) {
		report_error("the overlay does not apply to %s (%s)", path, fdt_strerror(node));
		return false;
	}
	if (!check_placement(tree, node, &fault)) {
		report_error("in %s, %s", path, fault.cause);
		return false;
	}
	return true;
}

static bool save(const char *path, const struct overlay_blob *overlay)
{
	FILE *file = fopen(path, "wb");
	bool saved = file != NULL;

	if (saved) {
		saved = fwrite(overlay->bytes, fdt_totalsize(overlay->bytes), 1, file) == 1;
		saved = fclose(file) == 0 && saved;
	}
	if (!saved) {
		report_error("cannot write %s: %s", path, strerror(errno));
	}
	return saved;
}

enum exit_code command_overlay(int argc, char **argv)
{
	struct request request = { 0 };
	struct design design = { 0 };
	struct overlay_blob overlay;

	if (!parse_options(&request, argc, argv)) {
		return EXIT_CODE_USAGE;
	}
	if (request.help) {
		printf("%s", help);
		return EXIT_CODE_OK;
	}
	if (optind + 1 < argc) {
		report_error("overlay takes only options, but got '%s'", argv[optind + 1]);
		return EXIT_CODE_USAGE;
	}
	if (!parse_design(&design, &request)) {
		return EXIT_CODE_USAGE;
	}

	int error = design_overlay(&design, &overlay);
	if (error != 0) {
		report_error("cannot make the overlay (%s)", fdt_strerror(error));
		return EXIT_CODE_FAILED;
	}
	if (request.base != NULL) {
		void *tree = tree_load(request.base);
		bool suitable = tree != NULL && suits(tree, request.base, &design, overlay);

		free(tree);
		if (!suitable) {
			return EXIT_CODE_FAILED;
		}
	}
	return save(request.output, &overlay) ? EXIT_CODE_OK : EXIT_CODE_FAILED;
}
