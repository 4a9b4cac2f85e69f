# SPDX-License-Identifier: MIT
# What Vivado's IP blocks and board files have. The names are those in the published designs of
# PYNQ, Kria-PYNQ, Ultra96-PYNQ, FINN and Analog Devices' hdl, and in Xilinx's and Digilent's
# board files.

# For each block:
#   versions    its version from each release on
#   inline      the name of its inline form, which releases have from 2024.2 on
#   properties  default and pattern of each
#   pins        kind, and the property that enables it if there is one
#   buses       master or slave, its clock pin, and the property that enables it
#   apertures   the addresses that a master bus serves
#   pll         the MHz of its I/O PLL without a preset
variable catalog {
    processing_system7 {
        versions {2020.2 5.5}
        properties {
            PCW_USE_M_AXI_GP0 {1 0|1}
            PCW_USE_M_AXI_GP1 {0 0|1}
            PCW_EN_CLK0_PORT {1 0|1}
            PCW_EN_RST0_PORT {1 0|1}
            PCW_FCLK0_PERIPHERAL_CLKSRC {"IO PLL" "(IO|ARM|DDR) PLL"}
            PCW_FPGA0_PERIPHERAL_FREQMHZ {50 {[\d.]+}}
            PCW_ACT_FPGA0_PERIPHERAL_FREQMHZ {50 read-only}
            PCW_USE_FABRIC_INTERRUPT {0 0|1}
            PCW_IRQ_F2P_INTR {0 0|1}
            PCW_IRQ_F2P_MODE {DIRECT DIRECT|REVERSE}
        }
        pins {
            FCLK_CLK0 {clock_out PCW_EN_CLK0_PORT}
            FCLK_RESET0_N {reset_out PCW_EN_RST0_PORT}
            M_AXI_GP0_ACLK {clock_in PCW_USE_M_AXI_GP0}
            M_AXI_GP1_ACLK {clock_in PCW_USE_M_AXI_GP1}
            IRQ_F2P {data_in PCW_USE_FABRIC_INTERRUPT PCW_IRQ_F2P_INTR}
        }
        buses {
            M_AXI_GP0 {master M_AXI_GP0_ACLK PCW_USE_M_AXI_GP0}
            M_AXI_GP1 {master M_AXI_GP1_ACLK PCW_USE_M_AXI_GP1}
        }
        apertures {M_AXI_GP0 {0x40000000 0x7fffffff} M_AXI_GP1 {0x80000000 0xbfffffff}}
        clock {PCW_FPGA0_PERIPHERAL_FREQMHZ PCW_ACT_FPGA0_PERIPHERAL_FREQMHZ clk_fpga_0}
        automation {make_external apply_board_preset Master Slave}
        preset {}
        pll 1600
    }
    zynq_ultra_ps_e {
        versions {2020.2 3.3 2022.1 3.4 2024.1 3.5}
        properties {
            PSU__USE__M_AXI_GP0 {0 0|1}
            PSU__USE__M_AXI_GP1 {0 0|1}
            PSU__USE__M_AXI_GP2 {1 0|1}
            PSU__MAXIGP0__DATA_WIDTH {128 32|64|128}
            PSU__OVERRIDE__BASIC_CLOCK {0 0|1}
            PSU__FPGA_PL0_ENABLE {1 0|1}
            PSU__CRL_APB__PL0_REF_CTRL__SRCSEL {RPLL IOPLL|RPLL|DPLL}
            PSU__CRL_APB__PL0_REF_CTRL__FREQMHZ {100 {[\d.]+}}
            PSU__CRL_APB__PL0_REF_CTRL__ACT_FREQMHZ {100 read-only}
            PSU__USE__FABRIC__RST {1 0|1}
            PSU__USE__IRQ0 {0 0|1}
            PSU__USE__IRQ1 {0 0|1}
        }
        pins {
            pl_clk0 {clock_out PSU__FPGA_PL0_ENABLE}
            pl_resetn0 {reset_out PSU__USE__FABRIC__RST}
            maxihpm0_fpd_aclk {clock_in PSU__USE__M_AXI_GP0}
            maxihpm1_fpd_aclk {clock_in PSU__USE__M_AXI_GP1}
            maxihpm0_lpd_aclk {clock_in PSU__USE__M_AXI_GP2}
            pl_ps_irq0 {data_in PSU__USE__IRQ0}
            pl_ps_irq1 {data_in PSU__USE__IRQ1}
        }
        buses {
            M_AXI_HPM0_FPD {master maxihpm0_fpd_aclk PSU__USE__M_AXI_GP0}
            M_AXI_HPM1_FPD {master maxihpm1_fpd_aclk PSU__USE__M_AXI_GP1}
            M_AXI_HPM0_LPD {master maxihpm0_lpd_aclk PSU__USE__M_AXI_GP2}
        }
        apertures {
            M_AXI_HPM0_FPD {0xa0000000 0xafffffff}
            M_AXI_HPM1_FPD {0xb0000000 0xbfffffff}
            M_AXI_HPM0_LPD {0x80000000 0x9fffffff}
        }
        clock {PSU__CRL_APB__PL0_REF_CTRL__FREQMHZ PSU__CRL_APB__PL0_REF_CTRL__ACT_FREQMHZ clk_pl_0}
        pll 1500
        automation {apply_board_preset}
        preset {PSU__USE__M_AXI_GP0 1 PSU__USE__M_AXI_GP1 1 PSU__USE__M_AXI_GP2 0 PSU__USE__IRQ0 1}
    }
    proc_sys_reset {
        versions {2020.2 5.0}
        pins {
            slowest_sync_clk clock_in
            ext_reset_in reset_in
            interconnect_aresetn reset_out
            peripheral_aresetn reset_out
        }
    }
    smartconnect {
        versions {2020.2 1.0}
        properties {NUM_SI {2 1|2} NUM_MI {1 1}}
        pins {aclk clock_in aresetn reset_in}
        buses {S00_AXI {slave aclk} S01_AXI {slave aclk NUM_SI>1} M00_AXI {master aclk}}
    }
    xlconcat {
        versions {2020.2 2.1}
        inline ilconcat
        properties {NUM_PORTS {2 1|2|3}}
        pins {In0 data_in In1 {data_in NUM_PORTS>1} In2 {data_in NUM_PORTS>2} dout data_out}
    }
    xlconstant {
        versions {2020.2 1.1}
        inline ilconstant
        properties {CONST_VAL {1 0|1}}
        pins {dout data_out}
    }
}

