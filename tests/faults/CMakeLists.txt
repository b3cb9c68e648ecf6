add_suite(faults
  files_test.cc)
add_dependencies(faults_tests vmpulse)
