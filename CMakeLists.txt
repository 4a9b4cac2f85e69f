# SPDX-License-Identifier: MIT
cmake_minimum_required(VERSION 3.18)
project(fpgaecc VERSION 0.1.0 LANGUAGES C
  DESCRIPTION "RSA and elliptic-curve operations on an FPGA")

option(FPGAECC_WERROR "Treat compiler warnings as errors" OFF)
option(FPGAECC_CLI "Build the fpgaecc tool" ON)
option(FPGAECC_ENGINE "Build the OpenSSL engine" ON)
option(FPGAECC_SIMULATORS "Offer the simulators as targets; needs Verilator and Python" ON)
option(FPGAECC_COVERAGE "Have each simulator write its line coverage when it is closed" OFF)
set(FPGAECC_BUILT_SIMULATORS "${CMAKE_BINARY_DIR}/lib/fpgaecc" CACHE PATH
  "Install the simulators that are in this folder")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/bin")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/lib")
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/lib")

include(GNUInstallDirs)
# An administrator looks for a service's settings in /etc, also after a plain `make install`.
if(CMAKE_INSTALL_FULL_SYSCONFDIR STREQUAL /usr/local/etc)
  set(CMAKE_INSTALL_FULL_SYSCONFDIR /etc)
elseif(CMAKE_INSTALL_FULL_SYSCONFDIR MATCHES "^/etc/opt/")
  set(CMAKE_INSTALL_FULL_SYSCONFDIR "${CMAKE_INSTALL_PREFIX}/etc")
endif()
include(cmake/warnings.cmake)
include(cmake/sanitizers.cmake)

configure_file(cmake/run run @ONLY)

if(FPGAECC_SIMULATORS)
  add_subdirectory(hw)
  configure_file(cmake/board.in board @ONLY)
endif()
add_subdirectory(lib)
if(FPGAECC_CLI)
  add_subdirectory(cli)
endif()
if(FPGAECC_ENGINE)
  add_subdirectory(openssl-engine)
endif()
if(TARGET fpgaecc-provider-objects)
  add_subdirectory(pkcs11)
endif()
add_subdirectory(packaging)
if(TARGET fpgaecc-provider AND TARGET fpgaecc-devicetree AND EXISTS "${PROJECT_SOURCE_DIR}/tests/fuzz")
  add_subdirectory(tests/fuzz EXCLUDE_FROM_ALL)
endif()

install(DIRECTORY "${FPGAECC_BUILT_SIMULATORS}" DESTINATION "${CMAKE_INSTALL_LIBDIR}" OPTIONAL)
