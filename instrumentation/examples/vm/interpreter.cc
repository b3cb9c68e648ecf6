// The dispatch loop. It has two tables of handlers, and a thread picks one when it starts. A
// dormant VM uses the plain ones, which know nothing of vmpulse. The others count and then jump to
// those.
#include <cinttypes>
#include <cstdio>
#include <functional>

#include "instruction_counter.h"
#include "locks.h"
#include "vm.h"

// Labels as values are an extension of GCC and Clang.
#pragma GCC diagnostic ignored "-Wpedantic"

// Left to itself, GCC merges the ends of handlers and scatters the plain ones among the others.
// That alone can cost a dormant VM a fifth of its speed.
#ifndef __clang__
#pragma GCC optimize("no-crossjumping", "reorder-blocks-algorithm=simple", "align-functions=64")
#endif

namespace example {
namespace {

[[noreturn, gnu::cold]] void Fail(Thread& thread, const Instruction* pc, const char* cause) {
  thread.pc = pc;
  thread.Fail(cause);
}

// The state that the loop keeps in registers.
struct Registers {
  Thread& thread;
  const Instruction* pc;
  Value* locals;
  Value* top;

  // Call this before anything that may stop the world or fail.
  Thread& Save() const {
    thread.pc = pc;
    thread.top = top;
    return thread;
  }

  void Require(bool condition, const char* cause) const {
    if (!condition) Fail(thread, pc, cause);
  }

  void Push(Value value) { *top++ = value; }
  Value Pop() { return *--top; }

  int64_t PopInteger() {
    Require(!top[-1].is_object(), "expected an integer, not an object");
    return Pop().integer();
  }

  Object* PopObject() {
    Require(top[-1].is_object(), "expected an object, not an integer");
    return Pop().object();
  }

  Object* PopInstance() {
    Object* object = PopObject();
    Require(object->class_index == pc->index, "the object is of another class");
    return object;
  }

  // The saved stack still has the object.
  Lock& PopLock() {
    Save();
    return PopObject()->lock;
  }

  // The arithmetic wraps around on overflow.
  template <typename Operation>
  void Calculate(Operation operation) {
    const auto right = static_cast<uint64_t>(PopInteger());
    const auto left = static_cast<uint64_t>(PopInteger());
    Push(Value(static_cast<int64_t>(operation(left, right))));
  }

  // Every loop has a jump or a call, so these are where a thread lets the world stop.
  void Poll() const {
    if (thread.vm.world.stopping()) [[unlikely]] {
      Save().Yield();
    }
  }

