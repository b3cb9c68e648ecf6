// A tight switch interpreter, with and without counting, in alternating slices of one run.
#include <fmt/format.h>
#include <vmpulse/tables.h>

#include <array>
#include <cstdlib>
#include <ctime>
#include <string>
#include <utility>
#include <vector>

#include "bench/statistics.h"
#include "support/segments/render.h"

namespace vmpulse::test {
namespace {

constexpr double kTarget = 1.25;
constexpr int kSlices = 60;
constexpr int kPlacements = 8;

enum : uint8_t {
  kPush,
  kLoad,
  kStore,
  kAdd,
  kSub,
  kMul,
  kAnd,
  kHalve,
  kLess,
  kJump,
  kIfZero,
  kEnd
};

struct Outcome {
  int64_t value;
  int64_t instructions;
};

enum class Counting { kNone, kTable, kByHand };

// Not inlined, so that the compiler cannot see the program. Slot 0 is its argument.
//
// Where so tight a loop falls in the processor's 64-byte lines changes its speed by half, counted
// or not. So it is compiled kPlacements times, each 8 bytes further along.
template <Counting kCounting, int kPlacement = 0>
[[gnu::noinline, gnu::aligned(64)]] Outcome Interpret(const uint8_t* code, int64_t argument,
                                                      vmpulse_opcodes* table) {
  [[maybe_unused]] vmpulse_opcode_cursor cursor = vmpulse_opcode_cursor_get(table);
  std::array<int64_t, 8> slots{argument};
  std::array<int64_t, 8> stack{};
  int64_t* top = stack.data();
  int64_t instructions = 0;
  asm volatile(".nops %c0" ::"i"(8 * (kPlacement + 1)));
  for (const uint8_t* pc = code;;) {
    const unsigned opcode = *pc++;
    if constexpr (kCounting == Counting::kTable) vmpulse_count_opcode(&cursor, opcode);
    if constexpr (kCounting == Counting::kByHand) ++instructions;
    // clang-format off
    switch (opcode) {
      case kPush: *++top = *pc++; break;
      case kLoad: *++top = slots[*pc++]; break;
      case kStore: slots[*pc++] = *top--; break;
      case kAdd: --top; top[0] += top[1]; break;
      case kSub: --top; top[0] -= top[1]; break;
      case kMul: --top; top[0] *= top[1]; break;
      case kAnd: --top; top[0] &= top[1]; break;
      case kHalve: *top >>= 1; break;
      case kLess: --top; top[0] = top[0] < top[1] ? 1 : 0; break;
      case kJump: pc = code + *pc; break;
      case kIfZero: pc = *top-- == 0 ? code + *pc : pc + 1; break;
      default: return {*top, instructions};
    }
    // clang-format on
  }
}

struct Program {
  const char* title;
  int64_t argument;
  std::vector<uint8_t> code;
};

// clang-format off
std::vector<Program> Programs() {
  return {
      {"A sum of squares, whose branches are all predicted", 200'000,
       {kLoad, 0, kIfZero, 23,
        kLoad, 0, kLoad, 0, kMul, kLoad, 1, kAdd, kStore, 1,
        kLoad, 0, kPush, 1, kSub, kStore, 0, kJump, 0,
        kLoad, 1, kEnd}},
      {"Collatz sequences, whose branches are not", 2'000,
       {kLoad, 0, kIfZero, 59, kLoad, 0, kStore, 2,
        /* 8 */ kPush, 1, kLoad, 2, kLess, kIfZero, 50,
        kLoad, 1, kPush, 1, kAdd, kStore, 1,
        kLoad, 2, kPush, 1, kAnd, kIfZero, 43,
        kLoad, 2, kPush, 3, kMul, kPush, 1, kAdd, kStore, 2, kJump, 8, kEnd, kEnd,
        /* 43 */ kLoad, 2, kHalve, kStore, 2, kJump, 8,
        /* 50 */ kLoad, 0, kPush, 1, kSub, kStore, 0, kJump, 0,
        /* 59 */ kLoad, 1, kEnd}}};
}
// clang-format on

double CpuNanoseconds() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return static_cast<double>(time.tv_sec) * 1e9 + static_cast<double>(time.tv_nsec);
}

// Nanoseconds per instruction, by placement and slice.
struct Times {
  std::array<std::vector<double>, kPlacements> slices;

  [[nodiscard]] double Last() const {
    double sum = 0;
    for (const std::vector<double>& times : slices) sum += times.back();
    return sum / kPlacements;
  }
  [[nodiscard]] std::string Range() const {
    std::vector<double> medians;
    std::ranges::transform(slices, std::back_inserter(medians), Median);
    return fmt::format("{:.2f} ns ({:.2f} to {:.2f} by placement)", Mean(medians).mean,
                       std::ranges::min(medians), std::ranges::max(medians));
  }
};

// Returns how many instructions it counted in the table.
template <int... kPlacement>
double Compare(const Program& program, vmpulse_opcodes* table,
               std::integer_sequence<int, kPlacement...> /*placements*/) {
  const Outcome expected =
      Interpret<Counting::kByHand>(program.code.data(), program.argument, nullptr);
  const auto instructions = static_cast<double>(expected.instructions);
  const auto time = [&](auto interpret, std::vector<double>& times) {
    const double start = CpuNanoseconds();
    if (interpret(program.code.data(), program.argument, table).value != expected.value) abort();
    times.push_back((CpuNanoseconds() - start) / instructions);
  };
  Times plain;
  Times counted;
  std::vector<double> ratios;
  for (int slice = 0; slice < kSlices; ++slice) {
    ((time(Interpret<Counting::kNone, kPlacement>, plain.slices[kPlacement]),
      time(Interpret<Counting::kTable, kPlacement>, counted.slices[kPlacement])),
     ...);
    ratios.push_back(counted.Last() / plain.Last());
  }
  const Estimate ratio = GeometricMean(ratios);
  fmt::print(
      "{}\n  an instruction takes {}, and counted {}\n  {:.3f}x ({:.3f} to {:.3f}); "
      "target {}x: {}\n",
      program.title, plain.Range(), counted.Range(), ratio.mean, ratio.low, ratio.high, kTarget,
      ratio.mean <= kTarget ? "met" : "MISSED");
  return instructions * kSlices * kPlacements;
}

int Run() {
  const Scratch folder("/dev/shm");
  setenv("VMPULSE_DIR", folder.path().c_str(), 1);
  if (vmpulse_init("bench") != 0) return 1;
  vmpulse_opcodes* table = vmpulse_opcode_pair_table(nullptr, 256);
  double instructions = 0;
  for (const Program& program : Programs()) {
    instructions += Compare(program, table, std::make_integer_sequence<int, kPlacements>());
  }
  return ReadFolder(folder).Sum("vmpulse_opcode_executions_total") == instructions ? 0 : 1;
}

}  // namespace
}  // namespace vmpulse::test

int main() { return vmpulse::test::Run(); }
