#include "run/saved_segment.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <random>
#include <span>
#include <stdexcept>

#include "base/printable.h"
#include "common/text.h"
#include "format/family_spec.h"
#include "format/layout.h"
#include "format/vocabulary.h"
#include "model/labels.h"
#include "report/opcodes.h"

namespace vmpulse::run {
namespace {

using segment::RecordKind;

template <typename T>
std::string_view BytesOf(std::span<T> items) {
  return {reinterpret_cast<const char*>(items.data()), items.size_bytes()};
}

void AppendString(std::string& out, std::string_view text) {
  const auto length = static_cast<segment::StringLength>(text.size());
  out.append(BytesOf(std::span(&length, 1))).append(text);
}

template <typename Record>
void AppendRecord(std::string& out, RecordKind kind, Record record, std::string_view rest) {
  const size_t padding = -rest.size() % segment::kRecordAlignment;
  record.header = {static_cast<uint32_t>(sizeof record + rest.size() + padding), kind};
  out.append(BytesOf(std::span(&record, 1))).append(rest).append(padding, '\0');
}

// Spelling stray bytes as \xNN can make a text longer than the format allows. Such a text gets its
// original bytes back.
std::string Fit(std::string_view text, size_t limit) {
  if (text.size() <= limit) return std::string(text);
  std::string bytes;
  while (!text.empty() && bytes.size() < limit) {
    const bool may_be_byte = text.size() >= 4 && text.starts_with("\\x");
    const auto byte = may_be_byte ? ParseNumber<uint8_t>(text.substr(2, 2), 16) : std::nullopt;
    const bool is_byte = byte && (*byte < ' ' || *byte > '~');
    bytes += is_byte ? static_cast<char>(*byte) : text.front();
    text.remove_prefix(is_byte ? 4 : 1);
  }
  return bytes;
}

void AppendFamily(std::string& out, const std::string& name, const report::FamilySum& family) {
  if (family.labels.size() > segment::kMaxLabels) {
    throw std::runtime_error(name + " has more labels than a segment can hold");
  }
  std::string rest(BytesOf(std::span(family.bounds)));
  AppendString(rest, name);
  AppendString(rest, Fit(family.help, segment::kMaxHelpBytes));
  for (const std::string& label : family.labels) AppendString(rest, label);
  AppendRecord(out, RecordKind::kFamily,
               segment::FamilyRecord{.type = family.type,
                                     .label_count = static_cast<uint16_t>(family.labels.size()),
                                     .bound_count = static_cast<uint32_t>(family.bounds.size())},
               rest);
}

void AppendSeries(std::string& out, uint32_t index, const report::FamilySum& family,
                  std::vector<uint64_t>& cells) {
  const auto append = [&](Labels labels, Numbers numbers) {
    std::string values;
    for (const std::string& name : family.labels) {
      AppendString(values, Fit(labels[name], segment::kMaxValueBytes));
    }
    AppendRecord(out, RecordKind::kSeries,
                 segment::SeriesRecord{{}, index, static_cast<uint32_t>(cells.size())}, values);
    EncodeValue(family.type, numbers, cells);
  };
  for (const auto& [labels, value] : family.series) {
    if (family.type == Type::kGauge && value.lowest != value.real) continue;
    append(labels, {value.real, value.counts});
  }
  // These stay out of range, so that no reader takes the other series for the whole family.
  const std::vector<uint64_t> zeros(segment::CellsPerSeries(family.type, family.bounds.size()) - 1);
  for (const Labels& labels : family.out_of_range) append(labels, {HUGE_VAL, zeros});
}

// The families that describe the run itself. Each replaces any that the VMs have under its name.
report::FamilySums FactsOf(const report::VmSum& sum, const Origin& origin) {
  // The opcodes of a single runtime are saved as its VMs had them, without the label for it.
  const std::set<std::string> runtimes = RuntimesOf(sum);
  report::FamilySums facts;
  if (runtimes.size() == 1) facts = OpcodesOf(sum, *runtimes.begin()).families;
  const auto put = [&facts](const vmpulse_family_spec& spec, const std::string& text,
                            double level) {
    report::FamilySum& family =
        facts.try_emplace(spec.name, report::FamilySum{segment::TypeOf(spec), spec.help})
            .first->second;
    Labels labels;
    for (const vmpulse_label& label : segment::LabelsOf(spec)) {
      family.labels = {label.name};
      labels[label.name] = Printable(text, Whitespace::kKeep);
    }
    family.series[labels] = {level, level};
  };
  put(vocabulary::vmpulse_run_vms, "", static_cast<double>(CountVms(sum.members)));
  if (runtimes.size() == 1) put(vocabulary::vmpulse_run_runtime_info, *runtimes.begin(), 1);
  if (!origin.label.empty()) put(vocabulary::vmpulse_run_label_info, origin.label, 1);
  if (sum.cost) {
    put(vocabulary::vmpulse_run_wall_seconds, "", sum.cost->wall_seconds);
    put(vocabulary::vmpulse_process_cpu_seconds_total, "", sum.cost->cpu_seconds);
    put(vocabulary::vmpulse_run_peak_memory_bytes, "", sum.cost->peak_bytes);
  }
  for (const std::string& note : sum.notes) put(vocabulary::vmpulse_run_note_info, note, 1);
  for (const std::string& name : sum.unpaired) put(vocabulary::vmpulse_run_unpaired_info, name, 1);
  return facts;
}

segment::Header HeaderOf(const Origin& origin, size_t size) {
  const auto nanoseconds = [](std::chrono::system_clock::time_point time) {
    return std::chrono::nanoseconds(time.time_since_epoch()).count();
  };
  std::random_device random;
  segment::Header header{
      .magic = segment::kMagic,
      .byte_order = segment::kByteOrderMark,
      .version = segment::kVersion,
      .header_size = sizeof(segment::Header),
      .state = origin.exited ? segment::State::kExited : segment::State::kFoundDead,
      .used = size,
      .instance = std::uniform_int_distribution<uint64_t>()(random),
      .start_time_ns = nanoseconds(origin.start),
      .end_time_ns = nanoseconds(std::chrono::system_clock::now()),
      .pid = static_cast<uint32_t>(origin.pid),
      .image = random(),  // or two runs with one process id would be taken for one VM
      .name_source = segment::NameSource::kInit};
  origin.name.copy(header.name.data(), header.name.size() - 1);
  return header;
}

}  // namespace

std::string SegmentOf(const report::VmSum& sum, const Origin& origin) {
  std::string out(sizeof(segment::Header), '\0');
  std::vector<uint64_t> cells(2);  // these belong to no series
  uint32_t count = 0;
  const report::FamilySums facts = FactsOf(sum, origin);
  for (const report::FamilySums* families : {&sum.families, &facts}) {
    for (const auto& [name, family] : *families) {
      if (families != &facts && facts.contains(name)) continue;
      AppendFamily(out, name, family);
      AppendSeries(out, count++, family, cells);
    }
  }
  AppendRecord(out, RecordKind::kCells,
               segment::CellsRecord{.cell_count = static_cast<uint32_t>(cells.size())},
               BytesOf(std::span(cells)));
  if (count > segment::kMaxFamilies || out.size() > segment::kMaxFileBytes) {
    throw std::runtime_error("the VMs have more families or series than a segment can hold");
  }
  const segment::Header header = HeaderOf(origin, out.size());
  memcpy(out.data(), &header, sizeof header);
  return out;
}

}  // namespace vmpulse::run
