// The routes that the exporter and the embedded server share.
#ifndef VMPULSE_HTTP_METRICS_ROUTE_H_
#define VMPULSE_HTTP_METRICS_ROUTE_H_

#include <functional>
#include <memory>
#include <mutex>

#include "exposition/writer.h"
#include "http/reply_limiter.h"
#include "http/server.h"

namespace vmpulse::http {

// Answers /metrics in the format and the encoding that were asked for. Thread-safe.
class MetricsRoute {
 public:
  // Appends the current exposition. It is called on many threads at once.
  using Scrape = std::function<void(const ExpositionRequest&, Buffer&)>;

  // `is_short_of_memory` tells whether there is room for the text of only one reply.
  explicit MetricsRoute(
      Scrape scrape, std::function<bool()> is_short_of_memory = [] { return false; });
  ~MetricsRoute();

  void Serve(const Exchange& exchange);

 private:
  struct Workspace;

  std::unique_ptr<Workspace> Borrow();
  void GiveBack(std::unique_ptr<Workspace> workspace, const ExpositionRequest& request);

  Scrape scrape_;
  std::function<bool()> is_short_of_memory_;

  // There are two limiters so that Prometheus, which asks for gzip, never waits behind uncompressed
  // replies, which are ten times as large. When memory is short, all requests share the first.
  ReplyLimiter plain_;
  ReplyLimiter gzipped_;

  std::mutex mutex_;
  std::unique_ptr<Workspace> spare_;
};

// Answers a request that matches no route, with 404 or 405.
void RefuseRequest(const Exchange& exchange);

}  // namespace vmpulse::http

#endif  // VMPULSE_HTTP_METRICS_ROUTE_H_
