/* SPDX-License-Identifier: MIT */
#include "overlay_blob.h"

#include "../cli.h"
#include "placement.h"

#include <fpgaecc_regs.h>
#include <inttypes.h>
#include <libfdt.h>
#include <stdio.h>

#define GIC_SPI 0
#define IRQ_TYPE_LEVEL_HIGH 4

/* Stands for a phandle of the base tree until the overlay is applied. */
#define UNRESOLVED 0xffffffffU

#define MAX_CELLS 4
#define DEVICES "/fragment@0/__overlay__/"

/* Keeps the first error, after which nothing more is written. */
struct writer {
	void *blob;
	int error;
};

static void begin(struct writer *writer, const char *name)
{
	if (writer->error == 0) {
		writer->error = fdt_begin_node(writer->blob, name);
	}
}

static void end(struct writer *writer)
{
	if (writer->error == 0) {
		writer->error = fdt_end_node(writer->blob);
	}
}

static void put(struct writer *writer, const char *name, const void *value, size_t size)
{
	if (writer->error == 0) {
		writer->error = fdt_property(writer->blob, name, value, (int)size);
	}
}

static void put_string(struct writer *writer, const char *name, const char *value)
{
	put(writer, name, value, strlen(value) + 1);
}

static void put_cells(struct writer *writer, const char *name, const uint32_t *values, size_t count)
{
	fdt32_t cells[MAX_CELLS];

	for (size_t i = 0; i < count; i++) {
		cells[i] = cpu_to_fdt32(values[i]);
	}
	put(writer, name, cells, count * sizeof cells[0]);
}

/* Takes up to MAX_CELLS values. */
#define PUT_CELLS(writer, name, ...)                               \
	put_cells(writer, name, (const uint32_t[]){ __VA_ARGS__ }, \
		  COUNT_OF(((const uint32_t[]){ __VA_ARGS__ })))

struct node_name design_node_name(const struct design *design)
{
	struct node_name name;

	snprintf(name.text, sizeof name.text, "crypto@%" PRIx64, design->address);
	return name;
}

static void put_port_width(struct writer *writer, const struct design *design)
{
	const struct port *port = family_port(design->family, design->address);
	uint32_t code = design->port_bits / 64; /* 0, 1 or 2 */

	if (design->port_bits == 0 || port->width_register == 0) {
		return;
	}
	begin(writer, "afi-fpgaecc");
	put_string(writer, "compatible", "xlnx,afi-fpga");
	PUT_CELLS(writer, "config-afi", port->width_register, code * port->width_ones);
	end(writer);
}

static void put_accelerator(struct writer *writer, const struct design *design)
{
	uint32_t high = (uint32_t)(design->address >> 32U);
	uint32_t low = (uint32_t)design->address;

	begin(writer, design_node_name(design).text);
	put_string(writer, "compatible", COMPATIBLE);
	if (design->family->cells == 2) {
		PUT_CELLS(writer, "reg", high, low, 0, FPGAECC_WINDOW_BYTES);
	} else {
		PUT_CELLS(writer, "reg", low, FPGAECC_WINDOW_BYTES);
	}
	if (design->spi != 0) {
		PUT_CELLS(writer, "interrupt-parent", UNRESOLVED);
		PUT_CELLS(writer, "interrupts", GIC_SPI, design->spi, IRQ_TYPE_LEVEL_HIGH);
	}
	PUT_CELLS(writer, "clocks", UNRESOLVED, design->family->clock_index);
	PUT_CELLS(writer, "assigned-clocks", UNRESOLVED, design->family->clock_index);
	PUT_CELLS(writer, "assigned-clock-rates", design->clock_hz);
	PUT_CELLS(writer, TIMED_CLOCK_PROPERTY, design->clock_hz);
	end(writer);
}

static void begin_fragment(struct writer *writer, const char *name)
{
	begin(writer, name);
	PUT_CELLS(writer, "target", UNRESOLVED);
	begin(writer, "__overlay__");
}

static void end_fragment(struct writer *writer)
{
	end(writer);
	end(writer);
}

/* For each label of the base tree, lists the cells that are to get its phandle. */
static void put_fixups(struct writer *writer, const struct design *design)
{
	struct node_name node = design_node_name(design);
	char places[256];

	begin(writer, "__fixups__");
	put_string(writer, BUS_LABEL, "/fragment@0:target:0");
	if (design->firmware != NULL) {
		put_string(writer, REGION_LABEL, "/fragment@1:target:0");
	}
	if (design->spi != 0) {
		snprintf(places, sizeof places, DEVICES "%s:interrupt-parent:0", node.text);
		put_string(writer, design->family->interrupt_label, places);
	}
	int length = snprintf(places, sizeof places,
			      DEVICES "%s:clocks:0%c" DEVICES "%s:assigned-clocks:0", node.text,
			      '\0', node.text);
	put(writer, design->family->clock_label, places, (size_t)length + 1);
	end(writer);
}

int design_overlay(const struct design *design, struct overlay_blob *blob)
{
	struct writer writer = { blob->bytes, fdt_create(blob->bytes, sizeof blob->bytes) };

	if (writer.error == 0) {
		writer.error = fdt_finish_reservemap(writer.blob);
	}
	begin(&writer, "");

	begin_fragment(&writer, "fragment@0");
	PUT_CELLS(&writer, "#address-cells", design->family->cells);
	PUT_CELLS(&writer, "#size-cells", design->family->cells);
	put_port_width(&writer, design);
	put_accelerator(&writer, design);
	end_fragment(&writer);

	if (design->firmware != NULL) {
		begin_fragment(&writer, "fragment@1");
		put_string(&writer, "firmware-name", design->firmware);
		end_fragment(&writer);
	}
	put_fixups(&writer, design);
	end(&writer);
	return writer.error != 0 ? writer.error : fdt_finish(writer.blob);
}
