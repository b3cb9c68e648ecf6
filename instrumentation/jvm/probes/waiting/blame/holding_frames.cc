#include "jvm/probes/waiting/blame/holding_frames.h"

#include <algorithm>

#include "jvm/bytecode/class_file/opcodes.h"
#include "jvm/jvmti/agent_work.h"
#include "jvm/labels/names.h"
#include "jvm/probes/base/loaded_code.h"

namespace vmpulse::jvm {
namespace {

constexpr size_t kMaxCachedMethods = 4096;

// How well a lock that a frame holds fits the wanted one. A thread may hold several.
enum class Match {
  kNone,
  kOtherObject,  // The frame has locked its own object, which is of another class.
  kAnyLock,
  kSameClass,  // The frame is in the waiter's class, or in that of the monitor.
  kSameName,   // The lock is in the field that the waiter has it from, or is `this` in both.
};

Match MatchOf(std::string_view name, std::string_view wanted_name, bool is_related, bool is_own) {
  if (!is_own && !name.empty() && name == wanted_name) return Match::kSameName;
  if (!is_related) return is_own ? Match::kOtherObject : Match::kAnyLock;
  if (name.empty() || wanted_name.empty()) return Match::kSameClass;
  return name == wanted_name ? Match::kSameName : Match::kAnyLock;
}

// A nested class or a lambda counts as the class around it.
std::string OuterClass(std::string_view name) {
  const std::string label = ClassLabel(name);
  return label.substr(0, label.find('$'));
}

// The interpreter has already stepped past a monitorenter when it blocks in it.
bool IsAcquiring(const LockRegion& region, jlocation position) {
  return position == region.acquire || position == jlocation{region.acquire} + 1;
}

}  // namespace

std::optional<HoldingFrames::Found> HoldingFrames::Find(JNIEnv* env, Stack& stack,
                                                        const Wanted& wanted) {
  const std::string wanted_name = NameOfWanted(env, wanted);
  const std::string taker_class = OuterClass(wanted.taker.type);
  const std::string lock_class = OuterClass(wanted.class_name);
  std::optional<Found> best;
  Match best_match = Match::kNone;
  for (size_t depth = 0; const Frame* frame = stack.At(depth); ++depth) {
    const std::vector<std::string> names = HeldBy(env, *frame, depth == 0, wanted.is_monitor);
    // Without its bytecode, a frame can only be judged by its class.
    const bool is_opaque = frame->id == nullptr;
    if (names.empty() && !is_opaque) continue;
    const std::string type = OuterClass(frame->type);
    Match match = is_opaque && type == taker_class ? Match::kAnyLock : Match::kNone;
    for (const std::string& name : names) {
      const bool is_own = name == kOwnObject || name == kOwnClass;
      const bool is_related = type == taker_class || (is_own && type == lock_class);
      match = std::max(match, MatchOf(name, wanted_name, is_related, is_own));
    }
    if (match > best_match) {
      best_match = match;
      best = {depth, match >= Match::kSameClass};
    } else if (best && match == best_match && wanted.taker.type.empty()) {
      best->is_ambiguous = true;
    }
    if (match == Match::kSameName) break;
  }
  return best;
}

std::string HoldingFrames::NameOfWanted(JNIEnv* env, const Wanted& wanted) {
  const Frame& taker = wanted.taker;
  if (taker.id == nullptr) return {};
  const Locking& locking = LockingOf(env, taker.id, wanted.is_monitor);
  for (const LockRegion& region : locking.regions) {
    if (IsAcquiring(region, taker.position)) return region.name;
  }
  return locking.own_monitor == nullptr ? "" : locking.own_monitor;
}

std::vector<std::string> HoldingFrames::HeldBy(JNIEnv* env, const Frame& frame, bool is_top,
                                               bool of_monitors) {
  std::vector<std::string> names;
  if (frame.id == nullptr) return names;
  const Locking& locking = LockingOf(env, frame.id, of_monitors);
  // A thread that waits to enter a synchronized method is already in its frame.
  if (locking.own_monitor != nullptr && (!is_top || frame.position > 0)) {
    names.emplace_back(locking.own_monitor);
  }
  for (const LockRegion& region : locking.regions) {
    if (region.Holds(frame.position) && !(is_top && IsAcquiring(region, frame.position))) {
      names.push_back(region.name);
    }
  }
  return names;
}

// HotSpot never gives a method's id to another method.
const HoldingFrames::Locking& HoldingFrames::LockingOf(JNIEnv* env, jmethodID method,
                                                       bool of_monitors) {
  const std::pair key(method, of_monitors);
  if (const auto found = cache_.find(key); found != cache_.end()) return found->second;
  if (cache_.size() >= kMaxCachedMethods) cache_.clear();
  return cache_[key] = Analyse(env, method, of_monitors);
}

HoldingFrames::Locking HoldingFrames::Analyse(JNIEnv* env, jmethodID method,
                                              bool of_monitors) const {
  using bytecode::operator""_op;
  Locking locking;
  jint access = 0;
  Check(vm_.jvmti()->GetMethodModifiers(method, &access), "GetMethodModifiers");
  if (of_monitors && (access & bytecode::kSynchronized) != 0) {
    locking.own_monitor = (access & bytecode::kStatic) != 0 ? kOwnClass : kOwnObject;
  }

  LoadedCode loaded(vm_, env, method);
  const bytecode::Method parsed{.access = static_cast<uint16_t>(access), .code = loaded.bytes()};
  if (parsed.code.empty() || (of_monitors && parsed.code.find(static_cast<char>(
                                                 "monitorenter"_op)) == std::string_view::npos)) {
    return locking;
  }
  IgnoreErrors([&] { locking.regions = FindLockRegions(parsed, loaded.Constants(), of_monitors); });
  return locking;
}

}  // namespace vmpulse::jvm
