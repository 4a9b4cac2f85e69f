# SPDX-License-Identifier: MIT
add_executable(fpgaecc-cli
  bench.c bench_keys.c bench_output.c info.c known_answers.c main.c number.c
  report.c selftest.c words.c workload.c
  watch/commands.c watch/escape.c watch/json.c watch/process.c watch/prometheus.c
  watch/snapshot.c watch/table.c)
target_compile_definitions(fpgaecc-cli PRIVATE _GNU_SOURCE)
target_link_libraries(fpgaecc-cli PRIVATE fpgaecc)
include_directories(../lib/text)

if(FPGAECC_ENGINE)
  find_package(OpenSSL 3.0 QUIET COMPONENTS Crypto)
endif()
if(FPGAECC_ENGINE AND OPENSSL_FOUND)
  target_sources(fpgaecc-cli PRIVATE
    key/commands.c key/convert.c key/key_file.c key/keyring.c
    openssl_conf.c report/child.c report/command.c report/projection.c run.c
    service/commands.c service/settings.c service/unit.c)
  target_compile_definitions(fpgaecc-cli PRIVATE
    HAVE_OPENSSL CONFIGURATION_FOLDER="${CMAKE_INSTALL_FULL_SYSCONFDIR}/fpgaecc")
  target_include_directories(fpgaecc-cli PRIVATE .. ../core/uapi)
  target_link_libraries(fpgaecc-cli PRIVATE OpenSSL::Crypto)
endif()
include(devicetree/devicetree.cmake)

# The installed tool finds its own library under any prefix, with or without ldconfig.
file(RELATIVE_PATH library_from_tool "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
set_target_properties(fpgaecc-cli PROPERTIES
  OUTPUT_NAME fpgaecc
  INSTALL_RPATH "$ORIGIN/${library_from_tool}")
install(TARGETS fpgaecc-cli RUNTIME DESTINATION "${CMAKE_INSTALL_BINDIR}")
