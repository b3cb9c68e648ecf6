#include "exposition/writer.h"

#include <algorithm>
#include <cstring>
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
    char* place =
        out_.Reserve(start_.size() + labels.size() + bound_label.size() + kMaxNumberBytes + 2);
    place = Copy(Copy(place, start_), labels);
    if (!bound_label.empty()) place = Copy(place, bound_label);
    // Every label ends in a comma, and the last comma becomes the closing brace. If there is no
    // label, the opening brace is removed instead.
    if (*--place == ',') *place++ = '}';
    *place++ = ' ';
    place = WriteNumber(place, value);
    *place++ = '\n';
    out_.Commit(place);
  }

 private:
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
std::string SharedLabels(const Slice& slice, const Labels& constants) {
  std::string labels(slice.vm_labels.text());
  for (const auto& [name, value] : constants) {
    if (std::ranges::count(slice.family->label_names(), name) == 0) {
      AppendLabel(labels, name, value);
    }
  }
  return labels;
}

void WriteComments(const MetricFamily& family, ExpositionFormat format, Buffer& out) {
  const bool is_text = format == ExpositionFormat::kText;
  std::string_view name = family.name();
  if (!is_text) name = segment::Stem(name, family.type());
  const auto write = [&out](const auto&... pieces) { (out.Append(pieces), ...); };
  if (!family.help().empty()) write("# HELP ", name, " ", EscapedHelp(family, format), "\n");
  const bool as_gauge = is_text && family.type() == Type::kInfo;
  write("# TYPE ", name, " ", as_gauge ? "gauge" : TypeName(family.type()), "\n");
}

bool IsRequested(const MetricFamily& family, const std::set<std::string>& names) {
  return names.empty() ||
         std::ranges::any_of(ClaimedNames(family.name(), family.type()),
                             [&names](const std::string& name) { return names.contains(name); });
}

}  // namespace

std::string_view ContentType(ExpositionFormat format) {
  return format == ExpositionFormat::kText
             ? "text/plain; version=0.0.4; charset=utf-8"
             : "application/openmetrics-text; version=1.0.0; charset=utf-8";
}

std::string EscapedHelp(const MetricFamily& family, ExpositionFormat format) {
  if (strpbrk(family.help().c_str(), "\\\"\n") == nullptr) return family.help();
  std::string text;
  for (const char c : family.help()) {
    if (c == '"' && format == ExpositionFormat::kText) {
      text += c;  // only OpenMetrics escapes it here
    } else {
      AppendEscaped(text, {&c, 1});
    }
  }
  return text;
}

void WriteExposition(const Snapshot& snapshot, const ExpositionRequest& request, Buffer& out) {
  for (const auto& [name, slices] : snapshot.families()) {
    const MetricFamily& first = *slices.front().family;
    if (!IsRequested(first, request.names)) continue;
    const size_t before_comments = out.size();
    WriteComments(first, request.format, out);
    const size_t before_series = out.size();
    for (const Slice& slice : slices) {
      const auto write = segment::HasSum(first.type()) ? WriteDistributions : WriteSingleValues;
      write(slice, SharedLabels(slice, snapshot.constant_labels()), out);
    }
    if (out.size() == before_series) out.Truncate(before_comments);
  }
  if (request.format == ExpositionFormat::kOpenMetrics) out.Append("# EOF\n");
}

}  // namespace vmpulse
