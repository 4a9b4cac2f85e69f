# SPDX-License-Identifier: MIT
# IP integrator. Where Vivado would only warn, as of a pin that does not exist, this refuses.
#
# state(cells) has each cell's entry in the form of the catalog's, state(drivers) each connected
# input's driver, and state(masters) each connected slave bus's master.

proc entry {cell key} {
    variable state
    require {[dict exists $state(cells) $cell]} "there is no cell $cell"
    expr {[dict exists $state(cells) $cell $key] ? [dict get $state(cells) $cell $key] : ""}
}

# A cell's pins or buses that its properties enable, by path. The conditions start at `first`.
proc enabled {cell key first} {
    set found {}
    dict for {name description} [entry $cell $key] {
        set on 1
        foreach condition [lrange $description $first end] {
            lassign [split $condition>0 >] property least
            set on [expr {$on && [property cell:$cell CONFIG.$property] > $least}]
        }
        if {$on} {
            dict set found $cell/$name $description
        }
    }
    return $found
}

proc describe {key first path} {
    set found [enabled [file dirname $path] $key $first]
    require {[dict exists $found $path]} "$path is not among the cell's $key"
    dict get $found $path
}

proc board_facts {} {
    variable boards
    set board [property project: board_part]
    require {$board ne ""} "the project has no board_part"
    dict get $boards [join [lrange [split $board :] 0 2] :]
}

# Checks a cell's new property. A request for a clock gets the nearest that the PLL divides to.
proc customise {object name value} {
    variable state
    set cell [name_of cell $object]
    set name [string range $name [string length CONFIG.] end]
    set pattern [lindex [dict get [entry $cell properties] $name] 1]
    require {[regexp "^($pattern)\$" $value]} "$name cannot be '$value'"

    lassign [entry $cell clock] request result clock
    if {$name eq $request} {
        set pll [entry $cell pll]
        if {[info exists state(preset)]} {
            set pll [lindex [board_facts] 2]
        }
        set above [expr {double($pll) / max(1, int($pll / $value))}]
        set below [expr {double($pll) / (int($pll / $value) + 1)}]
        set mhz [format %.6f [expr {$above - $value <= $value - $below ? $above : $below}]]
        set state($object,CONFIG.$result) $mhz
        set state(clock) [list $clock $mhz]
    }
}

# Makes a catalog entry from the attributes of a Verilog module.
proc infer_module {module} {
    variable state
    variable axi_lite_signals
    set path [lsearch -inline $state(files) */$module.v]
    require {$path ne ""} "no Verilog file has the module $module"
    set channel [open $path]
    set text [read $channel]
    close $channel

    set port {X_INTERFACE_INFO = "xilinx.com:(\S+):1.0 (\w+) (\w+)" \*\)\s*}
    append port {(?:\(\* X_INTERFACE_PARAMETER = "([^"]*)" \*\)\s*)?}
    append port {(input|output) wire (?:\[(\d+):0\] )?(\w+)}
    set entry {}
    set signals {}
    foreach {- kind bus signal parameters direction top name} [regexp -all -inline $port $text] {
        require {![string match *FREQ_HZ* $parameters]} "$name fixes the clock's rate"
        switch -glob "$direction $kind $signal $parameters" {
            "input signal:clock CLK *" {
                dict set entry pins $name clock_in
                if {[regexp {ASSOCIATED_BUSIF (\w+)} $parameters -> clocked]} {
                    dict set entry buses $clocked [list slave $name]
                }
            }
            "input signal:reset RST POLARITY ACTIVE_LOW" {
                dict set entry pins $name reset_in
            }
            "output signal:interrupt INTERRUPT SENSITIVITY LEVEL_HIGH" {
                dict set entry pins $name data_out
            }
            "* interface:aximm *" {
                require {$name eq "${bus}_[string tolower $signal]"} "$name is labelled $signal"
                dict lappend signals $bus $signal
                if {$signal eq "AWADDR"} {
                    dict set entry ranges $bus [expr {2 << $top}]
                }
            }
            default {
                error "stand-in: cannot infer what $name is"
            }
        }
    }
    dict for {bus found} $signals {
        require {[lsort $found] eq [lsort $axi_lite_signals]} "$bus is not a whole AXI4-Lite bus"
        require {[dict exists $entry buses $bus]} "$bus has no associated clock"
    }
    return $entry
}

# The catalog's entries, by their names in this release.
proc installed_ip {} {
    variable catalog
    set installed {}
    dict for {ip entry} $catalog {
        dict for {release version} [dict get $entry versions] {
            if {$release <= $::env(STAND_IN_VERSION)} {
                set vlnv xilinx.com:ip:$ip:$version
            }
        }
        set has_inline [expr {[dict exists $entry inline] && $::env(STAND_IN_VERSION) >= 2024.2}]
        if {$has_inline} {
            dict set installed xilinx.com:inline_hdl:[dict get $entry inline]:1.0 $entry
        }
        if {!$has_inline || ![fault only-inline]} {
            dict set installed $vlnv $entry
        }
    }
    return $installed
}

