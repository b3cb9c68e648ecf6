add_subdirectory(vm)

add_executable(example_hello hello.c)
target_link_libraries(example_hello PRIVATE vmpulse::shared)
set_target_properties(example_hello PROPERTIES
  OUTPUT_NAME vmpulse-hello C_STANDARD 99 C_EXTENSIONS OFF)
include(guide/guide.cmake)
