add_suite(faults
  clients_test.cc
  compatibility_test.cc
  files_test.cc
  impostors_test.cc
  limits_test.cc
  memory_test.cc
  time_test.cc)
add_dependencies(faults_tests vmpulse)
# It checks every series of 20,000 scrapes.
set_source_files_properties(time_test.cc PROPERTIES COMPILE_OPTIONS -O1)
