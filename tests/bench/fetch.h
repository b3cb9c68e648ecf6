// The benchmarks' scraper.
#ifndef VMPULSE_TESTS_BENCH_FETCH_H_
#define VMPULSE_TESTS_BENCH_FETCH_H_

#include <unistd.h>

#include <chrono>
#include <stdexcept>
#include <string_view>
#include <vector>

#include "support/child.h"
#include "support/connection.h"

namespace vmpulse::test {

enum class Encoding { kPlain, kGzip };

struct Fetched {
  double seconds;  // from before connecting to the last byte
  size_t bytes;
};

// Scrapes on a new connection, since real scrapes are too far apart to share one. Throws unless it
// gets 200.
inline Fetched Fetch(int port, Encoding encoding) {
  static std::vector<char> chunk(1 << 18);
  const auto start = std::chrono::steady_clock::now();
  const UniqueFd fd = AskForMetrics(port, encoding == Encoding::kGzip
                                              ? "Connection: close\r\nAccept-Encoding: gzip\r\n"
                                              : "Connection: close\r\n");
  constexpr std::string_view kSuccess = "HTTP/1.1 200";
  if (ReadFrom(fd.get(), kSuccess.size()) != kSuccess) throw std::runtime_error("a scrape failed");
  size_t bytes = kSuccess.size();
  for (ssize_t size = 0; (size = read(fd.get(), chunk.data(), chunk.size())) > 0;) {
    bytes += static_cast<size_t>(size);
  }
  return {std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count(), bytes};
}

// The CPU seconds that a server spends on a scrape, as the mean of as many as take it 0.1 s.
inline double CpuPerScrape(const Child& server, int port, Encoding encoding) {
  const double before = server.CpuSeconds();
  int scrapes = 0;
  for (; scrapes == 0 || server.CpuSeconds() - before < 0.1; ++scrapes) Fetch(port, encoding);
  return (server.CpuSeconds() - before) / scrapes;
}

}  // namespace vmpulse::test

#endif  // VMPULSE_TESTS_BENCH_FETCH_H_
