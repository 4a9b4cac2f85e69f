# SPDX-License-Identifier: MIT
# Avnet ZedBoard.

set board {
    family zynq
    part xc7z020clg484-1
    board_part avnet.com:zedboard:part0
    config pynq-z2
}
