// A toy VM that shows the library at work: threads interpret a small program that locks objects and
// makes handles in "native" code, one of which leaks.
//
//   vmpulse-example-vm            runs until it is stopped
//   vmpulse-example-vm ROUNDS     each thread runs the program that often; the VM then prints
//   "done"
//                                 and exits when its standard input ends
#include <vmpulse/catalog.h>

#include <array>
#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <mutex>
#include <thread>
#include <vector>
#include <vmpulse/vmpulse.hpp>

namespace {

constexpr int kThreads = 2;

enum Opcode { kLockOwn, kLockShared, kUnlock, kCompute, kNewHandle, kDeleteHandle };
constexpr std::array kMnemonics = {"lock_own", "lock_shared", "unlock",
                                   "compute",  "new_handle",  "delete_handle"};
constexpr std::array kProgram = {kLockOwn, kCompute,   kUnlock,    kLockShared,  kCompute,
                                 kUnlock,  kNewHandle, kNewHandle, kDeleteHandle};

std::atomic<bool> stopping = false;

// Handles are looked up once, here, so that the interpreter only adds.
struct Statistics {
  Statistics() {
    const auto family = vmpulse::DeclareCounter("example_instructions_total",
                                                "Instructions interpreted.", "opcode");
    for (size_t i = 0; i < kMnemonics.size(); ++i) instructions[i] = family.With(kMnemonics[i]);
  }

  std::array<vmpulse::Counter, kMnemonics.size()> instructions;
  vmpulse::Counter reserved_enters = vmpulse_monitor_enters_total(VMPULSE_ENTER_FASTEST);
  vmpulse::Counter free_enters = vmpulse_monitor_enters_total(VMPULSE_ENTER_FAST);
  vmpulse::Counter blocked_enters = vmpulse_monitor_enters_total(VMPULSE_ENTER_SLOW);
  vmpulse::Counter exits = vmpulse_monitor_exits_total(VMPULSE_EXIT_UNSPECIFIED);
  vmpulse::Counter contended = vmpulse_monitor_contended_enters_total("example.Account");
  vmpulse::FractionalCounter blocked = vmpulse_monitor_contended_seconds_total("example.Account");
  vmpulse::Histogram contention = vmpulse_monitor_contention_duration_seconds();
  vmpulse::Counter revocations = vmpulse_lock_reservation_revocations_total("example.Account");
  vmpulse::Counter created =
      vmpulse_jni_handle_creations_total(VMPULSE_HANDLE_GLOBAL, "libleak.so");
  vmpulse::Counter deleted =
      vmpulse_jni_handle_deletions_total(VMPULSE_HANDLE_GLOBAL, "libleak.so");
  vmpulse::Gauge live = vmpulse_jni_live_handles(VMPULSE_HANDLE_GLOBAL, "libleak.so");
};

// Counts as reserved for the first thread that takes it, until another thread does.
class Monitor {
 public:
  void Enter(const Statistics& statistics) {
    const bool was_free = mutex_.try_lock();
    if (!was_free) Block(statistics);

    const std::thread::id self = std::this_thread::get_id();
    if (reserver_ == std::thread::id()) reserver_ = self;
    if (reserver_ != self && !revoked_) {
      revoked_ = true;
      statistics.revocations.Add();
    }
    if (was_free) (revoked_ ? statistics.free_enters : statistics.reserved_enters).Add();
  }

  void Exit(const Statistics& statistics) {
    mutex_.unlock();
    statistics.exits.Add();
  }

 private:
  void Block(const Statistics& statistics) {
    const auto start = std::chrono::steady_clock::now();
    mutex_.lock();
    const std::chrono::duration<double> waited = std::chrono::steady_clock::now() - start;
    statistics.blocked_enters.Add();
    statistics.contended.Add();
    statistics.blocked.Add(waited.count());
    statistics.contention.Observe(waited.count());
  }

  std::mutex mutex_;
  std::thread::id reserver_;
  bool revoked_ = false;
};

// With no number of rounds, computing takes a while, so that the demo has contention to show.
void Interpret(const Statistics& statistics, Monitor& shared, uint64_t rounds) {
  Monitor own;
  Monitor* held = &own;
  for (uint64_t round = 0; (rounds == 0 || round < rounds) && !stopping; ++round) {
    for (const Opcode opcode : kProgram) {
      statistics.instructions[opcode].Add();
      switch (opcode) {
        case kLockOwn:
        case kLockShared:
          held = opcode == kLockOwn ? &own : &shared;
          held->Enter(statistics);
          break;
        case kUnlock:
          held->Exit(statistics);
          break;
        case kCompute:
          if (rounds == 0) std::this_thread::sleep_for(std::chrono::milliseconds(1 + round % 7));
          break;
        case kNewHandle:
          statistics.created.Add();
          statistics.live.Add(1);
          break;
        case kDeleteHandle:
          statistics.deleted.Add();
          statistics.live.Add(-1);
          break;
      }
    }
  }
}

}  // namespace

int main(int argc, char** argv) {
  const uint64_t rounds = argc == 2 ? std::strtoull(argv[1], nullptr, 10) : 0;
  if (argc > 1 && rounds == 0) {
    std::fputs("usage: vmpulse-example-vm [ROUNDS]\n", stderr);
    return 2;
  }
  if (rounds == 0) {
    for (const int number : {SIGINT, SIGTERM}) std::signal(number, [](int) { stopping = true; });
  }

  if (const int error = vmpulse_init("example-vm")) {
    std::fprintf(stderr, "counters are not visible: %s\n", std::strerror(error));
  }
  vmpulse::Gauge(vmpulse_lock_reservation_enabled()).Set(1);
  const Statistics statistics;

  Monitor shared;
  std::vector<std::thread> threads;
  threads.reserve(kThreads);
  for (int i = 0; i < kThreads; ++i) {
    threads.emplace_back([&] { Interpret(statistics, shared, rounds); });
  }
  for (std::thread& thread : threads) thread.join();

  if (rounds != 0) {
    std::puts("done");
    std::fflush(stdout);
    while (std::getchar() != EOF) {
    }
  }
  return 0;
}
