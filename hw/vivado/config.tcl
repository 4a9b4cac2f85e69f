# SPDX-License-Identifier: MIT
# What the scripts know of the design. hw/configs reads a configuration and makes its ROMs.

# What a C header, by its path from the top folder, defines as one number or one quoted word.
proc header_constant {header name} {
    variable here
    set text [slurp [file join $here .. .. $header]]
    if {![regexp -line "^#define $name \"?(\[\\w.\]+)" $text -> value]} {
        fail "$header does not define $name"
    }
    return $value
}

proc register_constant {name} {
    header_constant core/fpgaecc_regs.h FPGAECC_$name
}

proc family_constant {board name} {
    header_constant dts/families.h [string toupper [dict get $board family]]_$name
}

proc chosen_config {settings} {
    set name [dict get $settings CONFIG]
    if {$name eq ""} {
        set name [dict get $settings BOARD]
    }
    set names [stems ../configs *.toml]
    if {$name ni $names} {
        fail "CONFIG must be one of [join $names {, }], not '$name'"
    }
    return $name
}

# The lines that `python -m configs` prints for the chosen configuration. Vivado's environment
# points at a Python and at libraries of its own, so the command gets neither.
proc ask_configs {settings args} {
    variable here
    set python [expr {[info exists ::env(FPGAECC_PYTHON)] ? $::env(FPGAECC_PYTHON) : "python3"}]
    set environment [list -u LD_LIBRARY_PATH -u PYTHONHOME PYTHONPATH=[file dirname $here]]
    set words [list [chosen_config $settings] --engines=[dict get $settings ENGINES] {*}$args]
    if {[catch {exec env {*}$environment $python -m configs {*}$words} output]} {
        fail $output
    }
    split $output \n
}

# Returns the `parameters` of fpgaecc_top, with ENGINES as the number of prime engines if it is
# given, and the `settings` that chose them.
proc load_config {settings} {
    dict create settings $settings parameters [join [ask_configs $settings]]
}

# Writes the design's ROMs in a folder. Returns the paths of those and of the RTL.
proc design_sources {config folder} {
    ask_configs [dict get $config settings] --sources=$folder
}
