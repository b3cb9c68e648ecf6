// Exact counts of instructions, from counters in rewritten classes. bytecode/plan.h has the method.
#include "jvm/bytecode/publisher.h"
#include "jvm/bytecode/thread_table.h"
#include "jvm/bytecode/transformer.h"
#include "jvm/failure.h"
#include "jvm/probes/probe.h"

namespace vmpulse::jvm {
namespace {

class Bytecode : public Probe {
 public:
  explicit Bytecode(Context& context)
      : context_(context),
        skipped_names_(context.caps.emplace_back(context.options.max_series, 1)) {
    instance = this;
    jvmtiEventCallbacks& callbacks = context.vm.callbacks();
    callbacks.ThreadStart = [](jvmtiEnv*, JNIEnv* env, jthread thread) {
      Guarded([&] { instance->threads_->Add(env, thread); });
    };
    callbacks.ThreadEnd = [](jvmtiEnv*, JNIEnv* env, jthread thread) {
      Guarded([&] { instance->threads_->RemoveCurrent(env, thread); });
    };
    callbacks.ClassFileLoadHook = [](jvmtiEnv*, JNIEnv* env, jclass, jobject loader,
                                     const char* name, jobject, jint size,
                                     const unsigned char* bytes, jint* new_size,
                                     unsigned char** new_bytes) {
      Guarded([&] {
        const std::span<unsigned char> result = instance->transformer_->OnClassFile(
            env, loader, name, {reinterpret_cast<const char*>(bytes), static_cast<size_t>(size)});
        if (result.empty()) return;
        *new_size = static_cast<jint>(result.size());
        *new_bytes = result.data();
      });
    };
  }

  bool Start(Java& java) override {
    if (!transformer_) SetUp(java);
    java.env()->SetStaticBooleanField(
        rewriter_->counters(), reports_rethrows_,
        context_.options.wish(ProbeId::kExactExceptions) == Wish::kOff ? JNI_FALSE : JNI_TRUE);
    transformer_->Select(java, context_.options.bytecode);
    polls_ = 0;
    return true;
  }

  // Methods that are running go on counting, so their threads keep their slabs.
  void Stop(Java& java) override {
    if (!transformer_) return;
    transformer_->Select(java, {});
    publisher_.Publish(context_.options.max_methods(), false);
  }

  [[nodiscard]] std::optional<Options::Duration> Period() const override {
    return context_.options.interval;
  }

  void Poll(Java& java) override {
    publisher_.Publish(context_.options.max_methods(), false);
    if (++polls_ > 1) transformer_->CatchUp(java);
    if (threads_->TakeShortage()) {
      throw Failure(Reason::kJvmError, "a thread got no memory for its counts, which are lost");
    }
  }

  void PollAtExit(Java& /*java*/) override {
    publisher_.Publish(context_.options.max_methods(), true);
    Report report;
    for (const std::string& name : context_.options.bytecode.names()) {
      if (bytecode::Transformer::RewrittenIn(name) > 0) continue;
      report.Problem(Reason::kBadOption, "bytecode found no method to count in " + name);
    }
    report.Print();
  }

  void Describe(Report& report) const override {
    for (const std::string& name : context_.options.bytecode.names()) {
      report.Note("bytecode: " + std::to_string(bytecode::Transformer::RewrittenIn(name)) +
                  " methods of " + name + " so far");
    }
  }

 private:
  void SetUp(Java& java) {
    const Vm& vm = context_.vm;
    bytecode::Slabs::CheckAddressSpace();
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

    vm.Listen({JVMTI_EVENT_THREAD_END, JVMTI_EVENT_THREAD_START}, true);
    jint count = 0;
    jthread* threads = nullptr;
    Check(vm.jvmti()->GetAllThreads(&count, &threads), "GetAllThreads");
    const auto owned = vm.Own(threads);
    java.MakeRoomFor(count);
    for (jthread thread : std::span(threads, static_cast<size_t>(count))) {
      threads_->Add(java.env(), thread);
    }
    transformer_.emplace(vm, *rewriter_, ledger_, skipped_names_);
  }

  static jlong JNICALL FindSlab(JNIEnv* env, jclass /*type*/, jlong id) {
    return instance->threads_->FindCurrent(env, id);
  }
  static void JNICALL ReportRethrow(JNIEnv* /*env*/, jclass /*type*/) { is_own_rethrow = true; }

  static inline Bytecode* instance = nullptr;
  Context& context_;
  LabelCap& skipped_names_;
  bytecode::Ledger ledger_;
  bytecode::Slabs slabs_;
  bytecode::Publisher publisher_{ledger_, slabs_};
  std::optional<bytecode::Rewriter> rewriter_;
  std::optional<bytecode::ThreadTable> threads_;
  std::optional<bytecode::Transformer> transformer_;
  jfieldID reports_rethrows_ = nullptr;
  uint64_t polls_ = 0;  // since the options changed. The first comes at once.
};

}  // namespace

std::unique_ptr<Probe> MakeBytecode(Context& context) {
  return std::make_unique<Bytecode>(context);
}

}  // namespace vmpulse::jvm
