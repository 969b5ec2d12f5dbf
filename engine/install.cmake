# What `cmake --install` puts in place, and `cpack` into a Debian package.
include(GNUInstallDirs)

# The program writes its own manual page and completions, from the table that it parses its options with.
set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
add_custom_command(
  TARGET kuberace POST_BUILD
  COMMAND ${CMAKE_COMMAND} -E make_directory ${generated}
  COMMAND kuberace manual > ${generated}/kuberace.1
  COMMAND kuberace completion bash > ${generated}/kuberace
  COMMAND kuberace completion zsh > ${generated}/_kuberace
  COMMAND kuberace completion fish > ${generated}/kuberace.fish)

install(TARGETS kuberace)
install(FILES ${generated}/kuberace.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${generated}/kuberace DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES ${generated}/kuberace.fish DESTINATION ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d)
# Debian's zsh looks in the first under /usr, and every zsh in the second under /usr/local.
install(FILES ${generated}/_kuberace DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions)
install(FILES ${generated}/_kuberace DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/site-functions)
# The program has the library built in. This copy is for reading, and to start from with --library.
install(DIRECTORY ${PROJECT_SOURCE_DIR}/models ${PROJECT_SOURCE_DIR}/properties
        DESTINATION ${CMAKE_INSTALL_DATADIR}/kuberace)
install(DIRECTORY editor/clients/ DESTINATION ${CMAKE_INSTALL_DATADIR}/kuberace/editors PATTERN node_modules EXCLUDE)
install(FILES ${PROJECT_SOURCE_DIR}/README.md DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs ${PROJECT_SOURCE_DIR}/counterexamples DESTINATION ${CMAKE_INSTALL_DOCDIR})

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The kuberace project" CACHE STRING "The package's maintainer")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "model checker for races between Kubernetes controllers")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "It tries every order in which controllers could act on their lagging caches,\nand tells the shortest way to a failure as an incident timeline.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Without a C compiler, large searches are interpreted.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "gcc | c-compiler, libc6-dev")
set(CPACK_STRIP_FILES ON)
include(CPack)
