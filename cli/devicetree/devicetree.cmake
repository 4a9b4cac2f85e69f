# SPDX-License-Identifier: MIT
# The tool's commands `overlay` and `doctor`. libfpgaecc itself needs neither libfdt nor OpenSSL.

set(folder "${CMAKE_CURRENT_LIST_DIR}")

find_path(FDT_INCLUDE_DIR libfdt.h)
find_library(FDT_LIBRARY fdt)
if(NOT FDT_INCLUDE_DIR OR NOT FDT_LIBRARY)
  message(WARNING "`fpgaecc overlay` and `fpgaecc doctor` are not built: they need libfdt")
  return()
endif()

add_library(fpgaecc-devicetree OBJECT
  "${folder}/doctor.c"
  "${folder}/doctor_driver.c"
  "${folder}/doctor_process.c"
  "${folder}/family.c"
  "${folder}/node.c"
  "${folder}/overlay.c"
  "${folder}/overlay_blob.c"
  "${folder}/placement.c"
  "${folder}/tree.c")
target_compile_definitions(fpgaecc-devicetree PRIVATE _GNU_SOURCE)
target_include_directories(fpgaecc-devicetree PRIVATE "${PROJECT_SOURCE_DIR}/core")
target_include_directories(fpgaecc-devicetree SYSTEM PRIVATE "${FDT_INCLUDE_DIR}")
target_link_libraries(fpgaecc-devicetree PRIVATE fpgaecc "${FDT_LIBRARY}")

if(FPGAECC_ENGINE AND OPENSSL_FOUND)
  target_sources(fpgaecc-devicetree PRIVATE "${folder}/doctor_openssl.c")
  target_compile_definitions(fpgaecc-devicetree PRIVATE HAVE_OPENSSL)
  target_link_libraries(fpgaecc-devicetree PRIVATE OpenSSL::Crypto)
endif()

target_compile_definitions(fpgaecc-cli PRIVATE HAVE_LIBFDT)
target_link_libraries(fpgaecc-cli PRIVATE fpgaecc-devicetree)
