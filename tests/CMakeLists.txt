find_package(benchmark REQUIRED)
find_package(CURL REQUIRED)
find_package(GTest REQUIRED)
find_package(Java REQUIRED COMPONENTS Development Runtime)
find_package(rapidcheck REQUIRED)
find_package(yaml-cpp REQUIRED)
find_package(ZLIB REQUIRED)
include(GoogleTest)

# Later releases have only the target with a namespace.
if(NOT TARGET yaml-cpp)
  add_library(yaml-cpp INTERFACE)
  target_link_libraries(yaml-cpp INTERFACE yaml-cpp::yaml-cpp)
endif()

set(jars ${VMPULSE_CACHE}/jars-3)
set(incident_jars incident-jars-1)

# Where the portable agent is built, it is the one that tests load.
set(tested_agent vmpulse_jvm)
if(TARGET portable_agent)
  set(tested_agent portable_agent)
endif()

file(GLOB_RECURSE support_sources CONFIGURE_DEPENDS support/*.cc)
list(FILTER support_sources EXCLUDE REGEX "(/main|/samples|_test)[.]cc$")

# This is a separate library, so that the fuzzers need not build the whole exporter.
add_library(test_samples STATIC support/samples.cc)
target_include_directories(test_samples PUBLIC .)
target_link_libraries(test_samples PUBLIC system::re2 PRIVATE vmpulse_format)

# The helpers that tests and benchmarks share.
add_library(test_support STATIC ${support_sources})
target_link_libraries(test_support PUBLIC test_samples vmpulse_scrape vmpulse::static CURL::libcurl)
set_source_files_properties(support/paths.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
  COMPILE_DEFINITIONS
  "VMPULSE_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\";VMPULSE_BUILD_DIR=\"${PROJECT_BINARY_DIR}\";\
VMPULSE_CACHE_DIR=\"${VMPULSE_CACHE}\";VMPULSE_JAVA=\"${Java_JAVA_EXECUTABLE}\";\
VMPULSE_JARS=\"${jars}\";VMPULSE_ASM_JAR=\"${VMPULSE_ASM_JAR}\";VMPULSE_ZIG=\"${VMPULSE_ZIG}\"")

add_library(test_main STATIC support/main.cc)
target_link_libraries(test_main PUBLIC test_support GTest::gmock GTest::gtest)

# These suites have the longest tests. CTest starts them first, so that none runs alone at the end.
set(slow_suites faults packaging)

# add_suite(NAME FOLDER [ALONE] [SOURCES FILE...] [LINKS LIBRARY...] [RUNS TARGET...])
#
# Makes the program NAME_tests of every *_test.cc in the folder. Its tests get the label NAME. RUNS
# names the programs and libraries that the tests start or load. With ALONE, no other test runs
# beside them.
function(add_suite name folder)
  cmake_parse_arguments(PARSE_ARGV 2 suite "ALONE" "" "SOURCES;LINKS;RUNS")
  file(GLOB tests CONFIGURE_DEPENDS ${folder}/*_test.cc)
  add_executable(${name}_tests ${tests} ${suite_SOURCES})
  target_link_libraries(${name}_tests PRIVATE test_main ${suite_LINKS})
  list(TRANSFORM suite_RUNS REPLACE "^vmpulse_jvm$" ${tested_agent})
  if(suite_RUNS)
    add_dependencies(${name}_tests ${suite_RUNS})
  endif()
  # Unoptimised tests compile several times faster. GoogleTest compares signed literals with sizes.
  target_compile_options(${name}_tests PRIVATE -O0 -Wno-sign-compare)
  set(cost 0)
  if(name IN_LIST slow_suites)
    set(cost 100)
  endif()
  # support/child.cc passes on a sanitizer's report from any process that a test has started.
  gtest_discover_tests(${name}_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
    PROPERTIES LABELS ${name} TIMEOUT 300 COST ${cost} RUN_SERIAL ${suite_ALONE}
               FAIL_REGULAR_EXPRESSION "Sanitizer:|: runtime error: ")
endfunction()

# compile_java(TARGET FOLDER CLASS_PATH)
#
# Compiles the Java files of a folder. The classes of tests/SUITE/FOLDER go to SUITE/FOLDER in the
# build folder.
function(compile_java target folder class_path)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.java)
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME suite)
  set(classes ${PROJECT_BINARY_DIR}/${suite}/${folder})
  add_custom_command(OUTPUT ${folder}.compiled
    COMMAND ${CMAKE_COMMAND} -E rm -rf ${classes}
    COMMAND ${Java_JAVAC_EXECUTABLE} -J-XX:TieredStopAtLevel=1 -parameters -proc:none
            -source 17 -target 17 -Xlint:all,-deprecation,-options,-classfile,-path -Werror
            -cp "${class_path}" -d ${classes} ${sources}
    COMMAND ${CMAKE_COMMAND} -E touch ${folder}.compiled
    DEPENDS ${sources}
    VERBATIM)
  add_custom_target(${target} DEPENDS ${folder}.compiled)
endfunction()

pkg_check_modules(prometheus_pull REQUIRED IMPORTED_TARGET prometheus-cpp-pull)

add_suite(scripts scripts)
add_suite(support support)
add_subdirectory(agent)
add_subdirectory(exporter)
add_subdirectory(library)
add_subdirectory(mbean_rules)
add_subdirectory(release)
add_subdirectory(deploy)
add_subdirectory(incidents)
add_subdirectory(mbeans)
add_subdirectory(fuzz)
add_subdirectory(bench EXCLUDE_FROM_ALL)  # scripts/bench builds these
add_suite(docs docs LINKS nlohmann_json::nlohmann_json yaml-cpp RUNS example_hello example_vm vmpulse)
