#include "jvm/hotspot/free_memory.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>

#include "common/text.h"
#include "jvm/hotspot/commands.h"
#include "jvm/jvmti/error.h"

namespace vmpulse::jvm {
namespace {

constexpr uint64_t kMebibyte = 1 << 20;
constexpr uint64_t kNeededHeap = kMebibyte;

// The most classes are loaded by bytecode counting, on a JVM without a class archive.
constexpr uint64_t kNeededMetaspace = 4 * kMebibyte;
constexpr uint64_t kNeededClassSpace = kMebibyte;

uint64_t HeapFigure(const char* function) {
  return static_cast<uint64_t>(reinterpret_cast<jlong (*)()>(Vm::Function(function))());
}

uint64_t UsedHeap() {
  const uint64_t committed = HeapFigure("JVM_TotalMemory");
  return committed - std::min(committed, HeapFigure("JVM_FreeMemory"));
}

// Whether an OutOfMemoryError may end the JVM, dump its heap or run a command.
bool MayReactToOutOfMemory(const Vm& vm, Java& java) {
  if (!CanRunCommands(vm, java)) return true;
  return !After(RunCommand(vm, java, "VM.flags"), "OnOutOfMemoryError").empty();
}

// The heap's figures alone do not tell. Garbage counts as used, and what counts as free may be of
// no use: a survivor space, or the ends of regions. So where they leave a doubt, one array is
// allocated as a trial. Only the thread that holds the agent's control mutex calls this.
bool IsHeapNearlyFull(const Vm& vm, Java& java) {
  // A trial that fails costs a full collection, so it is not repeated until less is in use.
  static uint64_t used_after_failure = UINT64_MAX;
  const uint64_t max = MaxHeap();
  const uint64_t used = UsedHeap();
  if (used + kNeededHeap <= max / 2) return false;
  if (used + kNeededHeap > std::min(max, used_after_failure)) return true;
  try {
    if (used > max - max / 8 && MayReactToOutOfMemory(vm, java)) return true;
    Java frame(vm, java.env());
    frame.Checked(java.env()->NewByteArray(kNeededHeap), "NewByteArray");
    used_after_failure = UINT64_MAX;
    return false;
  } catch (const OutOfMemory&) {
    used_after_failure = UsedHeap();
    return true;
  }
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
  if (IsHeapNearlyFull(vm, java)) return "heap";
  return CanRunCommands(vm, java) && IsMetaspaceNearlyFull(vm, java) ? "metaspace" : nullptr;
}

}  // namespace

uint64_t MaxHeap() { return HeapFigure("JVM_MaxMemory"); }

bool HasFreeMemory(const Vm& vm, Java& java) { return NearlyFullArea(vm, java) == nullptr; }

void RequireFreeMemory(const Vm& vm, Java& java) {
  if (const char* area = NearlyFullArea(vm, java)) {
    throw Postponed(
        Reason::kLowMemory,
        std::string("the ") + area + " is nearly full, so the agent waits until there is room");
  }
}

}  // namespace vmpulse::jvm
