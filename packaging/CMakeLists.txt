# SPDX-License-Identifier: MIT
# What `make install` adds to the programs: manuals, completion and the device's permissions.

foreach(page IN ITEMS fpgaecc.1 libfpgaecc.3 fpgaecc-openssl.7)
  string(REGEX MATCH ".$" section ${page})
  configure_file(man/${page} ${page} @ONLY)
  install(FILES "${CMAKE_CURRENT_BINARY_DIR}/${page}"
    DESTINATION "${CMAKE_INSTALL_MANDIR}/man${section}")
endforeach()
install(DIRECTORY ../docs/ TYPE DOC FILES_MATCHING PATTERN "*.md" PATTERN "*.svg")
install(FILES ../CHANGELOG.md ../SECURITY.md TYPE DOC)
install(FILES ../lib/examples/sign.c DESTINATION "${CMAKE_INSTALL_DOCDIR}/examples")

configure_file(completion/fpgaecc.bash fpgaecc @ONLY)
configure_file(completion/fpgaecc.zsh _fpgaecc @ONLY)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/fpgaecc"
  DESTINATION "${CMAKE_INSTALL_DATADIR}/bash-completion/completions")
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/_fpgaecc"
  DESTINATION "${CMAKE_INSTALL_DATADIR}/zsh/site-functions")

# systemd reads these in lib/ itself, wherever libraries go.
configure_file(fpgaecc-key@.service.in fpgaecc-key@.service @ONLY)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/fpgaecc-key@.service" DESTINATION lib/systemd/system)
install(FILES 60-fpgaecc.rules DESTINATION lib/udev/rules.d)
install(FILES fpgaecc.sysusers RENAME fpgaecc.conf DESTINATION lib/sysusers.d)
