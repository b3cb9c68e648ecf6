// The program behind scripts/compare-mbeans.
#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <filesystem>
#include <stdexcept>

#include "mbeans/side_by_side.h"

namespace vmpulse::test {
namespace {

constexpr const char* kUsage =
    "usage: scripts/compare-mbeans [--program kafka|tomcat|zookeeper|cassandra] "
    "[--against 1.0.1|1.6.0] FOLDER|FILE...";

struct Request {
  std::string program = "kafka";
  std::string release = "1.0.1";
  std::vector<std::string> files;
};

std::vector<std::string> RuleFilesAt(const std::string& path) {
  if (std::filesystem::is_regular_file(path)) return {path};
  if (!std::filesystem::is_directory(path))
    throw std::runtime_error(path + " is no file or folder");
  std::vector<std::string> files;
  for (const auto& entry : std::filesystem::directory_iterator(path)) {
    const std::string extension = entry.path().extension();
    if (extension == ".yml" || extension == ".yaml") files.push_back(entry.path());
  }
  if (files.empty()) throw std::runtime_error(path + " has no .yml or .yaml file");
  std::ranges::sort(files);
  return files;
}

Request ReadRequest(const Command& words) {
  Request request;
  for (size_t i = 0; i < words.size(); ++i) {
    const bool has_next = i + 1 < words.size();
    if (words[i] == "--program" && has_next) {
      request.program = words[++i];
    } else if (words[i] == "--against" && has_next) {
      request.release = words[++i];
    } else if (words[i].starts_with("-")) {
      throw std::runtime_error(kUsage);
    } else {
      request.files = request.files + RuleFilesAt(words[i]);
    }
  }
  if (request.files.empty() || !Programs().contains(request.program) ||
      (request.release != "1.0.1" && request.release != "1.6.0")) {
    throw std::runtime_error(kUsage);
  }
  return request;
}

std::string AgentMessages(const std::string& log) {
  std::vector<std::string> messages;
  re2::StringPiece rest = log;
  for (std::string line; RE2::FindAndConsume(&rest, "(?m)^vmpulse: (.*)", &line);) {
    messages.push_back(line);
  }
  return FirstLines(messages);
}

// Prints the result, and returns whether the two agree.
bool CompareFile(SideBySide& both, Release release, const std::string& file) {
  const size_t logged = both.jvm().Errors().size();
  // This key changes no series, but jmx_exporter would refuse to be scraped for that long.
  std::string rules = Contents(file);
  RE2::Replace(&rules, "(?m)^startDelaySeconds *:", "#");
  if (!both.SetRules(release, rules)) {
    fmt::print("{}: vmpulse refuses it\n{}", file,
               AgentMessages(both.jvm().Errors().substr(logged)));
    return false;
  }
  const Comparison result = both.Compare(release);
  fmt::print("{}: {} series in {} families, ", file, CountSeries(result.ours), result.ours.size());
  if (result.dropped > 0) fmt::print("{} dropped, ", result.dropped);
  if (!result.their_failure.empty()) {
    fmt::print("but jmx_exporter fails: {:?}\n", result.their_failure);
  } else if (result.differences.empty()) {
    fmt::print("no difference\n");
  } else {
    fmt::print("differences: {}\n{}", result.differences.size(), FirstLines(result.differences));
  }
  return result.their_failure.empty() && result.differences.empty();
}

int CompareAll(const Request& request) {
  SideBySide both(Programs().at(request.program), std::chrono::milliseconds(500));
  const Release release = request.release == "1.0.1" ? Release::k101 : Release::k160;
  int status = 0;
  for (const std::string& file : request.files) {
    if (!CompareFile(both, release, file)) status = 1;
    std::fflush(stdout);
  }
  return status;
}

}  // namespace
}  // namespace vmpulse::test

int main(int argc, char** argv) {
  try {
    return vmpulse::test::CompareAll(vmpulse::test::ReadRequest({argv + 1, argv + argc}));
  } catch (const std::exception& error) {
    fmt::print(stderr, "error: {}\n", error.what());
    return 2;
  }
}
