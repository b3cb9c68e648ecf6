#include "jvm/probes/waiting/threads/thread_reader.h"

#include <tuple>

namespace vmpulse::jvm {
namespace {

constexpr const char* kThreadType = "Ljava/lang/Thread;";

constexpr std::array kReentrantLocks = {"java/util/concurrent/locks/ReentrantLock$NonfairSync",
                                        "java/util/concurrent/locks/ReentrantLock$FairSync"};

std::optional<WaitKind> KindOfMonitorWait(jint status) {
  if ((status & JVMTI_THREAD_STATE_BLOCKED_ON_MONITOR_ENTER) != 0) return WaitKind::kMonitor;
  if ((status & JVMTI_THREAD_STATE_IN_OBJECT_WAIT) != 0) return WaitKind::kNotification;
  return std::nullopt;
}

}  // namespace

void ThreadReader::Start(Java& java) {
  if (is_started()) return;
  jclass thread = java.Class("java/lang/Thread");
  if (vm_.version() < 19) {
    status_ = java.Field(thread, "threadStatus", "I");
  } else {
    holder_ = java.Field(thread, "holder", "Ljava/lang/Thread$FieldHolder;");
    status_ = java.Field(java.Class("java/lang/Thread$FieldHolder"), "threadStatus", "I");
  }
  blocker_ = java.Field(thread, "parkBlocker", "Ljava/lang/Object;");
  FindFields(java);
}

void ThreadReader::StartForLocks(Java& java) {
  Start(java);
  if (stamped_ != nullptr) return;
  const auto load = [&java](const char* name) { return java.NewGlobal(java.LoadClass(name)); };
  ownable_ = load("java/util/concurrent/locks/AbstractOwnableSynchronizer");
  owner_ = java.Field(ownable_, "exclusiveOwnerThread", kThreadType);  // It has no initialiser.
  reentrant_ = {load(kReentrantLocks[0]), load(kReentrantLocks[1])};
  read_write_ = load("java/util/concurrent/locks/ReentrantReadWriteLock$Sync");
  stamped_ = load("java/util/concurrent/locks/StampedLock");
}

// The numbers of the states differ between JDKs, and not every JDK has every state.
void ThreadReader::StartForVirtualThreads(Java& java) {
  if (virtual_state_ != nullptr) return;
  constexpr auto kVirtualStates = std::to_array<std::tuple<const char*, Phase, bool>>({
      {"RUNNING", Phase::kRunning, false},
      {"PINNED", Phase::kPinned, false},
      {"TIMED_PINNED", Phase::kPinned, false},
      {"PARKING", Phase::kParked, false},
      {"PARKED", Phase::kParked, true},
      {"TIMED_PARKING", Phase::kParked, false},
      {"TIMED_PARKED", Phase::kParked, false},
      {"UNPARKED", Phase::kUnparked, false},
      {"RUNNABLE", Phase::kUnparked, false},
      {"BLOCKING", Phase::kBlocked, false},
      {"BLOCKED", Phase::kBlocked, true},
      {"UNBLOCKED", Phase::kBlocked, false},
      {"WAIT", Phase::kWaiting, true},
      {"TIMED_WAIT", Phase::kWaiting, false},
  });
  JNIEnv* env = java.env();
  jclass type = virtual_threads_.thread_class();
  const auto fields = vm_.Fields(type);
  for (const auto& [name, phase, is_quiet] : kVirtualStates) {
    const auto field = fields.find(name);
    if (field == fields.end()) continue;
    virtual_states_.at(static_cast<size_t>(env->GetStaticIntField(type, field->second))) = {
        phase, is_quiet};
  }
  carrier_ = java.Field(type, "carrierThread", kThreadType);
  virtual_state_ = java.Field(type, "state", "I");
}

// A condition, latch or future is no lock, because it has no owning thread.
ThreadReader::Park ThreadReader::Classify(JNIEnv* env, jobject blocker) const {
  const auto is = [&](jclass type) { return env->IsInstanceOf(blocker, type) == JNI_TRUE; };
  if (is(reentrant_[0])) return {WaitKind::kLock, kReentrantLocks[0]};
  if (is(reentrant_[1])) return {WaitKind::kLock, kReentrantLocks[1]};
  if (!is(ownable_)) return {is(stamped_) ? WaitKind::kLock : WaitKind::kPark};
  if (is(read_write_)) return {WaitKind::kLock};
  jobject owner = env->GetObjectField(blocker, owner_);
  if (owner == nullptr) return {WaitKind::kPark};
  env->DeleteLocalRef(owner);
  return {WaitKind::kLock};
}

jthread ThreadReader::Owner(JNIEnv* env, jobject lock) const {
  const bool is_ownable = lock != nullptr && env->IsInstanceOf(lock, ownable_) == JNI_TRUE;
  return is_ownable ? env->GetObjectField(lock, owner_) : nullptr;
}

jthread ThreadReader::FirstReader(Java& java, jobject lock) const {
  const bool has_readers =
      lock != nullptr && java.env()->IsInstanceOf(lock, read_write_) == JNI_TRUE;
  return has_readers ? java.ObjectField(lock, "firstReader", kThreadType) : nullptr;
}

// The status has the bits of JVMTI's thread states. GetThreadState would search the list of all
// threads at each call.
jint ThreadReader::Status(JNIEnv* env, jthread platform_thread) const {
  if (holder_ == nullptr) return env->GetIntField(platform_thread, status_);
  jobject holder = env->GetObjectField(platform_thread, holder_);
  if (holder == nullptr) return 0;  // The thread is still attaching itself to the JVM.
  const jint status = env->GetIntField(holder, status_);
  env->DeleteLocalRef(holder);
  return status;
}

ThreadState ThreadReader::Parked(JNIEnv* env, jthread thread) const {
  jobject blocker = stamped_ == nullptr ? nullptr : Blocker(env, thread);
  if (blocker == nullptr) return {};
  return {Classify(env, blocker).kind, blocker};
}

ThreadState ThreadReader::Read(Java& java, jthread thread) {
  JNIEnv* env = java.env();
  if (virtual_threads_.is_in_use() && virtual_threads_.IsVirtual(env, thread)) {
    return ReadVirtual(java, thread);
  }
  const jint status = Status(env, thread);
  if ((status & JVMTI_THREAD_STATE_PARKED) != 0) return Parked(env, thread);
  return {KindOfMonitorWait(status)};
}

ThreadState ThreadReader::ReadVirtual(Java& java, jthread thread) {
  StartForVirtualThreads(java);
  JNIEnv* env = java.env();
  // The higher bits say only that somebody is reading the thread's stack.
  const auto number = static_cast<size_t>(env->GetIntField(thread, virtual_state_));
  const auto [phase, is_quiet] = virtual_states_[number % virtual_states_.size()];
  ThreadState state;
  if (phase == Phase::kRunning) {
    if (jthread carrier = env->GetObjectField(thread, carrier_)) {
      state.wait = KindOfMonitorWait(Status(env, carrier));
      state.is_pinned = state.wait.has_value();
      env->DeleteLocalRef(carrier);
    }
    return state;
  }
  if (phase == Phase::kPinned) {
    state = Parked(env, thread);
    state.wait = state.wait.value_or(WaitKind::kSleep);
    state.is_pinned = true;
    return state;
  }
  if (phase == Phase::kParked || phase == Phase::kUnparked) state = Parked(env, thread);
  // A thread that has been woken is blocked until it has a carrier, but its other waits are over.
  if (phase == Phase::kUnparked && state.wait == WaitKind::kPark) state.wait.reset();
  if (phase == Phase::kBlocked) state.wait = WaitKind::kMonitor;
  if (phase == Phase::kWaiting) state.wait = WaitKind::kNotification;
  state.is_unmounted = true;
  state.is_quiet = is_quiet;
  return state;
}

std::vector<jthread> ThreadReader::RunningThreads(Java& java) {
  std::vector<jthread> threads = PlatformThreads(java);
  for (jthread& thread : threads) thread = Mounted(java, thread);
  return threads;
}

}  // namespace vmpulse::jvm
