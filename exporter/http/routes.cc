#include "http/routes.h"

#include <libdeflate.h>

#include <new>
#include <string>
#include <utility>

#include "exposition/buffer.h"
#include "http/landing_page.h"
#include "http/negotiation.h"

namespace vmpulse::http {

// One is kept between scrapes, because fresh pages cost more than filling them does.
struct Routes::Workspace {
  Buffer text;
  Buffer compressed;
  std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> compressor{
      nullptr, libdeflate_free_compressor};

  std::string_view Gzip() {
    if (!compressor) compressor.reset(libdeflate_alloc_compressor(1));  // the fastest level
    if (!compressor) throw std::bad_alloc();
    const size_t room = libdeflate_gzip_compress_bound(compressor.get(), text.size());
    char* out = compressed.Reserve(room);
    return {out,
            libdeflate_gzip_compress(compressor.get(), text.view().data(), text.size(), out, room)};
  }

  // True once the VMs that needed this much have gone.
  [[nodiscard]] bool IsOversized() const { return text.capacity() > 4 * text.size() + (1 << 20); }
};

Routes::Routes(Scraper& scraper) : scraper_(scraper) {}

Routes::~Routes() = default;

void Routes::Handle(const Exchange& exchange) {
  const std::string_view path = exchange.path();
  if (exchange.method() != "GET" && exchange.method() != "HEAD") {
    exchange.Respond(405, kPlainText, "Only GET and HEAD are allowed.\n", {{"Allow", "GET, HEAD"}});
  } else if (path == "/metrics") {
    ServeMetrics(exchange);
  } else if (path == "/") {
    ServeLandingPage(exchange);
  } else if (path == "/-/healthy") {
    exchange.Respond(200, kPlainText, "vmpulse is healthy.\n");
  } else if (path == "/-/ready") {
    exchange.Respond(200, kPlainText, "vmpulse is ready.\n");
  } else {
    exchange.Respond(404, kPlainText, "Not found. The metrics are at /metrics.\n");
  }
}

void Routes::ServeMetrics(const Exchange& exchange) {
  std::unique_ptr<Workspace> workspace;
  {
    const std::scoped_lock lock(mutex_);
    workspace = spare_ ? std::move(spare_) : std::make_unique<Workspace>();
  }

  const ExpositionRequest request{ChooseFormat(exchange.Header("Accept")),
                                  RequestedNames(exchange.query())};
  workspace->text.Truncate(0);
  scraper_.Scrape(request, workspace->text);

  // Compressing and sending happen outside the scraper, so a slow client delays no other.
  std::vector<Exchange::Field> fields = {{"Vary", "Accept, Accept-Encoding"}};
  const bool gzip = AcceptsGzip(exchange.Header("Accept-Encoding"));
  if (gzip) fields.push_back({"Content-Encoding", "gzip"});
  exchange.Respond(200, ContentType(request.format),
                   gzip ? workspace->Gzip() : workspace->text.view(), std::move(fields));

  const std::scoped_lock lock(mutex_);
  if (!workspace->IsOversized() || !request.names.empty()) spare_ = std::move(workspace);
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
