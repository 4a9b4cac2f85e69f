# SPDX-License-Identifier: MIT
# A Vivado project that holds the accelerator's sources.

variable project_name fpgaecc
variable wrapper fpgaecc_axi

# Older releases lay a project out differently.
variable oldest_vivado 2020.2

proc check_vivado {} {
    variable oldest_vivado
    regexp {\d+\.\d+} [version -short] release
    if {[package vcompare $release $oldest_vivado] < 0} {
        fail "Vivado $release is too old: use $oldest_vivado or later"
    }
}

# Writes the wrapper, with the parameters of a configuration built in.
proc write_wrapper {parameters path} {
    variable here
    variable wrapper
    set lines {}
    dict for {name value} $parameters {
        lappend lines "      .${name}($value)"
    }
    spill $path [fill [file join $here $wrapper.v.in] [list PARAMETERS [join $lines ",\n"]]]
}

proc find_part {board} {
    set found [get_parts -quiet [dict get $board part]]
    if {[llength $found] != 1} {
        fail "this Vivado has no part [dict get $board part]. The name needs the package and the\
            speed grade, and Vivado needs the family installed and licensed."
    }
    return $found
}

proc start_project {folder board config sources} {
    variable project_name
    variable wrapper

    create_project $project_name $folder -part [find_part $board]
    set wrapper_file [file join $folder $wrapper.v]
    write_wrapper [dict get $config parameters] $wrapper_file
    add_files -norecurse $sources
    add_files -norecurse [list $wrapper_file]
    set_top $wrapper
}

# Vivado works out the order of the sources, packages included.
proc set_top {module} {
    set_property top $module [current_fileset]
    update_compile_order -fileset sources_1
}
