# SPDX-License-Identifier: MIT
# What the user asked for, and the facts of the board.

variable slowest_mhz 10

# Returns a dictionary from words of the form NAME=value. An empty value leaves the default.
proc parse_settings {words} {
    set settings {BOARD "" PART "" CONFIG "" ENGINES "" CLOCK_MHZ "" BOARD_FILES "" BUILD build}
    foreach word $words {
        if {![regexp {^(\w+)=(.*)$} $word -> name value] || ![dict exists $settings $name]} {
            fail "'$word' is not NAME=value with a NAME of: [dict keys $settings]"
        }
        set value [string trim $value]
        if {$value ne ""} {
            dict set settings $name $value
        }
    }
    dict set settings BUILD [file normalize [dict get $settings BUILD]]
}

proc board_names {} {
    stems boards *.tcl
}

# Returns a board's facts: those of its family, which its own override. Defines the family's
# configure_ps.
proc with_family {board} {
    variable here
    source [file join $here families [dict get $board family].tcl]
    dict set family clock_mhz [family_constant $board ASSUMED_MHZ]
    dict set family board_files https://github.com/Xilinx/XilinxBoardStore
    dict merge $family $board
}

proc named_board {name} {
    variable here
    if {$name ni [board_names]} {
        fail "BOARD must be one of [join [board_names] {, }], not '$name'.\
            For another board, give its chip as PART."
    }
    source [file join $here boards $name.tcl]
    with_family [dict merge [list name $name config $name] $board]
}

# A board of which only the chip is known. It has no board_part and no config.
proc custom_board {part} {
    if {![regexp -nocase {^x[acq](7z|zu|k2)[-\w]+$} $part -> series]} {
        fail "PART must be a Zynq-7000 or Zynq UltraScale+ part as Vivado names it,\
            such as xc7z020clg400-1, not '$part'"
    }
    set family [expr {[string equal -nocase $series 7z] ? "zynq" : "zynqmp"}]
    with_family [list name [string tolower $part] family $family part $part]
}

proc load_board {settings} {
    if {[dict get $settings PART] eq ""} {
        return [named_board [dict get $settings BOARD]]
    }
    if {[dict get $settings BOARD] ne ""} {
        fail "give BOARD or PART, not both"
    }
    custom_board [dict get $settings PART]
}

# The clock to try first.
proc wanted_mhz {settings board} {
    variable slowest_mhz
    set mhz [dict get $settings CLOCK_MHZ]
    if {$mhz eq ""} {
        return [dict get $board clock_mhz]
    }
    set fastest [family_constant $board PORT_MHZ]
    if {![regexp {^[1-9]\d*(\.\d+)?$} $mhz] || $mhz < $slowest_mhz || $mhz > $fastest} {
        fail "CLOCK_MHZ must be a number from $slowest_mhz to $fastest, not '$mhz'"
    }
    return $mhz
}
