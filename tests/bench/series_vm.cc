// series_vm vmpulse|exposer FAMILIES: a VM with that many families of 1,000 series. It makes them
// upon a line of input, so that its memory can be read before and after, and prints its port.
#include <prometheus/exposer.h>
#include <unistd.h>

#include <iostream>
#include <memory>
#include <optional>
#include <string>

#include "bench/series.h"

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  const vmpulse::test::Shape shape{std::stoi(argv[2]), 1000};
  std::string line;
  std::cout << std::unitbuf << "started\n";
  std::getline(std::cin, line);

  const auto registry = std::make_shared<prometheus::Registry>();
  std::optional<prometheus::Exposer> exposer;
  if (std::string(argv[1]) == "exposer") {
    // With the two labels that the exporter adds, so that the text is the same.
    FillRegistry(shape, *registry, {{"vm", "bench"}, {"pid", std::to_string(getpid())}});
    exposer.emplace("127.0.0.1:0").RegisterCollectable(registry);
  } else {
    if (vmpulse_init("bench") != 0) return 1;
    FillSegment(shape);
  }
  std::cout << (exposer ? exposer->GetListeningPorts().front() : 0) << "\n";
  std::getline(std::cin, line);
  return 0;
}
