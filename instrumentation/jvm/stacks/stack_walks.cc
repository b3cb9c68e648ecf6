#include "jvm/stacks/stack_walks.h"

#include <algorithm>
#include <array>
#include <deque>
#include <string>
#include <utility>

#include "jvm/hotspot/free_memory.h"
#include "jvm/jvmti/error.h"

namespace vmpulse::jvm {
namespace {

// A stop keeps every core from working, so its length counts this many times.
constexpr int kCostOfStop = 4;

Frame FrameOfElement(Java& java, jobject element) {
  const auto text = [&](const char* field) {
    return java.Text(java.ObjectField(element, field, "Ljava/lang/String;"));
  };
  Frame frame{text("declaringClass"), text("methodName")};
  std::ranges::replace(frame.type, '.', '/');
  const std::string module = text("moduleName");
  frame.is_jdk =
      IsInJdkPackage(frame.type) || module.starts_with("java.") || module.starts_with("jdk.");
  return frame;
}

}  // namespace

std::vector<Stack> StackWalks::Of(Java& java, std::span<const jthread> threads) {
  if (stops_jvm() && !threads.empty()) return AtSafepoint(java, threads);
  std::vector<Stack> stacks;
  std::array<jvmtiFrameInfo, Stack::kMaxFrames> frames;
  for (jthread thread : threads) {
    jint count = 0;
    const jvmtiError error =
        vm_.jvmti()->GetStackTrace(thread, 0, Stack::kMaxFrames, frames.data(), &count);
    stacks.emplace_back(
        vm_, java.env(),
        std::span(frames).first(error == JVMTI_ERROR_NONE ? static_cast<size_t>(count) : 0));
  }
  return stacks;
}

std::vector<Stack> StackWalks::AtSafepoint(Java& java, std::span<const jthread> threads) {
  jvmtiStackInfo* list = nullptr;
  const Clock::time_point start = Clock::now();
  const jvmtiError error = vm_.jvmti()->GetThreadListStackTraces(
      static_cast<jint>(threads.size()), threads.data(), Stack::kMaxFrames, &list);
  const Clock::time_point end = Clock::now();
  for_samples_.Charge((end - start) * kCostOfStop, end);
  if (error != JVMTI_ERROR_NONE) return std::vector<Stack>(threads.size());

  const auto owned = vm_.Own(list);
  std::vector<Stack> stacks;
  for (const jvmtiStackInfo& info : std::span(list, threads.size())) {
    stacks.emplace_back(vm_, java.env(),
                        std::span(info.frame_buffer, static_cast<size_t>(info.frame_count)));
  }
  return stacks;
}

// Before JDK 25, JVMTI reads such a stack at a safepoint, and Java code does not. But a walk in
// Java allocates, and the first one initialises classes of the JDK.
Stack StackWalks::OfUnmounted(Java& java, jthread thread) {
  if (vm_.version() >= 25) return std::move(Of(java, {&thread, 1}).front());
  if (Clock::now() < no_java_walks_until_) return Stack();
  try {
    if (has_walked_in_java_ || HasFreeMemory(vm_, java)) {
      has_walked_in_java_ = true;
      return InJava(java, thread);
    }
  } catch (const OutOfMemory&) {  // NOLINT(bugprone-empty-catch): it has the same pause
  }
  no_java_walks_until_ = Clock::now() + std::chrono::seconds(5);
  return Stack();
}

// This calls what Thread.getStackTrace calls, without asking the application's security manager.
Stack StackWalks::InJava(Java& java, jthread thread) {
  Java outer(vm_, java.env());
  jobject elements = outer.Call(thread, "asyncGetStackTrace", "()[Ljava/lang/StackTraceElement;");
  std::deque<Frame> frames;
  for (jsize i = 0, count = std::min(outer.Length(elements), Stack::kMaxFrames); i < count; ++i) {
    Java inner(vm_, java.env());
    frames.push_back(FrameOfElement(inner, inner.Element(elements, i)));
  }
  return Stack(std::move(frames));
}

}  // namespace vmpulse::jvm
