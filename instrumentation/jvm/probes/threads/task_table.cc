#include "jvm/probes/threads/task_table.h"

#include "jvm/probes/threads/tasks.h"

namespace vmpulse::jvm {

TaskTable::TaskTable(Context& context)
    : java_threads(context.vm, context.virtual_threads),
      vm_(context.vm),
      names_(java_threads),
      on_thread_start_(context.events.AddListener<&jvmtiEventCallbacks::ThreadStart>(
          [this](JNIEnv* env, jthread thread) {
            Java java(vm_, env);
            lifetimes_.RecordStart(java_threads.Id(env, thread), names_.PoolOf(java, thread));
          })) {}

void TaskTable::AddUser(Java& java, const Probe& probe) {
  java_threads.FindFields(java);
  names_.Start(java);
  lifetimes_.Start();
  on_thread_start_.SetEnabled(true);
  users_.insert(&probe);
}

void TaskTable::RemoveUser(const Probe& probe) {
  users_.erase(&probe);
  if (!users_.empty()) return;
  on_thread_start_.SetEnabled(false);
  lifetimes_.Take();
  threads_.clear();
  has_begun_ = false;
}

// The process's clock is read before those of its threads. So what the pools leave of it is never
// too much, and the counter of that rest need never fall.
void TaskTable::Update(Java& java) {
  if (!has_begun_) Begin(java);
  const Clock::duration total = Task::CpuTimeOfAll();
  CpuByPool used;
  Lifetimes::Changes changes = lifetimes_.Take();
  Apply(changes, used);
  names_.Refresh(java, threads_);
  ReadClocks(used);
  const Clock::duration held_back = AddUnannounced();
  updated_at_ = Clock::now();

  for (const auto& [pool, time] : used) counted_ += time;
  if (const Clock::duration rest = total - counted_ - held_back; rest > Clock::duration()) {
    used[kUnspecified] += rest;
    counted_ += rest;
  }
  if (!cpu_sink_) return;
  for (const auto& [pool, time] : used) cpu_sink_(pool, time);
}

void TaskTable::Begin(Java& java) {
  lifetimes_.Take();
  AddUnannounced();
  names_.Refresh(java, threads_);
  counted_ = {};
  if (!std::exchange(counts_from_process_start_, false)) {
    CpuByPool earlier;
    ReadClocks(earlier);
    counted_ = Task::CpuTimeOfAll();
  }
  has_begun_ = true;
}

// A thread that has ended stays in the table until its clock is gone, or it would be found again.
void TaskTable::Apply(Lifetimes::Changes& changes, CpuByPool& used) {
  used = std::move(changes.came_and_went);
  for (const auto& [id, cpu_time] : changes.ended) {
    const auto found = threads_.find(id);
    if (found != threads_.end()) CountUpTo(cpu_time, found->second, used);
  }
  for (auto& [id, birth] : changes.started) {
    KnownThread& thread = threads_[id];
    CountUpTo(birth.cpu_time, thread, used);  // The thread main comes back as DestroyJavaVM.
    thread = {.java_id = birth.java_id, .pool = std::move(birth.pool), .cpu_time = thread.cpu_time};
  }
}

void TaskTable::CountUpTo(Clock::duration cpu_time, KnownThread& thread, CpuByPool& used) {
  if (thread.pool.empty() || cpu_time <= thread.cpu_time) return;
  // A native thread's name takes a file to read, and is usually set first of all.
  thread.is_name_due |= thread.java_id != 0 || thread.cpu_time < std::chrono::milliseconds(1);
  used[thread.pool] += cpu_time - std::exchange(thread.cpu_time, cpu_time);
}

void TaskTable::ReadClocks(CpuByPool& used) {
  for (auto next = threads_.begin(); next != threads_.end();) {
    KnownThread& thread = next->second;
    const auto cpu_time = Task(next->first).CpuTime();
    if (!cpu_time) {
      next = threads_.erase(next);
      continue;
    }
    ++next;
    if (*cpu_time < thread.cpu_time) thread.cpu_time = {};  // A new thread has got the id.
    CountUpTo(*cpu_time, thread, used);
  }
}

// Such a thread gets its pool only at the next update. It may be a Java thread that is about to
// send its event or has just been counted as ended, and a new thread still has the name of its
// parent.
Clock::duration TaskTable::AddUnannounced() {
  if (Task::Count() != threads_.size()) {
    for (const pid_t id : Task::AllIds()) threads_.try_emplace(id);
  }
  Clock::duration cpu_time{};
  for (const auto& [id, thread] : threads_) {
    if (thread.pool.empty()) cpu_time += Task(id).CpuTime().value_or(Clock::duration());
  }
  return cpu_time;
}

}  // namespace vmpulse::jvm
