# The exporter's own libraries link fmt, spdlog, RE2 and OpenSSL, which a VM may have in other
# versions. So what is needed of them is compiled again here, with none of those to link.
set(borrowed
  base/printable.cc
  exposition/writer.cc
  http/metrics_route.cc
  http/negotiation.cc
  http/outbox.cc
  http/server.cc
  model/merge.cc
  model/metric_builder.cc
  model/metric_set.cc
  model/name_claims.cc
  model/roster.cc
  model/series_limit.cc
  model/snapshot.cc
  sources/file_view.cc
  sources/problem.cc
  sources/process.cc
  sources/process_usage.cc
  sources/segment_reader.cc
  sources/table_view.cc)
list(TRANSFORM borrowed PREPEND ../)

add_civetweb(civetweb_plain NO_SSL)
add_library(vmpulse_embed_parts STATIC ${borrowed} ../../config/settings.cc)
target_include_directories(vmpulse_embed_parts PUBLIC ${PROJECT_SOURCE_DIR} ..)
target_link_libraries(vmpulse_embed_parts
  PUBLIC vmpulse_common
  PRIVATE civetweb_plain fmt::fmt-header-only PkgConfig::deflate utf8cpp)
target_compile_options(vmpulse_embed_parts PUBLIC -ffunction-sections -fdata-sections)
# The linter sees these files in their own targets.
set_target_properties(civetweb_plain vmpulse_embed_parts PROPERTIES
  POSITION_INDEPENDENT_CODE ON EXPORT_COMPILE_COMMANDS OFF)

add_library(vmpulse_embed SHARED api.cc guest.cc own_server.cc own_vm.cc reading.cc stand_ins.cc)
target_include_directories(vmpulse_embed PRIVATE include)
target_link_libraries(vmpulse_embed PRIVATE vmpulse_embed_parts)

# Its C++ runtime is its own and hidden, so a scrape never reaches the VM's operator new. The
# tarball has libdeflate in the folder vmpulse.
set(exports ${PROJECT_SOURCE_DIR}/instrumentation/libvmpulse.map)
set_target_properties(vmpulse_embed PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION 0 INSTALL_RPATH $ORIGIN/vmpulse LINK_DEPENDS ${exports})
target_link_options(vmpulse_embed PRIVATE
  -static-libgcc -static-libstdc++ LINKER:--version-script=${exports}
  LINKER:--as-needed,--gc-sections,-z,defs,-z,nodelete,-z,now)
foreach(function __cxa_atexit accept bind gmtime listen sigaction socket)  # see guest.h
  target_link_options(vmpulse_embed PRIVATE LINKER:--wrap=${function})
endforeach()
