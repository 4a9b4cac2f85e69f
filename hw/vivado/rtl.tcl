# SPDX-License-Identifier: MIT
# Exports one configuration as plain sources, for a flow of the user's own. It needs no Vivado.

proc make_rtl {settings} {
    variable here
    variable wrapper

    set config [load_config $settings]
    set name [dict get $settings CONFIG]
    set output [file join [dict get $settings BUILD] rtl $name]
    file delete -force $output

    set files {}
    foreach path [design_sources $config $output] {
        lappend files [file tail $path]
        if {![file exists [file join $output [file tail $path]]]} {
            file copy $path $output
        }
    }
    write_wrapper [dict get $config parameters] [file join $output $wrapper.v]
    file copy [file join $here .. .. LICENSE] $output
    spill [file join $output files.f] [join [list {*}$files $wrapper.v ""] \n]
    set values [dict create \
        CONFIG $name \
        VERSION [header_constant lib/include/fpgaecc.h FPGAECC_VERSION] \
        FILES [join $files "\n      - "] \
        WRAPPER $wrapper]
    spill [file join $output fpgaecc.core] [fill [file join $here fpgaecc.core.in] $values]
    say "the sources are in $output, and their top module is $wrapper"
}
