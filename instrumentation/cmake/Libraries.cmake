# The libraries themselves, which exist on Linux only.
find_package(Threads REQUIRED)

# The file format and the catalog, as headers: all that the exporter takes from here.
add_library(vmpulse_format INTERFACE)
target_include_directories(vmpulse_format INTERFACE . include)

file(GLOB_RECURSE writer CONFIGURE_DEPENDS writer/*.cc)
file(GLOB toolkit CONFIGURE_DEPENDS toolkit/*.cc)
set(sources ${writer} ${toolkit})
# The toolkit's files stay separate objects, so that a VM which links statically takes only the
# parts that it calls.
set_source_files_properties(${toolkit} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

add_library(vmpulse_shared SHARED ${sources})
add_library(vmpulse_static STATIC ${sources})
target_compile_definitions(vmpulse_static PUBLIC VMPULSE_STATIC)

foreach(target vmpulse_shared vmpulse_static)
  # These come before the folders of a project that includes this one, which may have files of the
  # same names.
  target_include_directories(${target} BEFORE PUBLIC ${headers} PRIVATE .)
  target_link_libraries(${target} PRIVATE Threads::Threads)
  # The library must not bring a C++ runtime into the VM. It is optimised in every build type, since
  # only that removes the standard headers' unreachable calls into one.
  target_compile_options(${target} PRIVATE -O2 -fno-exceptions -fno-rtti -U_GLIBCXX_ASSERTIONS)
  # An including project's flags must not remove the checks for NaN.
  target_compile_options(${target} PRIVATE -fno-fast-math)
  set_target_properties(${target} PROPERTIES
    CXX_STANDARD 20
    CXX_STANDARD_REQUIRED ON
    POSITION_INDEPENDENT_CODE ON)
endforeach()

set_target_properties(vmpulse_shared vmpulse_static PROPERTIES OUTPUT_NAME vmpulse)

# The symbols are hidden, so that each static copy in a process writes only its own segment.
set_target_properties(vmpulse_static PROPERTIES CXX_VISIBILITY_PRESET hidden)

# The version script decides what is exported, whatever an including project's preset is.
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/libvmpulse.map)
set_target_properties(vmpulse_shared PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION 0 CXX_VISIBILITY_PRESET default LINK_DEPENDS ${exports})
target_compile_options(vmpulse_shared PRIVATE -fno-semantic-interposition)
target_link_options(vmpulse_shared PRIVATE
  LINKER:--version-script=${exports} LINKER:--as-needed LINKER:-z,nodelete LINKER:-z,now)
