// A VM that serves itself at $VMPULSE_LISTEN_ADDRESS until its input ends. Before that, it prints
// what a prometheus::Exposer would collect.
#include <prometheus/text_serializer.h>
#include <vmpulse/serve.h>

#include <iostream>
#include <vmpulse/collectable.hpp>
#include <vmpulse/vmpulse.hpp>

int main() {
  vmpulse::DeclareCounter("embed_calls_total", "Calls.", "kind").With("a").Add(42);
  vmpulse::DeclareHistogram("embed_size", "Sizes.", {1, 10}).With().Observe(7);
  prometheus::TextSerializer().Serialize(std::cout, vmpulse::MakeCollectable()->Collect());
  std::cout.flush();

  if (vmpulse_serve("127.0.0.1:0") != 0 || vmpulse_serve_port() == 0) return 1;
  vmpulse_serve_stop();
  if (vmpulse_serve_port() != 0 || vmpulse_serve_this_copy() != 0) return 2;
  if (vmpulse_serve(nullptr) != 0) return 3;
  std::cin.get();
}
