// Clients that misbehave. Meanwhile a normal scrape succeeds within Prometheus' default timeout,
// and afterwards the exporter's descriptors and memory are back where they were.
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <poll.h>

#include <array>
#include <atomic>
#include <filesystem>
#include <optional>
#include <random>
#include <thread>
#include <vector>

#include "support/connection.h"
#include "support/expectations.h"
#include "support/exporter.h"
#include "support/pki.h"
#include "support/segments/hand_made_segment.h"

namespace vmpulse::test {
namespace {

using testing::EndsWith;
using testing::HasSubstr;

constexpr uint32_t kSeries = 60'000;
constexpr const char* kGzip = "Accept-Encoding: gzip\r\n";

// About 10 MB of text, far more than a socket's buffers take, and half of that with gzip.
std::string LargeSegment() {
  std::mt19937_64 random(1);
  HandMadeSegment segment;
  segment.Family(HandMadeSegment::kCounter, "calls_total", {"id"});
  for (uint32_t i = 0; i < kSeries; ++i) {
    std::string id;
    while (id.size() < 128) id += fmt::format("{:016x}", random());
    segment.Series(0, i, {id});
  }
  return segment.Cells(0, std::vector<uint64_t>(kSeries, 1)).bytes();
}

bool HasAnswer(const UniqueFd& connection) {
  pollfd answer{connection.get(), POLLIN, 0};
  return poll(&answer, 1, 0) == 1;
}

class BadClients : public testing::Test {
 protected:
  void Start(const Command& flags = {}) {
    folder_.Write("a.vmpulse", LargeSegment());
    exporter_.emplace(Searching(folder_.path(), folder_.path()) + flags);
    descriptors_ = CountDescriptors();
    ExpectNormalScrapesSucceed();
    mebibytes_ = exporter_->Mebibytes("VmRSS");
  }

  void ExpectNormalScrapesSucceed() {
    const Command curl = {"curl",       "--silent", "--show-error", "--fail", "--noproxy", "*",
                          "--max-time", "10",       "--user",       login_,   Url()};
    for (const char* encoding : {"--compressed", "--no-compressed"}) {
      const Result result = Execute(curl + Command{encoding});
      ASSERT_EQ(result.status, 0) << result.errors;
      EXPECT_THAT(result.output, HasSubstr("\nvmpulse_vm_up{"));
      EXPECT_GT(std::ranges::count(result.output, '\n'), kSeries);
    }
  }

  // The extra memory is for the stack and the request buffer of each thread that has now been used.
  void ExpectRecovery() {
    EXPECT_TRUE(Eventually([this] { return CountDescriptors() == descriptors_; }));
    ExpectNormalScrapesSucceed();
    ExpectMebibytesUnder(*exporter_, "VmRSS", mebibytes_ + 3);
  }

  [[nodiscard]] ptrdiff_t CountDescriptors() const {
    using Entries = std::filesystem::directory_iterator;
    return std::distance(Entries(fmt::format("/proc/{}/fd", exporter_->pid())), Entries());
  }
  [[nodiscard]] std::string Url() const { return exporter_->Url("/metrics"); }
  [[nodiscard]] int port() const { return PortOf(exporter_->address()); }

