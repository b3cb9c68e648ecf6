add_executable(dormant_vm dormant_vm.cc)
target_link_libraries(dormant_vm PRIVATE vmpulse::static)
set_target_properties(dormant_vm PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_suite(report
  difference_test.cc
  report_test.cc
  reports.cc
  run_jvm_test.cc
  run_test.cc
  selection_test.cc)
target_link_libraries(report_tests PRIVATE nlohmann_json::nlohmann_json)
add_dependencies(report_tests dormant_vm java_subject vmpulse vmpulse_jvm)
