#include "incidents/services.h"

#include <stdexcept>

#include "support/jvms/broker.h"
#include "support/jvms/observed_jvm.h"

namespace vmpulse::test {
namespace {

constexpr int kClientsPerPage = 6;
constexpr auto kThinkingTime = std::chrono::milliseconds(400);

// The command up to the main class. The agent has its default probes, and keeps up with the rules'
// fast clock. Without hsperfdata, the exporter need not look at the machine's other JVMs.
Command Java(const std::string& vm, int jdk, const std::string& program,
             const std::string& segments) {
  return {"env",
          "VMPULSE_NAME=" + vm,
          JavaOf(jdk),
          AgentFlag("interval=500ms,deadlock_interval=1s,allocation_sample=64k,dir=" + segments),
          "-Xms256m",
          "-Xmx256m",
          "-XX:MaxDirectMemorySize=1g",
          "-XX:+UseG1GC",
          "-XX:ActiveProcessorCount=2",
          "-XX:TieredStopAtLevel=1",
          "-XX:+PerfDisableSharedMem",
          "-cp",
          BuildPath("incidents/" + program) + ":" + CachePath(INCIDENT_JARS "/" + program + "/*")};
}

}  // namespace

Shop::Shop(const std::string& vm, int jdk, const std::string& segments)
    : jvm_(Java(vm, jdk, "shop", segments) +
           Command{"-Djava.io.tmpdir=" + home_.path(), "shop.Shop", "--server.address=127.0.0.1",
                   "--server.port=" + address_.substr(address_.find(':') + 1)}) {}

Shop::~Shop() {
  for (std::jthread& client : clients_) client.request_stop();
  jvm_.Kill();  // A client may be waiting for a page that is stuck.
}

void Shop::StartLoad() {
  jvm_.ReadUntil("\nready\n");
  for (const char* page : {"/prices", "/stock", "/order", "/search", "/quote"}) {
    const std::string url = "http://" + address_ + page;
    if (HttpClient().Request(url).status != 200) throw std::runtime_error(url + jvm_.Output());
    for (int i = 0; i < kClientsPerPage; ++i) {
      clients_.emplace_back([this, url](const std::stop_token& stop) {
        for (HttpClient client; !stop.stop_requested();) {
          if (client.Request(url).status != 200) ++failed_requests_;
          std::this_thread::sleep_for(kThinkingTime);
        }
      });
    }
  }
}

void Shop::Post(const std::string& path) const {
  const Reply reply = HttpClient().Request("http://" + address_ + path, {}, "POST");
  if (reply.status != 200) throw std::runtime_error(path + " gave " + reply.body + jvm_.Errors());
}

// The gzip reader of JDK 21 throws at the end of each stream, and that of JDK 17 does not.
Kafka::Kafka(const std::string& segments)
    : broker_(Java("kafka", 21, "kafka", segments) +
              Command{"kafka.Kafka", ConfigureBroker(home_, address_)}),
      clients_(Java("kafka-clients", 17, "kafka", segments) + Command{"Traffic", address_}) {}

}  // namespace vmpulse::test
