// The real binary beside prometheus-cpp's Exposer, serving the same series over HTTP.
#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <map>
#include <stdexcept>
#include <string>
#include <vector>

#include "bench/fetch.h"
#include "bench/verdict.h"
#include "common/text.h"
#include "support/exporter.h"
#include "support/paths.h"
#include "support/scratch.h"

namespace vmpulse::test {
namespace {

constexpr int kRounds = 10;

class SeriesVm : public Child {
 public:
  SeriesVm(const std::string& kind, int families, const Scratch& segments)
      : Child(Command{"env", "VMPULSE_DIR=" + segments.path(), BuildPath("bin/series_vm"), kind,
                      std::to_string(families)}) {
    ReadUntil("started\n");
    empty_ = Mebibytes("VmRSS");
    Send("");
    port_ = std::stoi(ReadUntil("\n"));
  }

  [[nodiscard]] int port() const { return port_; }
  [[nodiscard]] double AddedMebibytes() const { return Mebibytes("VmHWM") - empty_; }

 private:
  double empty_ = 0;
  int port_ = 0;
};

// One value for each round.
struct Costs {
  std::vector<double> ours;
  std::vector<double> theirs;
};

struct Results {
  std::map<Encoding, Costs> seconds;
  std::map<Encoding, std::pair<size_t, size_t>> bytes;
  Costs mebibytes;
  std::vector<double> exporter_mebibytes;
};

void RequireAllSeries(const std::string& url, int families) {
  const std::string text = HttpClient().Request(url).body;
  const auto count = std::ranges::count_if(
      Split(text, "\n"), [](std::string_view line) { return line.starts_with("bench_"); });
  if (count != int64_t{families} * 1000) throw std::runtime_error(url + " lacks series");
}

// New processes for each round, so that the confidence interval covers differences in memory
// layout.
void RunRound(int families, bool checks, Results& results) {
  const Scratch segments("/dev/shm");
  const SeriesVm vm("vmpulse", families, segments);
  const SeriesVm peer("exposer", families, segments);
  const Exporter exporter(Searching(segments.path(), segments.path()));
  const int port = PortOf(exporter.address());
  if (checks) {
    RequireAllSeries(exporter.Url("/metrics"), families);
    RequireAllSeries(fmt::format("http://127.0.0.1:{}/metrics", peer.port()), families);
  }
  for (const Encoding encoding : {Encoding::kPlain, Encoding::kGzip}) {
    // The Exposer has two threads, each with a heap that its first scrape must grow.
    for (int i = 0; i < 2; ++i) {
      results.bytes[encoding] = {Fetch(port, encoding).bytes, Fetch(peer.port(), encoding).bytes};
    }
    results.seconds[encoding].ours.push_back(CpuPerScrape(exporter, port, encoding));
    results.seconds[encoding].theirs.push_back(CpuPerScrape(peer, peer.port(), encoding));
  }
  results.exporter_mebibytes.push_back(exporter.Mebibytes("VmHWM"));
  results.mebibytes.ours.push_back(exporter.Mebibytes("VmHWM") + vm.AddedMebibytes());
  results.mebibytes.theirs.push_back(peer.AddedMebibytes());
}

void Print(const Results& results) {
  for (const auto& [encoding, costs] : results.seconds) {
    const bool is_plain = encoding == Encoding::kPlain;
    const auto [our_bytes, their_bytes] = results.bytes.at(encoding);
    fmt::print("  {}, {} kB against {}: {:.2f} ms of CPU against {:.1f}, less by {}\n",
               is_plain ? "plain" : "gzip", our_bytes / 1000, their_bytes / 1000,
               Median(costs.ours) * 1e3, Median(costs.theirs) * 1e3,
               AtLeast(Ratio(costs.theirs, costs.ours), is_plain ? 40 : 8));
  }
  const Costs& memory = results.mebibytes;
  fmt::print("  {:.1f} MiB at the peak, {:.1f} of them the exporter's, against {:.1f}: {}\n",
             Median(memory.ours), Median(results.exporter_mebibytes), Median(memory.theirs),
             AtMost(Ratio(memory.ours, memory.theirs), 0.25));
}

void PrintGrowth(const Results& from, const Results& to) {
  for (const auto& [encoding, costs] : to.seconds) {
    fmt::print("  {} CPU grew by {}\n", encoding == Encoding::kPlain ? "plain" : "gzip",
               AtMost(Ratio(costs.ours, from.seconds.at(encoding).ours), kLinear));
  }
  fmt::print("  memory grew by {}\n",
             AtMost(Ratio(to.mebibytes.ours, from.mebibytes.ours), kLinear));
}

void Run() {
  setlinebuf(stdout);
  std::map<int, Results> by_families = {{1, {}}, {10, {}}, {100, {}}};
  for (int round = 0; round < kRounds; ++round) {
    for (auto& [families, results] : by_families) RunRound(families, round == 0, results);
  }
  for (const auto& [families, results] : by_families) {
    fmt::print("A scrape of {},000 series over HTTP, against prometheus-cpp's Exposer\n", families);
    Print(results);
    if (families > 1) PrintGrowth(by_families.at(families / 10), results);
  }
}

}  // namespace
}  // namespace vmpulse::test

int main() { vmpulse::test::Run(); }
