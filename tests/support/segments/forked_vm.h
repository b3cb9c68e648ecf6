// The library's state is global to a process, so each test of it runs its VM in a forked child.
#ifndef VMPULSE_TESTS_SUPPORT_SEGMENTS_FORKED_VM_H_
#define VMPULSE_TESTS_SUPPORT_SEGMENTS_FORKED_VM_H_

#include <gtest/gtest.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <functional>
#include <string>
#include <thread>
#include <vector>

#include "support/child.h"
#include "support/segments/render.h"

namespace vmpulse::test {

// Called in a VM. It tells the test that it has paused, and waits for a line or the end of its
// input.
inline void Pause() {
  std::puts("paused");
  std::fflush(stdout);
  for (char c = 0; c != '\n' && read(STDIN_FILENO, &c, 1) == 1;) {
  }
}

// Runs `work` in that many threads at once, and waits for them.
inline void InThreads(int count, const std::function<void(int)>& work) {
  std::vector<std::jthread> threads;
  threads.reserve(static_cast<size_t>(count));
  for (int i = 0; i < count; ++i) threads.emplace_back(work, i);
}

// Runs `body` with VMPULSE_DIR set. The exit status is 1 if an expectation in it fails.
class ForkedVm : public Child {
 public:
  ForkedVm(const std::string& folder, const std::function<void()>& body)
      : Child([&] {
          setenv("VMPULSE_DIR", folder.c_str(), 1);
          unsetenv("VMPULSE_NAME");
          unsetenv("VMPULSE_ENABLE");
          unsetenv("VMPULSE_MAX_BYTES");
          const bool had_failed = testing::Test::HasFailure();
          body();
          return testing::Test::HasFailure() && !had_failed ? 1 : 0;
        }) {}

  void AwaitPause() { ReadUntil("paused\n"); }
  void Resume() const { Send(""); }
  void ExpectSuccess() { EXPECT_EQ(Wait(), 0) << Output() << Errors(); }
};

// Runs a VM to its end, and reads the segments that it left.
inline Samples RunVm(const std::function<void()>& body) {
  const Scratch folder("/dev/shm");
  ForkedVm(folder.path(), body).ExpectSuccess();
  return ReadFolder(folder);
}

}  // namespace vmpulse::test

#endif  // VMPULSE_TESTS_SUPPORT_SEGMENTS_FORKED_VM_H_
