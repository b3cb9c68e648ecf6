#include "exposition/writer.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <optional>
#include <span>
#include <vector>

#include "base/printable.h"
#include "exposition/numbers.h"
#include "format/rules.h"
#include "model/value.h"

namespace vmpulse {
namespace {

char* Copy(char* out, std::string_view text) {
  memcpy(out, text.data(), text.size());
  return out + text.size();
}

// Writes the lines that share a sample name and a VM.
class LineWriter {
 public:
  LineWriter(std::string_view name, std::string_view suffix, std::string_view labels, Buffer& out)
      : out_(out) {
    start_.reserve(name.size() + suffix.size() + 1 + labels.size());
    start_.append(name).append(suffix).append("{").append(labels);
  }

  template <typename Number>
  void Write(std::string_view labels, Number value, std::string_view bound_label = {}) {
    char* place = Copy(Begin(labels.size() + bound_label.size()), labels);
    if (!bound_label.empty()) place = Copy(place, bound_label);
    End(place, value);
  }

  void Write(const LabelTexts& texts, std::span<const LabelId> labels, double value) {
    char* place = Begin(texts.SizeOf(labels));
    for (const LabelId label : labels) place = Copy(place, texts.At(label));
    End(place, value);
  }

 private:
  char* Begin(size_t label_bytes) {
    return Copy(out_.Reserve(start_.size() + label_bytes + kMaxNumberBytes + 2), start_);
  }

  template <typename Number>
  void End(char* place, Number value) {
    // Every label ends in a comma, and the last comma becomes the closing brace. If there is no
    // label, the opening brace is removed instead.
    if (*--place == ',') *place++ = '}';
    *place++ = ' ';
    place = WriteNumber(place, value);
    *place++ = '\n';
    out_.Commit(place);
  }

