// Values from the JDK's management beans, mostly under the names of Prometheus' Java client.
#include "format/catalog.h"
#include "format/vocabulary.h"
#include "jvm/hotspot/management.h"
#include "jvm/probes/base/polling_probe.h"
#include "jvm/probes/runtime/buffer_pools.h"

namespace vmpulse::jvm {
namespace {

namespace v = vocabulary;

// The families for the four parts of a MemoryUsage.
using UsageFamilies = std::array<const vmpulse_family_spec*, 4>;
constexpr std::array kUsageGetters = {"getUsed", "getCommitted", "getMax", "getInit"};
constexpr UsageFamilies kOfArea = {&v::jvm_memory_used_bytes, &v::jvm_memory_committed_bytes,
                                   &v::jvm_memory_max_bytes, &v::jvm_memory_init_bytes};
constexpr UsageFamilies kOfPool = {&v::jvm_memory_pool_used_bytes,
                                   &v::jvm_memory_pool_committed_bytes,
                                   &v::jvm_memory_pool_max_bytes, &v::jvm_memory_pool_init_bytes};
constexpr UsageFamilies kOfCollection = {
    &v::jvm_memory_pool_collection_used_bytes, &v::jvm_memory_pool_collection_committed_bytes,
    &v::jvm_memory_pool_collection_max_bytes, &v::jvm_memory_pool_collection_init_bytes};

// The states in the order of Thread.State. The Java client adds the last one, for threads that it
// cannot look up.
constexpr std::array kStates = {"NEW",           "RUNNABLE",   "BLOCKED", "WAITING",
                                "TIMED_WAITING", "TERMINATED", "UNKNOWN"};
constexpr jint kWaiting = 3;

void ReadUsage(Java& java, jobject bean, const char* getter, const UsageFamilies& families,
               const std::string& label, PolledValues& out) {
  jobject usage = java.Call(bean, getter, "()Ljava/lang/management/MemoryUsage;");
  for (size_t i = 0; usage != nullptr && i < families.size(); ++i) {
    out.Put(*families.at(i), LongOf(java, usage, kUsageGetters.at(i)), {label.c_str()});
  }
}

void ReadMemory(Java& java, PolledValues& out) {
  jobject memory = Bean(java, "Memory");
  ReadUsage(java, memory, "getHeapMemoryUsage", kOfArea, "heap", out);
  ReadUsage(java, memory, "getNonHeapMemoryUsage", kOfArea, "nonheap", out);
  out.Put(v::jvm_memory_objects_pending_finalization,
          IntOf(java, memory, "getObjectPendingFinalizationCount"));
  for (jobject pool : Beans(java, "MemoryPool")) {
    const std::string name = NameOfBean(java, pool);
    ReadUsage(java, pool, "getUsage", kOfPool, name, out);
    ReadUsage(java, pool, "getCollectionUsage", kOfCollection, name, out);
  }
}

void ReadCollectors(Java& java, PolledValues& out) {
  for (jobject collector : Beans(java, "GarbageCollector")) {
    const double count = LongOf(java, collector, "getCollectionCount");
    out.PutSummary(v::jvm_gc_collection_seconds, count,
                   LongOf(java, collector, "getCollectionTime") / 1e3,
                   {NameOfBean(java, collector).c_str()});
  }
}

void ReadClassesAndCompiler(Java& java, PolledValues& out) {
  jobject classes = Bean(java, "ClassLoading");
  out.Put(v::jvm_classes_currently_loaded, IntOf(java, classes, "getLoadedClassCount"));
  out.Put(v::jvm_classes_loaded_total, LongOf(java, classes, "getTotalLoadedClassCount"));
  out.Put(v::jvm_classes_unloaded_total, LongOf(java, classes, "getUnloadedClassCount"));
  if (jobject compiler = Bean(java, "Compilation")) {
    out.Put(v::jvm_compilation_time_seconds_total,
            LongOf(java, compiler, "getTotalCompilationTime") / 1e3);
  }
}

// These serve an exporter that cannot read hsperfdata. With -XX:-UsePerfData the JVM keeps none of
// them.
void ReadSafepoints(Java& java, PolledValues& out) {
  jobject runtime = HotspotRuntime(java);
  const double count = LongOf(java, runtime, "getSafepointCount");
  if (count < 0) return;
  out.Put(catalog::vmpulse_safepoints_total, count);
  out.Put(catalog::vmpulse_safepoint_seconds_total,
          LongOf(java, runtime, "getTotalSafepointTime") / 1e3);
  out.Put(catalog::vmpulse_safepoint_sync_seconds_total,
          LongOf(java, runtime, "getSafepointSyncTime") / 1e3);
}

void ReadThreadCounts(Java& java, PolledValues& out) {
  jobject threads = Bean(java, "Thread");
  out.Put(v::jvm_threads_current, IntOf(java, threads, "getThreadCount"));
  out.Put(v::jvm_threads_daemon, IntOf(java, threads, "getDaemonThreadCount"));
  out.Put(v::jvm_threads_peak, IntOf(java, threads, "getPeakThreadCount"));
  out.Put(v::jvm_threads_started_total, LongOf(java, threads, "getTotalStartedThreadCount"));
}

// This avoids getThreadInfo, which on JDK 8 delays safepoints for a time that grows with the square
// of the number of threads. It also avoids a subclass's getState, which is the application's code.
void ReadThreadStates(const Vm& vm, Java& java, PolledValues& out) {
  JNIEnv* env = java.env();
  jclass type = java.Class("java/lang/Thread");
  jmethodID get_state = java.Method(type, "getState", "()Ljava/lang/Thread$State;");
  jfieldID ordinal = java.Field(java.Class("java/lang/Enum"), "ordinal", "I");
  jfieldID mounted =
      vm.version() < 21 ? nullptr : java.Field(type, "cont", "Ljdk/internal/vm/Continuation;");
  jobject threads = java.CallStatic(java.Class("sun/management/ThreadImpl"), "getThreads",
                                    "()[Ljava/lang/Thread;");
  std::array<double, kStates.size()> counts{};
  for (jsize i = 0, count = java.Length(threads); i < count; ++i) {
    Java frame(vm, env);
    jobject thread = frame.Element(threads, i);
    jobject state =
        frame.Checked(env->CallNonvirtualObjectMethod(thread, type, get_state), "getState");
    // From JDK 21, the bean reports a thread that carries a virtual thread as waiting.
    const bool is_carrier = mounted != nullptr && env->GetObjectField(thread, mounted) != nullptr;
    ++counts.at(static_cast<size_t>(is_carrier ? kWaiting : env->GetIntField(state, ordinal)));
  }
  for (size_t i = 0; i < kStates.size(); ++i)
    out.Put(v::jvm_threads_state, counts.at(i), {kStates.at(i)});
}

std::string JavaProperty(Java& java, const char* name) {
  return java.Text(java.CallStatic(java.Class("java/lang/System"), "getProperty",
                                   "(Ljava/lang/String;Ljava/lang/String;)Ljava/lang/String;",
                                   java.String(name), java.String("unknown")));
}

class BeansProbe : public PollingProbe {
 public:
  using PollingProbe::PollingProbe;

