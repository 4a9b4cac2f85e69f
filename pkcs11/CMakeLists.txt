# SPDX-License-Identifier: MIT
# The PKCS#11 module, and the file that registers it with p11-kit.

# Only the header is used, and it is the same for every architecture.
find_path(P11_KIT_INCLUDE_DIR p11-kit/pkcs11.h PATH_SUFFIXES p11-kit-1)
if(NOT P11_KIT_INCLUDE_DIR)
  message(WARNING "The PKCS#11 module is not built: it needs p11-kit's headers")
  return()
endif()

set(version_script "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
add_library(fpgaecc-pkcs11 MODULE attributes.c keys.c module.c objects.c operations.c sessions.c)
target_include_directories(fpgaecc-pkcs11 SYSTEM PRIVATE "${P11_KIT_INCLUDE_DIR}")
target_compile_definitions(fpgaecc-pkcs11 PRIVATE
  VERSION_MAJOR=${PROJECT_VERSION_MAJOR} VERSION_MINOR=${PROJECT_VERSION_MINOR})
target_link_libraries(fpgaecc-pkcs11 PRIVATE fpgaecc-provider-objects)
# nodelete: the provider's error strings and device handles outlive a dlclose().
target_link_options(fpgaecc-pkcs11 PRIVATE
  "LINKER:--version-script=${version_script}" LINKER:-z,nodelete LINKER:-z,defs)
set_target_properties(fpgaecc-pkcs11 PROPERTIES
  PREFIX ""
  LIBRARY_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/lib/pkcs11"
  LINK_DEPENDS "${version_script}"
  INSTALL_RPATH "$ORIGIN/..")
install(TARGETS fpgaecc-pkcs11 LIBRARY DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkcs11")

configure_file(fpgaecc.module.in fpgaecc.module @ONLY)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/fpgaecc.module"
  DESTINATION "${CMAKE_INSTALL_DATADIR}/p11-kit/modules")
