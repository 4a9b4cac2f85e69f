/* SPDX-License-Identifier: MIT */
/*
 * The FPGA fabric's clock and interrupts in each chip family. Used by the tool, and by the scripts
 * in hw/vivado and tools/report, which require each value to be a single token.
 *
 * From AMD's UG585, UG1085 and DS925, and from the kernel's zynq-7000.dtsi and zynqmp.dtsi.
 *
 * INTERRUPT_LABEL  the interrupt controller's label in a board's device tree
 * BANK_n_SPI       the first SPI number of each bank of eight interrupts
 * CLOCK_LABEL      the clock controller's label
 * CLOCK_INDEX      the index of fabric clock 0 in that controller
 * ASSUMED_MHZ      a build's default clock rate, and the highest that a projection assumes
 * FABRIC_MHZ       the maximum rate of the fabric clock
 * PORT_MHZ         the maximum clock rate of a master port, and so of a single-clock design
 */
#ifndef FPGAECC_DTS_FAMILIES_H
#define FPGAECC_DTS_FAMILIES_H

#define ZYNQ_INTERRUPT_LABEL "intc"
#define ZYNQ_BANK_0_SPI 29
#define ZYNQ_BANK_1_SPI 52
#define ZYNQ_CLOCK_LABEL "clkc"
#define ZYNQ_CLOCK_INDEX 15
#define ZYNQ_ASSUMED_MHZ 125
#define ZYNQ_FABRIC_MHZ 250
#define ZYNQ_PORT_MHZ 250

#define ZYNQMP_INTERRUPT_LABEL "gic"
#define ZYNQMP_BANK_0_SPI 89
#define ZYNQMP_BANK_1_SPI 104
#define ZYNQMP_CLOCK_LABEL "zynqmp_clk"
#define ZYNQMP_CLOCK_INDEX 71
#define ZYNQMP_ASSUMED_MHZ 250
#define ZYNQMP_FABRIC_MHZ 400
#define ZYNQMP_PORT_MHZ 333.34

#endif
