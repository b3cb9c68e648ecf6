# Links the exporter statically, from the same objects as otherwise and the system's archives.

# The linker looks in this folder first.
set(archives ${PROJECT_BINARY_DIR}/static)

# add_archive(TARGET NAME SOURCE_DIR PATTERN...)
#
# Builds libNAME.a for a library that Debian has only as a shared one. The source must be of the
# installed version, because the rest of the exporter is compiled with the installed headers.
function(add_archive target name source_dir)
  list(TRANSFORM ARGN PREPEND ${source_dir}/)
  file(GLOB_RECURSE sources ${ARGN})
  if(NOT sources)
    message(FATAL_ERROR "A static exporter needs the source of ${name} in ${source_dir}. "
                        "scripts/package gets it.")
  endif()
  add_library(${target} STATIC ${sources})
  target_compile_options(${target} PRIVATE -w)
  set_target_properties(${target} PROPERTIES
    OUTPUT_NAME ${name} ARCHIVE_OUTPUT_DIRECTORY ${archives} EXPORT_COMPILE_COMMANDS OFF)
  add_dependencies(vmpulse ${target})
endfunction()

add_archive(static_fmt fmt ${VMPULSE_CACHE}/fmtlib-${fmt_VERSION} src/format.cc)
add_archive(static_prometheus prometheus-cpp-core
  ${VMPULSE_CACHE}/prometheus-cpp-${prometheus_core_VERSION} core/src/*.cc)

# A static PIE keeps the randomisation of addresses. The map shows which archives were used.
target_sources(vmpulse PRIVATE ${CMAKE_CURRENT_LIST_DIR}/no_shared_libraries.cc)
target_link_libraries(vmpulse PRIVATE ${static_link_flags})
target_link_options(vmpulse PRIVATE -static-pie -L${archives}
  LINKER:--wrap=dlopen,--wrap=__libc_dlopen_mode,-Map=${archives}/vmpulse.map)
# OpenSSL's relocations would otherwise take 600 KiB of memory. Not every linker can pack them.
include(CheckLinkerFlag)
check_linker_flag(CXX LINKER:--fatal-warnings,-z,pack-relative-relocs CAN_PACK_RELOCATIONS)
if(CAN_PACK_RELOCATIONS)
  target_link_options(vmpulse PRIVATE LINKER:-z,pack-relative-relocs)
endif()
