// Safepoints: lets one thread stop all the others where their stacks can be read.
#ifndef VMPULSE_EXAMPLES_VM_WORLD_H_
#define VMPULSE_EXAMPLES_VM_WORLD_H_

#include <atomic>
#include <condition_variable>
#include <functional>
#include <mutex>

namespace example {

// A thread may touch objects only between Enter and Leave. Objects may move during every call here
// except Wake, so a thread must save its stack pointer first.
class World {
 public:
  void Enter();
  void Leave();

  // While this is true, another thread is waiting in Stop, and the caller should Leave and Enter
  // again.
  [[nodiscard]] bool stopping() const { return stopping_.load(std::memory_order_relaxed); }

  // Waits until all threads have left, and then runs `operation`.
  void Stop(const std::function<void()>& operation);

  // Leaves, and enters again once `condition` holds. The condition may touch objects, and is
  // checked again after each Wake.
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
