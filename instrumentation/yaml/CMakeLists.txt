# yaml-cpp is built from source, because the agent brings its own C++ runtime. The exporter links the
# same copy, so check-config reads a file exactly as the agent does.
set(YAML_CPP_SOURCE_DIR "${VMPULSE_CACHE}/yaml-cpp" CACHE PATH "The source tree of yaml-cpp 0.8")
if(NOT EXISTS "${YAML_CPP_SOURCE_DIR}/src/parser.cpp")
  message(FATAL_ERROR "There is no yaml-cpp source in ${YAML_CPP_SOURCE_DIR}. On Debian, "
    "scripts/fetch-yaml-cpp gets it and needs no root. Elsewhere, unpack yaml-cpp 0.8 "
    "and pass -DYAML_CPP_SOURCE_DIR=FOLDER.")
endif()

# The namespace is renamed, so that a program can link the system's yaml-cpp as well.
add_library(vmpulse_yaml_cpp STATIC yaml_cpp/build.cpp)
target_include_directories(vmpulse_yaml_cpp SYSTEM
  PUBLIC ${YAML_CPP_SOURCE_DIR}/include PRIVATE ${YAML_CPP_SOURCE_DIR}/src)
target_compile_definitions(vmpulse_yaml_cpp PUBLIC YAML=vmpulse_yaml_cpp YAML_CPP_STATIC_DEFINE)
target_compile_options(vmpulse_yaml_cpp PRIVATE
  -w -ffunction-sections $<$<CXX_COMPILER_ID:Clang>:-fno-c++-static-destructors>)

vmpulse_add_folder(vmpulse_yaml . PUBLIC vmpulse_common PRIVATE vmpulse_yaml_cpp)
set_target_properties(vmpulse_yaml vmpulse_yaml_cpp PROPERTIES
  POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
