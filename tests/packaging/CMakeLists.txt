# The tests build these against an installed copy. Here they only meet the compiler's and the
# linter's checks.
set(examples ${PROJECT_SOURCE_DIR}/embed/examples)
add_library(consumers OBJECT loaded.c loader.c myvm.c myvm.cc
  ${examples}/exposer.cc ${examples}/serve.c)
target_link_libraries(consumers PRIVATE vmpulse::embed vmpulse::static PkgConfig::prometheus_core)

add_suite(packaging consumers_test.cc symbols_test.cc)
add_dependencies(packaging_tests vmpulse vmpulse_embed vmpulse_jvm vmpulse_shared)
