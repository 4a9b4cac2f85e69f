# SPDX-License-Identifier: MIT
# Packages one configuration as an IP block, for a design of the user's own.

proc make_ip {settings} {
    set board [load_board $settings]
    check_vivado
    set settings [with_config $settings $board]
    set config [load_config $settings]

    set output [file join [dict get $settings BUILD] ip [dict get $settings CONFIG]]
    set project $output.project
    file delete -force $output $project
    start_project $project $board $config [design_sources $config [file join $project roms]]

    # The wrapper's attributes give the packager the interfaces and the address block.
    ipx::package_project -root_dir $output -vendor fpgaecc -library ip -taxonomy /UserIP \
        -import_files
    set core [ipx::current_core]
    set_property name fpgaecc $core
    set_property version 1.0 $core
    set_property display_name "fpgaecc ([dict get $settings CONFIG])" $core
    set_property description "RSA and elliptic-curve accelerator" $core
    set_property supported_families {zynq Production zynquplus Production} $core
    ipx::create_xgui_files $core
    ipx::update_checksums $core
    ipx::check_integrity $core
    ipx::save_core $core

    close_project
    file delete -force $project
    say "add $output to your project's IP repositories"
}
