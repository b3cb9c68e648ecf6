# libvmpulse_jvm.so. Built against any JDK from 11 on, it runs in 8 and later.
find_package(Java 11 COMPONENTS Development)
if(NOT Java_FOUND)
  message(FATAL_ERROR "The JVM agent needs a JDK, 11 or later. To build without the agent, pass "
                      "-DVMPULSE_JVM_AGENT=OFF.")
endif()
file(REAL_PATH ${Java_JAVAC_EXECUTABLE} javac)
cmake_path(SET jdk_include NORMALIZE ${javac}/../../include)
add_library(jdk_headers INTERFACE)
target_include_directories(jdk_headers SYSTEM INTERFACE ${jdk_include} ${jdk_include}/linux)

include(java/Classes.cmake)

# Each folder is a target, and includes only the folders above it.
vmpulse_add_folder(vmpulse_jvm_java java PUBLIC vmpulse_format)
vmpulse_add_folder(vmpulse_jvm_labels labels PUBLIC vmpulse_common vmpulse_static)
vmpulse_add_folder(vmpulse_jvm_options options PUBLIC vmpulse_jvm_labels)
vmpulse_add_folder(vmpulse_jvm_jvmti jvmti
  PUBLIC jdk_headers vmpulse_jvm_java vmpulse_jvm_labels ${CMAKE_DL_LIBS})
vmpulse_add_folder(vmpulse_jvm_hotspot hotspot PUBLIC vmpulse_jvm_jvmti)
vmpulse_add_folder(vmpulse_jvm_bytecode bytecode PUBLIC vmpulse_jvm_hotspot vmpulse_jvm_options)
vmpulse_add_folder(vmpulse_jvm_stacks stacks PUBLIC vmpulse_jvm_hotspot vmpulse_jvm_options)
vmpulse_add_folder(vmpulse_jvm_mbeans mbeans PUBLIC vmpulse_jvm_stacks vmpulse_mbean_rules)
vmpulse_add_folder(vmpulse_jvm_probes probes PUBLIC vmpulse_jvm_bytecode vmpulse_jvm_mbeans)
file(GLOB agent_sources CONFIGURE_DEPENDS agent/*.cc)
add_library(vmpulse_jvm MODULE ${agent_sources})
target_link_libraries(vmpulse_jvm PRIVATE vmpulse_jvm_probes)
target_compile_definitions(vmpulse_jvm PRIVATE VMPULSE_VERSION="${PROJECT_VERSION}")

get_directory_property(agent_targets BUILDSYSTEM_TARGETS)
list(FILTER agent_targets INCLUDE REGEX "^vmpulse_jvm")
foreach(target IN LISTS agent_targets)
  # The JVM keeps frame pointers too, so profilers and crash reports can walk the whole stack.
  target_compile_options(${target} PRIVATE -fno-omit-frame-pointer)
  set_target_properties(${target} PROPERTIES
    POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
endforeach()

# The agent has its own, hidden C++ runtime, which cannot clash with the application's. Without
# nodelete, the JVM would unload the agent after an attach that it considers failed.
target_link_options(vmpulse_jvm PRIVATE
  -static-libgcc -static-libstdc++
  -Wl,--version-script=${CMAKE_CURRENT_SOURCE_DIR}/libvmpulse_jvm.map
  -Wl,--as-needed,--gc-sections,-z,defs,-z,nodelete,-z,now)

# The JNI library that the demo's JVM loads.
add_library(example_leak MODULE ../examples/leak.c)
target_link_libraries(example_leak PRIVATE jdk_headers)
set_target_properties(example_leak PROPERTIES OUTPUT_NAME leak)

if(VMPULSE_ZIG)
  # The portable agent takes this one's place, in the tests too.
  include(${PROJECT_SOURCE_DIR}/cmake/PortableAgent.cmake)
  set_target_properties(vmpulse_jvm PROPERTIES
    EXCLUDE_FROM_ALL ON LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  add_dependencies(vmpulse_jvm portable_agent)
else()
  install(TARGETS vmpulse_jvm LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})
endif()
