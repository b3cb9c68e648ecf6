// Machine code that is generated here, and counts as docs/vm-authors/guide.md says.
#include <gmock/gmock.h>
#include <sys/mman.h>
#include <vmpulse/catalog.h>
#include <vmpulse/jit.h>

#include <array>
#include <bit>
#include <latch>

#include "examples/guide/emit_count.h"
#include "support/segments/forked_vm.h"

namespace vmpulse::test {
namespace {

using Code = std::string;
using Counting = Code (*)(vmpulse_counter);

// Takes a number of iterations of its loop, and the thread's state.
using Method = void (*)(uint64_t turns, vmpulse_cells* own);

Code Bytes(auto value) { return {reinterpret_cast<const char*>(&value), sizeof value}; }

Code CountShared(vmpulse_counter counter) {
  std::array<uint8_t, 32> code{};
  return {code.data(), emit_count(code.data(), counter)};
}

void CountSlowly(vmpulse_counter counter, vmpulse_cells* own) {
  vmpulse_add(counter, 1);
  *own = vmpulse_thread_cells();
}

#ifdef __x86_64__

Code Jump(const char* opcode, int64_t distance) {
  return opcode + Bytes(static_cast<int32_t>(distance));
}

Code CountOwn(vmpulse_counter counter) {
  const auto index = static_cast<uint32_t>(vmpulse_cell_index(counter));
  const Code slow =
      "\x57\x56\x56"  // push rdi, rsi, and again to align
      "\xbf" +
      Bytes(counter) +                    // mov edi, counter
      "\x48\xb8" + Bytes(&CountSlowly) +  // mov rax, CountSlowly
      "\xff\xd0\x5e\x5e\x5f";             // call rax; pop them
  const Code fast =
      "\x48\x8b\x06"  // mov rax, own->cells
      "\x48\xff\x80" +
      Bytes(index * 8) +  // inc qword [rax + 8 * index]
      Jump("\xe9", std::ssize(slow));
  return "\x48\x81\x7e\x08" + Bytes(index) +                // cmp own->count, index
         Jump("\x0f\x86", std::ssize(fast)) + fast + slow;  // jbe slow
}

Code Assemble(const Code& entry, const Code& backedge, const Code& exit) {
  const Code turn = "\x48\xff\xcf" +                                        // dec rdi
                    Jump("\x0f\x84", std::ssize(backedge) + 5) + backedge;  // jz exit
  return entry + turn + Jump("\xe9", -std::ssize(turn) - 5) + exit + "\xc3";
}

#else

Code Words(std::initializer_list<uint32_t> words) {
  return {reinterpret_cast<const char*>(words.begin()), 4 * words.size()};
}

Code Move(uint32_t target, uint64_t value) {
  const auto part = [&](int shift) {
    return (static_cast<uint32_t>(value >> shift) & 0xffff) << 5;
  };
  return Words({0xd2800000 | part(0) | target, 0xf2a00000 | part(16) | target,
                0xf2c00000 | part(32) | target});
}

Code Jump(int64_t distance) {
  return Words({0x14000000 | (static_cast<uint32_t>(distance / 4) & 0x3ffffff)});
}

Code SkipIf(uint32_t condition, const Code& code) {
  return Words({0x54000000 | static_cast<uint32_t>(code.size() / 4 + 1) << 5 | condition}) + code;
}

Code CountOwn(vmpulse_counter counter) {
  const Code slow = Words({0xa9be07e0, 0xf9000bfe}) +  // save x0, x1 and x30
                    Move(0, std::bit_cast<uint32_t>(counter)) +
                    Move(9, reinterpret_cast<uintptr_t>(&CountSlowly)) +
                    Words({0xd63f0120, 0xf9400bfe, 0xa8c207e0});   // blr x9; restore them
  const Code fast = Words({0xf869794b, 0x9100056b, 0xf829794b}) +  // x10[x9] += 1
                    Jump(std::ssize(slow) + 4);
  return Move(9, vmpulse_cell_index(counter)) +
         Words({0xa9402c2a, 0xeb0b013f}) +  // x10, x11 = *own; cmp x9, x11
         SkipIf(2, fast) + slow;            // b.hs slow
}

Code Assemble(const Code& entry, const Code& backedge, const Code& exit) {
  return entry + Words({0xf1000400}) +                            // subs x0, x0, 1
         SkipIf(0, backedge + Jump(-std::ssize(backedge) - 8)) +  // b.eq exit
         exit + Words({0xd65f03c0});
}

#endif

Method Compile(const char* name, Counting count) {
  const Code code = Assemble(count(vmpulse_method_events_total(name, VMPULSE_POINT_ENTRY)),
                             count(vmpulse_method_events_total(name, VMPULSE_POINT_BACKEDGE)),
                             count(vmpulse_method_events_total(name, VMPULSE_POINT_EXIT)));
  auto* memory = static_cast<char*>(
      mmap(nullptr, 2 * 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  char* start = memory + 64;  // a sanitizer reads the bytes before a function
  __builtin___clear_cache(start, start + code.copy(start, code.size()));
  EXPECT_EQ(mprotect(memory, 2 * 4096, PROT_READ | PROT_EXEC), 0);
  return reinterpret_cast<Method>(start);
}

std::string Events(const Samples& samples, Labels labels) {
  std::string text;
  for (const char* point : {"entry", "backedge", "exit"}) {
    labels["point"] = point;
    text += (text.empty() ? "" : " ") + samples.Text("vmpulse_method_events_total", labels);
  }
  return text;
}

class GeneratedCode : public testing::TestWithParam<Counting> {};

INSTANTIATE_TEST_SUITE_P(Jit, GeneratedCode, testing::Values(CountShared, CountOwn),
                         [](const auto& way) { return way.index == 0 ? "Shared" : "Own"; });

TEST_P(GeneratedCode, CountsExactlyInManyThreadsWhileMoreIsCompiled) {
  const Samples samples = RunVm([] {
    vmpulse_init("vm");
    const Method early = Compile("early", GetParam());
    std::latch start(4);
    InThreads(4, [&](int) {
      vmpulse_cells own = vmpulse_thread_cells();
      start.arrive_and_wait();
      for (int i = 0; i < 200; ++i) {
        early(1001, &own);
        Compile(std::to_string(i).c_str(), GetParam())(3, &own);
      }
    });
  });
  EXPECT_EQ(Events(samples, {{"method", "early"}}), "800 800000 800");
  for (int i = 0; i < 200; ++i) {
    ASSERT_EQ(Events(samples, {{"method", std::to_string(i)}}), "4 8 4");
  }
}

TEST_P(GeneratedCode, OutlastsInitAndFork) {
  const Samples samples = RunVm([] {
    const Method method = Compile("m", GetParam());
    vmpulse_cells own{};
    method(2, &own);
    vmpulse_init("vm");
    Child child([&] {
      vmpulse_after_fork();
      method(101, &own);
      return 0;
    });
    EXPECT_EQ(child.Wait(), 0);
    method(11, &own);
  });
  std::vector<std::string> by_process;
  for (const Sample& vm : samples.Select("vmpulse_vm_up")) {
    by_process.push_back(Events(samples, vm.labels));
  }
  EXPECT_THAT(by_process, testing::UnorderedElementsAre("2 11 2", "1 100 1"));
}

TEST(Jit, OwnCellsAreUsedWhereThereAreAnyAndARefusedCounterHasNoSharedOne) {
  RunVm([] {
    EXPECT_EQ(vmpulse_thread_cells().count, 0);
    const vmpulse_counter counter = vmpulse_compilations_total();
    vmpulse_add(counter, 5);
    const vmpulse_cells own = vmpulse_thread_cells();
    ASSERT_GT(own.count, vmpulse_cell_index(counter));
    EXPECT_EQ(own.cells[vmpulse_cell_index(counter)], 5);
    EXPECT_EQ(*vmpulse_shared_cell(counter), 0);
    EXPECT_EQ(CountShared(vmpulse_counter_get(nullptr, nullptr)), "");
  });
}

}  // namespace
}  // namespace vmpulse::test
