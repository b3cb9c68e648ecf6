add_suite(faults
  clients_test.cc
  files_test.cc)
add_dependencies(faults_tests vmpulse)
