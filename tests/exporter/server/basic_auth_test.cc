// Passwords, and the headers of http_server_config.
#include <fmt/format.h>

#include <atomic>
#include <thread>

#include "exporter/server/secured.h"

namespace vmpulse::test {
namespace {

using testing::HasSubstr;

class BasicAuth : public Secured {
 protected:
  // The exporter's CPU time, which unlike the clock's does not depend on what else is running.
  double CostOf(const std::string& login, int status) {
    const double before = exporter_->CpuSeconds();
    EXPECT_EQ(StatusFor("", login), status) << login;
    return exporter_->CpuSeconds() - before;
  }
};

TEST_F(BasicAuth, EveryRouteAsksForThePassword) {
  Exporter& exporter = Start(UsersSection("ann", "one"));
  for (const char* path : {"/", "/metrics", "/-/healthy", "/-/ready", "/none"}) {
    const Reply reply = exporter.Get(path);
    EXPECT_EQ(reply.status, 401) << path;
    EXPECT_THAT(reply.headers, HasSubstr("WWW-Authenticate: Basic"));
  }
  EXPECT_EQ(HttpClient().Request(exporter.Url("/"), {}, "OPTIONS").status, 401);
  EXPECT_EQ(StatusFor("", "ann:one"), 200);
}

TEST_F(BasicAuth, OnlyTheWholePasswordOfThatUserWillDo) {
  const std::string longest(72, 'x');
  Exporter& exporter =
      Start(fmt::format("{}  bob: $2a{}\n  cy: $2b{}\n", UsersSection("ann", "one"),
                        Bcrypt("pä: ss").substr(3), Bcrypt(longest).substr(3)));
  for (const std::string& login : Command{"ann:one", "bob:pä: ss", "cy:" + longest})
    EXPECT_EQ(StatusFor("", login), 200) << login;
  for (const std::string& login : Command{"ann:", "ann:on", "ann:one ", "Ann:one", "bob:one", ":",
                                          "nobody:", "ann:" + std::string(5000, 'x')}) {
    EXPECT_EQ(StatusFor("", login), 401) << login;
  }
  EXPECT_EQ(exporter.Get("/", {"Authorization: basic YW5uOm9uZQ=="}).status, 200);
  // The last is "ann:one", a NUL and "x".
  for (const std::string value : {"Basic", "Basic =", "Basic A==", "Basic !", "Basic YW5u",
                                  "Bearer YW5uOm9uZQ==", "Basic YW5uOm9uZQB4"}) {
    EXPECT_EQ(exporter.Get("/", {"Authorization: " + value}).status, 401) << value;
  }
}

TEST_F(BasicAuth, APasswordIsHashedOnceAndFailuresCostTheSameForAnyName) {
  Start(UsersSection("costly", "one", 11) + "  cheap: " + Bcrypt("two", 4));
  const double first = CostOf("costly:one", 200);
  EXPECT_LT(CostOf("costly:one", 200), first / 4);
  for (const std::string user : {"costly", "cheap", "nobody"}) {
    EXPECT_THAT(CostOf(user + ":wrong", 401),
                testing::AllOf(testing::Gt(first / 2), testing::Lt(first * 2)))
        << user;
    EXPECT_LT(CostOf(user + ":wrong", 401), first / 4) << user;
  }
}

TEST_F(BasicAuth, WrongPasswordsInALoopKeepNoScraperOut) {
  Exporter& exporter = Start(UsersSection("known", "one", 10) + "  newcomer: " + Bcrypt("two", 10));
  ASSERT_EQ(StatusFor("", "known:one"), 200);
  std::atomic<int> guesses = 0;
  std::atomic<bool> overflowed = false;
  std::vector<std::jthread> guessers(80);  // more than the server has threads
  for (std::jthread& guesser : guessers) {
    guesser = std::jthread([&](const std::stop_token& stop) {
      while (!stop.stop_requested() && guesses < 20'000) {
        const int status = StatusFor("", fmt::format("known:{}", ++guesses));
        EXPECT_THAT(status, testing::AnyOf(401, 429));
        if (status == 429) overflowed = true;
      }
    });
  }
  ASSERT_TRUE(Eventually([&] { return overflowed.load(); }));
  for (int i = 0; i < 5; ++i) EXPECT_EQ(StatusFor("", "known:one"), 200);
  const Credentials newcomer = {.login = "newcomer:two", .source = "127.0.0.2"};
  EXPECT_EQ(HttpClient(newcomer).Request(exporter.Url("/metrics")).status, 200);
  ExpectMebibytesUnder(exporter, "VmHWM", 20);
  for (std::jthread& guesser : guessers) guesser.request_stop();
}

TEST_F(BasicAuth, ConfiguredHeadersAreOnEveryReplyAndReplaceTheBuiltInOnes) {
  Exporter& exporter = Start(UsersSection("ann", "one") + R"(http_server_config:
  http2: true
  headers:
    X-Content-Type-Options: nosniff
    X-XSS-Protection: ""
    Content-Security-Policy: |
      default-src 'self';
      img-src 'none'
)");
  for (const char* login : {"ann:one", "ann:wrong"}) {
    exporter.Use({.login = login});
    const std::string headers = exporter.Get("/").headers;
    EXPECT_THAT(headers,
                HasSubstr("Content-Security-Policy: default-src 'self'; img-src 'none'\r\n"));
    EXPECT_EQ(Occurrences(headers, "Content-Security-Policy"), 1);
    EXPECT_EQ(Occurrences(headers, "nosniff"), 1);
    EXPECT_EQ(Occurrences(headers, "X-XSS"), 0);
  }
}

}  // namespace
}  // namespace vmpulse::test
