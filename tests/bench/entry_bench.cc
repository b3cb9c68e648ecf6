// A small interpreter whose loop is entered for each call, so that getting a cursor is much of its
// cost. The program counts the instructions of other runs of itself.
#include <fmt/format.h>
#include <vmpulse/tables.h>

#include <array>
#include <string>

#include "bench/instructions.h"
#include "support/paths.h"

namespace vmpulse::test {
namespace {

constexpr int kCalls = 1'000'000;
constexpr double kTarget = 2;

enum : uint8_t { kArgument, kOne, kAdd, kDouble, kReturn, kOpcodes };
enum class Counting { kNone, kArray, kCursor };

// NOLINTBEGIN(cppcoreguidelines-avoid-non-const-global-variables): as a VM would have them
std::array<std::array<uint64_t, kOpcodes>, kOpcodes + 1> pairs;
vmpulse_opcodes* table;
// NOLINTEND(cppcoreguidelines-avoid-non-const-global-variables)

template <Counting kCounting>
[[gnu::noinline]] int64_t Call(const uint8_t* pc, int64_t argument) {
  asm volatile("" : "+r"(pc));  // The compiler must not see the program.
  [[maybe_unused]] vmpulse_opcode_cursor cursor{};
  if constexpr (kCounting == Counting::kCursor) cursor = vmpulse_opcode_cursor_get(table);
  [[maybe_unused]] size_t previous = kOpcodes;
  std::array<int64_t, 4> stack;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  for (int64_t* top = stack.data();;) {
    const unsigned opcode = *pc++;
    if constexpr (kCounting == Counting::kCursor) vmpulse_count_opcode(&cursor, opcode);
    if constexpr (kCounting == Counting::kArray) ++pairs[std::exchange(previous, opcode)][opcode];
    // clang-format off
    switch (opcode) {
      case kArgument: *++top = argument; break;
      case kOne: *++top = 1; break;
      case kAdd: --top; top[0] += top[1]; break;
      case kDouble: *top *= 2; break;
      default: return *top;
    }
    // clang-format on
  }
}

int Interpret(Counting counting) {
  constexpr std::array<uint8_t, 5> kFunction = {kArgument, kOne, kAdd, kDouble, kReturn};
  table = vmpulse_opcode_pair_table(nullptr, kOpcodes);
  const std::array calls{Call<Counting::kNone>, Call<Counting::kArray>, Call<Counting::kCursor>};
  const auto call = calls.at(static_cast<size_t>(counting));
  for (int i = 0; i < kCalls; ++i) call(kFunction.data(), i);
  asm volatile("" : : "r"(&pairs) : "memory");  // as if the array were read
  return 0;
}

void Compare() {
  const auto per_call = [](Counting counting) {
    return InstructionsOf(
               {}, {BuildPath("bin/entry_bench"), std::to_string(static_cast<int>(counting))}) /
           kCalls;
  };
  const double bare = per_call(Counting::kNone);
  const double array = per_call(Counting::kArray) - bare;
  const double cursor = per_call(Counting::kCursor) - bare;
  fmt::print(
      "To a call of five opcodes, an array of pairs adds {:.0f} instructions and a cursor {:.0f}: "
      "{:.2f}x; target {}x: {}\n",
      array, cursor, cursor / array, kTarget, cursor / array <= kTarget ? "met" : "MISSED");
}

}  // namespace
}  // namespace vmpulse::test

int main(int argc, char** argv) {
  using vmpulse::test::Counting;
  if (argc > 1) return vmpulse::test::Interpret(static_cast<Counting>(std::stoi(argv[1])));
  vmpulse::test::Compare();
}
