#include "jvm/labels/generated_names.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <string_view>

#include "common/text.h"

namespace vmpulse::jvm {
namespace {

constexpr size_t kNone = std::string_view::npos;

// Class generators put these marks before a part that they make up. All that follows is dropped.
constexpr auto kGeneratorMarks = std::to_array<std::string_view>(
    {"$$Lambda", "CGLIB$$", "Guice$$", "$$_jvst", "$$_javassist", "$ByteBuddy$", "$auxiliary$",
     "$MockitoMock$", "$HibernateProxy$", "$HibernateBasicProxy$", "$Recompilation$", "_Accessor_",
     "_Instantiator_",
     ".javascript.gen."});  // The last is Rhino's package, also in its repackaged copies.

// The digits that follow one of these are a serial number, however few they are. A stem that starts
// with a capital must start a word of the name, so that PostScript3 stays.
constexpr auto kNumberedStems = std::to_array<std::string_view>({
    "$Proxy",
    "jdk.proxy",
    "GeneratedMethodAccessor",
    "GeneratedConstructorAccessor",
    "GeneratedSerializationConstructorAccessor",
    "Script",  // Groovy
    "$eval",
    "$fn__",
    "$reify__",  // Clojure
    "spel.Ex",
    "generated.CompiledExpression",  // Spring's expression language
    "pycode._pyx",                   // Jython
    "ASMSerializer_",
    "FastjsonASMDeserializer_",  // fastjson
    "StreamExecCalc$",
    "BatchExecCalc$",  // Flink
    "$JShell$",
});

// A number of this many digits is a serial number. Those of standards, such as ISO20022, are
// shorter.
constexpr size_t kSerialDigits = 6;
// A file's name may have a date or a short build id, which have eight characters.
constexpr size_t kRandomInFile = 9;
// A run of this many hexadecimal digits is no word, even where it is joined to one.
constexpr size_t kLongHex = 12;

bool IsDigit(char c) { return c >= '0' && c <= '9'; }
bool IsHex(char c) { return IsDigit(c) || (ToLower(c) >= 'a' && ToLower(c) <= 'f'); }
bool IsInWord(char c) { return IsDigit(c) || (ToLower(c) >= 'a' && ToLower(c) <= 'z'); }
bool EndsInWord(std::string_view text) { return !text.empty() && IsInWord(text.back()); }

// A longest run of digits, and the text on either side of it.
struct Run {
  std::string_view before;
  std::string_view text;
  std::string_view after;

