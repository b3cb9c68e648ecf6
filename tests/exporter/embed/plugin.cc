// A plug-in with its own static copy of the library, which it has served.
#include <vmpulse/serve.h>

#include <vmpulse/vmpulse.hpp>

namespace {

[[gnu::constructor]] void OnLoad() {
  vmpulse::DeclareCounter("loads_total", "Loads.").With().Add();
  vmpulse_serve_this_copy();
}

}  // namespace
