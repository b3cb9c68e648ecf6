// What the deployment tests share. scripts/test-deploy builds the images and packages that they
// use.
#ifndef VMPULSE_TESTS_DEPLOY_FIXTURE_H_
#define VMPULSE_TESTS_DEPLOY_FIXTURE_H_

#include <gmock/gmock.h>

#include <functional>
#include <nlohmann/json.hpp>
#include <string>

#include "support/expectations.h"
#include "support/exporter.h"

namespace vmpulse::test {

using Json = nlohmann::json;

inline constexpr const char* kImage = "localhost/vmpulse";
inline constexpr const char* kDemoImage = "localhost/vmpulse-demo";

// Returns the output less its last newline. Throws if the command fails.
std::string Must(const Command& command, const std::string& input = "");
std::string Podman(const Command& arguments);

// kubectl, kustomize, docker-compose and the like.
std::string Tool(const std::string& name);

// A container's address, which only this test's network namespace can reach.
std::string AddressOf(const std::string& container);

// Scrapes an exporter until the one such series is there, and returns that scrape. Throws if it
// never is.
Samples AwaitSeries(const std::string& host, const std::string& name, const Labels& labels = {});

// The series that a Prometheus gives for the query. None if it fails.
Json Query(const std::string& prometheus, const std::string& query);

// Eventually, for what takes a few minutes or is costly to ask.
bool Patiently(const std::function<bool()>& condition);

// Moves the process to a network namespace of its own, and removes every container afterwards.
class DeployTest : public testing::Test {
 protected:
  void SetUp() override;
  void TearDown() override;

  // False if SetUp skipped or failed.
  [[nodiscard]] bool is_isolated() const { return is_isolated_; }

  Scratch scratch_;

 private:
  bool is_isolated_ = false;
};

#define REQUIRE_KUBERNETES() \
  REQUIRE(access(Tool("kubectl").c_str(), X_OK) == 0, "Kubernetes and Compose from conda-forge")

}  // namespace vmpulse::test

#endif  // VMPULSE_TESTS_DEPLOY_FIXTURE_H_
