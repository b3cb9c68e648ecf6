#include "formats/segment/generation.h"

#include <algorithm>
#include <functional>
#include <set>
#include <string>
#include <string_view>
#include <unordered_set>
#include <utility>

#include "base/printable.h"
#include "format/process_names.h"
#include "formats/read_error.h"
#include "formats/segment/file_cursor.h"
#include "model/labels.h"

namespace vmpulse {
namespace {

// Estimates of the memory that each takes besides its text, with what parsing and a snapshot need.
constexpr size_t kBytesPerReadingFamily = 512;
constexpr size_t kBytesPerLabelName = 80;
constexpr size_t kBytesPerLabel = 24;

constexpr std::string_view kEmptyValue = "=\"\",";  // follows the name in a label's text

bool IsValidReadingFamily(std::string_view name, ReadingKind kind) {
  if (kind < ReadingKind::kCounter || kind > ReadingKind::kUntyped) return false;
  const bool is_reserved = name.starts_with("process_")
                               ? std::ranges::count(segment::kBareProcessNames, name) > 0
                               : segment::IsReservedFamilyName(name);
  const auto type = kind == ReadingKind::kCounter ? segment::Type::kCounter : segment::Type::kGauge;
  return !is_reserved && segment::IsValidFamilyName(name, type);
}

// Hashes and compares texts that are kept elsewhere, so that a set need only hold their numbers.
struct ByText {
  using is_transparent = void;
  [[nodiscard]] std::string_view Text(uint32_t number) const { return text_of(number); }
  static std::string_view Text(std::string_view text) { return text; }
  size_t operator()(const auto& key) const { return std::hash<std::string_view>()(Text(key)); }
  bool operator()(const auto& a, const auto& b) const { return Text(a) == Text(b); }

  std::function<std::string_view(uint32_t)> text_of;
};
using TextSet = std::unordered_set<uint32_t, ByText, ByText>;

TextSet NewTextSet(const ByText& by_text) { return TextSet(0, by_text, by_text); }

// Hashes and compares series by their places in a family's labels. It skips labels with empty
// values, since Prometheus takes them for no label at all.
struct ByLabels {
  [[nodiscard]] std::string Key(uint32_t place) const {
    std::string key;
    for (const LabelId& id : std::span(family.labels).subspan(place + 1, family.labels[place])) {
      if (texts.At(id).ends_with(kEmptyValue)) continue;
      key.append(reinterpret_cast<const char*>(&id), sizeof id);
    }
    return key;
  }
  size_t operator()(uint32_t place) const { return std::hash<std::string>()(Key(place)); }
  bool operator()(uint32_t a, uint32_t b) const { return Key(a) == Key(b); }

  const ReadingFamily& family;
  const LabelTexts& texts;
};
using SeriesSet = std::unordered_set<uint32_t, ByLabels, ByLabels>;

// Makes one attempt, in which it keeps at most `family_limit` series of each family.
class GenerationParser {
 public:
  GenerationParser(const FileView& file, Generation& out, size_t family_limit, size_t budget_bytes)
      : cursor_(file,
                out.offset + sizeof out.header + 2 * sizeof(uint64_t) * out.header.series_count,
                out.offset + out.header.size),
        out_(out),
        family_limit_(family_limit),
        budget_bytes_(budget_bytes),
        known_labels_(
            NewTextSet({[&out](LabelId id) { return out.readings.label_texts.At(id); }})) {}

  // Returns false as soon as it is over the budget.
  bool Parse() {
    for (uint32_t i = 0; i < out_.header.family_count; ++i) {
      if (!ParseFamily()) return false;
    }
    if (position_ != out_.header.series_count) ThrowMiscounted();
    out_.readings.label_texts.ShrinkToFit();
    return true;
  }

  [[nodiscard]] size_t largest_family() const { return largest_family_; }

 private:
  [[noreturn]] static void ThrowMiscounted() {
    throw ReadError(ErrorKind::kDamaged,
                    "the readings are damaged: there is not one value for each series");
  }

