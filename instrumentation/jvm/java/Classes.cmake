# Compiles the Java files of this folder, whose classes class_files.cc embeds in the agent.
set(VMPULSE_ASM_JAR "${VMPULSE_CACHE}/asm-9.11.1.jar" CACHE FILEPATH "What asm/pom.xml builds")
if(NOT EXISTS "${VMPULSE_ASM_JAR}")
  message(FATAL_ERROR "The JVM agent needs ASM, and there is no ${VMPULSE_ASM_JAR}. "
                      "scripts/fetch-asm gets it with Maven, and needs no root.")
endif()

file(GLOB_RECURSE java_files CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*.java)
cmake_path(REPLACE_FILENAME javac jar OUTPUT_VARIABLE jar)
set(rewriter ${CMAKE_CURRENT_BINARY_DIR}/rewriter.jar)
# --release 8 would hide jdk.jfr, which JDK 8 gained in an update.
add_custom_command(OUTPUT ${rewriter}
  COMMAND ${javac} -source 8 -target 8 -Xlint:all,-options $<$<BOOL:${VMPULSE_WERROR}>:-Werror>
          -cp ${VMPULSE_ASM_JAR} -d . ${java_files}
  COMMAND ${CMAKE_COMMAND} -E copy ${VMPULSE_ASM_JAR} ${rewriter}
  COMMAND ${jar} uf ${rewriter} vmpulse/MethodEditor.class vmpulse/Rewriter.class
  DEPENDS ${java_files} ${VMPULSE_ASM_JAR}
  COMMAND_EXPAND_LISTS VERBATIM)
set_source_files_properties(${CMAKE_CURRENT_LIST_DIR}/class_files.cc PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON
  OBJECT_DEPENDS ${rewriter} COMPILE_OPTIONS "-Wa,-I${CMAKE_CURRENT_BINARY_DIR}")
