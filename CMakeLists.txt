cmake_minimum_required(VERSION 3.21)
project(vmpulse VERSION 0.1.0 LANGUAGES C CXX)

option(VMPULSE_JVM_AGENT "Build the JVM agent, which takes a JDK" ON)
option(VMPULSE_TESTS "Build the tests and benchmarks" OFF)

include(GNUInstallDirs)
include(cmake/Compiler.cmake)

add_subdirectory(instrumentation)
if(VMPULSE_JVM_AGENT OR VMPULSE_TESTS)
  add_subdirectory(instrumentation/jvm)
endif()

include(cmake/Dependencies.cmake)
add_subdirectory(config)
add_subdirectory(exporter)

if(VMPULSE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
