#include "jvm/probes/waiting/threads/virtual_thread_list.h"

#include <optional>
#include <string_view>

namespace vmpulse::jvm {
namespace {

constexpr const char* kSetType = "Ljava/util/Set;";

constexpr jint kMaxRegistryEntries = 4096;
constexpr size_t kSampledExecutors = 32;
constexpr jint kLargeExecutor = 16;
constexpr jint kSampledThreadsOfSet = 512;
constexpr jint kMaxThreadsOfSet = 1 << 17;

}  // namespace

// The class is initialised when the first virtual thread starts. Doing that here could read its
// system property too early.
bool VirtualThreadList::Start(Java& java) {
  if (registry_ != nullptr) return true;
  jclass containers = FindLoadedClass(java.env(), java.String("jdk.internal.vm.ThreadContainers"));
  if (containers == nullptr || !vm_.IsInitialised(containers)) return false;
  jclass root = java.env()->GetObjectClass(
      java.CallStatic(containers, "root", "()Ljdk/internal/vm/ThreadContainer;"));
  if (java.CallStatic<jboolean>(containers, "trackAllThreads", "()Z") == JNI_TRUE) {
    root_threads_ = java.NewGlobal(java.StaticField(root, "VTHREADS", kSetType));
  } else {
    untracked_count_ = java.NewGlobal(
        java.StaticField(root, "VTHREAD_COUNT", "Ljava/util/concurrent/atomic/LongAdder;"));
  }
  registry_ = java.NewGlobal(java.StaticField(containers, "CONTAINER_REGISTRY", kSetType));
  return true;
}

double VirtualThreadList::ForEach(Java& java, Scope scope, const Visit& visit) {
  if (!Start(java)) return 0;
  const Clock::time_point now = Clock::now();
  double count = 0;
  if (scope == Scope::kQuiet) {
    quiet_.Regroup(now);
  } else if (root_threads_ != nullptr) {
    count = VisitSet(java, root_threads_, scope, 1, visit).size;
  } else {
    count = static_cast<double>(java.Call<jlong>(untracked_count_, "sum", "()J"));
  }
  for (const Executor& executor : ChooseExecutors(java, scope)) {
    std::optional<Java> frame;  // Only a sample is small enough to keep its references.
    if (scope == Scope::kAll) frame.emplace(vm_, java.env());
    Java& here = frame ? *frame : java;
    jobject set = ThreadsOf(here, executor.reference);
    const Seen seen = set == nullptr ? Seen() : VisitSet(here, set, scope, executor.weight, visit);
    if (scope != Scope::kAll) quiet_.Record(executor.hash, seen.size, seen.has_active_thread, now);
    count += seen.size * executor.weight;
  }
  return count;
}

// An application may have an executor for each request. Then the large ones are always read, and a
// sample of the others.
std::vector<VirtualThreadList::Executor> VirtualThreadList::ChooseExecutors(Java& java,
                                                                            Scope scope) {
  std::vector<Executor> large;
  std::vector<Executor> small;
  java.EnsureCapacity(2 * kMaxRegistryEntries);
  sets_.Sample(java, registry_, kMaxRegistryEntries,
               [&](jobject reference, jint hash, double weight) {
                 if (scope != Scope::kAll && quiet_.IsQuiet(hash) != (scope == Scope::kQuiet))
                   return;
                 (quiet_.LastSize(hash) >= kLargeExecutor ? large : small)
                     .push_back({reference, hash, weight});
               });
  for (std::vector<Executor>* executors : {&large, &small}) {
    const double weight = scope == Scope::kAll ? 1 : random_.Keep(*executors, kSampledExecutors);
    for (Executor& executor : *executors) executor.weight *= weight;
  }
  large.insert(large.end(), small.begin(), small.end());
  return large;
}

jobject VirtualThreadList::ThreadsOf(Java& java, jobject weak_reference) const {
  jobject container = java.Call(weak_reference, "get", "()Ljava/lang/Object;");
  if (container == nullptr) return nullptr;
  const auto signature = vm_.SignatureOf(java.env(), container);
  const std::string_view type = signature.get();
  if (type == "Ljava/util/concurrent/ThreadPerTaskExecutor;") {
    return java.ObjectField(container, "threads", kSetType);
  }
  const bool is_pool = type == "Ljdk/internal/vm/SharedThreadContainer;";
  return is_pool ? java.ObjectField(container, "virtualThreads", kSetType) : nullptr;
}

VirtualThreadList::Seen VirtualThreadList::VisitSet(Java& java, jobject set, Scope scope,
                                                    double weight, const Visit& visit) {
  JNIEnv* env = java.env();
  Seen seen{sets_.Size(java, set)};
  if (seen.size == 0) return seen;
  const jint limit = scope == Scope::kAll ? kMaxThreadsOfSet : kSampledThreadsOfSet;
  java.EnsureCapacity(4 * kSampledThreadsOfSet);
  sets_.Sample(java, set, limit, [&](jthread thread, jint /*hash*/, double weight_in_set) {
    ThreadState state;
    bool is_kept = false;
    if (use_.IsVirtual(env, thread)) {
      state = reader_.Read(java, thread);
      seen.has_active_thread |= !state.is_quiet;
      is_kept = visit(thread, state, weight * weight_in_set);
    } else {
      seen.size = 0;  // This executor starts a platform thread for each task.
    }
    if (is_kept) return;
    if (state.blocker != nullptr) env->DeleteLocalRef(state.blocker);
    env->DeleteLocalRef(thread);
  });
  return seen;
}

double VirtualThreadList::CountQueued(Java& java) const {
  jobject scheduler = java.StaticField(use_.thread_class(), "DEFAULT_SCHEDULER",
                                       "Ljava/util/concurrent/ForkJoinPool;");
  return java.Call<jint>(scheduler, "getQueuedSubmissionCount", "()I") +
         static_cast<double>(java.Call<jlong>(scheduler, "getQueuedTaskCount", "()J"));
}

}  // namespace vmpulse::jvm