# For each board: its revisions, its part, and its preset's I/O PLL in MHz.
variable boards {
    tul.com.tw:pynq-z2:part0 {1.0 xc7z020clg400-1 1000}
    avnet.com:zedboard:part0 {1.4 xc7z020clg484-1 1000}
    digilentinc.com:zybo-z7-10:part0 {{1.0 1.2 1.1} xc7z010clg400-1 1000}
    digilentinc.com:zybo-z7-20:part0 {1.0 xc7z020clg400-1 1000}
    digilentinc.com:arty-z7-20:part0 {1.0 xc7z020clg400-1 1000}
    avnet.com:ultra96v2:part0 {{1.2 1.1} xczu3eg-sbva484-1-i 1500}
    xilinx.com:kv260_som:part0 {{1.2 1.4 1.3} xck26-sfvc784-2LV-c 999.99}
    xilinx.com:kr260_som:part0 {{1.0 1.1} xck26-sfvc784-2LV-c 999.99}
    xilinx.com:zcu102:part0 {{3.3 3.4} xczu9eg-ffvb1156-2-e 1499.85}
    xilinx.com:zcu104:part0 {1.1 xczu7ev-ffvc1156-2-e 1499.985}
}

# For each part: its processing system, LUTs, DSP blocks, block RAMs and any UltraRAMs.
variable parts {
    xc7z007sclg225-1 {processing_system7 14400 66 50}
    xc7z010clg400-1 {processing_system7 17600 80 60}
    xc7z020clg400-1 {processing_system7 53200 220 140}
    xc7z020clg484-1 {processing_system7 53200 220 140}
    xczu3eg-sbva484-1-i {zynq_ultra_ps_e 70560 360 216}
    xck26-sfvc784-2LV-c {zynq_ultra_ps_e 117120 1248 144 64}
    xczu7ev-ffvc1156-2-e {zynq_ultra_ps_e 230400 1728 312 96}
    xczu9eg-ffvb1156-2-e {zynq_ultra_ps_e 274080 2520 912}
}

# The signals that an AXI4-Lite slave has.
variable axi_lite_signals {
    ARADDR ARPROT ARREADY ARVALID AWADDR AWPROT AWREADY AWVALID BREADY BRESP BVALID
    RDATA RREADY RRESP RVALID WDATA WREADY WSTRB WVALID
}
