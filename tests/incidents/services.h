// Real services under a light load, in JVMs whose agents write to the folder `segments`.
#ifndef VMPULSE_TESTS_INCIDENTS_SERVICES_H_
#define VMPULSE_TESTS_INCIDENTS_SERVICES_H_

#include <atomic>
#include <string>
#include <thread>
#include <vector>

#include "support/exporter.h"
#include "support/scratch.h"

namespace vmpulse::test {

// The Spring Boot service in the folder "shop".
class Shop {
 public:
  Shop(const std::string& vm, int jdk, const std::string& segments);
  ~Shop();
  Shop(const Shop&) = delete;
  Shop& operator=(const Shop&) = delete;

  // Returns once the service has started, and every page has been served. The load then goes on.
  void StartLoad();

  // These throw if the service refuses.
  void Plant(const std::string& incident) const { Post("/plant/" + incident); }
  void Mend(const std::string& incident) const { Post("/mend/" + incident); }

  [[nodiscard]] int failed_requests() const { return failed_requests_; }

 private:
  void Post(const std::string& path) const;

  Scratch home_;
  std::string address_ = FreeAddress();
  Child jvm_;
  std::atomic<int> failed_requests_ = 0;
  std::vector<std::jthread> clients_;
};

// The VMs "kafka", which is a broker, and "kafka-clients".
class Kafka {
 public:
  explicit Kafka(const std::string& segments);

  // Returns once a record has gone from the producer to a consumer.
  void AwaitTraffic() { clients_.ReadUntil("ready\n"); }

 private:
  Scratch home_;
  std::string address_ = FreeAddress();
  Child broker_;
  Child clients_;
};

}  // namespace vmpulse::test

#endif  // VMPULSE_TESTS_INCIDENTS_SERVICES_H_
