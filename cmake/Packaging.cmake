# Installs the files other than programs and libraries, and has CPack make the packages.
install(FILES CONTRIBUTING.md README.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)
install(DIRECTORY deploy/grafana deploy/helm deploy/kubernetes deploy/prometheus
        DESTINATION ${CMAKE_INSTALL_DATADIR}/vmpulse)
install(FILES deploy/minimal.yml DESTINATION ${CMAKE_INSTALL_DATADIR}/vmpulse)
# The manual names those files by their paths in the source, and links to them.
file(CREATE_LINK ../../vmpulse ${CMAKE_BINARY_DIR}/deploy SYMBOLIC)
install(FILES ${CMAKE_BINARY_DIR}/deploy TYPE DOC)
install(FILES deploy/systemd/vmpulse.service DESTINATION lib/systemd/system)
install(FILES deploy/systemd/sysusers.conf DESTINATION lib/sysusers.d RENAME vmpulse.conf)
include(${CMAKE_CURRENT_LIST_DIR}/Bundled.cmake)

set(CPACK_GENERATOR DEB RPM TGZ)
set(CPACK_PACKAGE_CONTACT "The vmpulse maintainers")
set(CPACK_PACKAGE_VENDOR ${CPACK_PACKAGE_CONTACT})
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Prometheus exporter for what happens inside language VMs")
set(CPACK_PACKAGE_DESCRIPTION
  "It serves the counters of JVMs and other VMs without running code in them. The JVM agent\n"
  "and the library for VM authors are included.")
string(JOIN "" CPACK_PACKAGE_DESCRIPTION ${CPACK_PACKAGE_DESCRIPTION})
set(CPACK_PACKAGE_FILE_NAME vmpulse-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)

# With a static exporter the packages need no other, so that they install on any release.
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "aarch64")
  set(CPACK_DEBIAN_PACKAGE_ARCHITECTURE arm64)
endif()
set(CPACK_DEBIAN_PACKAGE_SECTION admin)
if(NOT VMPULSE_STATIC_EXPORTER)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
endif()
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
file(GLOB CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${CMAKE_CURRENT_LIST_DIR}/debian/*)

set(CPACK_RPM_FILE_NAME RPM-DEFAULT)
set(CPACK_RPM_PACKAGE_ARCHITECTURE ${CMAKE_SYSTEM_PROCESSOR})
if(VMPULSE_STATIC_EXPORTER)
  set(CPACK_RPM_PACKAGE_AUTOREQPROV no)
endif()
set(CPACK_RPM_PACKAGE_DESCRIPTION ${CPACK_PACKAGE_DESCRIPTION})
list(JOIN bundled_for_rpm ", " CPACK_RPM_PACKAGE_PROVIDES)
set(CPACK_RPM_PACKAGE_RELOCATABLE OFF)
set(CPACK_RPM_POST_INSTALL_SCRIPT_FILE ${CMAKE_CURRENT_LIST_DIR}/rpm/post)
set(CPACK_RPM_PRE_UNINSTALL_SCRIPT_FILE ${CMAKE_CURRENT_LIST_DIR}/rpm/preun)
set(CPACK_RPM_POST_UNINSTALL_SCRIPT_FILE ${CMAKE_CURRENT_LIST_DIR}/rpm/postun)
set(CPACK_RPM_EXCLUDE_FROM_AUTO_FILELIST_ADDITION
  /usr/lib/cmake /usr/lib/pkgconfig /usr/lib/systemd /usr/lib/systemd/system /usr/lib/sysusers.d)
# Every version of rpm reads gzip. The files stay exactly those of the other packages.
set(CPACK_RPM_COMPRESSION_TYPE gzip)
set(CPACK_RPM_SPEC_MORE_DEFINE "%define __os_install_post %{nil}\n%define _build_id_links none")
include(CPack)
