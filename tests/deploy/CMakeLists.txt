file(GLOB rule_tests CONFIGURE_DEPENDS alerts/*.yml)
find_program(PROMTOOL promtool HINTS ${VMPULSE_CACHE}/prometheus/usr/bin REQUIRED)
foreach(file IN LISTS rule_tests)
  cmake_path(GET file STEM name)
  add_test(NAME Alerts.${name} COMMAND ${PROMTOOL} test rules ${file})
  set_tests_properties(Alerts.${name} PROPERTIES ENVIRONMENT GOGC=400)  # saves a fifth of the time
endforeach()

# Only scripts/test-deploy builds and runs these.
add_suite(deploy . SOURCES cluster.cc fixture.cc
  LINKS vmpulse_http_tls nlohmann_json::nlohmann_json yaml-cpp RUNS deleter java_subject maker)
set_target_properties(deploy_tests PROPERTIES EXCLUDE_FROM_ALL ON)
