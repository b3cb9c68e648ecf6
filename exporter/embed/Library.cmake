file(GLOB sources CONFIGURE_DEPENDS *.cc)
add_library(vmpulse_embed SHARED ${sources})
target_include_directories(vmpulse_embed PRIVATE include)
target_link_libraries(vmpulse_embed PRIVATE vmpulse_formats vmpulse_http_plain)

# Its C++ runtime is its own and hidden, so a scrape never reaches the VM's operator new. The
# tarball has libdeflate in the folder vmpulse.
set(exports ${PROJECT_SOURCE_DIR}/instrumentation/libvmpulse.map)
set_target_properties(vmpulse_embed PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION 0 INSTALL_RPATH $ORIGIN/vmpulse LINK_DEPENDS ${exports})
target_link_options(vmpulse_embed PRIVATE
  -static-libgcc -static-libstdc++ LINKER:--version-script=${exports}
  LINKER:--as-needed,--gc-sections,-z,defs,-z,nodelete,-z,now)
target_link_options(vmpulse_embed PRIVATE LINKER:--wrap=__cxa_atexit)  # see no_destructors.cc
