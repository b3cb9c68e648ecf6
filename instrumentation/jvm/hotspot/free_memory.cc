// Nothing is allocated as a trial. If that failed, it would end a JVM that runs with
// -XX:+ExitOnOutOfMemoryError.
#include "jvm/hotspot/free_memory.h"

#include <cstdint>
#include <optional>
#include <string>

#include "common/text.h"
#include "jvm/hotspot/commands.h"
#include "jvm/jvmti/error.h"

namespace vmpulse::jvm {
namespace {

constexpr uint64_t kMebibyte = 1 << 20;

// A full heap can still report this share as free: with the parallel collector, a survivor space
// takes up to a ninth of it. Garbage counts as used, so a healthy JVM may have to collect first.
constexpr uint64_t kUnusableShareOfHeap = 8;

// The most classes are loaded by bytecode counting, on a JVM without a class archive.
constexpr uint64_t kNeededMetaspace = 4 * kMebibyte;
constexpr uint64_t kNeededClassSpace = kMebibyte;

uint64_t HeapFigure(const char* function) {
  return static_cast<uint64_t>(reinterpret_cast<jlong (*)()>(Vm::Function(function))());
}

bool IsHeapNearlyFull() {
  const uint64_t max = HeapFigure("JVM_MaxMemory");
  const uint64_t committed = HeapFigure("JVM_TotalMemory");
  return committed + max / kUnusableShareOfHeap + kMebibyte > max + HeapFigure("JVM_FreeMemory");
}

std::optional<uint64_t> NumberAfter(std::string_view text, std::string_view key) {
  text = After(text, key);
  return TakeNumber(text);
}

// Up to JDK 24 the first command prints these two lines, and later the second one does:
//
//   Metaspace       used 2620K, committed 2816K, reserved 98304K
//    class space    used 324K, committed 384K, reserved 32768K
bool IsMetaspaceNearlyFull(const Vm& vm, Java& java) {
  constexpr std::string_view kTitle = "Metaspace  ";
  std::string text = RunCommand(vm, java, "GC.heap_info");
  if (After(text, kTitle).empty()) text = RunCommand(vm, java, "VM.metaspace basic");
  const auto committed_kib = NumberAfter(After(text, kTitle), "committed ");
  const auto limit = NumberAfter(RunCommand(vm, java, "VM.flags"), "-XX:MaxMetaspaceSize=");
  if (limit && (!committed_kib || *committed_kib * 1024 + kNeededMetaspace > *limit)) return true;

  const std::string_view classes = After(text, "class space ");
  const auto classes_kib = NumberAfter(classes, "committed ");
  const auto reserved_kib = NumberAfter(classes, "reserved ");
  return classes_kib && reserved_kib && *classes_kib + kNeededClassSpace / 1024 > *reserved_kib;
}

// Returns "heap", "metaspace" or null.
const char* NearlyFullArea(const Vm& vm, Java& java) {
  if (IsHeapNearlyFull()) return "heap";
  return CanRunCommands(vm, java) && IsMetaspaceNearlyFull(vm, java) ? "metaspace" : nullptr;
}

}  // namespace

bool HasFreeMemory(const Vm& vm, Java& java) { return NearlyFullArea(vm, java) == nullptr; }

void RequireFreeMemory(const Vm& vm, Java& java) {
  if (const char* area = NearlyFullArea(vm, java)) {
    throw Postponed(
        Reason::kLowMemory,
        std::string("the ") + area + " is nearly full, so the agent waits until there is room");
  }
}

}  // namespace vmpulse::jvm
