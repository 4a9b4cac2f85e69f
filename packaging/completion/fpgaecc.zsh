#compdef fpgaecc
# SPDX-License-Identifier: MIT
# Completion for fpgaecc(1).

local program=$words[1] curcontext=$curcontext context state state_descr line
local -A opt_args
local -a simulators devices device help services service

simulators=(${FPGAECC_SIM_DIR:-@CMAKE_INSTALL_FULL_LIBDIR@/fpgaecc}/libfpgaecc-sim-*.so(N:t:r))
devices=(/dev/fpgaecc<->(N) sim ${simulators/libfpgaecc-sim-/sim:})
device=('(-d --device)'{-d+,--device=}'[the device to use]:device:compadd -a devices')
help=('(- *)'{-h,--help}'[print the usage]')
services=({/etc,/lib}/systemd/system/*.service(N:t:r))
service=('--now[restart the service if it is running]' '1:service:compadd -a services')

_arguments -C $device $help \
  '(- *)'{-V,--version}'[print the version]' \
  '1:command:((
    info\:"describe the device"
    selftest\:"check every operation against known answers"
    bench\:"count the cycles that operations take"
    run\:"run a program with offload on"
    enable\:"turn offload on for a systemd service"
    disable\:"turn offload off for a systemd service"
    key\:"manage the private keys that the kernel stores"
    top\:"show who uses the devices, live"
    stats\:"print who uses the devices"
    overlay\:"write a device-tree overlay"
    doctor\:"name what keeps OpenSSL from using the device"
    report\:"test and measure a board, into one file"))' \
  '*::argument:->arguments' && return
[[ $state == arguments ]] || return 1

case $words[1] in
  info)
    _arguments $device $help
    ;;
  selftest)
    _arguments $device $help '--full[run the long tests even on a slow multiplier]'
    ;;
  bench)
    _arguments $device $help \
      '--json[print JSON instead of a table]' \
      '--jobs=[jobs in the saturated run]:count:' \
      '--list[print the name of every operation]' \
      '--masked[mask the secret of each operation that has one]' \
      '(-q --quiet)'{-q,--quiet}'[print no progress]' \
      '*:operation:{compadd -- $($program bench --list 2>/dev/null)}'
    ;;
  run)
    _arguments -S $device $help '--engine[use the engine instead of the provider]' \
      '(-)1:program:_command_names -e' '*:argument:_files'
    ;;
  enable)
    _arguments $device $help $service '--engine[use the engine instead of the provider]'
    ;;
  disable)
    _arguments $help $service
    ;;
  key)
    _arguments $help '--use=[what the key may do]:uses:_values -s , use sign decrypt derive' \
      '--group=[a group that may use the key]:group:_groups' \
      '--replace[take the name of an existing key]' \
      '--passphrase-file=[its first line decrypts the key]:file:_files' \
      '--private[reject a file that other users have access to]' \
      '--save=[write the new key there too]:file:_files' \
      '1:command:(import generate list public reference delete)' \
      '2:name:{compadd -- ${${${(f)"$($program key list 2>/dev/null)"}[2,-1]}%% *}}' '3:file:_files'
    ;;
  top)
    _arguments $help '--count=[stop after so many updates]:count:' \
      '--interval=[the time between updates]:seconds:'
    ;;
  stats)
    _arguments $help '--interval=[the time over which rates are taken]:seconds:' \
      '(--prometheus)--json[print JSON]' '(--json)--prometheus[print metrics for Prometheus]'
    ;;
  overlay)
    _arguments $help \
      '--family=[the kind of chip]:family:(zynq zynqmp)' \
      '--address=[the address of the registers]:address:' \
      '--clock=[the rate at which timing was met]:MHz:' \
      '--interrupt=[the number of the interrupt]:SPI:' \
      '--port-width=[the width of the master port]:bits:(32 64 128)' \
      '--firmware=[a bitstream for Linux to load]:name:' \
      '--base=[a tree that the overlay must suit]:tree:_files' \
      '(-o --output)'{-o+,--output=}'[the blob to write]:file:_files'
    ;;
  doctor)
    _arguments $device $help \
      '--openssl-conf=[the configuration to check]:file:_files' \
      '--pid=[check only this running process]:process:_pids' \
      '--tree=[check only this tree]:tree:_files'
    ;;
  report)
    _arguments $device $help \
      '(-o --output)'{-o+,--output=}'[the file to write]:file:_files' \
      '--seconds=[the length of each run of openssl speed]:seconds:' \
      '*:operation:{compadd -- $($program bench --list 2>/dev/null)}'
    ;;
esac
