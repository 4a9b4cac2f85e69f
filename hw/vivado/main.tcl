# SPDX-License-Identifier: MIT
# Builds for a board; docs/reference/boards.md describes the goals and the settings.
#
#   vivado -mode batch -source main.tcl -tclargs bitstream|ip BOARD=b [SETTING=value...]
#   tclsh main.tcl overlays|rtl [SETTING=value...]
#
# These scripts keep to Tcl 8.5, which is what most releases of Vivado have.

namespace eval fpgaecc {
    variable here [file dirname [file normalize [info script]]]
    foreach script {files settings config accelerator project overlay bitstream ip rtl} {
        source [file join $here $script.tcl]
    }

    proc main {arguments} {
        set goal [lindex $arguments 0]
        if {$goal ni {bitstream ip overlays rtl}} {
            fail "the goal is bitstream, ip, overlays or rtl, not '$goal'"
        }
        make_$goal [parse_settings [lrange $arguments 1 end]]
    }
}

if {[catch {fpgaecc::main $argv} message options]} {
    # Only an error that we did not expect needs a stack trace.
    if {[dict get $options -errorcode] ne "FPGAECC"} {
        set message [dict get $options -errorinfo]
    }
    puts stderr "fpgaecc: $message"
    exit 1
}
