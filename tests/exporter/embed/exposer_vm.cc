// A VM with an Exposer and a registry of its own. It prints its port and segment, and counts
// everything once for each line of input.
#include <prometheus/counter.h>
#include <prometheus/exposer.h>
#include <prometheus/registry.h>

#include <iostream>
#include <string>
#include <vmpulse/collectable.hpp>

#include "exporter/embed/workload.h"

int main() {
  const auto registry = std::make_shared<prometheus::Registry>();
  prometheus::BuildCounter().Name("own_total").Help("Own.").Register(*registry).Add({}).Increment();
  const auto counters = vmpulse::MakeCollectable();
  prometheus::Exposer exposer("127.0.0.1:0");  // last, so that it stops before those are destroyed
  exposer.RegisterCollectable(registry);
  exposer.RegisterCollectable(counters);

  const bool has_file = vmpulse_init("exposing") == 0;
  std::cout << std::unitbuf << exposer.GetListeningPorts().front() << "\n"
            << (has_file ? vmpulse_segment_path() : "") << "\n";
  for (std::string line; std::getline(std::cin, line);) {
    vmpulse::test::CountEverything();
    std::cout << "counted\n";
  }
}
