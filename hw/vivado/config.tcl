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

# The lines that a module of hw/ or tools/ prints. Vivado's environment points at a Python and at
# libraries of its own, so the command gets neither.
proc ask_python {args} {
    variable here
    set python [expr {[info exists ::env(FPGAECC_PYTHON)] ? $::env(FPGAECC_PYTHON) : "python3"}]
    set path [file dirname $here]:[file join $here .. .. tools]
    set environment [list -u LD_LIBRARY_PATH -u PYTHONHOME PYTHONPATH=$path]
    if {[catch {exec env {*}$environment $python -m {*}$args} output]} {
        fail $output
    }
    split $output \n
}

proc ask_configs {settings args} {
    ask_python configs [dict get $settings CONFIG] --engines=[dict get $settings ENGINES] {*}$args
}

# The fastest configuration that takes at most 80% of a board's part.
proc best_config {board} {
    set room {}
    set resources {lut LUT_ELEMENTS dsp DSP bram36 BLOCK_RAMS}
    if {[dict get $board family] eq "zynqmp"} {
        lappend resources uram ULTRA_RAMS
    }
    foreach {resource property} $resources {
        # A part may give no number for what it lacks.
        set total [get_property $property [find_part $board]]
        lappend room --$resource=[expr {$total eq "" ? 0 : $total * 80 / 100}]
    }
    lindex [ask_python report.choose --best --family=[dict get $board family] {*}$room] 0
}

proc check_config {name} {
    set names [stems ../configs *.toml]
    if {$name ni $names} {
        fail "CONFIG must be one of [join $names {, }], not '$name'"
    }
}

# Returns the settings, with the board's own configuration as CONFIG unless they name one.
proc with_config {settings board} {
    if {[dict get $settings CONFIG] ne ""} {
        return $settings
    }
    if {[dict exists $board config]} {
        return [dict replace $settings CONFIG [dict get $board config]]
    }
    set name [best_config $board]
    say "the fastest configuration that fits [dict get $board part] is $name"
    dict replace $settings CONFIG $name
}

# The timing model's grade for a board's part. A low-voltage part gets the slowest.
proc speed_grade {board} {
    if {[dict get $board family] eq "zynq"} {
        return xc7-1
    }
    switch -regexp -nocase -- [dict get $board part] {
        {-\dl} {return xcup-2lv}
        {-[23](-|$)} {return xcup-2}
        default {return xcup-1}
    }
}

# The clock that the stored measurements project for a configuration on a board's part.
proc projected_mhz {name board} {
    variable here
    check_config $name
    set text [slurp [file join $here .. configs projections.def]]
    set pattern "^GRADE_CLOCK\\(\"$name\", \"[speed_grade $board]\", (.+)\\)"
    if {![regexp -line $pattern $text -> mhz]} {
        fail "no clock is projected for $name: give the one that met timing as CLOCK_MHZ"
    }
    expr {min($mhz, [dict get $board clock_mhz])}
}

# Returns the `parameters` of fpgaecc_top, with ENGINES as the number of prime engines if it is
# given, and the `settings` that chose them.
proc load_config {settings} {
    check_config [dict get $settings CONFIG]
    dict create settings $settings parameters [join [ask_configs $settings]]
}

# Writes the design's ROMs in a folder. Returns the paths of those and of the RTL.
proc design_sources {config folder} {
    ask_configs [dict get $config settings] --sources=$folder
}
