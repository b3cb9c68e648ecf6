#include "jvm/mbeans/series/readings_file.h"

#include <algorithm>
#include <cerrno>

#include "jvm/mbeans/series/encoding.h"
#include "writer/base/clock.h"

namespace vmpulse::jvm::mbeans {
namespace {

using segment::GenerationHeader;
using segment::Header;
using segment::ReadingsRecord;

constexpr size_t kFront = sizeof(Header) + sizeof(ReadingsRecord);
constexpr size_t kPointerOffset = sizeof(Header) + offsetof(ReadingsRecord, current);

template <typename Plain>
std::span<const std::byte> BytesOf(const Plain& value) {
  return std::as_bytes(std::span(&value, 1));
}

}  // namespace

int ReadingsFile::Open(const std::string& folder, const Header& main_header) {
  if (file_.is_open()) {
    if (!file_.IsDeleted()) return 0;
    file_.Close();
  }
  pointer_.offset = 0;
  Header header = main_header;
  header.instance = ~main_header.instance;
  header.used = kFront;
  std::string start;
  AppendBytes(header, start);
  AppendBytes(ReadingsRecord{{sizeof(ReadingsRecord), segment::RecordKind::kReadings}, 0}, start);

  if (const int error = file_.Create(folder.c_str(), header, kFront)) return error;
  if (const int error = file_.Write(0, std::as_bytes(std::span(start)))) {
    file_.Discard();
    return error;
  }
  return file_.MakeVisible();
}

// A reader may be using the generation at the front. So the new one is first written behind it, and
// then moved to the front, which leaves the file no larger than it must be.
int ReadingsFile::Replace(const Families& families, std::span<const uint64_t> values) {
  const size_t size = sizeof(GenerationHeader) + 2 * values.size_bytes() + families.bytes.size();
  const size_t behind = (kFront + std::max<size_t>(size, generation_.size) + 7) / 8 * 8;
  generation_ = {generation_.id + 1, static_cast<uint32_t>(size), families.flags, families.count,
                 static_cast<uint32_t>(values.size())};
  if (has_generation() && WriteGeneration(behind, families, values) != 0) Withdraw();
  const int error = WriteGeneration(kFront, families, values);
  if (error == 0) {
    file_.Shrink(kFront + size);
  } else {
    Withdraw();
  }
  return error;
}

int ReadingsFile::WriteGeneration(size_t offset, const Families& families,
                                  std::span<const uint64_t> values) {
  if (offset + generation_.size > segment::kMaxFileBytes) return EFBIG;
  size_t end = offset;
  for (const auto part : {BytesOf(generation_), std::as_bytes(values), std::as_bytes(values),
                          std::as_bytes(std::span(families.bytes))}) {
    if (const int error = file_.Write(end, part)) return error;
    end += part.size();
  }
  return PointTo(offset);
}

int ReadingsFile::Update(std::span<const uint64_t> values) {
  const size_t unselected = (pointer_.sequence + 1) % 2;
  const size_t offset = kFront + sizeof(GenerationHeader) + unselected * values.size_bytes();
  const int error = file_.Write(offset, std::as_bytes(values));
  return error != 0 ? error : PointTo(kFront);
}

void ReadingsFile::Withdraw() {
  if (!file_.is_open()) return;
  PointTo(0);
  file_.Shrink(kFront);
}

int ReadingsFile::PointTo(size_t offset) {
  pointer_ = {static_cast<uint32_t>(offset), pointer_.sequence + 1};
  __sync_synchronize();
  const int error = file_.Write(kPointerOffset, BytesOf(pointer_));
  __sync_synchronize();
  return error;
}

void ReadingsFile::MarkCleanExit() {
  if (!file_.is_open()) return;
  file_.Write(offsetof(Header, end_time_ns), BytesOf(segment::NowNs()));
  file_.Write(offsetof(Header, state), BytesOf(segment::State::kExited));
}

}  // namespace vmpulse::jvm::mbeans
