# Installs the files other than programs and libraries, and has CPack make the .deb and the tarball.
install(FILES CONTRIBUTING.md README.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)
# The licence does not go with the manual, because slim images discard that folder.
install(FILES ${CIVETWEB_SOURCE_DIR}/LICENSE.md DESTINATION ${CMAKE_INSTALL_DATADIR}/vmpulse
        RENAME civetweb-LICENSE.md)
install(DIRECTORY deploy/grafana deploy/kubernetes deploy/prometheus
        DESTINATION ${CMAKE_INSTALL_DATADIR}/vmpulse)
install(FILES deploy/minimal.yml DESTINATION ${CMAKE_INSTALL_DATADIR}/vmpulse)
install(FILES deploy/systemd/vmpulse.service DESTINATION lib/systemd/system)
install(FILES deploy/systemd/sysusers.conf DESTINATION lib/sysusers.d RENAME vmpulse.conf)

# The tarball includes the libraries that few systems have in the same version, with their licences.
# It uses the system's copy of those that must get security updates, such as OpenSSL.
set(private_libraries ${CMAKE_INSTALL_LIBDIR}/vmpulse)
file(RELATIVE_PATH from_bin ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/vmpulse)
set_target_properties(vmpulse PROPERTIES INSTALL_RPATH $ORIGIN/${from_bin})
install(CODE "
  set(program \"$<TARGET_FILE:vmpulse>\")
  set(libraries \"\${CMAKE_INSTALL_PREFIX}/${private_libraries}\")
  include(\"${CMAKE_CURRENT_LIST_DIR}/BundleLibraries.cmake\")"
  COMPONENT tarball EXCLUDE_FROM_ALL)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The vmpulse maintainers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Prometheus exporter for what happens inside language VMs")
set(CPACK_PACKAGE_DESCRIPTION
  "It serves the counters of JVMs and other VMs without running code in them. The JVM agent\n"
  "and the library for VM authors are included.")
string(JOIN "" CPACK_PACKAGE_DESCRIPTION ${CPACK_PACKAGE_DESCRIPTION})
set(CPACK_PACKAGE_FILE_NAME vmpulse-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PROJECT_CONFIG_FILE ${CMAKE_CURRENT_LIST_DIR}/PerPackage.cmake)
set(CPACK_VERBATIM_VARIABLES ON)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION admin)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
file(GLOB CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${CMAKE_CURRENT_LIST_DIR}/debian/*)
include(CPack)
