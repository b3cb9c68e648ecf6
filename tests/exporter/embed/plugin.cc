// A plug-in that has its own static copy of the library, and adds that copy to the server.
#include <vmpulse/serve.h>

#include <vmpulse/vmpulse.hpp>

namespace {

[[gnu::constructor]] void OnLoad() {
  vmpulse::DeclareCounter("loads_total", "Loads.").With().Add();
  vmpulse_serve_this_copy();
}

}  // namespace
