#include "deploy/fixture.h"

#include <sched.h>

#include <iostream>
#include <stdexcept>

namespace vmpulse::test {
namespace {

void RemoveEverything() {
  Podman({"pod", "rm", "--all", "--force", "--time=0"});
  Podman({"rm", "--all", "--force", "--time=0"});
  Podman({"volume", "rm", "--all"});
  Podman({"network", "prune", "--force"});
}

}  // namespace

std::string Podman(const Command& arguments) { return OutputOf(Command{"podman"} + arguments); }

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
    throw std::runtime_error(name + " did not appear. The last scrape:\n" + text);
  }
  return Samples(text);
}

void DeployTest::SetUp() {
  // Without that script's store, podman would remove the user's containers.
  const char* store = std::getenv("CONTAINERS_STORAGE_CONF");
  REQUIRE(store != nullptr && store == CachePath("podman/storage.conf"), "scripts/test-deploy");
  ASSERT_EQ(unshare(CLONE_NEWNET), 0);
  OutputOf({"ip", "link", "set", "lo", "up"});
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
