add_library(example_assembler STATIC assembler.cc verifier.cc)

set(sources handles.cc heap.cc interpreter.cc locks.cc main.cc statistics.cc vm.cc world.cc)

add_executable(example_vm ${sources})
target_link_libraries(example_vm PRIVATE example_assembler vmpulse::static Threads::Threads)
set_target_properties(example_vm PROPERTIES OUTPUT_NAME vmpulse-example-vm)

# The same VM with VMPULSE_DISABLE, which needs only the library's headers.
add_executable(example_vm_disabled ${sources})
target_compile_definitions(example_vm_disabled PRIVATE VMPULSE_DISABLE)
target_include_directories(example_vm_disabled PRIVATE ../../include)
target_link_libraries(example_vm_disabled PRIVATE example_assembler Threads::Threads)
set_target_properties(example_vm_disabled PROPERTIES
  OUTPUT_NAME vmpulse-example-vm-disabled
  EXPORT_COMPILE_COMMANDS OFF)  # the linter need not see each file twice

foreach(name fib leak list locks squares)
  configure_file(programs/${name}.vasm ${CMAKE_BINARY_DIR}/programs/${name}.vasm COPYONLY)
endforeach()
