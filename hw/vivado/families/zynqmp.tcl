# SPDX-License-Identifier: MIT
# Zynq UltraScale+. PYNQ's own tree claims the address 0xa0000000 and the first line of pl_ps_irq0,
# so we avoid both. dts/families.h has the chip's own facts.

set family {
    address 0xa0100000
    irq_line 0
    port_bits 32

    ps_ip zynq_ultra_ps_e
    port_pin M_AXI_HPM0_FPD
    port_clock_pin maxihpm0_fpd_aclk
    clock_pin pl_clk0
    reset_pin pl_resetn0
    irq_pin pl_ps_irq1
    irq_bank 1
    bootgen_arch zynqmp
    bif_attributes {[destination_device = pl]}
    clock_name clk_pl_0
    clock_request CONFIG.PSU__CRL_APB__PL0_REF_CTRL__FREQMHZ
    clock_result CONFIG.PSU__CRL_APB__PL0_REF_CTRL__ACT_FREQMHZ
}

proc configure_ps {ps board} {
    if {[dict exists $board board_part]} {
        set choices {apply_board_preset 1}
        apply_bd_automation -rule xilinx.com:bd_rule:zynq_ultra_ps_e -config $choices $ps
    }
    # The presets enable ports that would be left without a clock, and may fix the divisors.
    configure $ps {
        PSU__USE__M_AXI_GP0 1
        PSU__USE__M_AXI_GP1 0
        PSU__USE__M_AXI_GP2 0
        PSU__OVERRIDE__BASIC_CLOCK 0
        PSU__FPGA_PL0_ENABLE 1
        PSU__CRL_APB__PL0_REF_CTRL__SRCSEL IOPLL
        PSU__USE__FABRIC__RST 1
        PSU__USE__IRQ0 0
        PSU__USE__IRQ1 1
    }
    configure $ps [list PSU__MAXIGP0__DATA_WIDTH [dict get $board port_bits]]
}
