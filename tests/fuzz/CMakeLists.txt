# SPDX-License-Identifier: MIT
# The libFuzzer targets. campaign.py builds them with Clang; any other build only describes them to
# clang-tidy.

find_package(OpenSSL 3.0 REQUIRED COMPONENTS Crypto)
set(root "${PROJECT_SOURCE_DIR}")

# The sources of the tool and of the provider again, as libraries that are linked statically.
function(add_copy name)
  add_library(${name} STATIC)
  foreach(original ${ARGN})
    get_target_property(folder ${original} SOURCE_DIR)
    get_target_property(sources ${original} SOURCES)
    foreach(source ${sources})
      get_filename_component(source "${source}" ABSOLUTE BASE_DIR "${folder}")
      target_sources(${name} PRIVATE "${source}")
    endforeach()
    target_include_directories(${name} PRIVATE $<TARGET_PROPERTY:${original},INCLUDE_DIRECTORIES>)
    target_compile_definitions(${name} PRIVATE $<TARGET_PROPERTY:${original},COMPILE_DEFINITIONS>)
  endforeach()
  target_link_libraries(${name} PUBLIC fpgaecc_static OpenSSL::Crypto)
endfunction()

add_copy(fuzzed-tool fpgaecc-cli fpgaecc-devicetree)
target_compile_definitions(fuzzed-tool PRIVATE main=tool_main)
target_compile_options(fuzzed-tool PRIVATE -Wno-missing-prototypes)
target_link_libraries(fuzzed-tool PUBLIC "${FDT_LIBRARY}")

add_copy(fuzzed-provider fpgaecc-offload fpgaecc-provider-objects)
target_include_directories(fuzzed-provider PUBLIC "${root}/openssl-engine")

# The driver's files as they are. kernel.h stands in for the kernel's headers, which are left empty.
set(driver_sources
  uapi.c crypto/curve.c crypto/ecdsa.c crypto/ecdsa_akcipher.c crypto/power.c crypto/work.c)
list(TRANSFORM driver_sources PREPEND "${root}/driver/")
file(GLOB driver_headers "${root}/driver/*.h" "${root}/driver/crypto/*.h")
set(blank_headers "${CMAKE_CURRENT_BINARY_DIR}/blank")
foreach(file ${driver_sources} ${driver_headers})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${file}")
  file(STRINGS "${file}" includes REGEX "^#include <.*/")
  list(FILTER includes EXCLUDE REGEX "linux/(errno|fpgaecc|types)\\.h")
  list(TRANSFORM includes REPLACE ".*<(.*)>.*" "${blank_headers}/\\1")
  foreach(header ${includes})
    if(NOT EXISTS "${header}")
      file(WRITE "${header}" "")
    endif()
  endforeach()
endforeach()
file(GLOB core_sources CONFIGURE_DEPENDS "${root}/core/*.c")
add_library(fuzzed-driver STATIC ${driver_sources} ${core_sources} kernel.c)
target_include_directories(fuzzed-driver SYSTEM PUBLIC
  "${blank_headers}" "${root}/driver" "${root}/core/uapi" "${root}")
target_compile_options(fuzzed-driver PUBLIC "-include${CMAKE_CURRENT_SOURCE_DIR}/kernel.h"
  -D_GNU_SOURCE -Wno-sign-compare -Wno-unused-parameter -Wno-undef)
target_link_libraries(fuzzed-driver PUBLIC OpenSSL::Crypto)

add_library(fuzz-support STATIC mock_device.c ../security/job_record.c)
target_include_directories(fuzz-support PUBLIC "${root}" "${root}/core" "${root}/core/uapi")
target_link_libraries(fuzz-support PUBLIC fpgaecc_static)

add_custom_target(fuzzers)

# Builds bin/fuzz-<name> from <name>.c, which has a __wrap_ function for each of WRAP.
function(add_fuzzer name)
  cmake_parse_arguments(PARSE_ARGV 1 "" "" "" "LINK;WRAP")
  add_executable(fuzz-${name} ${name}.c)
  list(TRANSFORM _WRAP PREPEND LINKER:--wrap=)
  target_compile_definitions(fuzz-${name} PRIVATE _GNU_SOURCE)
  target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer ${_WRAP})
  target_link_libraries(fuzz-${name} PRIVATE ${_LINK})
  add_dependencies(fuzzers fuzz-${name})
endfunction()

add_fuzzer(command_line LINK fuzzed-tool WRAP fpgaecc_open tree_load fopen execvp
  snapshot_take check_process unit_find unlink)
add_fuzzer(device_tree LINK fuzzed-tool)
add_fuzzer(doctor_config LINK fuzzed-tool WRAP CONF_modules_load)
add_fuzzer(names LINK fuzz-support WRAP fpgaecc_backend_open_node)
add_fuzzer(operands LINK fuzz-support)
add_fuzzer(registers LINK fuzz-support fuzzed-tool)
add_fuzzer(node_info LINK fuzz-support fuzzed-tool WRAP ioctl readlink)
add_fuzzer(settings LINK fuzzed-provider)
add_fuzzer(provider_keys LINK fuzz-support fuzzed-provider WRAP fpgaecc_open)
add_fuzzer(driver_signature LINK fuzzed-driver)
add_fuzzer(driver_numbers LINK fuzzed-driver)
add_fuzzer(driver_ioctl LINK fuzzed-driver)
