// The exporter's HTTP server, inside a VM's process.
#ifndef VMPULSE_EMBED_OWN_SERVER_H_
#define VMPULSE_EMBED_OWN_SERVER_H_

#include <cstdint>
#include <optional>

#include "embed/own_vm.h"
#include "http/metrics_route.h"

namespace vmpulse::embed {

// Serves from construction to destruction. A process may have one at a time.
class OwnServer {
 public:
  // Throws http::StartError.
  OwnServer(OwnVm& vm, const ListenAddress& address);

  [[nodiscard]] uint16_t port() const { return server_->addresses().front().port; }

 private:
  void Handle(const http::Exchange& exchange);

  http::MetricsRoute metrics_;
  std::optional<http::Server> server_;
};

}  // namespace vmpulse::embed

#endif  // VMPULSE_EMBED_OWN_SERVER_H_
