# libvmpulse_embed: the exporter's reader, exposition and server, for use inside a VM.
set(headers $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
            $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)

if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  include(Library.cmake)
  set(flags LIBS "-L\${libdir} -lvmpulse_embed")
else()
  add_library(vmpulse_embed INTERFACE)
  set(flags CFLAGS -DVMPULSE_DISABLE)
endif()

# It does not bring libvmpulse with it, since the VM chooses which kind of that to link.
target_include_directories(vmpulse_embed INTERFACE ${headers})
set_target_properties(vmpulse_embed PROPERTIES EXPORT_NAME embed)
add_library(vmpulse::embed ALIAS vmpulse_embed)

if(VMPULSE_INSTALL)
  vmpulse_install_targets(vmpulse-embed vmpulse_embed)
  vmpulse_install_pkg_config(vmpulse-embed "Serves libvmpulse's counters from inside a VM" ${flags})
endif()
