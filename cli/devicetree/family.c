/* SPDX-License-Identifier: MIT */
/* From AMD's UG585 and UG1085, and from the kernel's zynq-7000.dtsi and zynqmp.dtsi. */
#include "family.h"

#include "../cli.h"
#include "../words.h"

static const struct port zynq_ports[] = {
	{ 0x40000000, 0xbfffffff, 0, 0 }, /* M_AXI_GP0 and 1 */
};

static const struct port zynqmp_ports[] = {
	{ 0x80000000, 0x9fffffff, 15, 0x100 },	   /* M_AXI_HPM0_LPD */
	{ 0xa0000000, 0xbfffffff, 14, 0x500 },	   /* M_AXI_HPM0_FPD and 1 */
	{ 0x400000000, 0x5ffffffff, 14, 0x500 },   /* the same two */
	{ 0x1000000000, 0x7fffffffff, 14, 0x500 }, /* the same two */
};

static const struct family families[] = {
	{
		.name = "zynq",
		.cells = 1,
		.interrupt_label = "intc",
		.bank_spi = { 29, 52 },
		.clock_label = "clkc",
		.clock_index = 15,
		.max_clock_hz = 250000000,
		.ports = zynq_ports,
		.port_count = COUNT_OF(zynq_ports),
	},
	{
		.name = "zynqmp",
		.cells = 2,
		.interrupt_label = "gic",
		.bank_spi = { 89, 104 },
		.clock_label = "zynqmp_clk",
		.clock_index = 71,
		.max_clock_hz = 400000000,
		.ports = zynqmp_ports,
		.port_count = COUNT_OF(zynqmp_ports),
	},
};

const struct family *family_by_name(const char *name)
{
	for (size_t i = 0; i < COUNT_OF(families); i++) {
		if (text_is(text_of(name), families[i].name)) {
			return &families[i];
		}
	}
	return NULL;
}

const struct port *family_port(const struct family *family, uint64_t address)
{
	for (size_t i = 0; i < family->port_count; i++) {
		if (address >= family->ports[i].first && address <= family->ports[i].last) {
			return &family->ports[i];
		}
	}
	return NULL;
}
