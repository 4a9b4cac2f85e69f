/* SPDX-License-Identifier: MIT */
/* Generates the overlays of dts/ in binary form, for any placement of the accelerator. */
#ifndef FPGAECC_DEVICETREE_OVERLAY_BLOB_H
#define FPGAECC_DEVICETREE_OVERLAY_BLOB_H

#include "family.h"

#define BUS_LABEL "amba"
#define REGION_LABEL "fpga_full"

#define MAX_FIRMWARE_NAME 255

struct design {
	const struct family *family;
	uint64_t address; /* must be in the range of one of the family's ports */
	uint32_t clock_hz;
	uint32_t spi;	      /* 0 for no interrupt */
	uint32_t port_bits;   /* 32, 64 or 128; or 0 to leave the port as it is */
	const char *firmware; /* NULL if the FPGA is programmed in another way */
};

struct node_name {
	char text[32];
};

/* Large enough for any overlay. libfdt requires the alignment. */
struct overlay_blob {
	_Alignas(8) char bytes[2048];
};

struct node_name design_node_name(const struct design *design);

/* Returns 0 or a libfdt error code. */
int design_overlay(const struct design *design, struct overlay_blob *blob);

#endif
