# SPDX-License-Identifier: MIT
# Digilent Zybo Z7-10. Its part is too small for prime.

set board {
    family zynq
    part xc7z010clg400-1
    board_part digilentinc.com:zybo-z7-10:part0
    board_files https://github.com/Digilent/vivado-boards
    config prime-small
}
