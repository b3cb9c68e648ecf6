#include "deploy/fixture.h"

#include <fmt/format.h>
#include <sched.h>

#include <chrono>
#include <stdexcept>
#include <thread>

namespace vmpulse::test {
namespace {

void RemoveEverything() {
  Podman({"pod", "rm", "--all", "--force", "--time=0"});
  Podman({"rm", "--all", "--force", "--time=0"});
  Podman({"volume", "rm", "--all"});
  Podman({"network", "prune", "--force"});
}

}  // namespace

std::string Must(const Command& command, const std::string& input) {
  const Result result = Execute(command, input);
  if (result.status != 0) {
    throw std::runtime_error(
        fmt::format("{} failed\n{}{}", fmt::join(command, " "), result.output, result.errors));
  }
  return result.output.substr(0, result.output.size() - (result.output.ends_with('\n') ? 1 : 0));
}

std::string Podman(const Command& arguments) { return Must(Command{"podman"} + arguments); }

std::string Tool(const std::string& name) { return CachePath("kubernetes-1.34/bin/" + name); }

std::string AddressOf(const std::string& container) {
  return Podman({"container", "inspect", container, "--format",
                 "{{range .NetworkSettings.Networks}}{{.IPAddress}}{{end}}"});
}

Samples AwaitSeries(const std::string& host, const std::string& name, const Labels& labels) {
  std::string text;
  if (!Eventually([&] {
        text = HttpClient().Request("http://" + host + ":10137/metrics").body;
        return Samples(text).Select(name, labels).size() == 1;
      })) {
    throw std::runtime_error(name + " never came. The last scrape:\n" + text);
  }
  return Samples(text);
}

Json Query(const std::string& prometheus, const std::string& query) {
  std::string url = "http://" + prometheus + "/api/v1/query?query=";
  for (const char c : query) url += fmt::format("%{:02x}", static_cast<unsigned char>(c));
  const Reply reply = HttpClient().Request(url);
  return reply.status == 200 ? Json::parse(reply.body)["data"]["result"] : Json::array();
}

bool Patiently(const std::function<bool()>& condition) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(3);
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(250));
  }
  return true;
}

void DeployTest::SetUp() {
  // Without that script's store, podman would remove the user's containers.
  const char* store = std::getenv("CONTAINERS_STORAGE_CONF");
  REQUIRE(store != nullptr && store == CachePath("podman/storage.conf"), "scripts/test-deploy");
  ASSERT_EQ(unshare(CLONE_NEWNET), 0);
  Must({"ip", "link", "set", "lo", "up"});
  is_isolated_ = true;
  RemoveEverything();
}

void DeployTest::TearDown() {
  if (!is_isolated_) return;
  if (HasFailure()) {
    std::cout << Execute({"sh", "-c",
                          "podman ps --all; for name in $(podman ps --all --format '{{.Names}}'); "
                          "do podman logs --tail 10 $name 2>&1; done"})
                     .output;
  }
  RemoveEverything();
}

}  // namespace vmpulse::test