command get_ipdefs {-quiet -all pattern} {
    dict keys [installed_ip] $pattern
}

command create_bd_design {name} {
    property project: part
    array set state [list design $name cells {} drivers {} masters {} mapped {}]
    create file:$name.bd {synth_checkpoint_mode Hierarchical}
}

command create_bd_cell {-type= -vlnv= -reference= name} {
    require {![dict exists $state(cells) $name]} "there is a cell $name already"
    if {$type eq "module"} {
        dict set state(cells) $name [infer_module $reference]
    } else {
        require {[dict exists [installed_ip] $vlnv]} "this release has no IP $vlnv"
        require {$type eq [lindex [split $vlnv :] 1]} "$vlnv is not of the type $type"
        dict set state(cells) $name [dict get [installed_ip] $vlnv]
    }
    dict for {property description} [entry $name properties] {
        set state(cell:$name,CONFIG.$property) [lindex $description 0]
    }
    return cell:$name
}

command apply_bd_automation {-rule= -config= object} {
    set cell [name_of cell $object]
    variable parts
    set ps [lindex [dict get $parts [property project: part]] 0]
    require {$rule eq "xilinx.com:bd_rule:$ps"} "$rule is not this part's"
    foreach key [dict keys $config] {
        require {$key in [entry $cell automation]} "$rule has no setting $key"
    }
    if {[dict exists $config apply_board_preset]} {
        require {[lindex [board_facts] 1] eq [property project: part]} "the part is not the board's"
        set state(preset) 1
        dict for {name value} [entry $cell preset] {
            set state($object,CONFIG.$name) $value
        }
    }
}

command get_bd_pins {path} {
    describe pins 1 $path
    return pin:$path
}

command get_bd_intf_pins {path} {
    describe buses 2 $path
    return bus:$path
}

command connect_bd_net {from to} {
    set from [name_of pin $from]
    set to [name_of pin $to]
    set kinds "[lindex [describe pins 1 $from] 0] [lindex [describe pins 1 $to] 0]"
    require {[regexp {^(\w+)_out \1_in$} $kinds]} "$from cannot drive $to"
    require {![dict exists $state(drivers) $to]} "$to has a driver already"
    dict set state(drivers) $to $from
}

command connect_bd_intf_net {from to} {
    set from [name_of bus $from]
    set to [name_of bus $to]
    set kinds "[lindex [describe buses 2 $from] 0] [lindex [describe buses 2 $to] 0]"
    require {$kinds eq "master slave"} "$from cannot drive $to"
    require {$from ni $state(masters) && $to ni $state(masters)} "$from or $to is in use"
    dict set state(masters) $to $from
}

command get_bd_addr_spaces {path} {
    require {[entry [file dirname $path] apertures] ne "" && [file tail $path] eq "Data"} \
        "there is no address space $path"
    return space:[file dirname $path]
}

command get_bd_addr_segs {-of_objects=} {
    return segment:[name_of bus $of_objects]
}

command assign_bd_address {-offset= -range= -target_address_space= segment} {
    set ps [name_of space $target_address_space]
    set slave [name_of segment $segment]
    set size [dict get [entry [file dirname $slave] ranges] [file tail $slave]]
    require {$range == $size && $offset % $range == 0} "$slave needs $size aligned bytes"

    # Go back through each interconnect to the processor's port.
    set bus $slave
    while {[dict exists $state(masters) $bus]} {
        set master [dict get $state(masters) $bus]
        set bus [file dirname $master]/S00_AXI
    }
    require {$bus eq "$ps/S00_AXI"} "$ps cannot reach $slave"
    lassign [dict get [entry $ps apertures] [file tail $master]] first last
    require {$offset >= $first && $offset + $range - 1 <= $last} "$master does not serve $offset"
    dict set state(mapped) $slave [list $master $offset $range]
}

proc clock_of {bus} {
    variable state
    dict get $state(drivers) [file dirname $bus]/[lindex [describe buses 2 $bus] 1]
}

command validate_bd_design {} {
    foreach cell [dict keys $state(cells)] {
        dict for {pin description} [enabled $cell pins 1] {
            require {[string match *_out [lindex $description 0]] || $pin in $state(drivers)} \
                "$pin is not connected"
        }
        foreach bus [dict keys [enabled $cell buses 2]] {
            require {$bus in $state(masters)} "$bus is not connected"
        }
        foreach bus [dict keys [entry $cell ranges]] {
            require {[dict exists $state(mapped) $cell/$bus]} "$cell/$bus has no address"
        }
    }
    dict for {slave master} $state(masters) {
        require {[clock_of $slave] eq [clock_of $master]} "$slave is on another clock than $master"
    }
    dict for {input driver} $state(drivers) {
        record net $input $driver
    }
    dict for {slave mapping} $state(mapped) {
        record address $slave {*}$mapping
    }
    record clock {*}$state(clock)
    set state(validated) 1
}

command save_bd_design {} {
    require {[info exists state(validated)]} "the design has not been validated"
    set state(saved) 1
}
