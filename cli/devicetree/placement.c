/* SPDX-License-Identifier: MIT */
#include "placement.h"

#include "node.h"

#include <fpgaecc_regs.h>
#include <inttypes.h>
#include <libfdt.h>
#include <stdarg.h>
#include <stdio.h>

/* No real node has more windows or interrupts, and the search for clashes stays short. */
#define MAX_ENTRIES 256

/* The node's first compatible string that names an fpgaecc, or NULL. */
static const char *accelerator_compatible(const void *tree, int node)
{
	for (int i = 0; i < MAX_ENTRIES; i++) {
		const char *name = fdt_stringlist_get(tree, node, "compatible", i, NULL);

		if (name == NULL ||
		    strncmp(name, COMPATIBLE_PREFIX, strlen(COMPATIBLE_PREFIX)) == 0) {
			return name;
		}
	}
	return NULL;
}

int next_accelerator(const void *tree, int node)
{
	do {
		node = fdt_next_node(tree, node, NULL);
	} while (node >= 0 && accelerator_compatible(tree, node) == NULL);
	return node;
}

/* Returns false, for the caller to pass on. */
__attribute__((format(printf, 3, 4))) static bool blame(struct fault *fault, const char *remedy,
							const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(fault->cause, sizeof fault->cause, format, arguments);
	va_end(arguments);
	fault->remedy = remedy;
	return false;
}

static bool claims_window(const void *tree, int node, struct window ours)
{
	struct window theirs;

	for (unsigned i = 0; i < MAX_ENTRIES && node_window(tree, node, i, &theirs); i++) {
		/* Differences, as an address plus a size can overflow. */
		if (theirs.size > 0 && (ours.address - theirs.address < theirs.size ||
					theirs.address - ours.address < ours.size)) {
			return true;
		}
	}
	return false;
}

static bool claims_interrupt(const void *tree, int node, struct interrupt ours)
{
	struct interrupt theirs;

	for (unsigned i = 0; i < MAX_ENTRIES && node_interrupt(tree, node, i, &theirs); i++) {
		if (theirs.controller == ours.controller && theirs.kind == ours.kind &&
		    theirs.number == ours.number) {
			return true;
		}
	}
	return false;
}

static bool check_clashes(const void *tree, int node, struct window window, struct fault *fault)
{
	struct node_path path = node_path(tree, node);
	struct interrupt interrupt;
	bool has_interrupt = node_interrupt(tree, node, 0, &interrupt);

	for (int other = 0; other >= 0; other = fdt_next_node(tree, other, NULL)) {
		bool at_address = claims_window(tree, other, window);
		bool on_interrupt = has_interrupt && claims_interrupt(tree, other, interrupt);

		if (other == node || !(at_address || on_interrupt) || !node_enabled(tree, other)) {
			continue;
		}
		struct node_path rival = node_path(tree, other);
		if (at_address) {
			return blame(
				fault,
				"remove the other design's overlay, or build for another address",
				"the address 0x%" PRIx64 " of %s clashes with %s", window.address,
				path.text, rival.text);
		}
		return blame(fault,
			     "wire another interrupt, or leave it out: the driver then polls",
			     "interrupt %" PRIu32 " of %s clashes with %s", interrupt.number,
			     path.text, rival.text);
	}
	return true;
}

bool check_placement(const void *tree, int node, struct fault *fault)
{
	static const char rewrite[] = "write the overlay with 'fpgaecc overlay'";
	struct node_path path = node_path(tree, node);
	struct window window;

	if (fdt_node_check_compatible(tree, node, COMPATIBLE) != 0) {
		return blame(fault, "take the bitstream and the software from the same release",
			     "%s has the wrong interface version: it is %s, and not " COMPATIBLE,
			     path.text, accelerator_compatible(tree, node));
	}
	if (!node_window(tree, node, 0, &window)) {
		return blame(fault, rewrite, "%s has no reg that the processor can reach",
			     path.text);
	}
	if (window.size < FPGAECC_WINDOW_BYTES) {
		return blame(fault, rewrite, "the reg of %s covers 0x%" PRIx64 " bytes, not 0x%x",
			     path.text, window.size, FPGAECC_WINDOW_BYTES);
	}
	if (fdt_getprop(tree, node, "clocks", NULL) == NULL) {
		return blame(fault, rewrite, "%s names no clock", path.text);
	}
	return check_clashes(tree, node, window, fault);
}
