# SPDX-License-Identifier: MIT
# Stands in for Vivado's command line. It builds nothing: it knows some of Vivado's names and rules,
# refuses all others, and records what it is told. The environment sets the scene:
#
#   STAND_IN_RECORD   the file to record in, as lines of fields between tabs
#   STAND_IN_PATH_NS  the longest path of each design that is routed, in turn; the last repeats.
#                     `place` or `route` makes that step fail instead
#   STAND_IN_FAULT    hold, synthesis, no-clock, slow-clock, just-misses, short-bitstream,
#                     no-board-files or only-inline, which removes blocks with inline successors
#   STAND_IN_VERSION  the release
#
# An object is a string "class:name", and its properties are in the array `state`.

namespace eval stand_in {
    variable state
    array set state {}
    variable record [open $env(STAND_IN_RECORD) w]
    fconfigure $record -buffering line

    proc record {args} {
        variable record
        puts $record [string map {\n " "} [join $args \t]]
    }

    proc require {condition message} {
        if {![uplevel 1 [list expr $condition]]} {
            error "stand-in: $message"
        }
    }

    proc fault {name} {
        expr {$::env(STAND_IN_FAULT) eq $name}
    }

    # Defines one of Vivado's commands. `usage` lists flags as -name, options as -name=, and then
    # the operands. Each becomes a variable of `body`; an option that is absent is empty.
    proc command {name usage body} {
        namespace eval ::[namespace qualifiers $name] {}
        interp alias {} ::$name {} ::stand_in::call $name $usage $body
    }

    proc call {name usage body args} {
        record command $name {*}$args
        set operands [lsearch -all -inline -not $usage -*]
        set values {}
        foreach word $usage {
            dict set values [string trim $word -=] [expr {[regexp {^-\w+$} $word] ? 0 : ""}]
        }
        while {[llength $args]} {
            set args [lassign $args word]
            if {![regexp {^-[a-z]} $word]} {
                require {[llength $operands]} "$name has too many operands"
                set operands [lassign $operands operand]
                dict set values $operand $word
            } elseif {$word in $usage} {
                dict set values [string range $word 1 end] 1
            } else {
                require {"$word=" in $usage} "$name has no option $word"
                set args [lassign $args value]
                dict set values [string range $word 1 end] $value
            }
        }
        set lambda [list [dict keys $values] "variable state\n$body" ::stand_in]
        # tclint-disable-next-line command-args
        apply $lambda {*}[dict values $values]
    }

    # Makes an object. Only the properties that it starts with exist.
    proc create {object properties} {
        variable state
        dict for {name value} $properties {
            set state($object,$name) $value
        }
        return $object
    }

    proc property {object name} {
        variable state
        require {[info exists state($object,$name)]} "'$object' has no property $name"
        return $state($object,$name)
    }

    proc name_of {class object} {
        require {[regexp "^$class:(.+)" $object -> name]} "'$object' is not a $class"
        return $name
    }

    proc assign {object name value} {
        variable state
        property $object $name
        if {[string match cell:* $object]} {
            customise $object $name $value
        }
        set state($object,$name) $value
        record property $object $name $value
    }

    command get_property {name object} {
        property $object $name
    }

    command set_property {-dict= first second third} {
        if {$dict eq ""} {
            assign $third $first $second
        }
        foreach {name value} $dict {
            assign $first $name $value
        }
    }

    foreach script {catalog block_design project} {
        source [file join [file dirname [info script]] $script.tcl]
    }

    command vivado {-mode= -source= -nojournal -nolog -notrace} {
        require {$mode eq "batch"} "only -mode batch ends by itself"
        uplevel #0 [list source $source]
    }
}

set at [lsearch $argv -tclargs]
set options [lrange $argv 0 $at-1]
set argv [lrange $argv $at+1 end]
vivado {*}$options
