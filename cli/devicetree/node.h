/* SPDX-License-Identifier: MIT */
/* Reads a device-tree node's resources as Linux does. A malformed property yields none. */
#ifndef FPGAECC_DEVICETREE_NODE_H
#define FPGAECC_DEVICETREE_NODE_H

#include <stdbool.h>
#include <stdint.h>

struct node_path {
	char text[512];
};

struct window {
	uint64_t address; /* as the processor sees it */
	uint64_t size;
};

struct interrupt {
	int controller;	 /* the controller's node offset */
	uint32_t kind;	 /* on a GIC, 0 for an SPI and 1 for a PPI; otherwise 0 */
	uint32_t number; /* relative to the first interrupt of its kind */
};

struct node_path node_path(const void *tree, int node);

/* Whether the status of the node and of all its ancestors lets Linux use it. */
bool node_enabled(const void *tree, int node);

/* Reads a property that is one cell. */
bool node_cell(const void *tree, int node, const char *name, uint32_t *value);

/* Each returns false if there is no such entry, or if the processor cannot reach it. */
bool node_window(const void *tree, int node, unsigned index, struct window *window);
bool node_interrupt(const void *tree, int node, unsigned index, struct interrupt *interrupt);

#endif
