if(VMPULSE_SANITIZE)
  return()
endif()
target_sources(agent_tests PRIVATE ../agent/portability_test.cc)

# scripts/test-deploy runs these.
find_package(nlohmann_json REQUIRED)
add_suite(deploy
  cluster.cc compose_test.cc fixture.cc host_test.cc image_test.cc manifests_test.cc pod_test.cc)
target_link_libraries(deploy_tests PRIVATE civetweb nlohmann_json::nlohmann_json yaml-cpp)
add_dependencies(deploy_tests deleter java_subject maker)
