// Exports the application's MBeans by a rule file of jmx_exporter. jvm/mbeans/ does the work.
#include <chrono>
#include <memory>

#include "jvm/hotspot/free_memory.h"
#include "jvm/mbeans/beans/bean_reader.h"
#include "jvm/mbeans/beans/shortcut.h"
#include "jvm/mbeans/polling/collector.h"
#include "jvm/probes/base/limitation.h"
#include "jvm/probes/base/probe.h"
#include "writer/identity.h"

namespace vmpulse::jvm {
namespace {

class MBeansProbe : public Probe {
 public:
  explicit MBeansProbe(Context& context)
      : context_(context),
        on_death_(context.events.AddListener<&jvmtiEventCallbacks::VMDeath>(
            [this](JNIEnv*) { collector_.NoteExit(); })) {}

  bool Start(Java& java) override {
    mbeans::DefineClasses(context_.vm, java);
    mbeans::AllowShortcuts(context_.vm, context_.IsJdkKnown());
    const Options& options = context_.options;
    const mbeans::Settings settings{options.mbeans_file, options.mbeans_interval,
                                    options.mbeans_max_series, context_.segment_folder};
    // Compiling the rules initialises classes of the JDK, so that waits for the server too.
    loader_.ForgetError();
    if (mbeans::HasPlatformServer(context_.vm, java)) {
      loader_.Load(java, settings);
    } else {
      loader_.Check(settings);
    }
    process_start_ =
        Clock::now() - std::chrono::nanoseconds(segment::NowNs() - segment::ProcessStartNs());
    has_server_ = HasServer(java);
    on_death_.SetEnabled(true);
    collector_.Start(settings);
    return true;
  }

  void Stop(Java& /*java*/) override {
    collector_.Stop();
    loader_.ForgetRules();
    no_server_.Set(false);
    has_begun_ = false;
    next_memory_check_ = {};
  }

  [[nodiscard]] std::optional<Options::Duration> Period() const override {
    return mbeans::Collector::kTimeBetweenLooks;
  }

  void Poll(Java& java) override {
    PrintNotices();
    has_begun_ = has_begun_ || MayBegin(java);
    if (has_begun_) collector_.Look(java);
  }

  // No getter runs at the exit, which it could delay.
  void PollAtExit(Java& /*java*/) override { PrintNotices(); }

  void Describe(Messages& messages) const override {
    AddNotices(messages);
    if (!has_server_)
      messages.AddNote(std::string("mbeans: ") + limitation::no_mbean_server.explanation);
  }

 private:
  bool MayBegin(Java& java) {
    if (Clock::now() - process_start_ < loader_.start_delay()) return false;
    has_server_ = HasServer(java);
    no_server_.Set(!has_server_);
    if (!has_server_ || Clock::now() < next_memory_check_) {
      collector_.NoteWaiting();
      return false;
    }
    // The first poll initialises many classes, maybe long after the check before Start.
    next_memory_check_ = Clock::now() + context_.options.interval;
    if (HasFreeMemory(context_.vm, java)) return true;
    throw Error(Reason::kLowMemory, "memory is nearly full, so the first poll waits for room");
  }

  bool HasServer(Java& java) const {
    return context_.options.creates_mbean_server || mbeans::HasPlatformServer(context_.vm, java);
  }

  void PrintNotices() const {
    Messages messages;
    AddNotices(messages);
    messages.Print();
  }

  void AddNotices(Messages& messages) const {
    const mbeans::RuleLoader::Notices notices = loader_.TakeNotices();
    for (const std::string& warning : notices.warnings) messages.AddWarning(warning);
    if (!notices.error) return;
    messages.AddError(probe::mbeans, notices.has_rules ? "keeps its old rules" : "has no rules",
                      Error(Reason::kBadOption, *notices.error));
  }

  Context& context_;
  mutable mbeans::RuleLoader loader_{context_.vm};  // Describe takes its notices.
  mbeans::Collector collector_{context_.vm, loader_};
  Listener& on_death_;
  LimitationFlag no_server_{limitation::no_mbean_server};
  Clock::time_point process_start_;
  Clock::time_point next_memory_check_;
  bool has_server_ = false;
  bool has_begun_ = false;
};

}  // namespace

std::unique_ptr<Probe> MakeMBeansProbe(Context& context) {
  return std::make_unique<MBeansProbe>(context);
}

}  // namespace vmpulse::jvm
