#include "http/metrics_route.h"

#include <libdeflate.h>

#include <chrono>
#include <new>
#include <optional>
#include <string>
#include <utility>

#include "http/negotiation.h"

namespace vmpulse::http {
namespace {

constexpr ReplyLimiter::Limits kLimits{.capacity = size_t{8} << 20,
                                       .grace = std::chrono::seconds(2),
                                       .timeout = std::chrono::seconds(10)};

constexpr size_t kLeastGzipRoom = size_t{512} << 10;

}  // namespace

// The buffers for one reply. One workspace is kept between scrapes, because getting new pages from
// the kernel costs more than writing the reply into them.
struct MetricsRoute::Workspace {
  Buffer text;
  std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> compressor{
      nullptr, libdeflate_free_compressor};

  // Returns nothing if the result would be larger than about `limit`.
  std::optional<Buffer> Gzip(size_t limit) {
    if (!compressor) compressor.reset(libdeflate_alloc_compressor(1));  // the fastest level
    if (!compressor) throw std::bad_alloc();
    // A large scrape shrinks to about a tenth, and there may be no memory for the worst case.
    for (size_t room = kLeastGzipRoom + text.size() / 8;; room *= 2) {
      Buffer compressed;
      char* out = compressed.Reserve(room);
      const size_t size =
          libdeflate_gzip_compress(compressor.get(), text.view().data(), text.size(), out, room);
      compressed.Commit(out + size);
      if (size > 0) return compressed;
      if (room >= limit) return std::nullopt;
    }
  }

  // Whether the buffer is far larger than the last reply, as it is after large VMs have ended.
  [[nodiscard]] bool IsOversized() const { return text.capacity() > 4 * text.size() + (1 << 20); }
};

MetricsRoute::MetricsRoute(Scrape scrape, std::function<bool()> is_short_of_memory)
    : scrape_(std::move(scrape)),
      is_short_of_memory_(std::move(is_short_of_memory)),
      plain_(kLimits),
      gzipped_(kLimits) {}

MetricsRoute::~MetricsRoute() = default;

void MetricsRoute::Serve(const Exchange& exchange) {
  const std::string accept = exchange.Header("Accept");
  const ExpositionRequest request{ChooseFormat(accept), ParameterValues(exchange.query(), "name[]"),
                                  ParameterValues(exchange.query(), "vm")};
  bool gzip = AcceptsGzip(exchange.Header("Accept-Encoding"));
  std::unique_ptr<Workspace> workspace;
  std::string compressed;
  const auto make = [&] {
    workspace = Borrow();
    scrape_(request, workspace->text);
    const size_t size = workspace->text.size();
    if (!gzip) return size;
    // If memory is short, a text that hardly shrinks is sent as it is.
    const std::optional<Buffer> result =
        workspace->Gzip(is_short_of_memory_() ? size / 4 : SIZE_MAX);
    gzip = result.has_value();
    if (!gzip) return size;
    GiveBack(std::move(workspace), request);
    compressed = result->view();  // The copy has no room to spare.
    return compressed.size();
  };
  // This must free the reply before it returns, because the limiter then stops counting its memory.
  const auto send = [&] {
    std::vector<Exchange::Field> fields = {{"Vary", "Accept, Accept-Encoding"}};
    if (gzip) fields.push_back({"Content-Encoding", "gzip"});
    const std::string body = std::move(compressed);
    exchange.Respond(200, ChooseContentType(request.format, accept),
                     gzip ? body : workspace->text.view(), std::move(fields));
    if (!gzip) GiveBack(std::move(workspace), request);
  };
  ReplyLimiter& limiter = gzip && !is_short_of_memory_() ? gzipped_ : plain_;
  if (!limiter.Deliver(make, send, [&exchange] { exchange.CutOff(); })) {
    exchange.Respond(503, kPlainText, "Too many clients are waiting for the metrics.\n");
  }
}

std::unique_ptr<MetricsRoute::Workspace> MetricsRoute::Borrow() {
  const std::scoped_lock lock(mutex_);
  if (!spare_) return std::make_unique<Workspace>();
  spare_->text.Truncate(0);
  return std::move(spare_);
}

void MetricsRoute::GiveBack(std::unique_ptr<Workspace> workspace,
                            const ExpositionRequest& request) {
  if (is_short_of_memory_()) return;  // The next scrape may need the room to read the files.
  const std::scoped_lock lock(mutex_);
  if (!workspace->IsOversized() || !request.IsForAll()) spare_ = std::move(workspace);
}

void RefuseRequest(const Exchange& exchange) {
  if (exchange.IsRead()) {
    exchange.Respond(404, kPlainText, "Not found. The metrics are at /metrics.\n");
  } else {
    exchange.Respond(405, kPlainText, "Only GET and HEAD are allowed.\n", {{"Allow", "GET, HEAD"}});
  }
}

}  // namespace vmpulse::http
