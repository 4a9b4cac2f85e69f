/* SPDX-License-Identifier: MIT */
/* The accelerator's node, and whether it fits among the other nodes of a tree. */
#ifndef FPGAECC_DEVICETREE_PLACEMENT_H
#define FPGAECC_DEVICETREE_PLACEMENT_H

#include <stdbool.h>

/* As in the binding. */
#define COMPATIBLE_PREFIX "fpgaecc,fpgaecc-"
#define COMPATIBLE COMPATIBLE_PREFIX "1.0"
#define TIMED_CLOCK_PROPERTY "fpgaecc,timed-clock-hz"

struct fault {
	char cause[1280];
	const char *remedy;
};

/* The next node after `node`, or from -1 the first, that is an fpgaecc of any version; or < 0. */
int next_accelerator(const void *tree, int node);

/* Returns true if the driver could use the node. Otherwise describes its first fault. */
bool check_placement(const void *tree, int node, struct fault *fault);

#endif
