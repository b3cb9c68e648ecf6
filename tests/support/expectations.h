// Checks that several integration tests make.
#ifndef VMPULSE_TESTS_SUPPORT_EXPECTATIONS_H_
#define VMPULSE_TESTS_SUPPORT_EXPECTATIONS_H_

#include <gtest/gtest.h>
#include <unistd.h>

#include <cstdlib>
#include <fstream>
#include <string>

#include "support/child.h"
#include "support/paths.h"
#include "support/scratch.h"

// Skips the test if the machine lacks something that it needs. In CI, the test fails instead.
#define REQUIRE(condition, what)                         \
  if (!(condition)) {                                    \
    if (std::getenv("CI")) FAIL() << "needs " << (what); \
    GTEST_SKIP() << "needs " << (what);                  \
  }

#define REQUIRE_ROOT()                                                                       \
  REQUIRE(geteuid() == 0 && vmpulse::test::Execute({"unshare", "-mpf", "true"}).status == 0, \
          "root, with the right to make namespaces")

namespace vmpulse::test {

// Compares the text with a golden file. With VMPULSE_UPDATE_GOLDEN set, it rewrites the file first.
inline void ExpectMatchesFile(const std::string& text, const std::string& path) {
  if (std::getenv("VMPULSE_UPDATE_GOLDEN") != nullptr) std::ofstream(path) << text;
  EXPECT_EQ(text, Contents(path)) << "If the change is meant, set VMPULSE_UPDATE_GOLDEN=1.";
}

// promtool checks the syntax, and also the conventions for names and help.
inline void ExpectPromtoolAccepts(const std::string& text) {
  const Result result = Execute({PrometheusTool("promtool"), "check", "metrics"}, text);
  EXPECT_EQ(result.status, 0) << result.output << result.errors;
}

// Uses the parser of Prometheus' Python client, which is strict about OpenMetrics.
inline void ExpectValidOpenMetrics(const std::string& text) {
  const Result result = Execute({"/usr/bin/python3", "-c",
                                 "import sys; from prometheus_client.openmetrics.parser import "
                                 "text_string_to_metric_families "
                                 "as parse; assert list(parse(sys.stdin.buffer.read().decode()))"},
                                text);
  EXPECT_EQ(result.status, 0) << result.errors;
}

// Expects a figure of /proc/PID/status, such as VmRSS, to be under a limit. Under a sanitizer the
// figure means nothing, and is not checked.
inline void ExpectMebibytesUnder(const Child& child, const std::string& key, double limit) {
  if (IsSanitized()) return;
  EXPECT_LT(child.Mebibytes(key), limit) << key;
}

inline size_t Occurrences(const std::string& text, const std::string& part) {
  size_t count = 0;
  for (size_t at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) ++count;
  return count;
}

}  // namespace vmpulse::test

#endif  // VMPULSE_TESTS_SUPPORT_EXPECTATIONS_H_
