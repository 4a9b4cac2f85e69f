/* SPDX-License-Identifier: MIT */
/* From AMD's UG585 and UG1085, and from the kernel's zynq-7000.dtsi and zynqmp.dtsi. */
#include "family.h"

#include "../../dts/families.h"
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
		.interrupt_label = ZYNQ_INTERRUPT_LABEL,
		.bank_spi = { ZYNQ_BANK_0_SPI, ZYNQ_BANK_1_SPI },
		.clock_label = ZYNQ_CLOCK_LABEL,
		.clock_index = ZYNQ_CLOCK_INDEX,
		.max_clock_hz = ZYNQ_FABRIC_MHZ * 1000000,
		.ports = zynq_ports,
		.port_count = COUNT_OF(zynq_ports),
	},
	{
		.name = "zynqmp",
		.cells = 2,
		.interrupt_label = ZYNQMP_INTERRUPT_LABEL,
		.bank_spi = { ZYNQMP_BANK_0_SPI, ZYNQMP_BANK_1_SPI },
		.clock_label = ZYNQMP_CLOCK_LABEL,
		.clock_index = ZYNQMP_CLOCK_INDEX,
		.max_clock_hz = ZYNQMP_FABRIC_MHZ * 1000000,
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
