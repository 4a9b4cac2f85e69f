/* SPDX-License-Identifier: MIT */
/* Reads a whole device tree into the flat form that libfdt works on. */
#ifndef FPGAECC_DEVICETREE_TREE_H
#define FPGAECC_DEVICETREE_TREE_H

/* Unlike /sys/firmware/fdt, this has the overlays that were applied since boot. */
#define LIVE_TREE "/sys/firmware/devicetree/base"

#define TREE_MAX_BYTES (4 << 20)
#define TREE_MAX_DEPTH 32

/*
 * `path` is a blob, or a directory laid out like LIVE_TREE. Returns a well-formed tree in a buffer
 * of TREE_MAX_BYTES, which the caller must free. On failure, reports an error and returns NULL.
 */
void *tree_load(const char *path);

#endif
