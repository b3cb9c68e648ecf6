foreach(program shop kafka)
  compile_java(java_${program} ${program} "${VMPULSE_CACHE}/${incident_jars}/${program}/*")
endforeach()

# The rules' clock runs fast here, so a pause that other tests caused would look like an incident.
add_suite(incidents . ALONE SOURCES monitoring.cc services.cc
  LINKS nlohmann_json::nlohmann_json yaml-cpp RUNS java_kafka java_shop vmpulse vmpulse_jvm)
target_compile_definitions(incidents_tests PRIVATE INCIDENT_JARS="${incident_jars}")