  // The arguments become the first locals.
  void EnterFrame(const Function& function) {
    locals = top - function.parameters;
    const auto used = static_cast<size_t>(locals - thread.stack.get());
    Require(used + function.frame_size <= Thread::kStackValues &&
                thread.callers.size() <= Thread::kMaxCalls,
            "stack overflow");
    while (top < locals + function.locals) Push(Value());
    pc = function.code.data();
  }
};

}  // namespace

// Flattened, since one member function left out of line would put all of Registers in memory.
// NOLINTNEXTLINE(readability-function-cognitive-complexity): it takes each handler for a branch.
[[gnu::flatten]] void Interpret(Thread& thread, const Function& entry) {
#define X(name, ...) &&name,
  static const DispatchTable kPlain = {EXAMPLE_OPCODES(X)};
#undef X
#define X(name, ...) &&Count##name,
  static const DispatchTable kCounting = {EXAMPLE_OPCODES(X)};
#undef X

  thread.handlers = Counting() != nullptr ? kCounting : kPlain;
  InstructionCounter counter(Counting());

#define DISPATCH() goto* thread.handlers[r.pc->opcode]
#define NEXT() goto* thread.handlers[(++r.pc)->opcode]

  Registers r{thread, thread.pc, nullptr, thread.top};
  r.EnterFrame(entry);
  DISPATCH();

  // ---- The plain handlers ----

Push:
  r.Push(Value(int64_t{r.pc->integer}));
  NEXT();
Pop:
  r.Pop();
  NEXT();
Dup:
  r.Push(r.top[-1]);
  NEXT();
Load:
  r.Push(r.locals[r.pc->index]);
  NEXT();
Store:
  r.locals[r.pc->index] = r.Pop();
  NEXT();
LoadGlobal:
  r.Push(LoadShared(thread.vm.globals[r.pc->index]));
  NEXT();
StoreGlobal:
  StoreShared(thread.vm.globals[r.pc->index], r.Pop());
  NEXT();
Add:
  r.Calculate(std::plus());
  NEXT();
Sub:
  r.Calculate(std::minus());
  NEXT();
Mul:
  r.Calculate(std::multiplies());
  NEXT();
Less: {
  const int64_t right = r.PopInteger();
  r.Push(Value(int64_t{r.PopInteger() < right}));
  NEXT();
}
JumpIf:
  if (r.Pop().is_zero()) NEXT();
Jump:
  r.Poll();
  r.pc += r.pc->integer;
  DISPATCH();
Call:
  r.Poll();
  thread.callers.push_back({r.pc, r.locals});
  r.EnterFrame(thread.vm.program.functions[r.pc->index]);
  DISPATCH();
Return:
  if (thread.callers.empty()) return;
  r.locals[0] = r.Pop();
  r.top = r.locals + 1;
  r.pc = thread.callers.back().pc;
  r.locals = thread.callers.back().locals;
  thread.callers.pop_back();
  NEXT();
New: {
  const uint32_t index = r.pc->index;
  Object* object = thread.vm.heap.Allocate(index, thread.vm.program.classes[index].fields);
  r.Push(Value(object != nullptr ? object : r.Save().CollectAndAllocate(index)));
  NEXT();
}
Get:
  r.Push(LoadShared(r.PopInstance()->fields()[r.pc->field]));
  NEXT();
Set: {
  const Value value = r.Pop();
  thread.vm.heap.Write(r.PopInstance(), r.pc->field, value);
  NEXT();
}
Collect:
  r.Save().CollectAll();
  NEXT();
Lock:
  EnterLock(thread, r.PopLock());
  NEXT();
Unlock:
  ExitLock(thread, r.PopLock());
  NEXT();
Spawn: {
  const Function& function = thread.vm.program.functions[r.pc->index];
  r.top -= function.parameters;
  r.Save().Spawn(function, {r.top, function.parameters});
  NEXT();
}
Join:
  r.Save().Join();
  NEXT();
Sleep: {
  const int64_t milliseconds = r.PopInteger();
  r.Save().Sleep(milliseconds);
  NEXT();
}
NewHandle:
  r.Push(Value(thread.vm.handles.Create(r.PopObject(), r.pc->index)));
  NEXT();
Resolve: {
  Object* object = thread.vm.handles.Resolve(r.PopInteger());
  r.Require(object != nullptr, "this is not a live handle");
  r.Push(Value(object));
  NEXT();
}
DeleteHandle:
  r.Require(thread.vm.handles.Delete(r.PopInteger()), "this is not a live handle");
  NEXT();
Print:
  std::printf("%" PRId64 "\n", r.PopInteger());
  NEXT();
Say:
  std::puts(thread.vm.program.words[r.pc->index].c_str());
  NEXT();
Read:
  r.Save().SkipLineOfInput();
  NEXT();

  // ---- The counting handlers ----

  // They continue through the table, because with a direct jump the compiler would move the plain
  // handler next to them.
#define X(name, ...)                                    \
  Count##name : counter.Count<k##name>(*r.pc, r.top);   \
  if constexpr (k##name == kLock) goto CountedLock;     \
  if constexpr (k##name == kUnlock) goto CountedUnlock; \
  goto* kPlain[r.pc->opcode];
  EXAMPLE_OPCODES(X)
#undef X

  // Which path a lock takes is known only afterwards, so these two replace the plain handlers.
CountedLock:
  counter.CountEnter(EnterLock(thread, r.PopLock()));
  NEXT();
CountedUnlock:
  counter.CountExit(ExitLock(thread, r.PopLock()));
  NEXT();
}

}  // namespace example
