/* SPDX-License-Identifier: MIT */
/* Finds the accelerator's device-tree node, and checks it for conflicts with other nodes. */
#ifndef FPGAECC_DEVICETREE_PLACEMENT_H
#define FPGAECC_DEVICETREE_PLACEMENT_H

#include <stdbool.h>

/* These must match the device-tree binding. */
#define COMPATIBLE_PREFIX "fpgaecc,fpgaecc-"
#define COMPATIBLE COMPATIBLE_PREFIX "1.0"
#define TIMED_CLOCK_PROPERTY "fpgaecc,timed-clock-hz"

struct fault {
	char cause[1280];
	const char *remedy;
};

/* Returns the next fpgaecc node of any version after `node` (-1 for the first), or < 0. */
int next_accelerator(const void *tree, int node);

/* Returns true if the driver could use the node. Otherwise puts the first problem in `fault`. */
bool check_placement(const void *tree, int node, struct fault *fault);

#endif
