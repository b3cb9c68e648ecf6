add_suite(library_unit unit LINKS rapidcheck)

add_executable(whole_catalog programs/whole_catalog.c)
target_link_libraries(whole_catalog PRIVATE vmpulse::static)
# A plug-in with a static copy of the library.
add_library(test_plugin MODULE programs/plugin.cc)
target_link_libraries(test_plugin PRIVATE vmpulse::static)
add_suite(library programs RUNS example_hello example_vm guide_collector guide_events
  guide_incremental guide_interpreter guide_lean test_plugin vmpulse vmpulse_shared whole_catalog)

add_suite(example example SOURCES example/walker.cc RUNS example_vm example_vm_disabled)

# The packaging tests build these against an installed copy. Here they only meet the compiler's and
# the linter's checks.
set(examples ${PROJECT_SOURCE_DIR}/exporter/embed/examples)
add_library(consumers OBJECT packaging/loaded.c packaging/loader.c packaging/myvm.c
  packaging/myvm.cc ${examples}/exposer.cc ${examples}/serve.c)
target_link_libraries(consumers PRIVATE vmpulse::embed vmpulse::static system::prometheus_core)
set_target_properties(consumers PROPERTIES UNITY_BUILD OFF)
add_suite(packaging packaging RUNS vmpulse vmpulse_embed vmpulse_jvm vmpulse_shared)
