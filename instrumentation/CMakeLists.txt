# libvmpulse. This folder also builds on its own, and needs nothing but a compiler.
cmake_minimum_required(VERSION 3.21)
project(libvmpulse VERSION 0.1.0 LANGUAGES C CXX)

string(COMPARE EQUAL "${CMAKE_PROJECT_NAME}" vmpulse in_vmpulse)
if(PROJECT_IS_TOP_LEVEL OR in_vmpulse)
  option(VMPULSE_INSTALL "Install libvmpulse" ON)
else()
  option(VMPULSE_INSTALL "Install libvmpulse with the project that includes it" OFF)
endif()

include(GNUInstallDirs)
include(cmake/Install.cmake)

set(headers $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
            $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)

add_library(vmpulse_disabled INTERFACE)
target_include_directories(vmpulse_disabled INTERFACE ${headers})
target_compile_definitions(vmpulse_disabled INTERFACE VMPULSE_DISABLE)

if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  include(cmake/Libraries.cmake)
else()
  foreach(target vmpulse_shared vmpulse_static)
    add_library(${target} INTERFACE)
    target_link_libraries(${target} INTERFACE vmpulse_disabled)
  endforeach()
endif()

# vmpulse::vmpulse is for projects that do not care whether the library is shared or static.
add_library(vmpulse_vmpulse INTERFACE)
target_link_libraries(vmpulse_vmpulse INTERFACE
  $<BUILD_INTERFACE:$<IF:$<BOOL:${BUILD_SHARED_LIBS}>,vmpulse_shared,vmpulse_static>>
  $<INSTALL_INTERFACE:vmpulse::shared>)

foreach(name disabled shared static vmpulse)
  add_library(vmpulse::${name} ALIAS vmpulse_${name})
  set_target_properties(vmpulse_${name} PROPERTIES EXPORT_NAME ${name})
endforeach()

if(VMPULSE_INSTALL)
  vmpulse_install_library()
else()
  set_target_properties(vmpulse_shared vmpulse_static PROPERTIES EXCLUDE_FROM_ALL ON)
endif()

if(in_vmpulse AND CMAKE_SYSTEM_NAME STREQUAL "Linux")
  add_subdirectory(examples)
endif()
