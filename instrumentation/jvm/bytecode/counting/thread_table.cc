#include "jvm/bytecode/counting/thread_table.h"

#include "jvm/jvmti/error.h"

namespace vmpulse::jvm::bytecode {
namespace {

// As in Counters.java.
constexpr jlong kNoThread = -1;
constexpr jlong kTries = 8;

struct Current {
  jlong id = kNoThread;
  uint64_t* slab = nullptr;
};
constinit thread_local Current current;

}  // namespace

ThreadTable::ThreadTable(Java& java, jclass counters, Slabs& slabs)
    : slabs_(slabs), id_field_(java.Field(java.Class("java/lang/Thread"), "tid", "J")) {
  if (discarded_slab_ == nullptr)
    throw Error(Reason::kUnavailable, "there is no memory for its counters");
  JNIEnv* env = java.env();
  jfieldID field = java.Checked(env->GetStaticFieldID(counters, "THREADS", "[J"), "THREADS");
  table_ = static_cast<jlongArray>(java.NewGlobal(env->GetStaticObjectField(counters, field)));
  is_taken_.resize(static_cast<size_t>(java.Length(table_) / 2));
}

void ThreadTable::Add(JNIEnv* env, jobject thread) {
  Register(env, env->GetLongField(thread, id_field_));
}

uint64_t* ThreadTable::Register(JNIEnv* env, jlong id) {
  const std::lock_guard lock(mutex_);
  if (const auto known = entries_.find(id); known != entries_.end()) return known->second.slab;
  uint64_t* slab = slabs_.Acquire();
  if (slab == nullptr) return nullptr;
  Entry& entry = entries_[id] = {slab, std::nullopt};
  for (jlong i = 0; i < kTries && !entry.index; ++i) {
    const size_t index = static_cast<size_t>(id + i) % is_taken_.size();
    if (is_taken_[index]) continue;
    is_taken_[index] = true;
    entry.index = static_cast<jsize>(2 * index);
    const auto address = reinterpret_cast<jlong>(slab);
    env->SetLongArrayRegion(table_, *entry.index + 1, 1, &address);
    std::atomic_thread_fence(std::memory_order_release);
    env->SetLongArrayRegion(table_, *entry.index, 1, &id);
  }
  return slab;
}

void ThreadTable::RemoveCurrent(JNIEnv* env, jobject thread) {
  current = {};
  const std::lock_guard lock(mutex_);
  const auto node = entries_.extract(env->GetLongField(thread, id_field_));
  if (node.empty()) return;
  if (const std::optional<jsize> index = node.mapped().index) {
    env->SetLongArrayRegion(table_, *index, 1, &kNoThread);
    is_taken_[static_cast<size_t>(*index / 2)] = false;
  }
  slabs_.Release(node.mapped().slab);
}

jlong ThreadTable::FindCurrent(JNIEnv* env, jlong id) noexcept {
  if (current.id != id) {
    current = {id, nullptr};
    IgnoreErrors([&] { current.slab = Register(env, id); });
    if (current.slab == nullptr) has_lost_counts_ = true;
  }
  return reinterpret_cast<jlong>(current.slab != nullptr ? current.slab : discarded_slab_);
}

}  // namespace vmpulse::jvm::bytecode
