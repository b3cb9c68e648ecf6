# What find_package and pkg-config read. Every path in it is relative, so an installation can move.
include(CMakePackageConfigHelpers)

# vmpulse_install_pkg_config(NAME DESCRIPTION [LIBS TEXT] [CFLAGS TEXT])
function(vmpulse_install_pkg_config name description)
  cmake_parse_arguments(PARSE_ARGV 2 pc "" "CFLAGS;LIBS" "")
  file(RELATIVE_PATH to_prefix ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
  string(REGEX REPLACE "/$" "" to_prefix ${to_prefix})
  file(RELATIVE_PATH includedir ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
  file(RELATIVE_PATH libdir ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_LIBDIR})
  configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/vmpulse.pc.in ${name}.pc @ONLY)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

# vmpulse_install_targets(SET TARGET...): vmpulse-config.cmake reads SET-targets.cmake.
function(vmpulse_install_targets set)
  install(TARGETS ${ARGN} EXPORT ${set}-targets)
  install(EXPORT ${set}-targets NAMESPACE vmpulse:: DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/vmpulse)
  install(DIRECTORY include/vmpulse TYPE INCLUDE)
endfunction()

function(vmpulse_install_library)
  vmpulse_install_targets(vmpulse vmpulse_disabled vmpulse_shared vmpulse_static vmpulse_vmpulse)
  write_basic_package_version_file(vmpulse-config-version.cmake COMPATIBILITY SameMajorVersion)
  install(FILES cmake/vmpulse-config.cmake ${CMAKE_CURRENT_BINARY_DIR}/vmpulse-config-version.cmake
          DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/vmpulse)

  set(description "Counters that a VM keeps in shared memory")
  if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    set(shared LIBS "-L\${libdir} -lvmpulse -pthread")
    # Given -lvmpulse, a linker takes the shared library unless the whole program is static.
    set(static CFLAGS -DVMPULSE_STATIC LIBS "\${libdir}/libvmpulse.a -pthread")
  else()
    set(shared CFLAGS -DVMPULSE_DISABLE)
    set(static ${shared})
  endif()
  vmpulse_install_pkg_config(vmpulse "${description}" ${shared})
  vmpulse_install_pkg_config(vmpulse-static "${description}, linked statically" ${static})
endfunction()
