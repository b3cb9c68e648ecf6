file(GLOB sources CONFIGURE_DEPENDS *.cc)
add_library(vmpulse_embed SHARED ${sources})
target_include_directories(vmpulse_embed PRIVATE include)
target_link_libraries(vmpulse_embed PRIVATE vmpulse_formats vmpulse_http_plain)

# Its C++ runtime is its own and hidden, so a scrape never reaches the VM's operator new.
set(exports ${PROJECT_SOURCE_DIR}/instrumentation/libvmpulse.map)
set_target_properties(vmpulse_embed PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION 0 LINK_DEPENDS ${exports})
target_link_options(vmpulse_embed PRIVATE
  -static-libgcc -static-libstdc++ LINKER:--version-script=${exports}
  LINKER:--as-needed,--gc-sections,-z,defs,-z,nodelete,-z,now)
target_link_options(vmpulse_embed PRIVATE LINKER:--wrap=__cxa_atexit)  # see no_destructors.cc

# In the packages it has libdeflate built in too. The linker takes the archive if it finds that first.
if(VMPULSE_STATIC_EXPORTER)
  find_library(DEFLATE_ARCHIVE libdeflate.a REQUIRED)
  file(CREATE_LINK ${DEFLATE_ARCHIVE} ${CMAKE_CURRENT_BINARY_DIR}/libdeflate.a SYMBOLIC)
  target_link_options(vmpulse_embed PRIVATE -L${CMAKE_CURRENT_BINARY_DIR})
endif()
