cmake_minimum_required(VERSION 3.21)
project(vmpulse VERSION 0.1.0 LANGUAGES C CXX)

option(VMPULSE_EXPORTER "Build the exporter" ON)
option(VMPULSE_STATIC_EXPORTER "Link the exporter statically, from Debian's packages" OFF)
option(VMPULSE_EMBED "With the exporter, build the library that serves from inside a VM" ON)
option(VMPULSE_JVM_AGENT "Build the JVM agent, which needs a JDK" ON)
option(VMPULSE_TESTS "Build the tests and benchmarks" OFF)
set(VMPULSE_ZIG "" CACHE FILEPATH "The zig program, to build an agent for any glibc and musl")

include(GNUInstallDirs)

# Other systems get headers that do nothing, under the same target names.
if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
  add_subdirectory(instrumentation)
  add_subdirectory(exporter/embed)
  return()
endif()

include(cmake/Compiler.cmake)
include(cmake/Folders.cmake)

# Where the scripts keep what they download.
if(NOT "$ENV{XDG_CACHE_HOME}" STREQUAL "")
  set(VMPULSE_CACHE "$ENV{XDG_CACHE_HOME}/vmpulse")
else()
  set(VMPULSE_CACHE "$ENV{HOME}/.cache/vmpulse")
endif()

add_subdirectory(instrumentation)
vmpulse_add_folder(vmpulse_common instrumentation/common PUBLIC vmpulse_format)
set_target_properties(vmpulse_common PROPERTIES POSITION_INDEPENDENT_CODE ON)
add_subdirectory(instrumentation/yaml)
add_subdirectory(instrumentation/mbean_rules)

if(VMPULSE_JVM_AGENT OR VMPULSE_TESTS)
  add_subdirectory(instrumentation/jvm)
endif()

if(VMPULSE_EXPORTER)
  include(cmake/Dependencies.cmake)
  add_subdirectory(config)
  add_subdirectory(exporter)
  if(VMPULSE_EMBED OR VMPULSE_TESTS)
    add_subdirectory(exporter/embed)
  endif()
  include(cmake/Packaging.cmake)
endif()

if(VMPULSE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
