/* SPDX-License-Identifier: MIT */
/* Public structures that begin with their size, so that they can grow in later versions. */
#ifndef FPGAECC_SIZED_H
#define FPGAECC_SIZED_H

#include <stdbool.h>

#include "fpgaecc.h"

/*
 * Copy from or to the caller's structure. `size` is the size of ours, and a smaller structure is
 * refused. In a larger one, import requires the extra bytes to be zero, and export zeroes them.
 */
FPGAECC_NODISCARD fpgaecc_status fpgaecc_sized_import(void *ours, size_t size, const void *theirs);
FPGAECC_NODISCARD fpgaecc_status fpgaecc_sized_export(void *theirs, const void *ours, size_t size);

/* Whether none of these members is a null pointer with a length. */
bool fpgaecc_all_readable(const fpgaecc_bytes *members, size_t count);
#define ALL_READABLE(...)                                                     \
	fpgaecc_all_readable((const fpgaecc_bytes[]){ __VA_ARGS__ },          \
			     sizeof((const fpgaecc_bytes[]){ __VA_ARGS__ }) / \
				     sizeof(fpgaecc_bytes))

#endif
