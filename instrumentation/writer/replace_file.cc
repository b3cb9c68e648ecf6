// Moves a segment from a deleted file to a new one. Threads go on counting in the old file for a
// moment after it has been copied, so what they added there is then added to the new one.
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "writer/writer.h"

namespace vmpulse::segment {
namespace {

// Applies a word's change from `copied` to `old` to its place in the new file.
void MergeReal(Type type, uint64_t copied, uint64_t old, uint64_t& place) {
  const double change = DecodeLevel(old) - DecodeLevel(copied);
  const auto merged = [&](uint64_t bits) {
    if (bits == copied) return old;
    if (type == Type::kMaximum) return DecodeLevel(bits) > DecodeLevel(old) ? bits : old;
    return EncodeLevel(DecodeLevel(bits) + change);
  };
  uint64_t bits = __atomic_load_n(&place, __ATOMIC_RELAXED);
  while (!__atomic_compare_exchange_n(&place, &bits, merged(bits), true, __ATOMIC_RELAXED,
                                      __ATOMIC_RELAXED)) {
  }
}

// The records have been in a file that others can write, so their sizes are checked.
template <typename Visit>
void ForEachSeries(const char* contents, size_t size, Visit visit) {
  SeriesRecord record{};
  for (size_t offset = sizeof(Header); offset + sizeof record <= size;
       offset += std::max<size_t>(record.header.size, kRecordAlignment)) {
    memcpy(&record, contents + offset, sizeof record);
    if (record.header.kind == RecordKind::kSeries) visit(record);
  }
}

}  // namespace

int Writer::ReplaceDeletedFile(const char* folder) {
  if (published_by_ != getpid() || !arena_.file().IsDeleted()) return 0;
  const WriterLock lock(mutex_);
  return arena_.MoveToNewFile(folder, [this](uint64_t* copied, const uint64_t* old) {
    auto* words = reinterpret_cast<uint64_t*>(arena_.base());
    const auto merge_first_cell = [&](const SeriesRecord& series) {
      const Family* family = registry_.family(series.family);
      uint64_t* place = cells_.Shared(series.first_cell);
      if (family == nullptr || place == nullptr) return;
      const auto type = TypeOf(family->spec());
      const ptrdiff_t i = place - words;
      if (type == Type::kCounter || copied[i] == old[i]) return;
      MergeReal(type, copied[i], old[i], *place);
      copied[i] = old[i];
    };
    ForEachSeries(reinterpret_cast<const char*>(copied), arena_.used(), merge_first_cell);
    // Every other word that has changed is an integer.
    for (size_t i = 0; i < arena_.used() / sizeof(uint64_t); ++i) {
      if (copied[i] != old[i]) __atomic_fetch_add(words + i, old[i] - copied[i], __ATOMIC_RELAXED);
    }
  });
}

}  // namespace vmpulse::segment