  Scratch folder_;
  std::optional<Exporter> exporter_;
  std::string login_ = "known:one";
  ptrdiff_t descriptors_ = 0;
  double mebibytes_ = 0;
};

TEST_F(BadClients, FiftyThatSayNothingOrHalfARequestAreHungUpOn) {
  Start();
  std::array<UniqueFd, 50> idle;
  for (size_t i = 0; i < idle.size(); ++i) {
    idle[i] = Connect(port());
    if (i % 2 == 0) WriteTo(idle[i].get(), "GET /metrics HTTP/1.1\r\nHo");
  }
  ExpectNormalScrapesSucceed();
  ExpectRecovery();  // although the clients have not closed their sockets
}

TEST_F(BadClients, FiftyThatReadNothingHoldOnlyAFewRepliesInMemory) {
  Start();
  std::array<UniqueFd, 50> stalled;
  for (size_t i = 0; i < stalled.size(); ++i) {
    stalled[i] = AskForMetrics(port(), i % 2 == 0 ? kGzip : "");
  }
  ASSERT_TRUE(Eventually([&] { return std::ranges::count_if(stalled, HasAnswer) >= 2; }));
  ExpectNormalScrapesSucceed();
  ExpectRecovery();
  ExpectMebibytesUnder(*exporter_, "VmHWM", mebibytes_ + 40);  // all the replies would take 390

  // Each has the start of a reply that is plainly incomplete, or a refusal, or was reset.
  int refused = 0;
  for (const UniqueFd& connection : stalled) {
    const std::string reply = ReadFrom(connection.get(), 1 << 30).value_or("");
    EXPECT_THAT(reply, testing::Not(HasSubstr("\nvmpulse_vm_up{")));
    if (reply.starts_with("HTTP/1.1 503")) ++refused;
  }
  EXPECT_GT(refused, 0);
}

TEST_F(BadClients, ThoseThatKeepReadingALittleMakeWay) {
  Start();
  std::array<UniqueFd, 20> slow;
  for (UniqueFd& connection : slow) connection = AskForMetrics(port());
  {
    // The clients read often enough that no write to them times out: some 200 kB a second.
    const std::jthread reader([&slow](const std::stop_token& stop) {
      for (std::array<char, 1000> sip{}; !stop.stop_requested();) {
        for (const UniqueFd& fd : slow) recv(fd.get(), sip.data(), sip.size(), MSG_DONTWAIT);
        std::this_thread::sleep_for(std::chrono::milliseconds(5));
      }
    });
    ExpectNormalScrapesSucceed();
  }
  slow = {};
  ExpectRecovery();
}

TEST_F(BadClients, OneThatPausesWhileNobodyWaitsGetsItsWholeReply) {
  Start();
  const UniqueFd connection = AskForMetrics(port(), "Connection: close\r\n");
  ASSERT_TRUE(Eventually([&] { return HasAnswer(connection); }));
  // The end of an idle connection shows that the server's timeout has passed, here twice.
  for (int i = 0; i < 2; ++i) ReadFrom(Connect(port()).get(), 1000);
  const std::string reply = ReadFrom(connection.get(), 1 << 30).value_or("");
  EXPECT_EQ(Samples(reply.substr(reply.find("\r\n\r\n") + 4)).Sum("calls_total"), kSeries);
}

TEST_F(BadClients, ThoseThatHangUpBeforeOrInTheMiddleOfAReplyLeaveNothingBehind) {
  Start();
  // Twelve cover every case. The repeats are to show growth in memory, and are slow under a
  // sanitizer.
  const size_t clients = IsSanitized() ? 12 : 60;
  for (size_t i = 0; i < clients; ++i) {
    const UniqueFd connection = AskForMetrics(port(), i % 4 == 0 ? kGzip : "");
    const size_t wanted = i % 3 * 500'000;
    ASSERT_EQ(ReadFrom(connection.get(), wanted).value_or("").size(), wanted);
  }
  ExpectNormalScrapesSucceed();
  ExpectRecovery();
}

TEST_F(BadClients, OversizedHeadersAreRefused) {
  Start();
  const auto header = [](size_t size) { return "X-Padding: " + std::string(size, 'x'); };
  EXPECT_EQ(exporter_->Get("/-/ready", {header(16'000)}).status, 200);
  for (int i = 0; i < 100; ++i) {
    const UniqueFd connection = AskForMetrics(port(), header(17'000) + "\r\n");
    ASSERT_THAT(ReadFrom(connection.get(), 12).value_or(""), EndsWith(" 400"));
  }
  const UniqueFd endless = Connect(port());
  EXPECT_FALSE(WriteTo(endless.get(), "GET / HTTP/1.1\r\n" + header(100'000'000)));
  ExpectRecovery();
}

TEST_F(BadClients, WrongPasswordsInALoopAreAllRefused) {
  const Scratch etc;
  Start({"--web.config.file", etc.Write("web.yml", UsersSection("known", "one"))});
  std::atomic<int> guesses = 0;
  {
    std::array<std::jthread, 20> guessers;
    for (std::jthread& guesser : guessers) {
      guesser = std::jthread([&](const std::stop_token& stop) {
        while (!stop.stop_requested() && guesses < 20'000) {
          HttpClient client({.login = fmt::format("known:{}", ++guesses)});
          EXPECT_THAT(client.Request(Url()).status, testing::AnyOf(401, 429));
        }
      });
    }
    ASSERT_TRUE(Eventually([&] { return guesses > 1000; }));
    ExpectNormalScrapesSucceed();
  }
  ExpectRecovery();
}

class IdleClients : public testing::Test {
 protected:
  void ExpectScrapeWithinTimeout() const {
    EXPECT_THAT(OutputOf({"curl", "--silent", "--show-error", "--fail", "--noproxy", "*",
                          "--max-time", "10", exporter_.Url("/metrics")}),
                HasSubstr("\nvmpulse_exporter_scrapes_total 1\n"));
  }

  Scratch folder_;
  Exporter exporter_{Searching(folder_.path(), folder_.path())};
};

// Each client asks again before the server would close its connection for being idle.
TEST_F(IdleClients, TwoHundredThatPollOverKeepAliveAreAllAnsweredAndLeaveThreadsForScrapes) {
  std::array<HttpClient, 200> clients;
  for (int round = 0; round < 3; ++round) {
    int kept_alive = 0;
    for (HttpClient& client : clients) {
      const Reply reply = client.Request(exporter_.Url("/-/healthy"));
      ASSERT_EQ(reply.status, 200);
      kept_alive += reply.reused_connection ? 1 : 0;
    }
    EXPECT_LE(kept_alive, 32);
  }
  ExpectScrapeWithinTimeout();
}

TEST_F(IdleClients, SixtyFourThatKeepAskingDoNotKeepAScrapeWaiting) {
  std::atomic<size_t> answered = 0;
  std::array<std::jthread, 64> clients;
  for (std::jthread& client : clients) {
    client = std::jthread([&](const std::stop_token& stop) {
      HttpClient connection;
      for (int i = 0; i < 100 && !stop.stop_requested(); ++i) {
        if (connection.Request(exporter_.Url("/-/healthy")).status == 200 && i == 0) ++answered;
        std::this_thread::sleep_for(std::chrono::milliseconds(200));
      }
    });
  }
  ASSERT_TRUE(Eventually([&] { return answered == clients.size(); }));
  ExpectScrapeWithinTimeout();
  for (std::jthread& client : clients) client.request_stop();
}

// If each held a thread until the usual timeout, the scrape would wait for 14 s.
TEST_F(IdleClients, SixHundredThatSayNothingMakeWay) {
  std::array<UniqueFd, 600> idle;
  for (UniqueFd& connection : idle) connection = Connect(PortOf(exporter_.address()));
  ExpectScrapeWithinTimeout();
}

}  // namespace
}  // namespace vmpulse::test
