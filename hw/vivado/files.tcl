# SPDX-License-Identifier: MIT
# Messages and files.

proc say {message} {
    puts "fpgaecc: $message"
}

# Ends the build with a message for the user.
proc fail {message} {
    return -code error -errorcode FPGAECC $message
}

# The names, without folder or extension, of the files that match a pattern.
proc stems {folder pattern} {
    variable here
    set stems {}
    foreach path [lsort [glob -directory [file join $here $folder] $pattern]] {
        lappend stems [file rootname [file tail $path]]
    }
    return $stems
}

proc slurp {path} {
    set channel [open $path rb]
    set bytes [read $channel]
    close $channel
    return $bytes
}

proc spill {path bytes} {
    file mkdir [file dirname $path]
    set channel [open $path wb]
    puts -nonewline $channel $bytes
    close $channel
}

# Returns a template, with each @KEY@ replaced by that key's value in a dictionary.
proc fill {template values} {
    set replacements {}
    dict for {key value} $values {
        lappend replacements @$key@ $value
    }
    string map $replacements [slurp $template]
}

# bootgen would make up a missing end. A .bit file's header closes with the time of day, the tag e
# and the 32-bit length of the rest.
proc check_whole_bitstream {path} {
    set bit [slurp $path]
    if {[regexp -indices {:\d\d\x00[e]} $bit tag]} {
        set at [expr {[lindex $tag 1] + 1}]
        if {[binary scan $bit "@$at Iu" length] && $at + 4 + $length == [string length $bit]} {
            return
        }
    }
    fail "$path is not a whole bitstream"
}

# Writes the form that Linux's FPGA manager takes. bootgen leaves it beside the .bit file.
proc convert_bitstream {bit bin board} {
    check_whole_bitstream $bit
    # bootgen refuses many characters in a path, so it gets only the file's name.
    set name [file tail $bit]
    set before [pwd]
    cd [file dirname $bit]
    spill $name.bif "all: { [dict get $board bif_attributes] $name }\n"
    exec bootgen -arch [dict get $board bootgen_arch] -image $name.bif -process_bitstream bin -w on
    cd $before
    file mkdir [file dirname $bin]
    file rename $bit.bin $bin
}
