# SPDX-License-Identifier: MIT
add_executable(fpgaecc-cli
  bench.c bench_keys.c bench_output.c info.c known_answers.c main.c number.c
  report.c selftest.c words.c workload.c)
target_compile_definitions(fpgaecc-cli PRIVATE _POSIX_C_SOURCE=200809L)
target_link_libraries(fpgaecc-cli PRIVATE fpgaecc)
include_directories(../lib/text)
include(devicetree/devicetree.cmake)

# The installed tool finds its own library under any prefix, with or without ldconfig.
file(RELATIVE_PATH library_from_tool "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
set_target_properties(fpgaecc-cli PROPERTIES
  OUTPUT_NAME fpgaecc
  INSTALL_RPATH "$ORIGIN/${library_from_tool}")
install(TARGETS fpgaecc-cli RUNTIME DESTINATION "${CMAKE_INSTALL_BINDIR}")
