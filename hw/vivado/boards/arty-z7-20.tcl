# SPDX-License-Identifier: MIT
# Digilent Arty Z7-20.

set board {
    family zynq
    part xc7z020clg400-1
    board_part digilentinc.com:arty-z7-20:part0
    board_files https://github.com/Digilent/vivado-boards
    config pynq-z2
}