  bool Start(Java& java) override {
    Bean(java, "Memory");
    if (runtime_[0].empty()) {
      runtime_ = {JavaProperty(java, "java.runtime.name"), JavaProperty(java, "java.vm.vendor"),
                  JavaProperty(java, "java.runtime.version")};
      // This initialises the classes that polls need. An error will show again in the next poll.
      IgnoreErrors([&] { Poll(java); });
    }
    return true;
  }

 private:
  void Read(Java& java, PolledValues& out) override {
    out.Put(v::jvm_runtime_info, 1,
            {runtime_[0].c_str(), runtime_[1].c_str(), runtime_[2].c_str()});
    ReadThreadCounts(java, out);
    if (context_.IsJdkKnown()) ReadThreadStates(context_.vm, java, out);
    buffer_pools_.Read(context_, java, out);
    ReadCollectors(java, out);
    ReadClassesAndCompiler(java, out);
    ReadSafepoints(java, out);
    // This comes last, because the JDK can throw for a pool whose size is changing.
    ReadMemory(java, out);
  }

  std::array<std::string, 3> runtime_;
  BufferPools buffer_pools_;
};

}  // namespace

std::unique_ptr<Probe> MakeBeansProbe(Context& context) {
  return std::make_unique<BeansProbe>(context);
}

}  // namespace vmpulse::jvm
