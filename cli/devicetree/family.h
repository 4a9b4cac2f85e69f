/* SPDX-License-Identifier: MIT */
/* How each chip family connects its programmable logic to its processors. */
#ifndef FPGAECC_DEVICETREE_FAMILY_H
#define FPGAECC_DEVICETREE_FAMILY_H

#include <stddef.h>
#include <stdint.h>

/* The fabric has two banks of interrupts, each with this many lines. */
#define BANK_LINES 8

/* The address range of one of the processors' master ports. */
struct port {
	uint64_t first;
	uint64_t last;
	uint32_t width_register; /* register number in the AFI driver; 0 if the width is fixed */
	uint32_t width_ones;	 /* the lowest bit of each of that register's width fields */
};

struct family {
	const char *name;
	unsigned cells; /* device-tree cells per address and per size */
	const char *interrupt_label;
	uint32_t bank_spi[2];
	const char *clock_label;
	uint32_t clock_index; /* of the fabric's clock 0 */
	uint32_t max_clock_hz;
	const struct port *ports;
	size_t port_count;
};

/* Each returns NULL if there is no match. */
const struct family *family_by_name(const char *name);
const struct port *family_port(const struct family *family, uint64_t address);

#endif
