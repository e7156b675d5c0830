# cmake --install, and CPack's .deb and tarball.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(installed_targets nacre)
if(TARGET nacre_shared)
  list(APPEND installed_targets nacre_shared)
endif()
if(TARGET nacre_command)
  list(APPEND installed_targets nacre_tool nacre_command)
  set_target_properties(nacre_tool PROPERTIES EXPORT_NAME tool)
  set_target_properties(nacre_command PROPERTIES EXPORT_NAME command)
  file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/links")
  file(CREATE_LINK nacre "${PROJECT_BINARY_DIR}/links/nacre-opt" SYMBOLIC)
  install(FILES "${PROJECT_BINARY_DIR}/links/nacre-opt" TYPE BIN)
  foreach(name nacre nacre-opt)
    install(FILES packaging/completion.bash DESTINATION "${CMAKE_INSTALL_DATADIR}/bash-completion/completions"
            RENAME ${name})
  endforeach()
endif()
install(TARGETS ${installed_targets} EXPORT nacre INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(DIRECTORY include/ "${NACRE_GENERATED}/include/" TYPE INCLUDE)
install(DIRECTORY docs/ TYPE DOC)
install(FILES LICENSE TYPE DOC RENAME copyright)

# The manual is made from the command's own help, so that the two cannot differ.
if(TARGET nacre_command AND NOT CMAKE_CROSSCOMPILING)
  set(manual_writer "${PROJECT_SOURCE_DIR}/packaging/write_manual.py")
  add_custom_command(OUTPUT nacre.1 DEPENDS nacre_command "${manual_writer}" VERBATIM
                     COMMAND "${Python3_EXECUTABLE}" "${manual_writer}" $<TARGET_FILE:nacre_command> nacre.1)
  add_custom_target(nacre_manual ALL DEPENDS nacre.1)
  file(CONFIGURE OUTPUT nacre-opt.1 CONTENT ".so man1/nacre.1\n")
  install(FILES "${PROJECT_BINARY_DIR}/nacre.1" "${PROJECT_BINARY_DIR}/nacre-opt.1"
          DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")
endif()

set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/nacre")
write_basic_package_version_file(nacre-config-version.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT nacre NAMESPACE nacre:: FILE nacre-targets.cmake DESTINATION "${package_folder}")
install(FILES packaging/nacre-config.cmake cmake/NacreShaders.cmake "${PROJECT_BINARY_DIR}/nacre-config-version.cmake"
        DESTINATION "${package_folder}")

# Its paths are relative to the file itself, so a tarball works wherever it is unpacked.
file(RELATIVE_PATH include_from_pkgconfig "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
configure_file(packaging/nacre.pc.in nacre.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/nacre.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")

if(PROJECT_IS_TOP_LEVEL)
  find_program(DPKG_SHLIBDEPS dpkg-shlibdeps)
  set(CPACK_GENERATOR TGZ)
  if(DPKG_SHLIBDEPS)
    list(APPEND CPACK_GENERATOR DEB)
  endif()
  set(CPACK_PACKAGE_CONTACT "The Nacre contributors")
  set(CPACK_PACKAGE_DESCRIPTION "Optimises, specialises and lowers SPIR-V shaders. Has the nacre command and the library.")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS glslang-tools)
  include(CPack)
endif()
