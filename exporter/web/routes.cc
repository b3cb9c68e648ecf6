#include "web/routes.h"

#include <string>

#include "web/health.h"
#include "web/html.h"
#include "web/landing_page.h"
#include "web/vm_page.h"

namespace vmpulse::web {

Routes::Routes(Scraper& scraper)
    : scraper_(scraper),
      metrics_(std::bind_front(&Scraper::Scrape, &scraper),
               std::bind_front(&Scraper::IsShortOfMemory, &scraper)) {}

bool Routes::RefuseIfStuck(const http::Exchange& exchange) const {
  if (!scraper_.IsStuck()) return false;
  exchange.CloseAfterwards();
  exchange.Respond(503, http::kPlainText, kStuckReply);
  return true;
}

void Routes::Handle(const http::Exchange& exchange) {
  const std::string_view path = exchange.IsRead() ? exchange.path() : "";
  if (path == "/metrics") {
    metrics_.Serve(exchange);
  } else if (path == "/") {
    ServeLandingPage(exchange);
  } else if (path == "/vm") {
    vm_.Serve(exchange);
  } else if (path == "/vm.js") {
    exchange.Respond(200, "text/javascript; charset=utf-8", kLiveScript);
  } else if (path == "/-/healthy") {
    exchange.Respond(200, http::kPlainText, kHealthyReply);
  } else if (path == "/-/ready") {
    exchange.Respond(200, http::kPlainText, "vmpulse is ready.\n");
  } else {
    http::RefuseRequest(exchange);
  }
}

void Routes::ServeLandingPage(const http::Exchange& exchange) {
  std::string page;
  scraper_.Inspect([&page](const Snapshot& snapshot, const std::vector<PathError>& errors) {
    page = LandingPage(snapshot, errors);
  });
  exchange.Respond(200, kHtml, page, {{"Content-Security-Policy", kContentPolicy}});
}

}  // namespace vmpulse::web
