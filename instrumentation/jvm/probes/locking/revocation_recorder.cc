// The native side of java/RevocationRecorder.java.
#include "jvm/java/class_files.h"
#include "jvm/probes/locking/revocation_sources.h"

namespace vmpulse::jvm {
namespace {

class RevocationRecorder : public Probe {
 public:
  RevocationRecorder(Context& context, RevocationSink sink) : context_(context), sink_(sink) {
    instance = this;
  }

  bool Start(Java& java) override {
    if (recorder_ == nullptr) {
      java.Class("jdk/jfr/Recording");  // JDK 8 has it from update 262
      recorder_ = java.NewGlobal(java.New(
          java.Define(class_files::RevocationRecorder(),
                      {"record", "(Ljava/lang/String;ZZ)V", reinterpret_cast<void*>(Record)})));
    }
    Rotate(java, true);
    return true;
  }

  void Stop(Java& java) override { Rotate(java, false); }

  [[nodiscard]] std::optional<Options::Duration> Period() const override {
    return context_.options.interval;
  }
  void Poll(Java& java) override { Rotate(java, true); }
  void PollAtExit(Java& java) override { Rotate(java, false); }

 private:
  void Rotate(Java& java, bool continues) const {
    java.Call<void>(recorder_, "rotate", "(Z)V", continues);
  }

  static void JNICALL Record(JNIEnv* env, jclass /*recorder*/, jstring class_name, jboolean is_bulk,
                             jboolean disables_biasing) {
    IgnoreErrors([&] {
      const std::string name = Java(instance->context_.vm, env).Text(class_name);
      Revocation revocation{name};
      if (is_bulk) revocation.bulk = disables_biasing ? VMPULSE_BULK_REVOKE : VMPULSE_BULK_REBIAS;
      instance->sink_(revocation);
    });
  }

  static inline RevocationRecorder* instance = nullptr;
  Context& context_;
  RevocationSink sink_;
  jobject recorder_ = nullptr;
};

}  // namespace

std::unique_ptr<Probe> MakeRevocationRecorder(Context& context, RevocationSink sink) {
  return std::make_unique<RevocationRecorder>(context, sink);
}

}  // namespace vmpulse::jvm
