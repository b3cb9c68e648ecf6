#include "jvm/options/options.h"

#include <algorithm>
#include <array>

#include "common/text.h"
#include "common/units.h"
#include "jvm/labels/label_cap.h"

namespace vmpulse::jvm {
namespace {

constexpr size_t kMaxQuotedBytes = 60;

template <typename Setting, typename Value, typename Bound>
bool SetIfInRange(Setting& setting, const std::optional<Value>& value, Bound min, Bound max) {
  if (!value || *value < static_cast<Value>(min) || *value > static_cast<Value>(max)) return false;
  setting = *value;  // NOLINT(bugprone-optional-value-conversion): only some settings are optional
  return true;
}

bool SetInterval(Options::Duration& setting, std::string_view value) {
  std::string text(value);
  std::ranges::transform(text, text.begin(), ToLower);  // The agent also takes "5S".
  return SetIfInRange(setting, ParseDuration(text), Options::Duration(10),
                      Options::Duration(std::chrono::hours(24)));
}

bool SetPath(std::string& setting, std::string_view value) {
  if (!value.empty()) setting = value;
  return !value.empty();
}

// No package can be named "default", because that is a keyword of Java.
bool SetNames(ClassFilter& setting, std::string_view value) {
  const auto filter = value == "default" ? ClassFilter() : ClassFilter::Parse(value);
  if (filter) setting = *filter;
  return filter.has_value();
}

bool SetShare(double& setting, std::string_view value) {
  if (!value.ends_with('%')) return false;
  const auto percent = ParseNumber<double>(Trim(value.substr(0, value.size() - 1)));
  if (!percent || !(*percent >= 0.1 && *percent <= 50)) return false;  // That also refuses NaN.
  setting = *percent / 100;
  return true;
}

std::optional<ProbeMode> ParseSwitch(std::string_view value) {
  const auto is = [value](std::string_view word) { return EqualsIgnoringCase(value, word); };
  if (value.empty() || is("on") || is("true")) return ProbeMode::kOn;
  if (is("off") || is("false")) return ProbeMode::kOff;
  return std::nullopt;
}

std::string Quoted(std::string_view text) {
  return "\"" + std::string(text.substr(0, kMaxQuotedBytes)) + "\"";
}

}  // namespace

const Options::Parser* Options::FindParser(std::string_view name) {
  using Text = std::string_view;
  constexpr Text kInterval = "a duration from 10ms to 24h with its unit, such as 1.5s or 5m";
  constexpr Text kNames =
      "packages, classes or methods, as in com.acme:org.x.Pool.take, or default";
  static constexpr auto kParsers = std::to_array<Parser>({
      {"probes", "none or default", [](Options& o, Text v) { return o.SetAllProbes(v); }},
      {probe::exceptions.name, "on, off or exact",
       [](Options& o, Text v) { return o.SetExceptions(v); }},
      {probe::virtual_threads.name, "on, off or exact",
       [](Options& o, Text v) { return o.SetVirtualThreads(v); }},
      {probe::bytecode.name, "packages or classes, as in bytecode=com.acme:org.h2, or off",
       [](Options& o, Text v) { return o.SetBytecode(v); }},
      {probe::mbeans.name, "a path, on or off", [](Options& o, Text v) { return o.SetMBeans(v); }},
      {"mbeans_interval", kInterval,
       [](Options& o, Text v) { return SetInterval(o.mbeans_interval, v); }},
      {"mbeans_max_series", "a number from 1 to 500000",
       [](Options& o, Text v) {
         return SetIfInRange(o.mbeans_max_series, ParseNumber<size_t>(v), 1, 500'000);
       }},
      {"mbeans_server", "wait or create", [](Options& o, Text v) { return o.SetMBeanServer(v); }},
      {"interval", kInterval, [](Options& o, Text v) { return SetInterval(o.interval, v); }},
      {"deadlock_interval", kInterval,
       [](Options& o, Text v) { return SetInterval(o.deadlock_interval, v); }},
      {"app", "packages or classes, as in app=com.acme:org.shop, or default",
       [](Options& o, Text v) { return SetNames(o.app, v); }},
      {"work_waits", kNames, [](Options& o, Text v) { return SetNames(o.work_waits, v); }},
      {"idle_waits", kNames, [](Options& o, Text v) { return SetNames(o.idle_waits, v); }},
      {"stack_budget", "a share of one core from 0.1% to 50%",
       [](Options& o, Text v) { return SetShare(o.stack_budget, v); }},
      {"max_series", "a number from 1 to 1000",
       [](Options& o, Text v) { return o.SetMaxSeries(v); }},
      {"max_methods", "a number from 1 to 10000",
       [](Options& o, Text v) {
         return SetIfInRange(o.max_methods_, ParseNumber<size_t>(v), 1, 10'000);
       }},
      {"allocation_sample", "a size from 1k to 1024m",
       [](Options& o, Text v) {
         return SetIfInRange(o.allocation_sample, ParseSize(v), 1 << 10, 1 << 30);
       }},
      {"newest_jdk", "a version from 8 to 999",
       [](Options& o, Text v) { return SetIfInRange(o.newest_jdk, ParseNumber<int>(v), 8, 999); }},
      {"dir", "a path", [](Options& o, Text v) { return SetPath(o.dir, v); }},
      {"reply", "a path", [](Options& o, Text v) { return SetPath(o.reply, v); }},
  });
  const auto* parser = std::ranges::find(kParsers, name, &Parser::name);
  return parser == kParsers.end() ? nullptr : parser;
}

std::vector<std::string> Options::Apply(std::string_view list) {
  std::vector<std::string> errors;
  for (const std::string_view option : Split(list, ",")) {
    if (Trim(option).empty()) continue;
    if (auto error = ApplyOne(Trim(option))) errors.push_back(*std::move(error));
  }
  return errors;
}

std::optional<std::string> Options::ApplyOne(std::string_view option) {
  std::string_view value = option;
  const std::string_view name = Trim(TakeUntil(value, '='));
  const auto check = [option](bool is_valid,
                              std::string_view expected) -> std::optional<std::string> {
    if (is_valid) return std::nullopt;
    return "ignored " + Quoted(option) + ", which takes " + std::string(expected);
  };
  if (const Parser* parser = FindParser(name)) {
    return check(parser->set(*this, Trim(value)), parser->expected);
  }
  for (const ProbeSpec& spec : kProbes) {
    if (name == spec.name) return check(SetProbe(spec, Trim(value)), "on or off");
  }
  // The value is not repeated, in case it was meant for another agent and is a secret.
  const bool has_packages = mode(probe::bytecode) == ProbeMode::kOn || !app.names().empty() ||
                            !work_waits.names().empty() || !idle_waits.names().empty();
  const bool may_be_package = has_packages && name == option;
  return "ignored the unknown option " + Quoted(name) +
         (may_be_package ? " (packages are separated by colons)" : "");
}

void Options::ChooseDefaultProbes() {
  for (const ProbeSpec& spec : kProbes) set_mode(spec, spec.default_mode);
}

bool Options::SetProbe(const ProbeSpec& spec, std::string_view value) {
  const std::optional<ProbeMode> chosen = ParseSwitch(value);
  if (chosen) set_mode(spec, *chosen);
  return chosen.has_value();
}

bool Options::SetAllProbes(std::string_view value) {
  const bool is_none = EqualsIgnoringCase(value, "none");
  if (!is_none && !EqualsIgnoringCase(value, "default")) return false;
  for (const ProbeSpec& spec : kProbes)
    set_mode(spec, is_none ? ProbeMode::kOff : spec.default_mode);
  has_exact_virtual_threads = false;
  return true;
}

// A value also switches the probe exceptions_exact. The bare name leaves that probe as it is.
bool Options::SetExceptions(std::string_view value) {
  const bool is_exact = EqualsIgnoringCase(value, "exact");
  if (!SetProbe(probe::exceptions, is_exact ? "on" : value)) return false;
  if (!value.empty())
    set_mode(probe::exceptions_exact, is_exact ? ProbeMode::kOn : ProbeMode::kOff);
  return true;
}

bool Options::SetVirtualThreads(std::string_view value) {
  const bool is_exact = EqualsIgnoringCase(value, "exact");
  if (!SetProbe(probe::virtual_threads, is_exact ? "on" : value)) return false;
  if (!value.empty()) has_exact_virtual_threads = is_exact;
  return true;
}

// The value "on" selects the packages that were last named.
bool Options::SetBytecode(std::string_view value) {
  const std::optional<ProbeMode> chosen = ParseSwitch(value);
  const auto filter = chosen ? bytecode : ClassFilter::Parse(value);
  if (!filter || (chosen != ProbeMode::kOff && filter->names().empty())) return false;
  bytecode = *filter;
  set_mode(probe::bytecode, chosen.value_or(ProbeMode::kOn));
  return true;
}

// The value "on" selects the file that was last named.
bool Options::SetMBeans(std::string_view value) {
  const std::optional<ProbeMode> chosen = ParseSwitch(value);
  if (!chosen) mbeans_file = value;
  set_mode(probe::mbeans, chosen.value_or(ProbeMode::kOn));
  return true;
}

bool Options::SetMBeanServer(std::string_view value) {
  const bool creates = EqualsIgnoringCase(value, "create");
  if (!creates && !EqualsIgnoringCase(value, "wait")) return false;
  creates_mbean_server = creates;
  return true;
}

bool Options::SetMaxSeries(std::string_view value) {
  if (!SetIfInRange(max_series, ParseNumber<size_t>(value), size_t{1}, kMaxSeries)) return false;
  default_max_methods_ = max_series;
  return true;
}

}  // namespace vmpulse::jvm
