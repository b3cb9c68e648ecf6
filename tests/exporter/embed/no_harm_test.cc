// The embedded server does not disturb the VM that it runs in.
#include <fcntl.h>
#include <netinet/in.h>
#include <poll.h>
#include <re2/re2.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include <atomic>
#include <csignal>
#include <cstdarg>
#include <deque>
#include <filesystem>
#include <thread>

#include "common/files.h"
#include "exporter/embed/fixture.h"
#include "support/connection.h"

namespace {

std::atomic<bool> holds_new_threads = false;

}  // namespace

// This replaces the C library's function. Each of civetweb's threads names itself before all else.
extern "C" int prctl(int option, ...) noexcept {
  va_list arguments;
  va_start(arguments, option);
  const auto first = va_arg(arguments, uintptr_t);
  va_end(arguments);
  if (option == PR_SET_NAME) holds_new_threads.wait(true);
  return static_cast<int>(syscall(SYS_prctl, option, first, 0L, 0L, 0L));
}

namespace vmpulse::test {
namespace {

namespace fs = std::filesystem;

uint64_t SignalSet(const fs::path& task, const std::string& name) {
  uint64_t set = 0;
  EXPECT_TRUE(RE2::PartialMatch(Contents(task / "status"), name + ":\t(\\w+)", RE2::Hex(&set)));
  return set & ~(uint64_t{3} << 31);  // 32 and 33 are libc's own
}

// It must not use dprintf. glibc's puts a stream on the caller's stack into the list of all
// streams, and a child that another thread forks meanwhile crashes on that stream when it exits.
void AskOn(const UniqueFd& connection) {
  WriteTo(connection.get(), "GET /metrics HTTP/1.1\r\nHost: vm\r\n\r\n");
}

// So that a scrape takes a while, and does not fit a socket's buffers.
void DeclareMuch() {
  const auto family = DeclareCounter("calls_total", "Calls.", "id");
  for (int i = 0; i < 8000; ++i) family.With(std::string(900, 'x') + std::to_string(i)).Add();
}

void ServeMuch() {
  DeclareMuch();
  vmpulse_serve(kAnyPort);
  AnnouncePort();
  Pause();
}

TEST(EmbeddedServer, ChangesNoSignalsActionAndItsThreadsTakeNone) {
  RunVm([] {
    const auto signals = [] {
      const fs::path self = "/proc/thread-self";
      return std::array{SignalSet(self, "SigIgn"), SignalSet(self, "SigCgt"),
                        SignalSet(self, "SigBlk")};
    };
    const auto before = signals();
    vmpulse_init("vm");
    ASSERT_EQ(vmpulse_serve(kAnyPort), 0);
    EXPECT_EQ(Samples(TextAt(vmpulse_serve_port())).Text("vmpulse_vm_up"), "1");
    EXPECT_EQ(signals(), before);

    int others = 0;
    for (const fs::path& task : fs::directory_iterator("/proc/self/task")) {
      if (!Contents(task / "comm").starts_with("civetweb")) continue;
      ++others;
      const uint64_t unblockable = 1 << (SIGKILL - 1) | 1 << (SIGSTOP - 1) | uint64_t{3} << 31;
      EXPECT_EQ(SignalSet(task, "SigBlk"), ~unblockable);
    }
    EXPECT_GE(others, 2);
  });
}

TEST(EmbeddedServer, SurvivesClientsThatHangUpInTheMiddleOfAReply) {
  ForkedVm vm("", ServeMuch);
  const int port = PortOf(vm);
  for (int i = 0; i < 8; ++i) AskOn(Connect(port));
  EXPECT_EQ(Occurrences(TextAt(port), "\ncalls_total{"), 8000);
  vm.ExpectSuccess();
}

TEST(EmbeddedServer, DatesItsRepliesWithoutTouchingTheVmsBrokenDownTime) {
  RunVm([] {
    ASSERT_EQ(vmpulse_serve(kAnyPort), 0);
    const time_t epoch = 0;
    const tm* broken_down = gmtime(&epoch);
    const time_t before = time(nullptr);
    const std::string headers = HttpClient().Request(UrlOf(vmpulse_serve_port())).headers;
    EXPECT_EQ(broken_down->tm_year, 70);
    std::string date;
    ASSERT_TRUE(RE2::PartialMatch(headers, "Date: (.*)\r", &date));
    EXPECT_GE(curl_getdate(date.c_str(), nullptr), before);
    EXPECT_LE(curl_getdate(date.c_str(), nullptr), time(nullptr));
  });
}

TEST(EmbeddedServer, ItsDescriptorsCloseOnExec) {
  RunVm([] {
    ASSERT_EQ(vmpulse_serve(kAnyPort), 0);
    const UniqueFd connection = Connect(vmpulse_serve_port());
    AskOn(connection);
    pollfd answer{connection.get(), POLLIN, 0};
    ASSERT_EQ(poll(&answer, 1, 60'000), 1);
    // posix_spawn, which this uses, runs no fork handler.
    // NOLINTNEXTLINE(bugprone-command-processor): a VM may call it, and that is what is tested
    EXPECT_EQ(system("! ls -l /proc/$$/fd | grep socket"), 0);
  });
}

TEST(EmbeddedServer, AForkedChildHoldsNoPortAndServesItsOwnCountsWhateverAScrapeWasDoing) {
  RunVm([] {
    const Counter calls = DeclareCounter("forks_total", "Forks.").With();
    calls.Add(100);
    ASSERT_EQ(vmpulse_serve(kAnyPort), 0);
    const int port = vmpulse_serve_port();
    std::jthread scraper([port](const std::stop_token& stop) {
      for (std::array<char, 64> start{}; !stop.stop_requested();) {
        const UniqueFd connection = Connect(port);
        AskOn(connection);
        EXPECT_GT(read(connection.get(), start.data(), start.size()), 0);
      }
    });
    std::deque<ForkedVm> children;
    for (int i = 0; i < 5; ++i) {
      children.emplace_back("", [&] {
        EXPECT_EQ(vmpulse_serve_port(), 0);
        vmpulse_serve_stop();
        ASSERT_EQ(vmpulse_serve(kAnyPort), 0);
        calls.Add();
        AnnouncePort();
        Pause();
      });
    }
    for (ForkedVm& child : children) {
      const Samples samples(TextAt(PortOf(child)));
      EXPECT_EQ(samples.Text("forks_total", {{"pid", std::to_string(child.pid())}}), "1");
      child.ExpectSuccess();
    }
    scraper = {};
    EXPECT_EQ(ScrapeSelf().Text("forks_total"), "100");

    // Unlike a ForkedVm, this child closes nothing by itself.
    const pid_t idler = fork();
    if (idler == 0) _exit(raise(SIGSTOP));
    waitpid(idler, nullptr, WUNTRACED);
    vmpulse_serve_stop();
    EXPECT_EQ(vmpulse_serve(("127.0.0.1:" + std::to_string(port)).c_str()), 0);
    kill(idler, SIGKILL);
    waitpid(idler, nullptr, 0);
  });
}

TEST(EmbeddedServer, TheChildOfAVmWithAFileServesUnderItsOwnPidFromZero) {
  RunVm([] {
    ASSERT_EQ(vmpulse_init("parent"), 0);
    const Counter calls = DeclareCounter("calls_total", "Calls.").With();
    calls.Add(100);
    ASSERT_EQ(vmpulse_serve(kAnyPort), 0);
    ForkedVm("", [&] {
      ASSERT_EQ(vmpulse_serve(kAnyPort), 0);
      calls.Add();
      EXPECT_EQ(ScrapeSelf().Text("calls_total", {{"pid", std::to_string(getpid())}}), "1");
    }).ExpectSuccess();
    EXPECT_EQ(ScrapeSelf().Text("calls_total"), "100");
  });
}

TEST(EmbeddedServer, AWorkerForkedBeforeAnyServerStartsFromZero) {
  RunVm([] {
    const Counter calls = DeclareCounter("calls_total", "Calls.").With();
    calls.Add(100);
    ForkedVm("", [&] {
      ASSERT_EQ(vmpulse_serve(kAnyPort), 0);
      calls.Add();
      EXPECT_EQ(ScrapeSelf().Text("calls_total"), "1");
    }).ExpectSuccess();
  });
}

TEST(EmbeddedServer, AForkLeavesAloneAFileThatHasTheNumberOfAnOldListener) {
  RunVm([] {
    ASSERT_EQ(vmpulse_serve(kAnyPort), 0);
    vmpulse_serve_stop();
    const UniqueFd file(open("/dev/null", O_RDONLY | O_CLOEXEC));
    const pid_t child = fork();
    if (child == 0) _exit(fcntl(file.get(), F_GETFD) < 0);
    int status = -1;
    waitpid(child, &status, 0);
    EXPECT_EQ(status, 0);
  });
}

TEST(EmbeddedServer, TheVmMayExitInTheMiddleOfScrapes) {
  for (int round = 0; round < 5; ++round) {
    ForkedVm vm("", ServeMuch);
    const int port = PortOf(vm);
    std::array<UniqueFd, 8> connections;
    for (UniqueFd& connection : connections) AskOn(connection = Connect(port));
    vm.ExpectSuccess();
  }
}

bool HasOneThread() {
  return Contents("/proc/self/status").find("Threads:\t1\n") != std::string::npos;
}

// The four workers start first, and then the thread that listens.
TEST(EmbeddedServer, ShortOfThreadsItKeepsNoneAndFreesItsPort) {
  for (const size_t room_for_stacks : {0U, 3U, 4U}) {
    const std::string address = FreeAddress();
    RunVm([&] {
      // Unlike the limit on processes, this one binds root too.
      constexpr size_t kStack = size_t{1} << 30;
      pthread_attr_t attributes;
      pthread_attr_init(&attributes);
      pthread_attr_setstacksize(&attributes, kStack);
      ASSERT_EQ(pthread_setattr_default_np(&attributes), 0);
      rlimit limit = {(room_for_stacks + 1) * kStack, RLIM_INFINITY};
      ASSERT_EQ(setrlimit(RLIMIT_AS, &limit), 0);
      EXPECT_EQ(vmpulse_serve(address.c_str()), EAGAIN);
      EXPECT_TRUE(Eventually(HasOneThread));

      limit.rlim_cur = RLIM_INFINITY;
      ASSERT_EQ(setrlimit(RLIMIT_AS, &limit), 0);
      EXPECT_EQ(vmpulse_serve(address.c_str()), 0);
    });
  }
}

TEST(EmbeddedServer, ServesHoweverLateItsThreadsBeginToRun) {
  RunVm([] {
    holds_new_threads = true;
    const int error = vmpulse_serve(kAnyPort);
    holds_new_threads = false;
    holds_new_threads.notify_all();
    ASSERT_EQ(error, 0);
    EXPECT_EQ(ScrapeSelf().Text("vmpulse_vm_up"), "1");
  });
}

TEST(EmbeddedServer, ServesWhileNobodyReadsTheVmsStandardError) {
  ForkedVm vm("", [] {
    std::array<int, 2> ends{};
    ASSERT_EQ(pipe(ends.data()), 0);
    WriteTo(ends[1], std::string(static_cast<size_t>(fcntl(ends[1], F_GETPIPE_SZ)), 'x'));
    dup2(ends[1], STDERR_FILENO);
    ServeMuch();
  });
  const int port = PortOf(vm);
  for (int i = 0; i < 8; ++i) {
    WriteTo(Connect(port).get(), "no request\r\n\r\n");
    AskOn(Connect(port));
  }
  EXPECT_EQ(Samples(TextAt(port)).Text("vmpulse_vm_up"), "1");
}

TEST(EmbeddedServer, KeepAliveClientsHoldOnlyHalfOfItsThreads) {
  RunVm([] {
    ASSERT_EQ(vmpulse_serve(kAnyPort), 0);
    std::array<HttpClient, 8> clients;
    int kept_alive = 0;
    for (HttpClient& client : clients) {
      const Reply reply = client.Request(UrlOf(vmpulse_serve_port()));
      kept_alive += static_cast<int>(Occurrences(reply.headers, "Connection: keep-alive"));
    }
    EXPECT_THAT(kept_alive, testing::AnyOf(1, 2));
  });
}

}  // namespace
}  // namespace vmpulse::test
