# SPDX-License-Identifier: MIT
# From a block design to the files that a board loads.

# The tools stop improving a design once it meets its clock, so the next run aims a little lower
# than the last one's slack allows. Each failure widens the margin by this factor, which takes the
# clock from the fastest to the slowest in at most 16 runs.
variable retry_margin 0.97

# A run that cannot be routed has no slack to go by. A slower clock leaves the router more freedom,
# but no clock mends a design that is too dense, so only a few such runs are tried.
variable unrouted_margin 0.8
variable most_unrouted_runs 3

variable longest_run_minutes 720

# Selects the newest revision of the board's files, which hold the preset of its clocks and memory.
proc select_board {board} {
    set pattern [dict get $board board_part]:*
    set found [newest [get_board_parts -quiet $pattern]]
    if {$found eq ""} {
        fail "Vivado has no board files for $pattern. Clone\
            [dict get $board board_files] and give its folder as BOARD_FILES."
    }
    set_property board_part $found [current_project]
}

# Takes a run as far as it goes by default, or as far as further options of launch_runs say.
proc complete_run {name args} {
    variable longest_run_minutes
    launch_runs $name {*}$args
    # Only some releases raise an error for a run that fails.
    set raised [catch {wait_on_run -timeout $longest_run_minutes $name}]
    set run [get_runs $name]
    if {$raised || [get_property PROGRESS $run] ne "100%"} {
        fail "$name did not finish: [get_property STATUS $run]\
            Its log is [file join [get_property DIRECTORY $run] runme.log]"
    }
}

# Builds the design in a new project as far as routing. Returns its clock in MHz, and then either
# nothing, with the design left open, or the router's failure.
proc route {folder board config limit_mhz} {
    variable design_name

    file delete -force $folder
    start_project $folder $board $config [dict get $config sources]
    if {[dict exists $board board_part]} {
        select_board $board
    }
    set mhz [create_block_design $board $limit_mhz]
    say "building [dict get $board name] at [format %.2f $mhz] MHz"

    # One synthesis of the whole design sees the real clock; separate ones would not.
    set design [get_files $design_name.bd]
    set_property synth_checkpoint_mode None $design
    generate_target all $design
    add_files -norecurse [list [make_wrapper -files $design -top]]
    set_top ${design_name}_wrapper

    complete_run synth_1
    if {[catch {complete_run impl_1} message options]} {
        if {[get_property STATUS [get_runs impl_1]] ne "route_design ERROR"} {
            return -options $options $message
        }
        return [list $mhz $message]
    }
    open_run impl_1
    list $mhz ""
}

# Writes the reports of the open design. Returns nothing if it meets timing, and otherwise the
# clock in MHz that its slack allows.
proc judge_timing {reports board mhz} {
    set summary [file join $reports timing.rpt]
    file mkdir $reports
    report_timing_summary -file $summary
    report_utilization -file [file join $reports utilization.rpt]
    report_utilization -hierarchical -file [file join $reports hierarchy.rpt]
    report_drc -file [file join $reports drc.rpt]

    # A design that was held to no clock, or to a slower one, would pass for nothing.
    set clock [get_clocks -quiet [dict get $board clock_name]]
    if {![llength $clock] || [get_property PERIOD $clock] > 1000.0 / $mhz + 0.001} {
        fail "Vivado did not time the design at [format %.2f $mhz] MHz: see $summary"
    }

    set slack [get_property STATS.WNS [get_runs impl_1]]
    if {$slack < 0} {
        say "timing failed at [format %.2f $mhz] MHz by [format %.3f [expr {-$slack}]] ns"
        return [expr {1000.0 / ([get_property PERIOD $clock] - $slack)}]
    }
    if {[string first "All user specified timing constraints are met" [slurp $summary]] < 0} {
        fail "timing failed in a way that no slower clock mends, such as a hold time: see $summary"
    }
}

