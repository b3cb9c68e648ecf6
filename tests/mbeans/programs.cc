#include "mbeans/programs.h"

#include <fmt/format.h>

#include "mbeans/host.h"
#include "support/connection.h"
#include "support/jvms/broker.h"
#include "support/paths.h"

namespace vmpulse::test {
namespace {

// ZooKeeper is among them.
std::string KafkaJars() { return CachePath(INCIDENT_JARS "/kafka/*"); }

void StartBroker(Host& host) {
  const std::string address = FreeAddress();
  host.Do({"Host", "start", "kafka.Kafka", ConfigureBroker(host.home(), address)});
  host.Do({"KafkaClient", "connect", address});
}

void StartBrokerWithTopics(Host& host) {
  StartBroker(host);
  host.Do({"KafkaClient", "createTopic", "orders", "3"});
  host.Do({"KafkaClient", "createTopic", "audit.log-2", "2"});
}

void StartTomcat(Host& host) {
  host.home().Write("page.txt", "A page.");
  host.Do({"TomcatServer", "start", host.home().path()});
}

// An ensemble of one has the beans of a replicated server, which rule files are written for.
void StartZooKeeper(Host& host) {
  constexpr const char* kConfiguration = R"(
dataDir={}
server.1={}:{};{}
standaloneEnabled=false
admin.enableServer=false
tickTime=2000
initLimit=5
syncLimit=5
)";
  const std::string address = FreeAddress();
  host.home().Write("myid", "1");
  const std::string file =
      host.home().Write("zoo.cfg", fmt::format(kConfiguration, host.home().path(), FreeAddress(),
                                               PortOf(FreeAddress()), address));
  host.Do({"Host", "start", "org.apache.zookeeper.server.quorum.QuorumPeerMain", file});
  host.Do({"ZooKeeperClient", "connect", address});
}

void StartCassandra(Host& host) {
  constexpr const char* kConfiguration = R"(
partitioner: org.apache.cassandra.dht.Murmur3Partitioner
endpoint_snitch: SimpleSnitch
commitlog_sync: periodic
commitlog_sync_period: 10s
listen_address: 127.0.0.1
storage_port: {0}
rpc_address: 127.0.0.1
native_transport_port: {1}
seed_provider:
  - class_name: org.apache.cassandra.locator.SimpleSeedProvider
    parameters: [{{seeds: "127.0.0.1:{0}"}}]
)";
  const std::string file = host.home().Write(
      "cassandra.yaml", fmt::format(kConfiguration, PortOf(FreeAddress()), PortOf(FreeAddress())));
  host.Do({"Host", "setProperty", "cassandra.config", "file://" + file});
  host.Do({"Host", "setProperty", "cassandra.storagedir", host.home().path()});
  host.Do({"org.apache.cassandra.service.CassandraDaemon", "main"});
}

Program Cassandra() {
  Command flags = {"-Xmx1g", "-Dcassandra-foreground=yes",
                   "-Dcassandra.skip_wait_for_gossip_to_settle=0",
                   "--add-opens=java.rmi/sun.rmi.registry=ALL-UNNAMED",
                   "--add-opens=jdk.management/com.sun.management.internal=ALL-UNNAMED"};
  for (const char* package : {"java.io", "java.lang", "java.lang.reflect", "java.nio", "java.util",
                              "java.util.concurrent", "java.util.concurrent.atomic",
                              "jdk.internal.misc", "jdk.internal.ref", "sun.nio.ch"}) {
    flags.push_back(fmt::format("--add-opens=java.base/{}=ALL-UNNAMED", package));
  }
  return {CachePath(CASSANDRA_JARS "/*"), flags, StartCassandra};
}

}  // namespace

Program KafkaBroker() { return {KafkaJars(), {}, StartBroker}; }

const std::map<std::string, Program>& Programs() {
  static const std::map<std::string, Program> programs = {
      {"cassandra", Cassandra()},
      {"kafka", {KafkaJars(), {}, StartBrokerWithTopics}},
      {"tomcat", {Jar("tomcat-embed-core") + ":" + Jar("tomcat-annotations-api"), {}, StartTomcat}},
      {"zookeeper", {KafkaJars(), {}, StartZooKeeper}}};
  return programs;
}

}  // namespace vmpulse::test
