#include "mbeans/side_by_side.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <stdexcept>

namespace vmpulse::test {
namespace {

constexpr int kMaxAttempts = 30;

// jmx_exporter answers with 200 after these two failures, and only logs them.
std::string FailureOf(const Reply& reply, const std::string& log) {
  std::string failure;
  if (RE2::PartialMatch(log, "((?:Configuration reload|JMX scrape) failed.*)", &failure)) {
    return failure;
  }
  if (reply.status == 200) return "";
  RE2::PartialMatch(reply.body, "(.*Exception: .*)", &failure);
  return fmt::format("HTTP status {} {}", reply.status, failure);
}

int DroppedSeries(const std::string& scrape) {
  static const RE2 series(R"(\nvmpulse_(?:agent_mbean|vm|exporter)_dropped_series\{.*\} (\d+))");
  int sum = 0;
  re2::StringPiece rest = scrape;
  for (int count = 0; RE2::FindAndConsume(&rest, series, &count);) sum += count;
  return sum;
}

}  // namespace

SideBySide::SideBySide(const Program& program, std::chrono::milliseconds interval)
    : Host(program,
           {"--add-opens=java.management/com.sun.jmx.mbeanserver=ALL-UNNAMED",
            "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"},
           fmt::format("mbeans_interval={}ms", interval.count())),
      interval_(interval) {
  Do({"StillServer", "install"});
}

Reply SideBySide::ScrapeTheirs(Release release) {
  return HttpClient().Request("http://" + AddressOf(release) + "/metrics");
}

bool SideBySide::SetRules(Release release, const std::string& text) {
  if (!built_in_.contains(release)) {
    built_in_[release] = ReadTheirs(ScrapeTheirs(release).body);
    built_in_[release]["jvm_memory_pool_allocated_bytes_total"] = {};  // appears after the first GC
  }
  SetTheirRules(release, text);
  return SetOurRules(text);
}

Comparison SideBySide::CompareHeld(Release release, std::chrono::seconds patience) {
  const size_t logged = jvm().Errors().size();
  AwaitPoll(interval_ / 4);  // This poll may have begun too early.
  Comparison result;
  const auto read_ours = [&] {
    const std::string scrape = AwaitPoll(interval_ / 4);
    result.ours = ReadOurs(scrape);
    result.dropped = DroppedSeries(scrape);
  };
  read_ours();

  const Reply reply = ScrapeTheirs(release);
  result.their_failure = FailureOf(reply, jvm().Errors().substr(logged));
  ScrapedFamilies theirs;
  try {
    if (result.their_failure.empty()) theirs = ReadTheirs(reply.body, built_in_.at(release));
  } catch (const std::runtime_error& error) {
    result.their_failure = error.what();
  }
  if (!result.their_failure.empty()) return result;

  const auto deadline = std::chrono::steady_clock::now() + patience;
  while (!(result.differences = Differences(result.ours, theirs)).empty() &&
         std::chrono::steady_clock::now() < deadline) {
    read_ours();
  }
  return result;
}

Comparison SideBySide::Compare(Release release, std::chrono::seconds patience) {
  for (int attempt = 0; attempt < kMaxAttempts; ++attempt) {
    Do({"StillServer", "hold"});
    Comparison result = CompareHeld(release, patience);
    if (Do({"StillServer", "release"}).find("<changes> 0\n") != std::string::npos) return result;
  }
  throw std::runtime_error("beans came or went during every attempt to compare");
}

std::string FirstLines(const std::vector<std::string>& lines, size_t count) {
  std::string text;
  for (size_t i = 0; i < std::min(count, lines.size()); ++i) text += "  " + lines[i] + "\n";
  if (lines.size() > count) text += fmt::format("  and {} more\n", lines.size() - count);
  return text;
}

}  // namespace vmpulse::test
