// What each path answers.
#ifndef VMPULSE_HTTP_ROUTES_H_
#define VMPULSE_HTTP_ROUTES_H_

#include <memory>
#include <mutex>

#include "http/server.h"
#include "scrape/scraper.h"

namespace vmpulse::http {

// Thread-safe.
class Routes {
 public:
  explicit Routes(Scraper& scraper);
  ~Routes();

  void Handle(const Exchange& exchange);

 private:
  struct Workspace;

  void ServeMetrics(const Exchange& exchange);
  void ServeLandingPage(const Exchange& exchange);

  Scraper& scraper_;
  std::mutex mutex_;
  std::unique_ptr<Workspace> spare_;
};

}  // namespace vmpulse::http

#endif  // VMPULSE_HTTP_ROUTES_H_
