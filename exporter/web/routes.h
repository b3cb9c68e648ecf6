// What each path answers.
#ifndef VMPULSE_WEB_ROUTES_H_
#define VMPULSE_WEB_ROUTES_H_

#include "http/metrics_route.h"
#include "http/server.h"
#include "scrape/scraper.h"
#include "web/vm_route.h"

namespace vmpulse::web {

// Thread-safe.
class Routes {
 public:
  explicit Routes(Scraper& scraper);

  // While a scrape is stuck, answers any request with 503 and returns true. Call it before asking
  // for a password, because check-health has none.
  [[nodiscard]] bool RefuseIfStuck(const http::Exchange& exchange) const;

  void Handle(const http::Exchange& exchange);

 private:
  void ServeLandingPage(const http::Exchange& exchange);

  Scraper& scraper_;
  http::MetricsRoute metrics_;
  VmRoute vm_{scraper_};
};

}  // namespace vmpulse::web

#endif  // VMPULSE_WEB_ROUTES_H_
