# SPDX-License-Identifier: MIT
# Device-tree overlays, from the templates in dts/.

proc check_dtc {} {
    if {[auto_execok dtc] eq ""} {
        fail "dtc is not on the PATH. Install the package device-tree-compiler."
    }
}

# Linux takes a lower divisor only if it is within the rate asked for. So round up, to 10 kHz:
# Vivado's 142.857132 MHz is just short of 1000 / 7, and would give 125.
proc rate_hz {mhz} {
    expr {(wide(round($mhz * 1e6)) + 9999) / 10000 * 10000}
}

# Writes $stem.dtso and $stem.dtbo. With `firmware`, applying the overlay loads that bitstream.
proc write_overlay {stem board mhz {firmware ""}} {
    variable here

    # Register 14 of the AFI driver has the widths of HPM0_FPD and HPM1_FPD, from bits 8 and 10.
    set width_code [dict get {32 0 64 1 128 2} [dict get $board port_bits]]
    set first_spi [family_constant $board BANK_[dict get $board irq_bank]_SPI]
    set values [dict create \
        BOARD [dict get $board name] \
        UNIT_ADDRESS [format %x [dict get $board address]] \
        ADDRESS [dict get $board address] \
        WINDOW_BYTES [register_constant WINDOW_BYTES] \
        SPI [expr {$first_spi + [dict get $board irq_line]}] \
        INTERRUPT_LABEL [family_constant $board INTERRUPT_LABEL] \
        CLOCK "[family_constant $board CLOCK_LABEL] [family_constant $board CLOCK_INDEX]" \
        CLOCK_HZ [rate_hz $mhz] \
        PORT_WIDTHS [format 0x%03x [expr {$width_code << 8 | $width_code << 10}]] \
        FIRMWARE $firmware]

    set templates [file join $here .. .. dts]
    set source [fill [file join $templates [dict get $board family].dtso.in] $values]
    if {$firmware ne ""} {
        append source [fill [file join $templates firmware.dtsi.in] $values]
    }
    spill $stem.dtso $source
    exec -ignorestderr dtc -I dts -O dtb -o $stem.dtbo $stem.dtso
}

# Writes the overlay of BOARD or PART, or else those of all boards.
proc make_overlays {settings} {
    check_dtc
    set boards {}
    if {[dict get $settings BOARD] ne "" || [dict get $settings PART] ne ""} {
        lappend boards [load_board $settings]
    } else {
        foreach name [board_names] {
            lappend boards [named_board $name]
        }
    }
    foreach board $boards {
        if {[dict get $settings CLOCK_MHZ] ne ""} {
            set mhz [wanted_mhz $settings $board]
        } elseif {[dict get $settings CONFIG] ne "" || [dict exists $board config]} {
            set mhz [projected_mhz [dict get [with_config $settings $board] CONFIG] $board]
        } else {
            fail "an overlay for a PART needs CONFIG or CLOCK_MHZ"
        }
        set stem [file join [dict get $settings BUILD] dts [dict get $board name]]
        write_overlay $stem $board $mhz
        say "wrote $stem.dtbo, for $mhz MHz"
    }
}
