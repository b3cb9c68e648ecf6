add_suite(example assembler_test.cc counts_test.cc runtime_test.cc walker.cc)
add_dependencies(example_tests example_vm example_vm_disabled)

add_executable(dormant_bench ../bench/dormant_bench.cc)
target_link_libraries(dormant_bench PRIVATE test_support)
add_dependencies(dormant_bench example_vm example_vm_disabled)
