# What `cmake --install` and `cpack` deliver.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

install(TARGETS regard)
install(DIRECTORY docs/ DESTINATION ${CMAKE_INSTALL_DOCDIR}/docs)
install(FILES models/regard-en-fr/README.md DESTINATION ${CMAKE_INSTALL_DOCDIR}/models/regard-en-fr)
install(FILES README.md CHANGELOG.md LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR} OPTIONAL)

# The program prints its own manual page and completions.
function(regard_install_generated what path)
  set(file ${PROJECT_BINARY_DIR}/generated/${path})
  cmake_path(GET path PARENT_PATH folder)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/generated/${folder})
  add_custom_command(OUTPUT ${file} COMMAND regard --generate ${what} > ${file} DEPENDS regard)
  add_custom_target(regard_${what} ALL DEPENDS ${file})
  install(FILES ${file} DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/${folder})
endfunction()
if(NOT CMAKE_CROSSCOMPILING AND NOT REGARD_SANITIZE)
  regard_install_generated(man man/man1/regard.1)
  regard_install_generated(bash bash-completion/completions/regard)
  regard_install_generated(fish fish/vendor_completions.d/regard.fish)
  regard_install_generated(zsh zsh/vendor-completions/_regard)
endif()

# The unit names the program by its full path, which is known only when installing.
install(CODE "
  get_filename_component(program [[${CMAKE_INSTALL_BINDIR}/regard]] ABSOLUTE
                         BASE_DIR \"\${CMAKE_INSTALL_PREFIX}\")
  configure_file([[${PROJECT_SOURCE_DIR}/cmake/regard.service.in]]
                 [[${PROJECT_BINARY_DIR}/generated/regard.service]] @ONLY)")
install(FILES ${PROJECT_BINARY_DIR}/generated/regard.service DESTINATION lib/systemd/system)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/regard)
install(TARGETS regard_library EXPORT regard-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/regard TYPE INCLUDE)
install(EXPORT regard-targets NAMESPACE regard:: DESTINATION ${package_folder})
write_basic_package_version_file(regard-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/regard-config.cmake cmake/find-cld2.cmake
        ${PROJECT_BINARY_DIR}/regard-config-version.cmake
        DESTINATION ${package_folder})

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The regard authors")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION text)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "Translates text and documents on the CPU with a small transformer, and draws\nits attention. \
Includes the C++ library, which needs the suggested packages.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS ca-certificates)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "pkg-config, libfmt-dev, libcurl4-openssl-dev, libssl-dev, \
libicu-dev, libcld2-dev, libsentencepiece-dev, libprotobuf-dev, libre2-dev, libmd4c-dev, libgumbo-dev, \
libexpat1-dev, libzip-dev, libxxhash-dev, libyaml-dev")
include(CPack)
