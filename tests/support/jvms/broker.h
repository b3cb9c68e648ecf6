// The files of a Kafka broker that is its own controller.
#ifndef VMPULSE_TESTS_SUPPORT_JVMS_BROKER_H_
#define VMPULSE_TESTS_SUPPORT_JVMS_BROKER_H_

#include <fmt/format.h>

#include <string>

#include "support/exporter.h"
#include "support/scratch.h"

namespace vmpulse::test {

// Formats the broker's storage, and returns the path of its configuration.
inline std::string ConfigureBroker(const Scratch& home, const std::string& address) {
  constexpr const char* kConfiguration = R"(
process.roles=broker,controller
node.id=1
listeners=PLAINTEXT://{0},CONTROLLER://{1}
advertised.listeners=PLAINTEXT://{0}
controller.listener.names=CONTROLLER
controller.quorum.voters=1@{1}
log.dirs={2}
log.cleaner.dedupe.buffer.size=16777216
offsets.topic.replication.factor=1
offsets.topic.num.partitions=1
group.initial.rebalance.delay.ms=500
)";
  home.Write("data/meta.properties", "version=1\nnode.id=1\ncluster.id=dm1wdWxzZS1pbmNpZGVudA\n");
  return home.Write("server.properties",
                    fmt::format(kConfiguration, address, FreeAddress(), home / "data"));
}

}  // namespace vmpulse::test

#endif  // VMPULSE_TESTS_SUPPORT_JVMS_BROKER_H_
