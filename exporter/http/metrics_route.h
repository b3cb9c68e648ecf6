// The part of the routes that the exporter and a VM's own server share.
#ifndef VMPULSE_HTTP_METRICS_ROUTE_H_
#define VMPULSE_HTTP_METRICS_ROUTE_H_

#include <functional>
#include <memory>
#include <mutex>

#include "exposition/writer.h"
#include "http/outbox.h"
#include "http/server.h"

namespace vmpulse::http {

// Answers /metrics in the format and the encoding that were asked for. Thread-safe.
class MetricsRoute {
 public:
  // Appends the current exposition. It is called on many threads at once.
  using Scrape = std::function<void(const ExpositionRequest&, Buffer&)>;

  explicit MetricsRoute(Scrape scrape);
  ~MetricsRoute();

  void Serve(const Exchange& exchange);

 private:
  struct Workspace;

  std::unique_ptr<Workspace> Borrow();
  void GiveBack(std::unique_ptr<Workspace> workspace, const ExpositionRequest& request);

  Scrape scrape_;

  // Apart, so that Prometheus, which takes gzip, does not queue behind replies ten times as large.
  Outbox plain_;
  Outbox gzipped_;

  std::mutex mutex_;
  std::unique_ptr<Workspace> spare_;
};

// Refuses a request that no route takes.
void ServeOtherwise(const Exchange& exchange);

}  // namespace vmpulse::http

#endif  // VMPULSE_HTTP_METRICS_ROUTE_H_
