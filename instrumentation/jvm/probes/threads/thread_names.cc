#include "jvm/probes/threads/thread_names.h"

#include <algorithm>
#include <functional>
#include <unordered_set>
#include <utility>

#include "jvm/hotspot/task_ids.h"
#include "jvm/labels/names.h"
#include "jvm/probes/threads/tasks.h"
#include "jvm/stacks/places.h"

namespace vmpulse::jvm {
namespace {

// A name that is not due is read at one call in so many.
constexpr unsigned kTurnsOfNames = 16;

std::string PoolOfName(const std::string& name) {
  return name.empty() ? kUnspecified : PoolLabel(name);
}

void ApplyName(const std::string& name, KnownThread& thread) {
  const std::hash<std::string> hash;
  if (thread.pool.empty() || hash(name) != thread.name_hash) {
    std::string pool = PoolOfName(name);
    if (!thread.pool.empty() && pool != thread.pool && hash(pool) != thread.new_pool_hash) {
      thread.new_pool_hash = hash(pool);
      thread.is_name_due = true;
      return;
    }
    thread.pool = std::move(pool);
    thread.name_hash = hash(name);
  }
  thread.new_pool_hash = 0;
  thread.is_name_due = false;
}

}  // namespace

void ThreadNames::Start(Java& java) {
  if (name_ == nullptr)
    name_ = java.Field(java.Class("java/lang/Thread"), "name", "Ljava/lang/String;");
}

std::string ThreadNames::PoolOf(Java& java, jthread thread) const {
  return PoolOfName(NameOf(java, thread));
}

// JVMTI's GetThreadInfo would keep virtual threads from mounting while it runs.
std::string ThreadNames::NameOf(Java& java, jthread thread) const {
  jobject name = java.env()->GetObjectField(thread, name_);
  std::string text = java.Text(name);
  java.env()->DeleteLocalRef(name);
  return text;
}

void ThreadNames::Refresh(Java& java, KnownThreads& threads) {
  if (std::ranges::any_of(threads, [](const auto& entry) { return entry.second.pool.empty(); })) {
    FindJavaIds(java, threads);
  }
  ++turn_;
  std::unordered_map<jlong, KnownThread*> due;
  for (auto& [id, thread] : threads) {
    if (!thread.is_name_due && (static_cast<unsigned>(id) + turn_) % kTurnsOfNames != 0) continue;
    if (thread.java_id != 0) {
      due[thread.java_id] = &thread;
    } else if (const auto name = Task(id).Name()) {
      ApplyName(*name, thread);
    }
  }
  for (jthread thread : java_threads_.PlatformThreads(java)) {
    const auto found = due.find(java_threads_.Id(java.env(), thread));
    if (found != due.end()) ApplyName(NameOf(java, thread), *found->second);
  }
}

// This is for the threads that started before the agent listened.
void ThreadNames::FindJavaIds(Java& java, KnownThreads& threads) const {
  std::unordered_set<jlong> known;
  for (const auto& [id, thread] : threads) known.insert(thread.java_id);
  std::optional<TaskIds> task_ids;
  for (jthread thread : java_threads_.PlatformThreads(java)) {
    const jlong java_id = java_threads_.Id(java.env(), thread);
    if (known.contains(java_id)) continue;
    if (!task_ids) task_ids.emplace(java);
    const auto found = threads.find(task_ids->Of(java.env(), thread).value_or(0));
    if (found != threads.end()) found->second.java_id = java_id;
  }
}

}  // namespace vmpulse::jvm
