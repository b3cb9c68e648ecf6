# CPack reads this once for each kind of package.
if(CPACK_GENERATOR STREQUAL "TGZ")
  list(GET CPACK_INSTALL_CMAKE_PROJECTS 0 build_folder)
  set(CPACK_INSTALL_CMAKE_PROJECTS
    ${build_folder} vmpulse Unspecified / ${build_folder} vmpulse tarball /)
endif()
