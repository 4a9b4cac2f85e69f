# SPDX-License-Identifier: MIT
# AMD ZCU102. Vivado's no-cost edition does not cover its part.

set board {
    family zynqmp
    part xczu9eg-ffvb1156-2-e
    board_part xilinx.com:zcu102:part0
    config zcu104
}
