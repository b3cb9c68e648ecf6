// A plug-in that counts with its own static copy of the library as soon as it is loaded.
#include <vmpulse/vmpulse.hpp>

namespace {

[[gnu::constructor]] void OnLoad() {
  vmpulse_init(nullptr);
  vmpulse::DeclareCounter("loads_total", "Loads.").With().Add();
}

}  // namespace
