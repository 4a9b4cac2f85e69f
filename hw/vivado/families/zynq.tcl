# SPDX-License-Identifier: MIT
# Zynq-7000. PYNQ's own tree claims the address 0x40000000 and interrupt line 0, so we avoid both.
# M_AXI_GP0 is always 32 bits wide. dts/families.h has the chip's own facts.

set family {
    address 0x43c00000
    irq_line 1
    port_bits 32

    ps_ip processing_system7
    port_pin M_AXI_GP0
    port_clock_pin M_AXI_GP0_ACLK
    clock_pin FCLK_CLK0
    reset_pin FCLK_RESET0_N
    irq_pin IRQ_F2P
    irq_bank 0
    bootgen_arch zynq
    bif_attributes {}
    clock_name clk_fpga_0
    clock_request CONFIG.PCW_FPGA0_PERIPHERAL_FREQMHZ
    clock_result CONFIG.PCW_ACT_FPGA0_PERIPHERAL_FREQMHZ
}

proc configure_ps {ps board} {
    set choices {make_external "FIXED_IO, DDR" Master Disable Slave Disable}
    if {[dict exists $board board_part]} {
        lappend choices apply_board_preset 1
    }
    apply_bd_automation -rule xilinx.com:bd_rule:processing_system7 -config $choices $ps
    configure $ps {
        PCW_USE_M_AXI_GP0 1
        PCW_EN_CLK0_PORT 1
        PCW_FCLK0_PERIPHERAL_CLKSRC "IO PLL"
        PCW_EN_RST0_PORT 1
        PCW_USE_FABRIC_INTERRUPT 1
        PCW_IRQ_F2P_INTR 1
        PCW_IRQ_F2P_MODE DIRECT
    }
}