  std::string start_;
  Buffer& out_;
};

void WriteSingleValues(const Slice& slice, std::string_view shared_labels, Buffer& out) {
  LineWriter line(slice.family->name(), "", shared_labels, out);
  slice.ForEachSeries([&line](LabelsView labels, const Value& value) {
    if (const auto* count = std::get_if<uint64_t>(&value)) {
      line.Write(labels.text(), *count);
    } else if (const auto* real = std::get_if<double>(&value)) {
      line.Write(labels.text(), *real);
    }
  });
}

void WriteDistributions(const Slice& slice, std::string_view shared_labels, Buffer& out) {
  const MetricFamily& family = *slice.family;
  std::vector<std::string> bound_labels;
  for (const double bound : family.bounds()) {
    AppendLabel(bound_labels.emplace_back(), "le", BoundText(bound));
  }
  if (family.type() == Type::kHistogram) AppendLabel(bound_labels.emplace_back(), "le", "+Inf");

  LineWriter bucket_line(family.name(), "_bucket", shared_labels, out);
  LineWriter count_line(family.name(), "_count", shared_labels, out);
  LineWriter sum_line(family.name(), "_sum", shared_labels, out);
  slice.ForEachSeries([&](LabelsView labels, const Value& value) {
    const auto* distribution = std::get_if<Distribution>(&value);
    if (distribution == nullptr) return;
    uint64_t so_far = 0;
    for (size_t i = 0; i < bound_labels.size(); ++i) {
      so_far += distribution->buckets[i];
      bucket_line.Write(labels.text(), so_far, bound_labels[i]);
    }
    count_line.Write(labels.text(), distribution->count);
    sum_line.Write(labels.text(), distribution->sum);
  });
}

// As with Prometheus' external labels, a family's own label wins over a constant one of its name.
std::string SharedLabels(LabelsView vm_labels, const auto& own_names, const Labels& constants) {
  std::string labels(vm_labels.text());
  for (const auto& [name, value] : constants) {
    if (std::ranges::count(own_names, name) == 0) AppendLabel(labels, name, value);
  }
  return labels;
}

void WriteReadings(const ReadingSlice& slice, const Labels& constants, bool allows_nan,
                   Buffer& out) {
  LineWriter line(slice.family->name, "",
                  SharedLabels(slice.entry->labels(), slice.family->label_names, constants), out);
  const LabelTexts& texts = slice.readings().label_texts;
  slice.ForEachSeries([&](std::span<const LabelId> labels, std::optional<double> value) {
    if (!value || slice.IsOutOfRange(*value) || (!allows_nan && std::isnan(*value))) return;
    line.Write(texts, labels, *value);
  });
}

// All that is written under one name.
struct WrittenFamily {
  std::string_view name;
  const std::string& help;
  Type type;
  bool is_untyped = false;  // and then `type` is that of a gauge, which takes the same names
  std::span<const Slice> slices;
  std::span<const ReadingSlice> readings;
};

WrittenFamily FamilyOf(std::string_view name, const std::vector<Slice>& slices) {
  const MetricFamily& first = *slices.front().family;
  return {.name = name, .help = first.help(), .type = first.type(), .slices = slices};
}

WrittenFamily FamilyOf(std::string_view name, const ReadingGroup& group) {
  return {.name = name,
          .help = group.slices.front().family->help,
          .type = group.kind == ReadingKind::kCounter ? Type::kCounter : Type::kGauge,
          .is_untyped = group.kind == ReadingKind::kUntyped,
          .readings = group.slices};
}

void WriteComments(const WrittenFamily& family, ExpositionFormat format, Buffer& out) {
  const bool is_text = format == ExpositionFormat::kText;
  const std::string_view name = is_text ? family.name : segment::Stem(family.name, family.type);
  const auto write = [&out](const auto&... pieces) { (out.Append(pieces), ...); };
  if (!family.help.empty()) write("# HELP ", name, " ", EscapedHelp(family.help, format), "\n");
  std::string_view type = is_text && family.type == Type::kInfo ? "gauge" : TypeName(family.type);
  if (family.is_untyped) type = is_text ? "untyped" : "unknown";
  write("# TYPE ", name, " ", type, "\n");
}

bool IsRequested(const WrittenFamily& family, const std::set<std::string>& names) {
  return names.empty() ||
         std::ranges::any_of(ClaimedNames(family.name, family.type),
                             [&names](const std::string& name) { return names.contains(name); });
}

// The exporter's own series have no labels of a VM, and are always written.
bool IsRequested(LabelsView vm_labels, const std::set<std::string>& vms) {
  if (vms.empty() || vm_labels.text().empty()) return true;
  return std::ranges::any_of(vms, [vm_labels](const std::string& name) {
    std::string label;
    AppendLabel(label, "vm", name);
    return vm_labels.text().starts_with(label);
  });
}

void WriteFamily(const WrittenFamily& family, const Labels& constants,
                 const ExpositionRequest& request, Buffer& out) {
  if (!IsRequested(family, request.names)) return;
  const size_t before_comments = out.size();
  WriteComments(family, request.format, out);
  const size_t before_series = out.size();
  for (const Slice& slice : family.slices) {
    if (!IsRequested(slice.vm_labels, request.vms)) continue;
    const auto write = segment::HasSum(family.type) ? WriteDistributions : WriteSingleValues;
    write(slice, SharedLabels(slice.vm_labels, slice.family->label_names(), constants), out);
  }
  const bool allows_nan =
      request.format == ExpositionFormat::kText || segment::IsLevel(family.type);
  for (const ReadingSlice& slice : family.readings) {
    if (IsRequested(slice.entry->labels(), request.vms))
      WriteReadings(slice, constants, allows_nan, out);
  }
  if (out.size() == before_series) out.Truncate(before_comments);
}

}  // namespace

std::string_view ContentType(ExpositionFormat format) {
  return format == ExpositionFormat::kText
             ? "text/plain; version=0.0.4; charset=utf-8"
             : "application/openmetrics-text; version=1.0.0; charset=utf-8";
}

std::string EscapedHelp(const std::string& help, ExpositionFormat format) {
  if (strpbrk(help.c_str(), "\\\"\n") == nullptr) return help;
  std::string text;
  for (const char c : help) {
    if (c == '"' && format == ExpositionFormat::kText) {
      text += c;  // only OpenMetrics escapes it here
    } else {
      AppendEscaped(text, {&c, 1});
    }
  }
  return text;
}

void WriteExposition(const Snapshot& snapshot, const ExpositionRequest& request, Buffer& out) {
  const ReadingGroups& readings = snapshot.readings();
  for (const auto& [name, slices] : snapshot.families()) {
    WrittenFamily family = FamilyOf(name, slices);
    const auto joined = readings.find(name);
    if (joined != readings.end()) family.readings = joined->second.slices;
    WriteFamily(family, snapshot.constant_labels(), request, out);
  }
  for (const auto& [name, group] : readings) {
    if (snapshot.families().contains(name)) continue;
    WriteFamily(FamilyOf(name, group), snapshot.constant_labels(), request, out);
  }
  if (request.format == ExpositionFormat::kOpenMetrics) out.Append("# EOF\n");
}

}  // namespace vmpulse
