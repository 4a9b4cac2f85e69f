# SPDX-License-Identifier: MIT
# OpenSSL's configuration files: those of the build tree, and those that are installed.

set(configuration_folder "${CMAKE_INSTALL_FULL_SYSCONFDIR}/fpgaecc")

# Writes the provider's file, for one program or, without the system's file, for that to include.
function(write_provider_file path module_folder includes_system)
  if(includes_system)
    set(usage "# This file is for one program: `fpgaecc run` and `fpgaecc enable` put its name in OPENSSL_CONF.")
    file(READ engine.cnf engine_file)
    string(REGEX MATCH "\\[default\\]\n.*CONF\n\n" system_file "${engine_file}")
  else()
    set(usage "# This file is for every program. Include it in the first line of the system's openssl.cnf.")
    set(ending "\n# Settings go above. The system's file continues from here.\n[default]")
  endif()
  configure_file(provider.cnf.in "${path}" @ONLY)
endfunction()

# A file that is there already holds the administrator's settings, and stays.
function(install_configuration path)
  get_filename_component(name "${path}" NAME)
  install(CODE "
    if(EXISTS \"\$ENV{DESTDIR}${configuration_folder}/${name}\")
      message(STATUS \"Keeping: \$ENV{DESTDIR}${configuration_folder}/${name}\")
    else()
      file(INSTALL \"${path}\" DESTINATION \"${configuration_folder}\")
    endif()")
  if(ARGC GREATER 1)
    # A link among the documents, by the name that follows.
    file(RELATIVE_PATH target "${CMAKE_INSTALL_FULL_DOCDIR}" "${configuration_folder}/${name}")
    file(MAKE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/links")
    file(CREATE_LINK "${target}" "${CMAKE_CURRENT_BINARY_DIR}/links/${ARGV1}" SYMBOLIC)
    install(FILES "${CMAKE_CURRENT_BINARY_DIR}/links/${ARGV1}" TYPE DOC)
  endif()
endfunction()

set(built "${CMAKE_BINARY_DIR}/lib/ossl-modules")
write_provider_file("${CMAKE_BINARY_DIR}/openssl-provider.cnf" "${built}" YES)
write_provider_file("${CMAKE_BINARY_DIR}/openssl-system.cnf" "${built}" NO)

set(installed "${CMAKE_INSTALL_FULL_LIBDIR}/ossl-modules")
write_provider_file(openssl-provider.cnf "${installed}" YES)
write_provider_file(openssl-system.cnf "${installed}" NO)
install_configuration("${CMAKE_CURRENT_BINARY_DIR}/openssl-provider.cnf" openssl-provider.cnf)
install_configuration("${CMAKE_CURRENT_BINARY_DIR}/openssl-system.cnf")
