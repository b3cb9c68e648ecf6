#include "http/metrics_route.h"

#include <libdeflate.h>

#include <new>
#include <utility>

#include "http/negotiation.h"

namespace vmpulse::http {

// One is kept between scrapes, because fresh pages cost more than filling them does.
struct MetricsRoute::Workspace {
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

MetricsRoute::MetricsRoute(Scrape scrape) : scrape_(std::move(scrape)) {}

MetricsRoute::~MetricsRoute() = default;

void MetricsRoute::Serve(const Exchange& exchange) {
  std::unique_ptr<Workspace> workspace;
  {
    const std::scoped_lock lock(mutex_);
    workspace = spare_ ? std::move(spare_) : std::make_unique<Workspace>();
  }

  const ExpositionRequest request{ChooseFormat(exchange.Header("Accept")),
                                  RequestedNames(exchange.query())};
  workspace->text.Truncate(0);
  scrape_(request, workspace->text);

  // Compressing and sending happen outside the scrape, so a slow client delays no other.
  std::vector<Exchange::Field> fields = {{"Vary", "Accept, Accept-Encoding"}};
  const bool gzip = AcceptsGzip(exchange.Header("Accept-Encoding"));
  if (gzip) fields.push_back({"Content-Encoding", "gzip"});
  exchange.Respond(200, ContentType(request.format),
                   gzip ? workspace->Gzip() : workspace->text.view(), std::move(fields));

  const std::scoped_lock lock(mutex_);
  if (!workspace->IsOversized() || !request.names.empty()) spare_ = std::move(workspace);
}

void ServeOtherwise(const Exchange& exchange) {
  if (exchange.IsRead()) {
    exchange.Respond(404, kPlainText, "Not found. The metrics are at /metrics.\n");
  } else {
    exchange.Respond(405, kPlainText, "Only GET and HEAD are allowed.\n", {{"Allow", "GET, HEAD"}});
  }
}

}  // namespace vmpulse::http
