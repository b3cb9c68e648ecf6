// Safepoints: lets one thread stop all the others where their stacks can be read.
#ifndef VMPULSE_EXAMPLES_VM_WORLD_H_
#define VMPULSE_EXAMPLES_VM_WORLD_H_

#include <atomic>
#include <condition_variable>
#include <functional>
#include <mutex>

namespace example {

// A thread touches objects only while it is inside the world. Objects may move during every call
// here but Wake, so a thread must first have saved its stack pointer.
class World {
 public:
  void Enter();
  void Leave();

  // A thread that sees this should Leave and Enter.
  [[nodiscard]] bool stopping() const { return stopping_.load(std::memory_order_relaxed); }

  // Runs `operation` with all threads outside.
  void Stop(const std::function<void()>& operation);

  // Waits outside until `condition` holds. It may touch objects, and is tried again after a Wake.
  void Await(const std::function<bool()>& condition);
  void Wake();

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  int inside_ = 0;
  std::atomic<int> waiting_ = 0;
  std::atomic<bool> stopping_ = false;
};

}  // namespace example

#endif  // VMPULSE_EXAMPLES_VM_WORLD_H_
