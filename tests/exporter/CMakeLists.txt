set(json nlohmann_json::nlohmann_json)

add_suite(exporter_unit unit LINKS fuzz_targets rapidcheck vmpulse_cli vmpulse_http_tls)
add_suite(server server LINKS ${json} ZLIB::ZLIB RUNS example_hello example_vm java_subject vmpulse)
add_executable(native_launcher integration/native_launcher.c)
target_link_libraries(native_launcher PRIVATE jdk_headers ${CMAKE_DL_LIBS})
set_target_properties(native_launcher PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_suite(exporter integration LINKS ${json} yaml-cpp
  RUNS example_hello example_vm java_subject native_launcher test_plugin vmpulse vmpulse_jvm)

add_suite(faults faults SOURCES faults/fuse_mount.cc RUNS java_subject vmpulse vmpulse_jvm)
# It checks every series of 20,000 scrapes.
set_source_files_properties(faults/time_test.cc PROPERTIES COMPILE_OPTIONS -O1)

add_executable(dormant_vm report/dormant_vm.cc)
target_link_libraries(dormant_vm PRIVATE vmpulse::static)
set_target_properties(dormant_vm PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_suite(report report SOURCES report/reports.cc LINKS ${json} vmpulse_run
  RUNS dormant_vm example_vm java_subject vmpulse vmpulse_jvm)

add_suite(top top LINKS ${json} vmpulse_http_plain
  RUNS java_subject vmpulse vmpulse_jvm)

# A separate program, since prometheus-cpp brings the system's civetweb and the tests link their own.
add_executable(exposer_vm embed/exposer_vm.cc)
target_include_directories(exposer_vm PRIVATE ..)
target_link_libraries(exposer_vm PRIVATE vmpulse::embed vmpulse::static PkgConfig::prometheus_pull)
add_library(embed_plugin MODULE embed/plugin.cc)
target_link_libraries(embed_plugin PRIVATE vmpulse::embed vmpulse::static)
add_suite(embed embed LINKS vmpulse::embed RUNS embed_plugin exposer_vm vmpulse)
