# Builds the agent that is shipped. One file works with glibc from 2.17 on and with musl, because
# whoever deploys it seldom knows which C library the application has, and a JVM refuses to start if
# its agent does not load.
#
# Zig's C++ compiler has the symbols of every glibc and a static C++ runtime to match. The agent is
# built by a second run of CMake on this tree, with that compiler.
include(ExternalProject)
find_program(PATCHELF patchelf REQUIRED)

set(folder ${PROJECT_BINARY_DIR}/portable)

# ccache takes a compiler for one program, so a script stands for each of Zig's two commands.
foreach(command cc c++)
  file(CONFIGURE OUTPUT ${folder}/zig-${command} @ONLY CONTENT [[#!/bin/sh
exec "@VMPULSE_ZIG@" @command@ -target @CMAKE_SYSTEM_PROCESSOR@-linux-gnu.2.17 "$@"
]])
  file(CHMOD ${folder}/zig-${command} PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
endforeach()
file(CONFIGURE OUTPUT ${folder}/toolchain.cmake @ONLY CONTENT [[
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR @CMAKE_SYSTEM_PROCESSOR@)
set(CMAKE_C_COMPILER "@folder@/zig-cc")
set(CMAKE_CXX_COMPILER "@folder@/zig-c++")
if("@CMAKE_CXX_COMPILER_LAUNCHER@" STREQUAL "ccache")
  set(CMAKE_CXX_COMPILER_LAUNCHER
      env CCACHE_COMPILERTYPE=clang CCACHE_COMPILERCHECK=content ccache)
endif()
set(CMAKE_C_COMPILER_LAUNCHER "")
# Without this flag in CMake's checks of the compiler, Zig would first build its debugging runtimes.
set(CMAKE_C_FLAGS_INIT -O2)
set(CMAKE_CXX_FLAGS_INIT -O2)
# Zig writes debug information by default, which takes a third of its time and is not shipped.
add_compile_options(-g0)
set(CMAKE_AR "@CMAKE_AR@" CACHE FILEPATH "")
set(CMAKE_RANLIB "@CMAKE_RANLIB@" CACHE FILEPATH "")
]])

# musl's loader satisfies a dependency on libc.so.6 and similar libraries itself, but not one on
# glibc's loader. That dependency is removed, since a glibc process has its loader anyway.
set(agent ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/libvmpulse_jvm.so)
ExternalProject_Add(portable_agent
  PREFIX ${folder}
  SOURCE_DIR ${PROJECT_SOURCE_DIR}
  BINARY_DIR ${folder}/build
  CMAKE_ARGS --toolchain ${folder}/toolchain.cmake -DVMPULSE_EXPORTER=OFF
             -DVMPULSE_WERROR=${VMPULSE_WERROR} -DJava_JAVAC_EXECUTABLE=${Java_JAVAC_EXECUTABLE}
             -DCMAKE_UNITY_BUILD=${CMAKE_UNITY_BUILD} -DVMPULSE_ASM_JAR=${VMPULSE_ASM_JAR}
             -DYAML_CPP_SOURCE_DIR=${YAML_CPP_SOURCE_DIR} -DUTFCPP_INCLUDE_DIR=${UTFCPP_INCLUDE_DIR}
  BUILD_ALWAYS ON
  BUILD_COMMAND ${CMAKE_COMMAND} --build . --target vmpulse_jvm
  COMMAND ${CMAKE_OBJCOPY} --strip-debug lib/libvmpulse_jvm.so agent.so
  COMMAND ${PATCHELF} --remove-needed ld-linux-x86-64.so.2 --remove-needed ld-linux-aarch64.so.1
          agent.so
  INSTALL_COMMAND ${CMAKE_COMMAND} -E copy_if_different agent.so ${agent})

install(FILES ${agent} TYPE LIB)
