set(collector_jars collector-jars-1)
compile_java(mbeans_java java "${VMPULSE_CACHE}/${incident_jars}/kafka/*:${jars}/*")
compile_java(mbeans_collector collector "${VMPULSE_CACHE}/${collector_jars}/*")

# What the tests, scripts/compare-mbeans and the benchmark share.
add_library(mbeans_support STATIC differences.cc host.cc programs.cc side_by_side.cc)
target_link_libraries(mbeans_support PUBLIC test_support)
target_compile_definitions(mbeans_support PRIVATE INCIDENT_JARS="${incident_jars}"
  COLLECTOR_JARS="${collector_jars}" CASSANDRA_JARS="cassandra-jars-1")
target_compile_options(mbeans_support PRIVATE -O0)
add_dependencies(mbeans_support mbeans_collector mbeans_java vmpulse ${tested_agent})

add_suite(mbeans . SOURCES random_beans.cc random_rules.cc random_values.cc LINKS mbeans_support)

add_executable(compare_mbeans compare_mbeans.cc)
target_link_libraries(compare_mbeans PRIVATE mbeans_support)
target_compile_options(compare_mbeans PRIVATE -O0)
