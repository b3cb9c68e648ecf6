foreach(program shop kafka)
  file(GLOB sources CONFIGURE_DEPENDS ${program}/*.java)
  set(classes ${PROJECT_BINARY_DIR}/incidents/${program})
  add_custom_command(OUTPUT ${program}.compiled
    COMMAND ${CMAKE_COMMAND} -E rm -rf ${classes}
    COMMAND ${Java_JAVAC_EXECUTABLE} -J-XX:TieredStopAtLevel=1 -parameters -proc:none
            -Xlint:all,-classfile,-path -Werror
            -cp "${VMPULSE_CACHE}/incident-jars-1/${program}/*" -d ${classes} ${sources}
    COMMAND ${CMAKE_COMMAND} -E touch ${program}.compiled
    DEPENDS ${sources}
    VERBATIM)
  add_custom_target(java_${program} DEPENDS ${program}.compiled)
endforeach()

# The rules' clock runs fast here, so a pause that other tests caused would look like an incident.
add_suite(incidents . ALONE SOURCES monitoring.cc services.cc
  LINKS nlohmann_json::nlohmann_json yaml-cpp RUNS java_kafka java_shop vmpulse vmpulse_jvm)
target_compile_definitions(incidents_tests PRIVATE INCIDENT_JARS="incident-jars-1")
