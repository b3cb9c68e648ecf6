add_suite(faults
  compatibility_test.cc
  files_test.cc
  impostors_test.cc
  limits_test.cc
  memory_test.cc
  time_test.cc)
add_dependencies(faults_tests vmpulse)
