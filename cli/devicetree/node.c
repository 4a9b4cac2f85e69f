/* SPDX-License-Identifier: MIT */
#include "node.h"

#include "tree.h"

#include <libfdt.h>
#include <stdio.h>

#define GIC_CELLS 3

/* The part of a property that has not been read yet. */
struct cells {
	const fdt32_t *next;
	size_t left;
};

static struct cells cells_of(const void *tree, int node, const char *name)
{
	int bytes;
	const fdt32_t *value = fdt_getprop(tree, node, name, &bytes);

	return (struct cells){ value, value != NULL ? (size_t)bytes / sizeof *value : 0 };
}

static bool skip(struct cells *cells, uint64_t count)
{
	if (cells->next == NULL || count > cells->left) {
		return false;
	}
	cells->next += count;
	cells->left -= count;
	return true;
}

/* Reads a number of one or two cells. */
static bool take(struct cells *cells, int count, uint64_t *value)
{
	const fdt32_t *first = cells->next;

	if (count < 1 || count > 2 || !skip(cells, (uint64_t)count)) {
		return false;
	}
	*value = fdt32_ld(first);
	if (count == 2) {
		*value = *value << 32U | fdt32_ld(first + 1);
	}
	return true;
}

struct node_path node_path(const void *tree, int node)
{
	struct node_path path;

	if (fdt_get_path(tree, node, path.text, sizeof path.text) != 0) {
		snprintf(path.text, sizeof path.text, ".../%s", fdt_get_name(tree, node, NULL));
	}
	return path;
}

bool node_enabled(const void *tree, int node)
{
	for (; node >= 0; node = fdt_parent_offset(tree, node)) {
		if (fdt_getprop(tree, node, "status", NULL) != NULL &&
		    fdt_stringlist_search(tree, node, "status", "okay") != 0 &&
		    fdt_stringlist_search(tree, node, "status", "ok") != 0) {
			return false;
		}
	}
	return true;
}

bool node_cell(const void *tree, int node, const char *name, uint32_t *value)
{
	struct cells cells = cells_of(tree, node, name);

	if (cells.left != 1) {
		return false;
	}
	*value = fdt32_ld(cells.next);
	return true;
}

/* Turns an address on `bus` into one on its parent. Empty `ranges` leave it as it is. */
static bool translate(const void *tree, int bus, int parent, uint64_t *address)
{
	struct cells ranges = cells_of(tree, bus, "ranges");
	uint64_t inside, outside, size;

	if (ranges.next != NULL && ranges.left == 0) {
		return true;
	}
	while (take(&ranges, fdt_address_cells(tree, bus), &inside) &&
	       take(&ranges, fdt_address_cells(tree, parent), &outside) &&
	       take(&ranges, fdt_size_cells(tree, bus), &size)) {
		if (*address >= inside && *address - inside < size) {
			*address += outside - inside;
			return true;
		}
	}
	return false;
}

bool node_window(const void *tree, int node, unsigned index, struct window *window)
{
	struct cells reg = cells_of(tree, node, "reg");
	int bus = reg.left > 0 ? fdt_parent_offset(tree, node) : -1;

	if (bus < 0) {
		return false;
	}
	int address_cells = fdt_address_cells(tree, bus);
	int size_cells = fdt_size_cells(tree, bus);
	if (!skip(&reg, (uint64_t)index * (unsigned)(address_cells + size_cells)) ||
	    !take(&reg, address_cells, &window->address) ||
	    !take(&reg, size_cells, &window->size)) {
		return false;
	}
	for (int parent; (parent = fdt_parent_offset(tree, bus)) >= 0; bus = parent) {
		if (!translate(tree, bus, parent, &window->address)) {
			return false;
		}
	}
	return true;
}

/* Follows interrupt-parent, or else the tree, to a controller. The phandles may form a loop. */
static int interrupt_controller(const void *tree, int node)
{
	for (int steps = 0; steps < 2 * TREE_MAX_DEPTH && node >= 0; steps++) {
		uint32_t value;

		node = node_cell(tree, node, "interrupt-parent", &value)
			       ? fdt_node_offset_by_phandle(tree, value)
			       : fdt_parent_offset(tree, node);
		if (node_cell(tree, node, "#interrupt-cells", &value)) {
			return node;
		}
	}
	return -FDT_ERR_NOTFOUND;
}

static bool take_interrupt(struct cells *cells, const void *tree, int controller,
			   struct interrupt *interrupt)
{
	const fdt32_t *first = cells->next;
	uint32_t count;

	if (!node_cell(tree, controller, "#interrupt-cells", &count) || count == 0 ||
	    !skip(cells, count)) {
		return false;
	}
	interrupt->controller = controller;
	interrupt->kind = count >= GIC_CELLS ? fdt32_ld(first) : 0;
	interrupt->number = fdt32_ld(count >= GIC_CELLS ? first + 1 : first);
	return true;
}

bool node_interrupt(const void *tree, int node, unsigned index, struct interrupt *interrupt)
{
	struct cells cells = cells_of(tree, node, "interrupts-extended");
	bool extended = cells.next != NULL;
	int controller = -FDT_ERR_NOTFOUND;

	if (!extended) {
		cells = cells_of(tree, node, "interrupts");
		if (cells.left > 0) {
			controller = interrupt_controller(tree, node);
		}
	}
	for (unsigned i = 0; i <= index; i++) {
		uint64_t phandle;

		if (extended) {
			if (!take(&cells, 1, &phandle)) {
				return false;
			}
			controller = fdt_node_offset_by_phandle(tree, (uint32_t)phandle);
		}
		if (!take_interrupt(&cells, tree, controller, interrupt)) {
			return false;
		}
	}
	return true;
}
