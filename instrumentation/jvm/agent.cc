#include "jvm/agent.h"

#include <unistd.h>

#include <algorithm>

#include "format/jvm_name.h"
#include "format/vocabulary.h"
#include "jvm/readings.h"

namespace vmpulse::jvm {
namespace {

constexpr std::chrono::seconds kLongestWaitForPoll{10};
constexpr std::chrono::milliseconds kMoment{5};

// jcmd and its kin, keytool, jhsdb and jfr.
constexpr std::array kToolPackages = {"sun.tools.", "sun.security.tools.", "sun.jvm.hotspot.",
                                      "jdk.jfr.internal.tool."};

// These inherit JAVA_TOOL_OPTIONS and VMPULSE_NAME, and would pass for short lives of the service.
bool IsJdkTool(const Vm& vm) {
  const std::string command = vm.Property("sun.java.command");
  if (command.empty()) return vm.Property("sun.java.launcher") == "SUN_STANDARD";  // java -version
  const std::string_view name = segment::NameOfJvm(command, "");
  return std::ranges::any_of(kToolPackages,
                             [name](const char* in) { return name.starts_with(in); });
}

}  // namespace

// The JVM loads and attaches agents one at a time.
void Agent::Enter(JavaVM* java_vm, std::string_view options, bool is_attach) {
  Publication::PrepareLibrary();
  Report report;
  try {
    if (instance == nullptr) instance = new Agent(java_vm);
    JNIEnv* env = nullptr;
    if (!is_attach) {
      instance->Load(options);
    } else if (java_vm->GetEnv(reinterpret_cast<void**>(&env), JNI_VERSION_1_8) == JNI_OK) {
      instance->Attach(env, options, report);
    }
  } catch (const Failure& failure) {
    report.Problem(failure.reason(), failure.what());
  }
  report.Print();
  if (!is_attach) return;
  Options given;
  given.Apply(options);
  if (!given.reply.empty()) report.Reply(given.reply);
}

Agent::Agent(JavaVM* java_vm)
    : context_(java_vm), poller_(context_.doorbell, [this](JNIEnv* env, bool is_last) {
        Clock::time_point next = Clock::now() + std::chrono::seconds(1);
        Guarded([&] { next = Round(env, is_last); });
        return next;
      }) {
  Vm& vm = context_.vm;
  vm.callbacks().VMInit = [](jvmtiEnv*, JNIEnv* env, jthread) {
    Guarded([env] { instance->OnVmInit(env); });
  };
  vm.callbacks().VMDeath = [](jvmtiEnv*, JNIEnv*) {
    if (instance != nullptr) Guarded([] { instance->OnVmDeath(); });
  };
  vm.InstallCallbacks();
  vm.Listen({JVMTI_EVENT_VM_INIT, JVMTI_EVENT_VM_DEATH}, true);
}

// The report waits for OnVmInit: there may be more loads, and until then a closed pipe on standard
// error would end the process.
void Agent::Load(std::string_view options) {
  if (IsJdkTool(context_.vm)) return;
  Report& report = start_up_report_;
  if (++loads_ == 2) {
    report.Problem(Reason::kOtherAgent,
                   "the agent is given more than once, so one runs with all the options");
  }
  ReadOptions(options, report);
  if (publication_.Open(context_.vm, context_.options.dir, false, report)) probes_.Prepare(report);
}

void Agent::OnVmInit(JNIEnv* env) {
  const std::lock_guard lock(control_);
  if (publication_.is_open()) Apply(env, start_up_report_);
  start_up_report_.Print();
}

void Agent::Attach(JNIEnv* env, std::string_view options, Report& report) {
  context_.vm.AwaitLivePhase();
  is_attach_waiting_ = true;
  const std::unique_lock lock(control_, kLongestWaitForPoll);
  is_attach_waiting_ = false;
  if (!lock)
    throw Failure(Reason::kJvmError, "nothing was changed, because a poll is stuck in the JVM");
  ReadOptions(options, report);
  if (!publication_.Open(context_.vm, context_.options.dir, true, report)) return;
  const bool was_exact = probes_.IsRunning(ProbeId::kExactExceptions);
  Apply(env, report);

  probes_.Describe(report);
  if (const std::string path = vmpulse_segment_path(); access(path.c_str(), F_OK) == 0) {
    report.Note("segment: " + path);
  } else {
    report.Problem(Reason::kNeedsRestart, path + " was deleted, and a new segment needs a restart");
  }
  if (was_exact && !probes_.IsRunning(ProbeId::kExactExceptions)) {
    report.Note("Throws are no longer counted, but getting their speed back needs a restart.");
  }
}

void Agent::ReadOptions(std::string_view options, Report& report) {
  Options& current = context_.options;
  const std::string folder = current.dir;
  for (const std::string& fault : current.Apply(options)) report.Problem(Reason::kBadOption, fault);
  if (publication_.is_open() && current.dir != folder) {
    current.dir = folder;
    report.Problem(Reason::kNeedsRestart, "a change of dir needs a restart");
  }
  for (LabelCap& cap : context_.caps) cap.set_limit(current.max_series);
}

void Agent::Apply(JNIEnv* env, Report& report) {
  probes_.Apply(env, report);
  next_poll_ = {};
  try {
    Java java(context_.vm, env);
    poller_.Wake(context_.vm, java);
  } catch (const Failure& failure) {
    report.Problem(failure.reason(), std::string("nothing is polled: ") + failure.what());
  }
}

void Agent::OnVmDeath() {
  poller_.Finish();
  vmpulse_mark_clean_exit();
}

Clock::time_point Agent::Round(JNIEnv* env, bool is_last) {
  if (is_attach_waiting_ && !is_last) return Clock::now() + kMoment;  // the lock is not fair
  const std::lock_guard lock(control_);
  const Clock::time_point now = Clock::now();
  const Clock::time_point join_due = publication_.Join() ? Clock::time_point::max() : now + kMoment;
  const Clock::time_point probes_due = probes_.Poll(env, is_last);
  if (is_last || next_poll_ <= now) {
    EndPoll(env);
    next_poll_ = now + context_.options.interval;
  }
  // However long a poll took, the JVM gets a moment without one.
  return std::max(std::min({join_due, probes_due, next_poll_}), Clock::now() + kMoment);
}

void Agent::EndPoll(JNIEnv* env) {
  using Seconds = std::chrono::duration<double>;
  // Whatever the probes, this passes through the JVM, and so waits while that is stopped.
  const Java java(context_.vm, env);
  const auto uptime = std::chrono::duration_cast<std::chrono::seconds>(Clock::now() - started_);
  for (LabelCap& cap : context_.caps) cap.Review(uptime);
  Readings out;
  out.Put(vocabulary::vmpulse_agent_info, 1, {VMPULSE_VERSION});
  out.Put(vocabulary::vmpulse_agent_poll_interval_seconds,
          Seconds(context_.options.interval).count());
  out.Put(vocabulary::vmpulse_agent_last_poll_timestamp_seconds,
          Seconds(std::chrono::system_clock::now().time_since_epoch()).count());
}

}  // namespace vmpulse::jvm
