#include "vm.h"

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>

#include "statistics.h"

namespace example {

void Exit(int status) {
  vmpulse_mark_clean_exit();  // which exit() would do, but _Exit() does not
  std::_Exit(status);
}

Thread::Thread(Vm& machine, const Function& function, std::span<const Value> arguments)
    : vm(machine), pc(function.code.data()), function_(function) {
  top = std::ranges::copy(arguments, top).out;
  const std::lock_guard lock(vm.threads_mutex);
  id = ++vm.last_thread_id;
  vm.threads.insert(this);
}

void Thread::Run() {
  vm.world.Enter();
  Interpret(*this, function_);
  top = stack.get();
  Join();
  {
    const std::lock_guard lock(vm.threads_mutex);
    vm.threads.erase(this);
  }
  vm.world.Leave();
}

void Thread::Fail(const std::string& cause) const {
  std::fprintf(stderr, "%s:%u: %s\n", vm.program.path.c_str(), pc->line, cause.c_str());
  Exit(1);
}

void Thread::Yield() {
  vm.world.Leave();
  vm.world.Enter();
}

Object* Thread::CollectAndAllocate(uint32_t class_index) {
  const uint32_t fields = vm.program.classes[class_index].fields;
  Object* object = nullptr;
  vm.world.Stop([&] {
    // Another thread may have collected while this one waited for its turn.
    while ((object = vm.heap.Allocate(class_index, fields)) == nullptr) Collect(false);
  });
  return object;
}

void Thread::CollectAll() {
  vm.world.Stop([this] { Collect(true); });
}

void Thread::Collect(bool major) {
  const bool fits = vm.heap.Collect(major, [this](const RootVisitor& visit) {
    for (Thread* thread : vm.threads) std::for_each(thread->stack.get(), thread->top, visit);
    std::ranges::for_each(vm.globals, visit);
    vm.handles.VisitRoots(visit);
  });
  if (!fits) Fail("out of memory: more than 64 MiB is live");
}

void Thread::Spawn(const Function& function, std::span<const Value> arguments) {
  if (++vm.unjoined_threads > kMaxThreads) Fail("more than 256 threads are not yet joined");
  children_.emplace_back(&Thread::Run, std::make_unique<Thread>(vm, function, arguments));
  // Rare enough to be looked up by name.
  if (Counting() != nullptr) vmpulse_event_add("threads", "spawned", 1);
}

void Thread::Join() {
  vm.world.Leave();
  const size_t count = children_.size();
  children_.clear();  // which waits for them
  vm.unjoined_threads -= count;
  vm.world.Enter();
}

void Thread::Sleep(int64_t milliseconds) {
  if (milliseconds <= 0) return;
  vm.world.Leave();
  std::this_thread::sleep_for(std::chrono::milliseconds(milliseconds));
  vm.world.Enter();
}

void Thread::SkipLineOfInput() {
  vm.world.Leave();
  for (int c = 0; c != '\n' && c != EOF;) c = std::getchar();
  vm.world.Enter();
}

}  // namespace example
