#include "http/routes.h"

#include <string>

#include "http/landing_page.h"

namespace vmpulse::http {

Routes::Routes(Scraper& scraper)
    : scraper_(scraper), metrics_(std::bind_front(&Scraper::Scrape, &scraper)) {}

void Routes::Handle(const Exchange& exchange) {
  const std::string_view path = exchange.IsRead() ? exchange.path() : "";
  if (path == "/metrics") {
    metrics_.Serve(exchange);
  } else if (path == "/") {
    ServeLandingPage(exchange);
  } else if (path == "/-/healthy") {
    exchange.Respond(200, kPlainText, "vmpulse is healthy.\n");
  } else if (path == "/-/ready") {
    exchange.Respond(200, kPlainText, "vmpulse is ready.\n");
  } else {
    ServeOtherwise(exchange);
  }
}

void Routes::ServeLandingPage(const Exchange& exchange) {
  std::string page;
  scraper_.Inspect([&page](const Snapshot& snapshot, const std::vector<Problem>& problems) {
    page = LandingPage(snapshot, problems);
  });
  exchange.Respond(200, "text/html; charset=utf-8", page,
                   {{"Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'"}});
}

}  // namespace vmpulse::http
