# The programs that the JVMs run. --release 8 would hide jdk.jfr and com.sun.management.
file(GLOB_RECURSE java_files CONFIGURE_DEPENDS java/*.java)
set(subject_class ${PROJECT_BINARY_DIR}/java/Subject.class)
add_custom_command(OUTPUT ${subject_class}
  # Counted.load loads every class that it finds, so none may be left from a deleted source.
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${PROJECT_BINARY_DIR}/java
  COMMAND ${Java_JAVAC_EXECUTABLE} -source 8 -target 8 -encoding UTF-8 -parameters
          -Xlint:all,-deprecation,-options,-classfile -Werror
          -cp "${jars}/*:${VMPULSE_ASM_JAR}" -d ${PROJECT_BINARY_DIR}/java ${java_files}
  DEPENDS ${java_files}
  VERBATIM)
add_custom_target(java_subject DEPENDS ${subject_class})

foreach(library deleter exit_holder maker rival)
  add_library(${library} MODULE native/${library}.c)
  target_link_libraries(${library} PRIVATE jdk_headers)
  target_compile_options(${library} PRIVATE -O2)
endforeach()

add_library(stepper MODULE native/stepper.cc)
target_link_libraries(stepper PRIVATE jdk_headers)

# A test builds this with musl. This target is only for the compiler's and the linter's checks.
add_library(musl_host OBJECT native/musl_host.c)
target_link_libraries(musl_host PRIVATE jdk_headers)
target_compile_options(musl_host PRIVATE -Wno-unused-parameter)

add_suite(agent_unit unit LINKS fuzz_targets rapidcheck vmpulse_jvm_probes RUNS java_subject)
add_suite(agent integration
  RUNS deleter exit_holder java_subject maker rival stepper vmpulse vmpulse_jvm)
