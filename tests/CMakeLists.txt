find_package(benchmark REQUIRED)
find_package(CURL REQUIRED)
find_package(GTest REQUIRED)
find_package(Java REQUIRED COMPONENTS Development Runtime)
find_package(rapidcheck REQUIRED)
find_package(ZLIB REQUIRED)
include(GoogleTest)

set(jars ${VMPULSE_CACHE}/jars-2)

# On its own, so that the fuzzers need not build the whole exporter.
add_library(test_samples STATIC support/samples.cc)
target_include_directories(test_samples PUBLIC .)
target_link_libraries(test_samples PUBLIC PkgConfig::re2)

# What tests and benchmarks share.
add_library(test_support STATIC
  support/child.cc
  support/exporter.cc
  support/jvm.cc
  support/observed_jvm.cc
  support/paths.cc
  support/pki.cc
  support/render.cc
  support/scratch.cc
  support/web_load.cc)
target_link_libraries(test_support PUBLIC test_samples vmpulse_cli vmpulse::static CURL::libcurl)
set_source_files_properties(support/paths.cc PROPERTIES COMPILE_DEFINITIONS
  "VMPULSE_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\";VMPULSE_BUILD_DIR=\"${PROJECT_BINARY_DIR}\";\
VMPULSE_CACHE_DIR=\"${VMPULSE_CACHE}\";VMPULSE_JAVA=\"${Java_JAVA_EXECUTABLE}\";\
VMPULSE_JARS=\"${jars}\";VMPULSE_ASM_JAR=\"${VMPULSE_ASM_JAR}\";VMPULSE_ZIG=\"${VMPULSE_ZIG}\"")

# What the JVMs run. --release 8 would hide jdk.jfr and com.sun.management.
file(GLOB_RECURSE java_files CONFIGURE_DEPENDS java/*.java)
set(subject_class ${PROJECT_BINARY_DIR}/java/Subject.class)
add_custom_command(OUTPUT ${subject_class}
  COMMAND ${Java_JAVAC_EXECUTABLE} -source 8 -target 8 -Xlint:all,-options,-classfile -Werror
          -cp "${jars}/*:${VMPULSE_ASM_JAR}" -d ${PROJECT_BINARY_DIR}/java ${java_files}
  DEPENDS ${java_files}
  VERBATIM)
add_custom_target(java_subject DEPENDS ${subject_class})

foreach(library deleter maker rival)
  add_library(${library} MODULE native/${library}.c)
  target_link_libraries(${library} PRIVATE jdk_headers)
  target_compile_options(${library} PRIVATE -O2)
endforeach()

add_library(stepper MODULE native/stepper.cc)
target_link_libraries(stepper PRIVATE jdk_headers)

# A test builds this with musl. Here it only meets the compiler's and the linter's checks.
add_library(musl_host OBJECT native/musl_host.c)
target_link_libraries(musl_host PRIVATE jdk_headers)
target_compile_options(musl_host PRIVATE -Wno-unused-parameter)

add_executable(whole_catalog native/whole_catalog.c)
target_link_libraries(whole_catalog PRIVATE vmpulse::static)

# A plug-in with a static copy of the library.
add_library(test_plugin MODULE support/plugin.cc)
target_link_libraries(test_plugin PRIVATE vmpulse::static)

add_library(test_main STATIC support/main.cc)
target_link_libraries(test_main PUBLIC test_support GTest::gmock GTest::gtest)

function(add_suite name)
  add_executable(${name}_tests ${ARGN})
  target_link_libraries(${name}_tests PRIVATE test_main)
  # Unoptimised tests compile several times faster. GoogleTest compares signed literals with sizes.
  target_compile_options(${name}_tests PRIVATE -O0 -Wno-sign-compare)
  gtest_discover_tests(${name}_tests DISCOVERY_MODE PRE_TEST PROPERTIES LABELS ${name} TIMEOUT 300)
endfunction()

add_suite(unit
  unit/agent_bytecode_test.cc
  unit/agent_handles_test.cc
  unit/agent_labels_test.cc
  unit/agent_options_test.cc
  unit/config_test.cc
  unit/exposition_test.cc
  unit/fair_queue_test.cc
  unit/library_lifecycle_test.cc
  unit/library_refusals_test.cc
  unit/library_switches_test.cc
  unit/library_threads_test.cc
  unit/library_values_test.cc
  unit/outbox_test.cc
  unit/outputs_test.cc
  unit/perfdata_test.cc
  unit/scraper_test.cc
  unit/segment_reader_test.cc
  unit/snapshot_test.cc
  unit/table_reader_test.cc
  unit/toolkit_collector_test.cc
  unit/toolkit_events_test.cc
  unit/toolkit_jit_test.cc
  unit/toolkit_tables_test.cc
  unit/web_config_test.cc)
target_link_libraries(unit_tests PRIVATE rapidcheck vmpulse_jvm_base)
add_dependencies(unit_tests java_subject)

add_subdirectory(fuzz)

if(NOT VMPULSE_SANITIZE)
  add_suite(integration
    integration/basic_auth_test.cc
    integration/commands_test.cc
    integration/container_test.cc
    integration/docs_test.cc
    integration/health_test.cc
    integration/http_test.cc
    integration/install_agent_test.cc
    integration/jvm_lifecycle_test.cc
    integration/jvm_values_test.cc
    integration/library_test.cc
    integration/prometheus_test.cc
    integration/tls_test.cc
    integration/toolkit_test.cc
    integration/web_check_test.cc
    integration/web_reload_test.cc)
  target_link_libraries(integration_tests PRIVATE nlohmann_json::nlohmann_json yaml-cpp ZLIB::ZLIB)
  add_dependencies(integration_tests
    example_hello example_vm java_subject test_plugin vmpulse vmpulse_jvm vmpulse_shared)
  add_dependencies(integration_tests guide_collector guide_events guide_interpreter whole_catalog)

  add_suite(agent
    agent/attach_test.cc
    agent/beans_test.cc
    agent/bytecode_counts_test.cc
    agent/bytecode_options_test.cc
    agent/bytecode_safety_test.cc
    agent/contention_test.cc
    agent/events_test.cc
    agent/jni_test.cc
    agent/labels_test.cc
    agent/portability_test.cc
    agent/reservation_test.cc
    agent/safety_test.cc
    agent/stress_test.cc)
  add_dependencies(agent_tests deleter java_subject maker rival stepper vmpulse vmpulse_jvm)

  pkg_check_modules(prometheus_pull REQUIRED IMPORTED_TARGET prometheus-cpp-pull)
  add_subdirectory(bench)
  add_subdirectory(embed)
  add_subdirectory(example)
  add_subdirectory(faults)
  add_subdirectory(packaging)
  add_subdirectory(report)

  file(GLOB rule_tests CONFIGURE_DEPENDS alerts/*.yml)
  find_program(PROMTOOL promtool HINTS ${VMPULSE_CACHE}/prometheus/usr/bin REQUIRED)
  foreach(file IN LISTS rule_tests)
    cmake_path(GET file STEM name)
    add_test(NAME Alerts.${name} COMMAND ${PROMTOOL} test rules ${file})
  endforeach()

  # scripts/test-deploy runs these.
  add_suite(deploy
    deploy/cluster.cc
    deploy/compose_test.cc
    deploy/fixture.cc
    deploy/host_test.cc
    deploy/image_test.cc
    deploy/manifests_test.cc
    deploy/pod_test.cc)
  target_link_libraries(deploy_tests PRIVATE civetweb nlohmann_json::nlohmann_json yaml-cpp)
  add_dependencies(deploy_tests deleter java_subject maker)
endif()
