// An exporter whose standard error nobody reads.
#include <fmt/format.h>
#include <re2/re2.h>
#include <sys/stat.h>

#include <array>
#include <csignal>
#include <optional>

#include "exporter/faults/fixture.h"
#include "support/containers.h"

namespace vmpulse::test {
namespace {

class UnreadLog : public BesideGoodVms {
 protected:
  // Each junk file makes a line of about 350 bytes.
  void Start(int junk_files) {
    for (int i = 0; i < junk_files; ++i) segments_.Write(fmt::format("{:0200}", i), "junk");
    const std::string fifo = etc_ / "log";
    ASSERT_EQ(mkfifo(fifo.c_str(), 0600), 0);
    pipe_ = UniqueFd(open(fifo.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
    exporter_.emplace(Prepared("exec 2>" + fifo) + Vmpulse({"--web.listen-address", address_}) +
                      Flags());
    ASSERT_TRUE(Eventually([this] { return Get("/-/healthy").status == 200; }));
  }

  Reply Get(const std::string& path) { return client_.Request(address_ + path); }

  // Reads the log until it has the text, and returns all that has been read.
  const std::string& ReadLogUntil(const std::string& text) {
    EXPECT_TRUE(Eventually([&] {
      std::array<char, 1 << 16> chunk{};
      for (ssize_t size = 0; (size = read(pipe_.get(), chunk.data(), chunk.size())) > 0;) {
        log_.append(chunk.data(), static_cast<size_t>(size));
      }
      return log_.find(text) != std::string::npos;
    })) << text;
    return log_;
  }

  Scratch etc_;
  const std::string address_ = FreeAddress();
  UniqueFd pipe_;
  std::optional<Child> exporter_;
  HttpClient client_;
  std::string log_;
};

TEST_F(UnreadLog, StopsNeitherScrapesNorAReloadNorSigterm) {
  Start(600);
  for (int i = 0; i < 20; ++i) {
    segments_.Write(fmt::format("more{}", i), "junk");
    exporter_->Signal(SIGHUP);
    const Samples samples(Get("/metrics").body);
    ExpectGoodOnesServed(samples);
    ASSERT_EQ(samples.Sum("vmpulse_exporter_file_errors_total"), 601 + i);
  }
  exporter_->Signal(SIGTERM);
  EXPECT_EQ(exporter_->Wait(), 0);
}

TEST_F(UnreadLog, ALateReaderGetsEveryLineEvenAtTheExit) {
  Start(600);
  ExpectGoodOnesServed(Samples(Get("/metrics").body));
  exporter_->Signal(SIGTERM);
  EXPECT_EQ(Occurrences(ReadLogUntil("info: stopping\n"), "warning: cannot read"), 600);
  EXPECT_EQ(exporter_->Wait(), 0);
}

TEST_F(UnreadLog, KeepsAMebibyteAndCountsTheLinesThatItDrops) {
  Start(5000);
  ExpectGoodOnesServed(Samples(Get("/metrics").body));
  const std::string log = ReadLogUntil("was not read\n");
  EXPECT_LT(log.size(), 1200 << 10);
  size_t dropped = 0;
  ASSERT_TRUE(RE2::PartialMatch(log, R"(error: dropped (\d+) lines of this log)", &dropped));

  // The log goes on. Besides the files and the VMs, its lines are those of the start, the count and
  // the stop.
  exporter_->Signal(SIGTERM);
  EXPECT_EQ(exporter_->Wait(), 0);
  EXPECT_EQ(Occurrences(ReadLogUntil("stopping\n"), "\n") + dropped, 5000 + kGoodVms + 4);
}

}  // namespace
}  // namespace vmpulse::test
