#include "jvm/agent/agent.h"

#include <algorithm>
#include <utility>

#include "format/jvm_name.h"
#include "format/vocabulary.h"
#include "jvm/probes/base/polled_values.h"

namespace vmpulse::jvm {
namespace {

constexpr std::chrono::seconds kMaxWaitForPoll{10};
constexpr std::chrono::milliseconds kMinPollGap{5};

// The main classes of jcmd, jstat and similar tools, of keytool, of jhsdb and of jfr.
constexpr std::array kToolPackages = {"sun.tools.", "sun.security.tools.", "sun.jvm.hotspot.",
                                      "jdk.jfr.internal.tool."};

// The JDK's tools inherit JAVA_TOOL_OPTIONS and VMPULSE_NAME. If they published a segment, each run
// would look like a restart of the service.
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
  AgentSegment::PrepareLibrary();
  Messages messages;
  try {
    if (instance == nullptr) instance = new Agent(java_vm);
    JNIEnv* env = nullptr;
    if (!is_attach) {
      instance->Load(options);
    } else if (java_vm->GetEnv(reinterpret_cast<void**>(&env), JNI_VERSION_1_8) == JNI_OK) {
      instance->Attach(env, options, messages);
    }
  } catch (const Error& error) {
    messages.AddError(error.reason(), error.what());
  }
  messages.Print();
  if (!is_attach) return;
  Options given;
  given.Apply(options);
  if (!given.reply.empty()) messages.Reply(given.reply);
}

Agent::Agent(JavaVM* java_vm)
    : context_(java_vm), poller_(context_.wakeup, [this](JNIEnv* env, bool is_last) {
        Clock::time_point next = Clock::now() + std::chrono::seconds(1);
        IgnoreErrors([&] { next = Poll(env, is_last); });
        return next;
      }) {
  Listener& on_init = context_.events.AddListener<&jvmtiEventCallbacks::VMInit>(
      [this](JNIEnv* env, jthread) { OnVmInit(env); });
  Listener& on_death =
      context_.events.AddListener<&jvmtiEventCallbacks::VMDeath>([this](JNIEnv*) { OnVmDeath(); });
  context_.events.Install();
  on_init.SetEnabled(true);
  on_death.SetEnabled(true);
}

// The messages are printed in OnVmInit. Until then the agent may be loaded again, and writing to a
// closed pipe on standard error would end the process.
void Agent::Load(std::string_view options) {
  if (IsJdkTool(context_.vm)) return;
  Messages& messages = start_up_messages_;
  if (++loads_ == 2) {
    messages.AddError(Reason::kOtherAgent,
                      "the agent is given more than once, so one runs with all the options");
  }
  ReadOptions(options, messages);
  if (segment_.Open(context_.vm, context_.options.dir, false, messages)) probes_.Prepare(messages);
}

void Agent::OnVmInit(JNIEnv* env) {
  const std::lock_guard lock(control_);
  if (segment_.is_open()) Apply(env, true, start_up_messages_);
  start_up_messages_.Print();
}

void Agent::Attach(JNIEnv* env, std::string_view options, Messages& messages) {
  context_.vm.AwaitLivePhase();
  is_attach_waiting_ = true;
  const std::unique_lock lock(control_, kMaxWaitForPoll);
  is_attach_waiting_ = false;
  if (!lock)
    throw Error(Reason::kJvmError, "nothing was changed, because a poll is stuck in the JVM");
  ReadOptions(options, messages);
  if (!segment_.Open(context_.vm, context_.options.dir, true, messages)) return;
  const bool was_exact = probes_.IsRunning(probe::exceptions_exact);
  Apply(env, false, messages);

  probes_.Describe(messages);
  if (const auto error = segment_.ReplaceIfDeleted()) {
    messages.AddError(Reason::kFolder, *error);
  } else {
    messages.AddNote(std::string("segment: ") + vmpulse_segment_path());
  }
  if (was_exact && !probes_.IsRunning(probe::exceptions_exact)) {
    messages.AddNote("Throws are no longer counted, but getting their speed back needs a restart.");
  }
}

void Agent::ReadOptions(std::string_view options, Messages& messages) {
  Options& current = context_.options;
  const std::string folder = current.dir;
  for (const std::string& error : current.Apply(options))
    messages.AddError(Reason::kBadOption, error);
  if (segment_.is_open() && current.dir != folder) {
    current.dir = folder;
    messages.AddError(Reason::kNeedsRestart, "a change of dir needs a restart");
  }
  for (LabelCap& cap : context_.caps) cap.set_limit(current.max_series);
}

void Agent::Apply(JNIEnv* env, bool is_start_up, Messages& messages) {
  context_.segment_folder = segment_.folder();
  probes_.Apply(env, is_start_up, messages);
  next_poll_ = {};
  try {
    Java java(context_.vm, env);
    poller_.RequestPoll(context_.vm, java);
  } catch (const Error& error) {
    messages.AddError(
        error.reason(),
        std::string("until the next attach, nothing is polled and no waiting probe starts: ") +
            error.what());
  }
}

void Agent::OnVmDeath() {
  poller_.Finish();
  vmpulse_mark_clean_exit();
}

Clock::time_point Agent::Poll(JNIEnv* env, bool is_last) {
  // The mutex is not fair, so a waiting attach is let in first.
  if (is_attach_waiting_ && !is_last) return Clock::now() + kMinPollGap;
  const std::lock_guard lock(control_);
  const Clock::time_point now = Clock::now();
  const Clock::time_point join_due =
      segment_.RecordJoinKey() ? Clock::time_point::max() : now + kMinPollGap;
  if (!is_last && next_poll_ <= now) Recover(env);
  const Clock::time_point probes_due = probes_.Poll(env, is_last);
  if (is_last || next_poll_ <= now) {
    EndPoll(env, is_last);
    next_poll_ = now + context_.options.interval;
  }
  // However long a poll took, there is a gap before the next one.
  return std::max(std::min({join_due, probes_due, next_poll_}), Clock::now() + kMinPollGap);
}

void Agent::Recover(JNIEnv* env) {
  if (const auto error = segment_.ReplaceIfDeleted()) {
    if (!std::exchange(has_lost_segment_, true)) {
      Messages messages;
      messages.AddError(Reason::kFolder, *error);
      messages.Print();
    }
  } else {
    has_lost_segment_ = false;
  }
  probes_.StartPostponed(env);
}

void Agent::EndPoll(JNIEnv* env, bool is_last) {
  // This calls the JVM even if no probe does, so the time of the last poll stands still while the
  // JVM is stopped at a safepoint.
  const Java java(context_.vm, env);
  for (LabelCap& cap : context_.caps) cap.EndPoll(context_.options.interval, is_last);
  PolledValues out;
  out.Put(vocabulary::vmpulse_agent_info, 1, {VMPULSE_VERSION});
  out.Put(vocabulary::vmpulse_agent_poll_interval_seconds,
          Seconds(context_.options.interval).count());
  out.Put(vocabulary::vmpulse_agent_last_poll_timestamp_seconds,
          Seconds(std::chrono::system_clock::now().time_since_epoch()).count());
}

}  // namespace vmpulse::jvm
