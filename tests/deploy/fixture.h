// What the deployment tests share. scripts/test-deploy builds the images and packages that they
// use.
#ifndef VMPULSE_TESTS_DEPLOY_FIXTURE_H_
#define VMPULSE_TESTS_DEPLOY_FIXTURE_H_

#include <gmock/gmock.h>

#include <chrono>
#include <nlohmann/json.hpp>
#include <string>

#include "support/expectations.h"
#include "support/exporter.h"
#include "support/promql.h"

namespace vmpulse::test {

using Json = nlohmann::json;

inline constexpr const char* kImage = "localhost/vmpulse";
inline constexpr const char* kDemoImage = "localhost/vmpulse-demo";

// How long to wait for a container, a service or an alert.
inline constexpr std::chrono::minutes kLongTimeout(3);

// Runs podman, and returns its output. Throws if it fails.
std::string Podman(const Command& arguments);

// The path of a program from conda-forge, such as kubectl or docker-compose.
std::string Tool(const std::string& name);

// A container's address, which only this test's network namespace can reach.
std::string AddressOf(const std::string& container);

// Scrapes an exporter until exactly one series has the name and labels, and returns that scrape.
// Throws after a minute.
Samples AwaitSeries(const std::string& host, const std::string& name, const Labels& labels = {});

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