  [[nodiscard]] bool IsWholeWord() const {
    return !EndsInWord(before) && (after.empty() || !IsInWord(after.front()));
  }
  [[nodiscard]] bool IsDecimal() const { return std::ranges::all_of(text, IsDigit); }
  [[nodiscard]] bool HasOneCase() const {
    return text.find_first_of("abcdef") == kNone || text.find_first_of("ABCDEF") == kNone;
  }
  // How often a letter follows a digit. That is rare in words such as Ed25519.
  [[nodiscard]] size_t Alternations() const {
    size_t count = 0;
    for (size_t i = 1; i < text.size(); ++i)
      count += IsDigit(text[i - 1]) && !IsDigit(text[i]) ? 1 : 0;
    return count;
  }
};

template <typename Predicate>
void ReplaceRuns(std::string& text, bool (*is_digit)(char), std::string_view replacement,
                 Predicate is_generated) {
  for (size_t start = 0; start < text.size();) {
    size_t end = start;
    while (end < text.size() && is_digit(text[end])) ++end;
    const std::string_view all = text;
    if (end > start &&
        is_generated(Run{all.substr(0, start), all.substr(start, end - start), all.substr(end)})) {
      text.replace(start, end - start, replacement);
      end = start + replacement.size();
    }
    start = end + 1;
  }
}

// A class's name cannot have hyphens, so generators write underscores there.
void ReplaceUuids(std::string& text, std::string_view replacement) {
  constexpr std::string_view kShape = "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx";
  const auto fits = [](char c, char shape) {
    return shape == '-' ? c == '-' || c == '_' : IsHex(c);
  };
  while (text.find_first_of("-_") != kNone) {
    const auto found = std::ranges::search(text, kShape, fits);
    if (found.empty()) return;
    text.replace(found.begin(), found.end(), replacement);
  }
}

// A run with no letter after a digit is a word's last letters and a decimal number, as in jna1234.
bool IsLongHex(const Run& run) {
  return run.text.size() >= kLongHex && run.HasOneCase() && run.Alternations() > 0;
}

bool IsHashInClass(const Run& run) {
  if (IsLongHex(run)) return true;
  if (!run.IsWholeWord() || !run.HasOneCase()) return false;
  if (run.before.ends_with("$$") && run.after.empty() && run.text.size() > 1) return true;
  if (run.IsDecimal()) return false;
  if (!run.before.ends_with('_') && !run.before.ends_with('$')) return false;
  return run.text.size() >= 8 || (run.text.size() == 7 && run.Alternations() > 0);
}

// People name classes after versions (V2024013112__AddTable), codes (Error404001Exception), the
// messages of ISO 20022 (Pain00100103) and dates.
bool IsWrittenByHand(const Run& run) {
  const std::string_view digits = run.text;
  const bool follows_v = !run.before.empty() && ToLower(run.before.back()) == 'v' &&
                         !EndsInWord(run.before.substr(0, run.before.size() - 1));
  const bool precedes_word = !run.after.empty() && IsInWord(run.after.front());
  if (follows_v || (digits.size() <= 8 && precedes_word)) return true;
  if (digits.size() == 8 && digits.starts_with('0')) return true;
  if (digits.size() != 8 && digits.size() != 12 && digits.size() != 14) return false;
  const auto is_within = [digits](size_t start, std::string_view min, std::string_view max) {
    const std::string_view part = digits.substr(start, min.size());
    return part >= min && part <= max;
  };
  return is_within(0, "1990", "2099") && is_within(4, "01", "12") && is_within(6, "01", "31");
}

bool FollowsStem(const Run& run) {
  return std::ranges::any_of(kNumberedStems, [&run](std::string_view stem) {
    if (!run.before.ends_with(stem)) return false;
    const bool is_word = stem.front() >= 'A' && stem.front() <= 'Z';
    return !is_word || !EndsInWord(run.before.substr(0, run.before.size() - stem.size()));
  });
}

}  // namespace

void DropGeneratedParts(std::string& class_name) {
  std::string& name = class_name;
  // A hidden class ends in its address. No identifier starts with a digit.
  if (const size_t dot = name.rfind('.'); dot != kNone && IsDigit(name[dot + 1])) name.resize(dot);
  for (const std::string_view mark : kGeneratorMarks) {
    const size_t start = name.find(mark);
    if (start != kNone) name.resize(start + mark.find_last_not_of("$.") + 1);
  }
  if (name.find_first_of("0123456789$_") == kNone) return;

  ReplaceUuids(name, "");
  ReplaceRuns(name, IsHex, "", IsHashInClass);
  // A counter may follow a time, as in Script_1706700000000_58.
  size_t dropped_at = kNone;
  ReplaceRuns(name, IsDigit, "", [&dropped_at](const Run& run) {
    const bool follows_serial = run.before.ends_with('_') && run.before.size() - 1 == dropped_at;
    const bool is_serial = run.text.size() >= kSerialDigits && !IsWrittenByHand(run);
    if (!is_serial && !follows_serial && !FollowsStem(run)) return false;
    dropped_at = run.before.size();
    return true;
  });
}

void ReplaceRandomParts(std::string& file_name) {
  ReplaceUuids(file_name, "*");
  ReplaceRuns(file_name, IsHex, "*", [](const Run& run) {
    return IsLongHex(run) || (run.IsWholeWord() && run.text.size() >= kRandomInFile);
  });
  ReplaceRuns(file_name, IsDigit, "*",
              [](const Run& run) { return run.text.size() >= kRandomInFile; });
}

void ReplaceNumbers(std::string& thread_name) {
  ReplaceUuids(thread_name, "*");
  ReplaceRuns(thread_name, IsInWord, "*", [](const Run& word) {
    if (word.text.starts_with("0x")) return true;
    if (!std::ranges::all_of(word.text, IsHex)) return word.Alternations() > 2;
    return word.text.size() >= (std::ranges::any_of(word.text, IsDigit) ? 4 : 7);
  });
  ReplaceRuns(thread_name, IsHex, "*", IsLongHex);
  ReplaceRuns(thread_name, IsDigit, "*", [](const Run& run) {
    // The names of G1, C1, C2 and H2 stay.
    return run.before.size() != 1 || run.before[0] == ToLower(run.before[0]) ||
           run.text.size() != 1 || !run.after.starts_with(' ');
  });
  // A random number may be negative.
  for (size_t at = 0; (at = thread_name.find("--*", at)) != kNone;) thread_name.erase(at, 1);
}

}  // namespace vmpulse::jvm
