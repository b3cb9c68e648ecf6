#include "jvm/probes/waiting/blame/wait_rule.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace vmpulse::jvm {
namespace {

constexpr int kFramesOfPool = 3;
constexpr int kFramesOfWork = 10;

constexpr size_t kFramesOfHeartbeat = 12;
constexpr std::string_view kKafkaHeartbeat =
    "org/apache/kafka/clients/consumer/internals/AbstractCoordinator$HeartbeatThread";

std::optional<bool> Override(const WaitRule& rule, Stack& stack) {
  if (rule.work.names().empty() && rule.idle.names().empty()) return std::nullopt;
  for (size_t depth = 0; const Frame* frame = stack.At(depth); ++depth) {
    const std::string name = frame->type + "/" + frame->method;
    const std::string* work = rule.work.Find(name);
    const std::string* idle = rule.idle.Find(name);
    if (work != nullptr || idle != nullptr) {
      return idle == nullptr || (work != nullptr && work->size() > idle->size());
    }
  }
  return std::nullopt;
}

bool Borrows(std::string_view method) {
  return method == "getConnection" || method.starts_with("borrow") || method.starts_with("lease") ||
         method.starts_with("acquire");
}

// Whether the frame is in a semaphore, latch or future, or puts an item into a full queue.
bool AwaitsResult(const Frame& frame) {
  constexpr std::string_view kPackage = "java/util/concurrent/";
  if (!frame.type.starts_with(kPackage)) return false;
  const std::string_view type = std::string_view(frame.type).substr(kPackage.size());
  constexpr std::array<std::string_view, 5> kTypes = {"Semaphore", "CountDownLatch", "FutureTask",
                                                      "CompletableFuture", "ForkJoinTask"};
  return std::ranges::count(kTypes, type) > 0 || frame.method.starts_with("put") ||
         frame.method.starts_with("offer");
}

// Tomcat has its own copy of ThreadPoolExecutor, so the class is not compared.
bool RunsTasks(const Frame& frame) {
  return frame.method == "runWorker" ||
         (frame.type == "java/lang/VirtualThread" && frame.method == "run") ||
         frame.type.starts_with("java/util/concurrent/ThreadPerTaskExecutor$");
}

}  // namespace

// A Kafka consumer holds its client's lock while it waits for records, and its heartbeat thread is
// blocked on that lock for most of a quiet day.
bool WaitRule::IsIdleWhileBlocked(Stack& stack) const {
  if (const std::optional<bool> chosen = Override(*this, stack)) return !*chosen;
  for (size_t depth = 0; depth < kFramesOfHeartbeat && stack.At(depth) != nullptr; ++depth) {
    if (stack.At(depth)->type == kKafkaHeartbeat) return true;
  }
  return false;
}

bool WaitRule::IsWork(Stack& stack) const {
  if (const std::optional<bool> chosen = Override(*this, stack)) return *chosen;

  int own_frames = 0;  // Those outside the JDK.
  bool borrows = false;
  bool awaits_result = false;
  bool is_in_task = false;
  const Frame* bottom = nullptr;
  for (size_t depth = 0; const Frame* frame = stack.At(depth); ++depth) {
    if (frame->method == "runWorker" && bottom != nullptr && bottom->method == "getTask")
      return false;
    if (!frame->is_jdk) {
      borrows |= own_frames++ < kFramesOfPool && Borrows(frame->method);
    } else if (own_frames == 0) {
      awaits_result |= AwaitsResult(*frame);
    }
    is_in_task |= RunsTasks(*frame);
    bottom = frame;
  }
  if (own_frames == 0 || bottom->method == "main") return false;
  return borrows || own_frames >= kFramesOfWork || (awaits_result && is_in_task);
}

}  // namespace vmpulse::jvm
