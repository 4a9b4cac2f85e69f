# SPDX-License-Identifier: MIT
# From a file in hw/configs to the parameters of fpgaecc_top. hw/configs/__init__.py does the same
# for the other tools, and a test compares the two. The RTL checks the ranges.

# A number from the register map, by its name in the C header without FPGAECC_; or nothing.
proc register_constant {name} {
    variable here
    set header [slurp [file join $here .. .. core fpgaecc_regs.h]]
    if {[regexp -line "^#define FPGAECC_$name (0x\[0-9a-f\]+|\\d+)" $header -> value]} {
        return $value
    }
}

# A number in decimal, without the leading zeros that would make it octal. Leaves any other word.
proc plain_word {word} {
    if {[regexp {^0x([0-9a-f]+)$} $word -> digits]} {
        return [scan $digits %llx]
    }
    regsub {^0+(?=\d)} $word ""
}

# Reads the part of TOML that configurations use, in either letter case and with leading zeros.
# Returns a dictionary, with keys like binary.kind.
proc read_toml {path} {
    set text [string tolower [regsub {^\xef\xbb\xbf} [slurp $path] ""]]
    if {[string first \0 $text] >= 0} {
        fail "$path: it is UTF-16 or binary; save it as UTF-8"
    }
    set integer {(?:0x[0-9a-f]+|\d+)}
    set forms "$integer|\"\[a-z-\]+\"|\\\[\\s*(?:$integer\\s*,\\s*)*$integer\[\\s,\]*\\\]"
    set values {}
    set table ""
    set number 0
    foreach line [split [string map {\r\n \n \r \n} $text] \n] {
        incr number
        set line [string trim [lindex [split $line #] 0]]
        if {[regexp {^\[\s*(\w+)\s*\]$} $line -> name]} {
            set table $name.
        } elseif {
            [regexp "^(\\w+)\\s*=\\s*($forms)\$" $line -> key value] &&
            ![dict exists $values $table$key]
        } {
            foreach word [string map {\" "" [ "" ] "" , " "} $value] {
                dict lappend values $table$key [plain_word $word]
            }
        } elseif {$line ne ""} {
            fail "$path: cannot read line $number"
        }
    }
    return $values
}

# Removes a key from the caller's dictionary `values`. Returns its value, which matches a pattern.
proc take {key pattern {default ""}} {
    upvar values values path path
    set value [expr {[dict exists $values $key] ? [dict get $values $key] : $default}]
    if {![regexp "^(?:$pattern)\$" $value]} {
        fail "$path: $key is missing or wrong"
    }
    dict unset values $key
    return $value
}

proc multiplier_code {name} {
    register_constant HW_MULTIPLIER_[string toupper [string map {- _} $name]]
}

proc read_parameters {path} {
    set values [read_toml $path]
    set count {[1-9]\d*}
    set parameters [dict create \
        PrimeEngines [take prime_engines $count] \
        Contexts [take contexts $count] \
        Multiplier [multiplier_code [take multiplier karatsuba|karatsuba-dfp|cios|csa karatsuba]] \
        MultiplierSize [take multiplier_size 0|$count 0] \
        Slots [take slots $count]]
    if {[llength [dict keys $values binary.*]]} {
        dict set parameters BinaryEngines [take binary.engines $count]
        dict set parameters BinaryKind [multiplier_code [take binary.kind hpecc|llecc|lfsr]]
        dict set parameters BinaryWidth [take binary.width $count]
        set exponents [take binary.polynomial "\\s*(?:$count\\s+){2}(?:(?:$count\\s+){2})?0\\s*"]
        foreach name {FieldM FieldK3 FieldK2 FieldK1} exponent [lrange "$exponents 0" 0 3] {
            dict set parameters $name $exponent
        }
    }
    if {[dict size $values]} {
        fail "$path: unknown key [join [dict keys $values] {, }]"
    }

    set name [file rootname [file tail $path]]
    if {![regexp {^[a-z0-9-]{1,16}$} $name]} {
        fail "$path: a name is up to 16 of a-z, 0-9 and '-'"
    }
    binary scan $name H* digits
    dict set parameters Name 128'h$digits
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

# The configuration's parameters, with ENGINES as the number of prime engines if it is given.
proc chosen_parameters {settings} {
    variable here
    set parameters [read_parameters [file join $here .. configs [chosen_config $settings].toml]]
    set engines [dict get $settings ENGINES]
    if {$engines ne ""} {
        set most [register_constant REG_ENGINE_COUNT]
        if {[dict exists $parameters BinaryEngines]} {
            incr most -[dict get $parameters BinaryEngines]
        }
        if {![regexp {^[1-9]\d*$} $engines] || $engines > $most} {
            fail "ENGINES must be an integer from 1 to $most, not '$engines'"
        }
        dict set parameters PrimeEngines $engines
    }
    return $parameters
}
