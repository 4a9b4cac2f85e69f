/* SPDX-License-Identifier: MIT */
/*
 * How each family of chips gives its fabric a clock and interrupts: for the tool, and for the
 * scripts in hw/vivado and tools/report, which read each definition as one word.
 *
 * From AMD's UG585, UG1085 and DS925, and from the kernel's zynq-7000.dtsi and zynqmp.dtsi.
 *
 * INTERRUPT_LABEL  the interrupt controller in a board's tree
 * BANK_n_SPI       the first of each bank of eight interrupts
 * CLOCK_LABEL      the clock controller, and CLOCK_INDEX its number for the fabric's clock 0
 * ASSUMED_MHZ      what a build tries first, and the most that a projection assumes
 * FABRIC_MHZ       the fastest that this clock goes
 * PORT_MHZ         the fastest that a master port takes, and so a design with only one clock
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