  bool ParseFamily() {
    const auto [kind, series_count] = cursor_.Take<segment::ReadingFamilyHeader>();
    if (series_count > out_.header.series_count - position_) ThrowMiscounted();
    ReadingFamily family{
        .name = std::string(cursor_.TakeString()), .kind = kind, .first_value = out_.series_count};
    const std::string_view help = cursor_.TakeString();
    family.help = Printable(help.substr(0, segment::kMaxReadingTextBytes), Whitespace::kKeep);

    Readings& readings = out_.readings;
    size_t* dropped = &readings.series_without_room;
    size_t limit = 0;
    if (!IsValidReadingFamily(family.name, kind)) {
      dropped = &readings.invalid_series;
    } else if (!family_names_.insert(family.name).second) {
      dropped = &readings.repeated_series;
    } else {
      limit = family_limit_;
    }

    const ByLabels by_labels{family, readings.label_texts};
    SeriesSet known_series(0, by_labels, by_labels);
    for (uint32_t i = 0; i < series_count; ++i, ++position_) {
      if (i < limit) {
        ParseSeries(family, known_series);
        largest_family_ = std::max<size_t>(largest_family_, i + 1);
        if (out_.bytes > budget_bytes_) return false;
      } else {
        SkipLabels(cursor_.Take<segment::ReadingLabelCount>());
        ++*dropped;
      }
    }
    if (family.series_count == 0) return true;
    family.labels.shrink_to_fit();
    out_.bytes += kBytesPerReadingFamily + family.name.size() + family.help.size();
    readings.families.push_back(std::move(family));
    return out_.bytes <= budget_bytes_;
  }

  void ParseSeries(ReadingFamily& family, SeriesSet& known_series) {
    const size_t place = family.labels.size();
    family.labels.push_back(0);
    const bool is_valid = ParseLabels(family);
    const std::span ids = std::span(family.labels).subspan(place + 1);
    family.labels[place] = static_cast<LabelId>(ids.size());
    if (!is_valid || !known_series.insert(static_cast<uint32_t>(place)).second) {
      ++(is_valid ? out_.readings.repeated_series : out_.readings.invalid_series);
      family.labels.resize(place);
      return;
    }

    ++family.series_count;
    family.label_text_bytes += out_.readings.label_texts.SizeOf(ids);
    ++out_.series_count;
    out_.bytes += sizeof(uint64_t) + (1 + ids.size()) * sizeof(LabelId);
    if (out_.runs.empty() || out_.runs.back().first + out_.runs.back().count != position_) {
      out_.runs.push_back({position_, 0});
      out_.bytes += sizeof(Generation::Run);
    }
    ++out_.runs.back().count;
  }

  // Appends the ids of one series' labels to the family's. Returns whether all are valid.
  bool ParseLabels(ReadingFamily& family) {
    const size_t count = cursor_.Take<segment::ReadingLabelCount>();
    name_.clear();
    for (size_t i = 0; i < count; ++i) {
      const std::string_view name = cursor_.TakeString();
      const bool is_in_order = name > name_;
      name_ = name;
      const std::string_view value = cursor_.TakeString();
      const bool is_known = family.label_names.contains(name_);
      if (count > segment::kMaxReadingLabels || value.size() > segment::kMaxReadingTextBytes ||
          !is_in_order || !(is_known || segment::IsValidReadingLabelName(name_))) {
        SkipLabels(count - i - 1);
        return false;
      }
      if (!is_known) {
        family.label_names.insert(name_);
        out_.bytes += kBytesPerLabelName + name_.size();
      }
      family.labels.push_back(IdOf(name_, value));
    }
    return true;
  }

  LabelId IdOf(std::string_view name, std::string_view value) {
    text_.clear();
    AppendLabel(text_, name, value);
    if (value.empty()) text_.append(name).append(kEmptyValue);  // jmx_exporter writes it too
    const auto known = known_labels_.find(std::string_view(text_));
    if (known != known_labels_.end()) return *known;
    out_.bytes += kBytesPerLabel + text_.size();
    return *known_labels_.insert(out_.readings.label_texts.Add(text_)).first;
  }

  void SkipLabels(size_t count) {
    for (size_t i = 0; i < 2 * count; ++i) cursor_.TakeString();
  }

  FileCursor cursor_;
  Generation& out_;
  size_t family_limit_;
  size_t budget_bytes_;
  uint32_t position_ = 0;  // of the next series, among all those in the file
  size_t largest_family_ = 0;
  std::set<std::string> family_names_;
  TextSet known_labels_;
  std::string name_;  // of the label that was read last
  std::string text_;
};

}  // namespace

Generation ParseGeneration(const FileView& file, size_t offset,
                           const segment::GenerationHeader& header, size_t budget_bytes) {
  // With a limit of 0 nothing is kept, so the loop ends.
  for (size_t family_limit = SIZE_MAX;;) {
    Generation generation{.offset = offset, .header = header};
    GenerationParser parser(file, generation, family_limit, budget_bytes);
    if (parser.Parse()) return generation;
    family_limit = parser.largest_family() / 2;
  }
}

}  // namespace vmpulse
