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

# The parts that need no JVM.
add_library(vmpulse_jvm_base STATIC
  bytecode/class_file.cc
  bytecode/code.cc
  bytecode/growth.cc
  bytecode/hazards.cc
  bytecode/ledger.cc
  bytecode/method_series.cc
  bytecode/monitors.cc
  bytecode/plan.cc
  bytecode/publisher.cc
  bytecode/selection.cc
  bytecode/slabs.cc
  bytecode/tally.cc
  labels/label_cap.cc
  labels/names.cc
  native/handle_table.cc
  options.cc)
target_link_libraries(vmpulse_jvm_base PUBLIC vmpulse_common vmpulse_static)

add_library(vmpulse_jvm MODULE
  agent.cc
  any_libc.cc
  bytecode/rewriter.cc
  bytecode/thread_table.cc
  bytecode/transformer.cc
  class_files.cc
  entry.cc
  java_calls.cc
  management.cc
  native/bind_events.cc
  native/libraries.cc
  native/local_frames.cc
  native/native_methods.cc
  poller.cc
  probe_set.cc
  probes/allocation.cc
  probes/beans.cc
  probes/blocking.cc
  probes/buffer_pools.cc
  probes/bytecode.cc
  probes/deadlocks.cc
  probes/exact_exceptions.cc
  probes/exceptions.cc
  probes/gc.cc
  probes/jni.cc
  probes/jni_locals.cc
  probes/last_collection.cc
  probes/lock_reservation.cc
  probes/locks.cc
  probes/monitors.cc
  probes/mount_events.cc
  probes/native_memory.cc
  probes/pool_allocation.cc
  probes/process.cc
  probes/revocation_log.cc
  probes/revocation_recorder.cc
  probes/sites.cc
  publication.cc
  readings.cc
  report.cc
  vm.cc)
target_link_libraries(vmpulse_jvm PRIVATE jdk_headers vmpulse_jvm_base ${CMAKE_DL_LIBS})
target_compile_definitions(vmpulse_jvm PRIVATE VMPULSE_VERSION="${PROJECT_VERSION}")
# As in the JVM, so that profilers and crash reports can see through the agent's frames.
target_compile_options(vmpulse_jvm_base PUBLIC -fno-omit-frame-pointer)
set_target_properties(vmpulse_jvm_base vmpulse_jvm PROPERTIES
  POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)

# Its C++ runtime is its own and hidden, so that it cannot clash with the application's. The JVM
# would unload it after an attach that it deems failed.
target_link_options(vmpulse_jvm PRIVATE
  -static-libgcc -static-libstdc++
  -Wl,--version-script=${CMAKE_CURRENT_SOURCE_DIR}/libvmpulse_jvm.map
  -Wl,--as-needed,--gc-sections,-z,defs,-z,nodelete,-z,now)

# For the demo's JVM.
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
