#include <prometheus/exposer.h>

#include <iostream>
#include <string>
#include <vmpulse/collectable.hpp>
#include <vmpulse/vmpulse.hpp>

int main(int argc, char** argv) {
  prometheus::Exposer exposer(argc > 1 ? argv[1] : "127.0.0.1:8080");
  const auto counters = vmpulse::MakeCollectable();  // an Exposer holds only a weak pointer
  exposer.RegisterCollectable(counters);
  std::cerr << "serving on port " << exposer.GetListeningPorts().front() << "\n";

  const vmpulse::Counter lines = vmpulse::DeclareCounter("myvm_lines_total", "Lines read.").With();
  for (std::string line; std::getline(std::cin, line);) lines.Add();
}
