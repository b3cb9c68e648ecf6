#include "jvm/options.h"

#include <algorithm>
#include <cctype>
#include <cstdint>
#include <optional>
#include <span>

#include "common/text.h"

namespace vmpulse::jvm {
namespace {

constexpr std::string_view kUnknown = "unknown";
constexpr size_t kMostQuotedBytes = 60;

struct Unit {
  std::string_view name;
  uint64_t factor;
};

constexpr std::array<Unit, 4> kMilliseconds = {
    {{"ms", 1}, {"s", 1000}, {"m", 60'000}, {"h", 3'600'000}}};
constexpr std::array<Unit, 7> kBytes = {{{"", 1},
                                         {"k", 1 << 10},
                                         {"kb", 1 << 10},
                                         {"kib", 1 << 10},
                                         {"m", 1 << 20},
                                         {"mb", 1 << 20},
                                         {"mib", 1 << 20}}};
constexpr std::array<Unit, 1> kCount = {{{"", 1}}};

bool Is(std::string_view text, std::string_view word) {
  return std::ranges::equal(text, word, [](char a, char b) { return tolower(a & 0xff) == b; });
}

// Leaves the setting as it is unless the text is a number with one of the units, and in range.
template <typename Setting>
bool SetAmount(Setting& setting, std::string_view text, std::span<const Unit> units, uint64_t least,
               uint64_t most) {
  const std::optional<uint64_t> number = TakeNumber(text);
  const auto unit =
      std::ranges::find_if(units, [text](const Unit& u) { return Is(Trim(text), u.name); });
  if (!number || unit == units.end() || *number > most / unit->factor) return false;
  if (*number * unit->factor < least) return false;
  setting = Setting(*number * unit->factor);
  return true;
}

std::optional<Wish> ParseSwitch(std::string_view value) {
  if (value.empty() || Is(value, "on") || Is(value, "true")) return Wish::kOn;
  if (Is(value, "off") || Is(value, "false")) return Wish::kOff;
  return std::nullopt;
}

std::string Quoted(std::string_view text) {
  return "\"" + std::string(text.substr(0, kMostQuotedBytes)) + "\"";
}

}  // namespace

std::vector<std::string> Options::Apply(std::string_view list) {
  std::vector<std::string> faults;
  while (!list.empty()) {
    const std::string_view option = Trim(TakeUntil(list, ','));
    if (option.empty()) continue;
    std::string_view value = option;
    const std::string_view name = Trim(TakeUntil(value, '='));
    const std::string_view expected = Set(name, Trim(value));
    if (expected == kUnknown) {
      // Its value is not repeated, in case it was meant for another agent and is a secret.
      faults.push_back("ignored the unknown option " + Quoted(name));
      if (wish(ProbeId::kBytecode) == Wish::kOn && name == option) {
        faults.back() += " (packages are separated by colons)";
      }
    } else if (!expected.empty()) {
      faults.push_back("ignored " + Quoted(option) + ", which takes " + std::string(expected));
    }
  }
  return faults;
}

void Options::ChooseDefaultProbes() {
  wishes_.fill(Wish::kDefault);
  set_wish(ProbeId::kJniLocals, Wish::kOff);
  set_wish(ProbeId::kExactExceptions, Wish::kOff);
  set_wish(ProbeId::kBytecode, Wish::kOff);
}

// "on" goes back to the packages that were last named.
std::string_view Options::SetBytecode(std::string_view value) {
  const std::optional<Wish> wish = ParseSwitch(value);
  const auto selection = wish ? bytecode : bytecode::Selection::Parse(value);
  if (!selection || (wish != Wish::kOff && selection->names().empty())) {
    return "packages or classes, as in bytecode=com.acme:org.h2, or off";
  }
  bytecode = *selection;
  set_wish(ProbeId::kBytecode, wish.value_or(Wish::kOn));
  return {};
}

std::string_view Options::SetProbe(ProbeId probe, std::string_view value) {
  if (probe == ProbeId::kBytecode) return SetBytecode(value);
  const bool is_exceptions = probe == ProbeId::kExceptions;
  const bool is_exact = is_exceptions && Is(value, "exact");
  const std::optional<Wish> wish = is_exact ? Wish::kOn : ParseSwitch(value);
  if (!wish) return is_exceptions ? "on, off or exact" : "on or off";
  set_wish(probe, *wish);
  // The bare name says nothing about exactness.
  if (is_exceptions && !value.empty())
    set_wish(ProbeId::kExactExceptions, is_exact ? Wish::kOn : Wish::kOff);
  return {};
}

std::string_view Options::Set(std::string_view name, std::string_view value) {
  if (const auto* probe = std::ranges::find(kProbeNames, name); probe != kProbeNames.end()) {
    return SetProbe(static_cast<ProbeId>(probe - kProbeNames.begin()), value);
  }
  const auto unless = [](bool is_taken, std::string_view expected) {
    return is_taken ? "" : expected;
  };
  if (name == "probes") {
    if (Is(value, "none")) wishes_.fill(Wish::kOff);
    if (Is(value, "default")) ChooseDefaultProbes();
    return unless(Is(value, "none") || Is(value, "default"), "none or default");
  }
  if (name == "interval" || name == "deadlock_interval") {
    return unless(SetAmount(name == "interval" ? interval : deadlock_interval, value, kMilliseconds,
                            10, 24 * 3'600'000),
                  "a whole number with ms, s, m or h, from 10ms to 24h");
  }
  if (name == "max_series") {
    if (!SetAmount(max_series, value, kCount, 1, kMostSeries)) return "a number from 1 to 1000";
    default_max_methods_ = max_series;
    return {};
  }
  if (name == "max_methods") {
    return unless(SetAmount(max_methods_, value, kCount, 1, 10'000), "a number from 1 to 10000");
  }
  if (name == "allocation_sample") {
    return unless(SetAmount(allocation_sample, value, kBytes, 1 << 10, 1 << 30),
                  "a size from 1k to 1024m");
  }
  if (name == "dir" || name == "reply") {
    if (!value.empty()) (name == "dir" ? dir : reply) = value;
    return unless(!value.empty(), "a path");
  }
  return kUnknown;
}

}  // namespace vmpulse::jvm
