#include "formats/hotspot/perf_counters.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cstring>

#include "common/text.h"
#include "format/known_jdks.h"
#include "formats/read_error.h"

namespace vmpulse::hotspot {
namespace {

// No real counter is negative or comes near this: it is 73 years in nanoseconds. Three such values
// can be added without overflow.
constexpr int64_t kLargestValue = int64_t{1} << 61;

[[noreturn]] void Damaged(size_t offset) {
  throw ReadError(ErrorKind::kDamaged, fmt::format("the hsperfdata is damaged at byte {}", offset));
}

int ParseJavaVersion(std::string_view version) {
  return ParseNumber<int>(version.substr(version.starts_with("1.") ? 2 : 0)).value_or(0);
}

}  // namespace

void PerfIndex::Update(FileView& file) {
  if (!kMagic.starts_with({file.data(), std::min(file.size(), kMagic.size())})) {
    throw ReadError(ErrorKind::kForeign, "it is not an hsperfdata file");
  }
  file.Require(sizeof(Prologue));
  const auto prologue = file.Copy<Prologue>(0);
  if (prologue.major_version != 2 ||
      (prologue.is_little_endian == 1) != (std::endian::native == std::endian::little)) {
    throw ReadError(ErrorKind::kUnknownVersion,
                    "the hsperfdata has an unknown version or byte order");
  }
  if (prologue.used < 0) Damaged(offsetof(Prologue, used));
  file.Require(std::max(next_offset_, static_cast<size_t>(prologue.used)));
  if (prologue.accessible == 0) return;

  if (next_offset_ == 0) next_offset_ = prologue.first_entry;
  while (count_ < prologue.entry_count && ReadEntry(file)) ++count_;
}

// HotSpot raises the count first and fills in the entry afterwards, its data offset last.
bool PerfIndex::ReadEntry(const FileView& file) {
  const size_t start = next_offset_;
  if (start + sizeof(EntryHeader) > file.size()) Damaged(start);
  const auto entry = file.Copy<EntryHeader>(start);
  if (entry.size == 0 || entry.name_offset == 0 || entry.type == 0 || entry.data_offset == 0) {
    return false;
  }

  const bool is_number = entry.type == 'J' && entry.vector_length == 0;
  const bool is_text = entry.type == 'B' && entry.vector_length > 0;
  const size_t data_size = is_number ? sizeof(int64_t) : entry.vector_length;
  if (entry.size < sizeof entry || entry.size > file.size() - start ||
      entry.name_offset >= entry.size || entry.data_offset + data_size > entry.size ||
      (is_number && (start + entry.data_offset) % sizeof(int64_t) != 0)) {
    Damaged(start);
  }
  if (is_number || is_text) {
    const char* name = file.data() + start + entry.name_offset;
    entries_.try_emplace({name, strnlen(name, entry.size - entry.name_offset)},
                         Entry{start + entry.data_offset, is_text ? data_size : 0});
  }
  next_offset_ += entry.size;
  return true;
}

PerfIndex::Entry* PerfIndex::Find(std::string_view name) {
  const auto found = entries_.find(name);
  return found == entries_.end() ? nullptr : &found->second;
}

std::pair<PerfIndex::Entries::const_iterator, PerfIndex::Entries::const_iterator>
PerfIndex::FindGroup(std::string_view group) const {
  std::string after(group);
  ++after.back();
  return {entries_.lower_bound(group), entries_.lower_bound(after)};
}

PerfCounters::PerfCounters(PerfIndex& index, const FileView& file)
    : index_(index),
      file_(file),
      ticks_per_second_(Level("sun.os.hrt.frequency").value_or(0)),
      java_version_(ParseJavaVersion(Text("java.property.java.vm.specification.version"))) {}

std::optional<int64_t> PerfCounters::Level(std::string_view name) const {
  const PerfIndex::Entry* entry = index_.Find(name);
  if (entry == nullptr || entry->text_size != 0) return std::nullopt;
  const auto value = static_cast<int64_t>(file_.Load(entry->offset, __ATOMIC_ACQUIRE));
  return value >= 0 && value <= kLargestValue ? std::optional(value) : std::nullopt;
}

std::optional<int64_t> PerfCounters::Count(std::string_view name, int64_t unfinished) const {
  const std::optional<int64_t> value = Level(name);
  if (!value) return std::nullopt;
  int64_t& highest = index_.Find(name)->highest;
  return highest = std::max(highest, *value - unfinished);
}

std::optional<double> PerfCounters::Seconds(std::string_view name) const {
  const std::optional<int64_t> ticks = Count(name);
  if (!ticks || ticks_per_second_ == 0) return std::nullopt;
  return static_cast<double>(*ticks) / static_cast<double>(ticks_per_second_);
}

std::string PerfCounters::Text(std::string_view name) const {
  const PerfIndex::Entry* entry = index_.Find(name);
  if (entry == nullptr) return {};
  const auto copy = [&] {
    const char* text = file_.data() + entry->offset;
    std::atomic_signal_fence(std::memory_order_seq_cst);  // really read it again
    return std::string(text, strnlen(text, entry->text_size));
  };
  std::string text = copy();
  return text == copy() ? text : std::string();
}

bool PerfCounters::IsKnownJdk() const {
  return java_version_ > 0 && java_version_ <= kNewestKnownJdk;
}

std::vector<std::string_view> PerfCounters::NamesIn(std::string_view group) const {
  std::vector<std::string_view> names;
  for (auto [entry, end] = index_.FindGroup(group); entry != end; ++entry) {
    names.push_back(std::string_view(entry->first).substr(group.size()));
  }
  return names;
}

std::vector<uint64_t> PerfCounters::NumbersIn(std::string_view group) const {
  std::vector<uint64_t> numbers;
  for (auto [entry, end] = index_.FindGroup(group); entry != end; ++entry) {
    if (entry->second.text_size == 0)
      numbers.push_back(file_.Load(entry->second.offset, __ATOMIC_ACQUIRE));
  }
  return numbers;
}

PerfCounters::Options PerfCounters::ReadOptions() const {
  constexpr size_t kLongestText = 1023;
  const std::string arguments = Text("java.rt.vmArgs");
  return {Text("java.rt.vmFlags") + " " + arguments + " ", arguments.size() < kLongestText};
}

}  // namespace vmpulse::hotspot
