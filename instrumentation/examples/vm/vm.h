// A running program: what its threads share, and the threads.
#ifndef VMPULSE_EXAMPLES_VM_VM_H_
#define VMPULSE_EXAMPLES_VM_VM_H_

#include <array>
#include <atomic>
#include <memory>
#include <mutex>
#include <set>
#include <span>
#include <string>
#include <thread>
#include <vector>

#include "handles.h"
#include "heap.h"
#include "program.h"
#include "world.h"

namespace example {

class Thread;

using DispatchTable = std::array<const void*, kMnemonics.size()>;

struct Vm {
  explicit Vm(const Program& loaded) : program(loaded), globals(loaded.globals) {}

  const Program& program;
  std::vector<Value> globals;
  World world;
  Heap heap;
  Handles handles;

  std::mutex threads_mutex;
  std::set<Thread*> threads;
  ThreadId last_thread_id = kNobody;
  std::atomic<size_t> unjoined_threads = 0;
};

// Ends the process from any thread, whatever the others are doing.
[[noreturn]] void Exit(int status);

class Thread {
 public:
  static constexpr size_t kStackValues = 1 << 16;
  static constexpr size_t kMaxCalls = 10000;
  static constexpr size_t kMaxThreads = 256;

  struct Caller {
    const Instruction* pc;
    Value* locals;
  };

  // The caller must have entered the World, or be the only thread.
  Thread(Vm& machine, const Function& function, std::span<const Value> arguments);

  // Interprets the function, and waits for the threads that it spawned.
  void Run();

  // The slow paths. The interpreter saves `pc` and `top` before it takes one.
  [[noreturn]] void Fail(const std::string& cause) const;
  void Yield();
  Object* CollectAndAllocate(uint32_t class_index);
  void CollectAll();
  void Spawn(const Function& function, std::span<const Value> arguments);
  void Join();
  void Sleep(int64_t milliseconds);
  void SkipLineOfInput();

  Vm& vm;
  ThreadId id;
  std::unique_ptr<Value[]> stack = std::make_unique_for_overwrite<Value[]>(kStackValues);
  Value* top = stack.get();  // past the last value
  const Instruction* pc;
  std::vector<Caller> callers;
  DispatchTable handlers{};

 private:
  void Collect(bool major);

  const Function& function_;
  std::vector<std::jthread> children_;
};

// Returns when the function does. Its arguments are on the thread's stack.
void Interpret(Thread& thread, const Function& entry);

}  // namespace example

#endif  // VMPULSE_EXAMPLES_VM_VM_H_
