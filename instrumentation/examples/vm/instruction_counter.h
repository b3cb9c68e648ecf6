// What the interpreter counts as it executes instructions, unless the VM is dormant.
#ifndef VMPULSE_EXAMPLES_VM_INSTRUCTION_COUNTER_H_
#define VMPULSE_EXAMPLES_VM_INSTRUCTION_COUNTER_H_

#include "locks.h"
#include "object.h"
#include "statistics.h"

namespace example {

// It holds cursors, and so belongs to the thread that made it.
class InstructionCounter {
 public:
  // If `statistics` is null, the counter must not be used. The constructor is not inlined, which
  // keeps the cursors on the stack. In registers they would displace the interpreter's own state,
  // and slow down the plain handlers too.
  [[gnu::noinline]] explicit InstructionCounter(const Statistics* statistics)
      : statistics_(statistics) {
    if (statistics == nullptr) return;
    opcodes_ = vmpulse_opcode_cursor_get(statistics->opcodes);
    variables_ = vmpulse_local_cursor_get(statistics->variables);
  }

  // Call this before the instruction is executed. `top` is the end of the operand stack.
  template <Opcode kOpcode>
  void Count(const Instruction& instruction, const Value* top) {
    vmpulse_count_opcode(&opcodes_, kOpcode);
    if (kOpcode == kJump || (kOpcode == kJumpIf && !top[-1].is_zero()))
      vmpulse_count_jump(&opcodes_);

    // Pairs lie within one frame, and this interpreter changes frames without leaving its loop.
    if (kOpcode == kCall) vmpulse_set_previous_opcode(&opcodes_, VMPULSE_NO_OPCODE);
    if (kOpcode == kReturn) vmpulse_set_previous_opcode(&opcodes_, kCall);

    const size_t index = instruction.index;
    if (kOpcode == kLoad) vmpulse_count_local(&variables_, VMPULSE_LOCAL_LOAD, 0, index);
    if (kOpcode == kStore) vmpulse_count_local(&variables_, VMPULSE_LOCAL_STORE, 0, index);
    if (kOpcode == kLoadGlobal) vmpulse_count_local(&variables_, VMPULSE_LOCAL_LOAD, 1, index);
    if (kOpcode == kStoreGlobal) vmpulse_count_local(&variables_, VMPULSE_LOCAL_STORE, 1, index);

    if (kOpcode == kNew) {
      const Statistics::OfClass& allocated = statistics_->classes[index];
      allocated.objects.Add();
      allocated.bytes.Add(allocated.size);
    }
  }

  void CountEnter(Entry entry) const {
    statistics_->reservation_enters[entry.path].Add();
    if (entry.path == VMPULSE_RESERVATION_FASTEST) return statistics_->fastest_enters.Add();
    (entry.waited ? statistics_->slow_enters : statistics_->fast_enters).Add();
  }

  void CountExit(vmpulse_reservation_path path) const {
    statistics_->reservation_exits[path].Add();
    const bool fastest = path == VMPULSE_RESERVATION_FASTEST;
    (fastest ? statistics_->fastest_exits : statistics_->fast_exits).Add();
  }

 private:
  const Statistics* statistics_;
  vmpulse_opcode_cursor opcodes_{};
  vmpulse_local_cursor variables_{};
};

}  // namespace example

#endif  // VMPULSE_EXAMPLES_VM_INSTRUCTION_COUNTER_H_
