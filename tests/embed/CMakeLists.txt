# A program apart, since prometheus-cpp brings the system's civetweb and the tests link their own.
add_executable(exposer_vm exposer_vm.cc)
target_include_directories(exposer_vm PRIVATE ..)
target_link_libraries(exposer_vm PRIVATE vmpulse::embed vmpulse::static PkgConfig::prometheus_pull)

add_library(embed_plugin MODULE plugin.cc)
target_link_libraries(embed_plugin PRIVATE vmpulse::embed vmpulse::static)

add_suite(embed collectable_test.cc guest_test.cc serve_test.cc)
target_link_libraries(embed_tests PRIVATE vmpulse::embed)
add_dependencies(embed_tests embed_plugin exposer_vm vmpulse)
