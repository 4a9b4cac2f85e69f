# SPDX-License-Identifier: MIT
# AMD Kria KR260, which has the KV260's module.

set board {
    family zynqmp
    part xck26-sfvc784-2LV-c
    board_part xilinx.com:kr260_som:part0
    config kv260
}
