// Exact counts of executed instructions, from counters in rewritten classes.
// bytecode/planning/plan.h explains the algorithm.
#include "jvm/bytecode/counting/parameter_names.h"
#include "jvm/bytecode/counting/publisher.h"
#include "jvm/bytecode/counting/thread_table.h"
#include "jvm/bytecode/counting/transformer.h"
#include "jvm/hotspot/class_archive.h"
#include "jvm/jvmti/error.h"
#include "jvm/probes/base/probe.h"

namespace vmpulse::jvm {
namespace {

class BytecodeProbe : public Probe {
 public:
  explicit BytecodeProbe(Context& context)
      : context_(context),
        skipped_names_(context.NewCap({.first_come_share = 1})),
        on_thread_start_(context.events.AddListener<&jvmtiEventCallbacks::ThreadStart>(
            [this](JNIEnv* env, jthread thread) { threads_->Add(env, thread); })),
        on_thread_end_(context.events.AddListener<&jvmtiEventCallbacks::ThreadEnd>(
            [this](JNIEnv* env, jthread thread) { threads_->RemoveCurrent(env, thread); })),
        on_class_file_(context.events.AddListener<&jvmtiEventCallbacks::ClassFileLoadHook>(
            std::bind_front(&BytecodeProbe::OnClassFile, this))) {
    instance = this;
  }

  bool Start(Java& java) override {
    if (!transformer_) SetUp(java);
    java.env()->SetStaticBooleanField(
        rewriter_->counters(), reports_rethrows_,
        context_.options.mode(probe::exceptions_exact) == ProbeMode::kOff ? JNI_FALSE : JNI_TRUE);
    transformer_->SetFilter(java, context_.options.bytecode);
    polls_ = 0;
    return true;
  }

  // Methods that are running go on counting, so their threads keep their slabs.
  void Stop(Java& java) override {
    if (!transformer_) return;
    transformer_->SetFilter(java, {});
    Publish(false);
  }

  [[nodiscard]] std::optional<Options::Duration> Period() const override {
    return context_.options.interval;
  }

  void Poll(Java& java) override {
    Publish(false);
    if (++polls_ > 1) transformer_->RewriteMissedClasses(java);
    if (threads_->TakeLostCounts()) {
      throw Error(Reason::kJvmError, "a thread got no memory for its counts, which are lost");
    }
  }

  void PollAtExit(Java& /*java*/) override {
    Publish(true);
    Messages messages;
    for (const std::string& name : context_.options.bytecode.names()) {
      if (bytecode::Transformer::RewrittenIn(name) > 0) continue;
      messages.AddError(Reason::kBadOption, "bytecode found no method to count in " + name);
    }
    messages.Print();
  }

  void Describe(Messages& messages) const override {
    for (const std::string& name : context_.options.bytecode.names()) {
      messages.AddNote("bytecode: " + std::to_string(bytecode::Transformer::RewrittenIn(name)) +
                       " methods of " + name + " so far");
    }
  }

 private:
  void OnClassFile(JNIEnv* env, jclass loaded, jobject loader, const char* name, jobject /*domain*/,
                   jint size, const unsigned char* bytes, jint* new_size,
                   unsigned char** new_bytes) {
    const std::span<unsigned char> result = transformer_->OnClassFile(
        env, loaded, loader, name,
        {reinterpret_cast<const char*>(bytes), static_cast<size_t>(size)});
    if (result.empty()) return;
    *new_size = static_cast<jint>(result.size());
    *new_bytes = result.data();
  }

  void SetUp(Java& java) {
    const Vm& vm = context_.vm;
    RequireNoClassArchive(vm, java);
    bytecode::Slabs::CheckAddressSpace();
    bytecode::PrepareParameterNames(java);
    vm.Acquire({.can_retransform_classes = 1});
    if (!rewriter_) rewriter_.emplace(vm, java);
    jclass counters = rewriter_->counters();
    if (!threads_) threads_.emplace(java, counters, slabs_);
    context_.binds.RunAsBootCode(java, [&] {
      java.Bind(counters, {"findSlab", "(J)J", reinterpret_cast<void*>(FindSlab)});
      java.Bind(counters, {"reportRethrow", "()V", reinterpret_cast<void*>(ReportRethrow)});
    });
    reports_rethrows_ = java.Checked(java.env()->GetStaticFieldID(counters, "reportsRethrows", "Z"),
                                     "reportsRethrows");

    on_thread_end_.SetEnabled(true);
    on_thread_start_.SetEnabled(true);
    jint count = 0;
    jthread* threads = nullptr;
    Check(vm.jvmti()->GetAllThreads(&count, &threads), "GetAllThreads");
    const auto owned = vm.Own(threads);
    java.EnsureCapacity(count);
    for (jthread thread : std::span(threads, static_cast<size_t>(count))) {
      threads_->Add(java.env(), thread);
    }
    transformer_.emplace(vm, on_class_file_, *rewriter_, planner_, skipped_names_);
  }

  void Publish(bool is_last) {
    publisher_.Publish(context_.options.max_methods(), context_.options.interval, is_last);
  }

  static jlong JNICALL FindSlab(JNIEnv* env, jclass /*type*/, jlong id) {
    return instance->threads_->FindCurrent(env, id);
  }
  static void JNICALL ReportRethrow(JNIEnv* /*env*/, jclass /*type*/) { is_counter_rethrow = true; }

  static inline BytecodeProbe* instance = nullptr;
  Context& context_;
  LabelCap& skipped_names_;
  Listener& on_thread_start_;
  Listener& on_thread_end_;
  Listener& on_class_file_;
  bytecode::ClassPlanner planner_;
  bytecode::Slabs slabs_;
  bytecode::Publisher publisher_{planner_, slabs_};
  std::optional<bytecode::Rewriter> rewriter_;
  std::optional<bytecode::ThreadTable> threads_;
  std::optional<bytecode::Transformer> transformer_;
  jfieldID reports_rethrows_ = nullptr;
  // Counts the polls since the options changed. The first one follows at once.
  uint64_t polls_ = 0;
};

}  // namespace

std::unique_ptr<Probe> MakeBytecodeProbe(Context& context) {
  return std::make_unique<BytecodeProbe>(context);
}

}  // namespace vmpulse::jvm
