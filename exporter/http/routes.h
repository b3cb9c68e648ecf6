// What each path answers.
#ifndef VMPULSE_HTTP_ROUTES_H_
#define VMPULSE_HTTP_ROUTES_H_

#include "http/metrics_route.h"
#include "http/server.h"
#include "scrape/scraper.h"

namespace vmpulse::http {

// Thread-safe.
class Routes {
 public:
  explicit Routes(Scraper& scraper);

  void Handle(const Exchange& exchange);

 private:
  void ServeLandingPage(const Exchange& exchange);

  Scraper& scraper_;
  MetricsRoute metrics_;
};

}  // namespace vmpulse::http

#endif  // VMPULSE_HTTP_ROUTES_H_
