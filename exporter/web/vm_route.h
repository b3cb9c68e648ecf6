// Answers /vm, the page of one VM.
#ifndef VMPULSE_WEB_VM_ROUTE_H_
#define VMPULSE_WEB_VM_ROUTE_H_

#include <map>
#include <mutex>
#include <string>

#include "http/server.h"
#include "scrape/scraper.h"
#include "summary/history.h"

namespace vmpulse::web {

// A VM's history grows only by the requests for its page, so the exporter does no work for it while
// nobody looks. Thread-safe.
class VmRoute {
 public:
  explicit VmRoute(Scraper& scraper) : scraper_(scraper) {}

  void Serve(const http::Exchange& exchange);

 private:
  summary::Summary Follow(const summary::VmView& view);

  Scraper& scraper_;
  std::mutex mutex_;
  std::map<std::string, summary::History> histories_;  // By VmView::Key.
};

}  // namespace vmpulse::web

#endif  // VMPULSE_WEB_VM_ROUTE_H_
