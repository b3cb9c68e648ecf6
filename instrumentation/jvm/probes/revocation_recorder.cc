// The native side of java/RevocationRecorder.java.
#include "jvm/class_files.h"
#include "jvm/probes/reservation_sources.h"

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
      recorder_ = java.Keep(java.New(
          java.Define(class_files::RevocationRecorder(),
                      {"record", "(Ljava/lang/String;ZZ)V", reinterpret_cast<void*>(Record)})));
    }
    Turn(java, true);
    return true;
  }

  void Stop(Java& java) override { Turn(java, false); }

  [[nodiscard]] std::optional<Options::Duration> Period() const override {
    return context_.options.interval;
  }
  void Poll(Java& java) override { Turn(java, true); }
  void PollAtExit(Java& java) override { Turn(java, false); }

 private:
  void Turn(Java& java, bool goes_on) const { java.Call<void>(recorder_, "turn", "(Z)V", goes_on); }

  static void JNICALL Record(JNIEnv* env, jclass /*recorder*/, jstring class_name, jboolean is_bulk,
                             jboolean disables_biasing) {
    Guarded([&] {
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
