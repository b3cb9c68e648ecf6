# Builds the programs of each release in three ways. README.md says what a release's folder holds.
file(GLOB programs CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}
  */programs/*.c */programs/*.cc)

foreach(source ${programs})
  string(REGEX MATCH "^[^/]+" release ${source})
  cmake_path(GET source STEM name)
  foreach(variant shared static recompiled)
    set(target release_${release}_${variant}_${name})
    add_executable(${target} ${source})
    set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name} UNITY_BUILD OFF
      RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/${release}/${variant})
    if(NOT variant STREQUAL recompiled)
      target_include_directories(${target} BEFORE PRIVATE ${release}/include)
    endif()
    target_link_libraries(${target} PRIVATE
      $<IF:$<STREQUAL:${variant},static>,vmpulse_static,vmpulse_shared>)
    if(name MATCHES "^embed_")
      target_link_libraries(${target} PRIVATE vmpulse::embed system::prometheus_core)
    endif()
    list(APPEND release_programs ${target})
  endforeach()
endforeach()

add_suite(release . SOURCES case.cc RUNS ${release_programs} java_subject vmpulse vmpulse_jvm)