# Writes the bitstream of the open design, and all that goes with it.
proc deliver {output project board mhz} {
    variable design_name
    variable project_name

    complete_run impl_1 -to_step write_bitstream
    set bit [file join [get_property DIRECTORY [get_runs impl_1]] ${design_name}_wrapper.bit]
    set generated [file join $project $project_name.gen sources_1 bd $design_name]

    set firmware [file join $output firmware fpgaecc]
    convert_bitstream $bit [file join $firmware fpgaecc.bit.bin] $board
    write_overlay [file join $firmware fpgaecc] $board $mhz fpgaecc.bit.bin
    spill [file join $firmware shell.json] "{\"shell_type\": \"XRT_FLAT\", \"num_slots\": \"1\"}\n"

    # Boot firmware from a design without the board's preset would not start its memory.
    if {[dict exists $board board_part]} {
        # PYNQ would read an .xsa beside the .bit in place of the .hwh.
        file mkdir [file join $output platform]
        write_hw_platform -fixed -include_bit -force [file join $output platform fpgaecc.xsa]
    }

    # PYNQ programs the FPGA itself, so its overlay names no firmware.
    write_overlay [file join $output fpgaecc] $board $mhz
    file copy [file join $generated hw_handoff $design_name.hwh] [file join $output fpgaecc.hwh]
    file copy $bit [file join $output fpgaecc.bit]
}

# Routes the design at ever lower clocks until it meets timing, and leaves it open.
# Returns the clock of each run, in MHz.
proc close_timing {project reports board config limit_mhz} {
    variable retry_margin
    variable slowest_mhz
    variable unrouted_margin
    variable most_unrouted_runs

    set clocks {}
    while {1} {
        lassign [route $project $board $config $limit_mhz] mhz failure
        lappend clocks $mhz
        if {$failure ne ""} {
            if {[incr unrouted] == $most_unrouted_runs || $mhz <= $slowest_mhz + 0.001} {
                fail "routing failed even at [format %.2f $mhz] MHz, so try a smaller\
                    configuration. $failure"
            }
            close_project
            set limit_mhz [expr {max($slowest_mhz, $mhz * $unrouted_margin)}]
            say "routing failed at [format %.2f $mhz] MHz; running again"
            continue
        }
        set allowed [judge_timing $reports $board $mhz]
        if {$allowed eq ""} {
            return $clocks
        }
        if {$mhz <= $slowest_mhz + 0.001} {
            fail "timing failed even at $slowest_mhz MHz, so there is no bitstream.\
                The paths are in [file join $reports timing.rpt]"
        }
        close_project
        if {[llength $clocks] == 1} {
            file rename $reports $reports-first-run
        }
        set limit_mhz [expr {max($slowest_mhz, $allowed * $retry_margin ** [llength $clocks])}]
        say "the slack allows [format %.2f $allowed] MHz; running again"
    }
}

proc make_bitstream {settings} {
    set board [load_board $settings]
    set wanted [wanted_mhz $settings $board]
    check_vivado
    set config [load_config [with_config $settings $board]]
    check_dtc
    if {[set files [dict get $settings BOARD_FILES]] ne ""} {
        if {![file isdirectory $files]} {
            fail "BOARD_FILES must be a folder, and '$files' is not one"
        }
        set_param board.repoPaths [list [file normalize $files]]
    }

    # What an earlier build left could be taken for the result of one that fails.
    set output [file join [dict get $settings BUILD] vivado [dict get $board name]]
    file delete -force $output
    set project [file join $output project]
    set reports [file join $output reports]

    dict set config sources [design_sources $config [file join $output roms]]
    set clocks [close_timing $project $reports $board $config $wanted]
    set mhz [lindex $clocks end]
    set remark ""
    if {[llength $clocks] > 1} {
        set first [format %.2f [lindex $clocks 0]]
        set remark ", in run [llength $clocks], after failing at $first MHz"
    }
    deliver $output $project $board $mhz
    close_project
    say "timing is met at [format %.2f $mhz] MHz$remark. The files are in $output"
}
