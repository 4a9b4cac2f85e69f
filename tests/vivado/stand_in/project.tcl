# SPDX-License-Identifier: MIT
# Projects, runs, reports and the IP packager. The files that it writes are only the right shape.

variable path_delays $::env(STAND_IN_PATH_NS)
variable board_repositories {}

proc write_file {path bytes} {
    set channel [open $path wb]
    puts -nonewline $channel $bytes
    close $channel
}

proc in_project {suffix args} {
    variable state
    set path [file join $state(folder) $state(name).$suffix {*}$args]
    file mkdir [file dirname $path]
    return $path
}

# A real header, and then padding, the bus-width pattern, the sync word and arbitrary words.
proc make_bit_file {design part} {
    set words [concat [lrepeat 8 -1] 0xbb 0x11220044 -1 -1 0xaa995566]
    for {set i 0} {[llength $words] < 40003} {incr i} {
        lappend words [expr {$i * 2654435761 & 0xffffffff}]
    }
    set bit [binary format SH*S 9 0ff00ff00ff00ff000 1]
    foreach tag {a b c d} text [list "$design;UserID=0XFFFFFFFF" $part 2024/01/01 00:00:00] {
        append bit [binary format aSa*x $tag [expr {[string length $text] + 1}] $text]
    }
    append bit [binary format aII* e [expr {4 * [llength $words]}] $words]
    string range $bit 0 end-[expr {4 * [fault short-bitstream]}]
}

command version {-short} {
    return $::env(STAND_IN_VERSION)
}

command set_param {name value} {
    require {$name eq "board.repoPaths"} "there is no parameter $name"
    variable board_repositories $value
}

command get_board_parts {-quiet pattern} {
    variable boards
    variable board_repositories
    set found {}
    if {![fault no-board-files] || [llength $board_repositories]} {
        dict for {board facts} $boards {
            foreach revision [lindex $facts 0] {
                lappend found $board:$revision
            }
        }
    }
    lsearch -all -inline $found $pattern
}

command get_parts {-quiet pattern} {
    variable parts
    set found [lsearch -all -inline -nocase [dict keys $parts] $pattern]
    foreach part $found {
        lassign [dict get $parts $part] - luts dsps rams urams
        create $part [list LUT_ELEMENTS $luts DSP $dsps BLOCK_RAMS $rams ULTRA_RAMS $urams]
    }
    return $found
}

command create_project {-part= name folder} {
    variable parts
    require {![info exists state(name)]} "a project is open already"
    require {![file exists [file join $folder $name.xpr]]} "the project exists already"
    require {[dict exists $parts $part]} "there is no part $part"
    array set state [list name $name folder $folder files {}]
    write_file [in_project xpr] ""
    create fileset:sources_1 {top ""}
    foreach run {synth_1 impl_1} {
        create run:$run [list PROGRESS 0% STATUS "Not started" DIRECTORY [in_project runs $run]]
    }
    create project: [list part $part board_part ""]
}

command close_project {} {
    array unset state *
}

command current_project {} {
    return project:
}

command current_fileset {} {
    return fileset:sources_1
}

command add_files {-norecurse paths} {
    foreach path $paths {
        require {[file isfile $path]} "there is no file $path"
        lappend state(files) $path
        record source $path
    }
}

command update_compile_order {-fileset=} {
    set top [property fileset:$fileset top]
    require {[lsearch $state(files) */$top.v] >= 0} "no file has the top module '$top'"
}

command get_files {name} {
    property file:$name synth_checkpoint_mode
    return file:$name
}

command generate_target {target design} {
    require {$target eq "all" && [info exists state(saved)]} "the design has not been saved"
    set name [file rootname [name_of file $design]]
    write_file [in_project gen sources_1 bd $name hw_handoff $name.hwh] "hwh at $state(clock)"
}

command make_wrapper {-files= -top} {
    set name [file rootname [name_of file $files]]
    set path [in_project gen sources_1 bd $name hdl ${name}_wrapper.v]
    write_file $path ""
    return $path
}

command get_runs {name} {
    property run:$name STATUS
    return run:$name
}

command launch_runs {-to_step= name} {
    require {[property fileset:sources_1 top] eq "$state(design)_wrapper"} "the top is wrong"
    require {$to_step in {"" write_bitstream}} "there is no step $to_step"
    require {$to_step ne "" || [property run:$name PROGRESS] eq "0%"} "$name needs a reset"
    create run:$name {PROGRESS 50% STATUS Running}
    set state(launched) [list $name $to_step]
}

command wait_on_run {-timeout= name} {
    variable path_delays
    if {[fault synthesis]} {
        return [create run:$name {STATUS "synth_design ERROR"}]
    }
    switch $state(launched) {
        "impl_1 {}" {
            set delay [lindex $path_delays 0]
            if {[llength $path_delays] > 1} {
                set path_delays [lrange $path_delays 1 end]
            }
            if {$delay in {place route}} {
                return [create run:$name [list STATUS "${delay}_design ERROR"]]
            }
            set period [expr {1000.0 / [lindex $state(clock) 1] + [fault slow-clock]}]
            set state(period) [format %.3f $period]
            set slack [expr {[fault just-misses] ? -0.001 : $state(period) - $delay}]
            create run:$name [list STATS.WNS $slack]
        }
        "impl_1 write_bitstream" {
            set top [property fileset:sources_1 top]
            set part [regsub {^xc(7.*)-1$} [property project: part] {\1}]
            write_file [in_project runs impl_1 $top.bit] [make_bit_file $top $part]
            set state(bitstream) 1
        }
    }
    create run:$name {PROGRESS 100% STATUS Complete!}
}

command open_run {name} {
    property run:$name STATS.WNS
    set state(opened) 1
}

command get_clocks {-quiet name} {
    require {[info exists state(opened)]} "no design is open"
    if {$name eq [lindex $state(clock) 0] && ![fault no-clock]} {
        create clock:$name [list PERIOD $state(period)]
    }
}

command report_timing_summary {-file=} {
    require {[info exists state(opened)]} "no design is open"
    if {[property run:impl_1 STATS.WNS] < 0 || [fault hold]} {
        write_file $file "Timing constraints are not met.\n"
    } else {
        write_file $file "All user specified timing constraints are met.\n"
    }
}

command report_utilization {-hierarchical -file=} {
    write_file $file ""
}

command report_drc {-file=} {
    write_file $file ""
}

command write_hw_platform {-fixed -include_bit -force path} {
    require {$fixed && $include_bit && [info exists state(bitstream)]} "there is no bitstream"
    write_file $path ""
}

command ipx::package_project {-root_dir= -vendor= -library= -taxonomy= -import_files} {
    set top [property fileset:sources_1 top]
    infer_module $top
    require {$import_files} "the core would refer to files outside its folder"
    file mkdir [file join $root_dir src]
    file copy {*}$state(files) [file join $root_dir src]
    create core: [list root $root_dir vendor $vendor library $library name $top version 1.0]
    create core: {display_name "" description "" supported_families ""}
}

command ipx::current_core {} {
    return core:
}

foreach step {create_xgui_files update_checksums check_integrity} {
    command ipx::$step {core} {
        property $core name
    }
}

command ipx::save_core {core} {
    set vlnv {}
    foreach name {vendor library name version} {
        lappend vlnv [property $core $name]
    }
    write_file [file join [property $core root] component.xml] [join $vlnv :]
}
