#include "support/segments/readings_file.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <utility>

namespace vmpulse::test {
namespace {

constexpr uint32_t kFirstPlace = HandMadeGeneration::kOffset;

void RequireCall(bool succeeded, const char* call) {
  if (!succeeded) throw std::system_error(errno, std::generic_category(), call);
}

}  // namespace

ReadingsFile::ReadingsFile(const std::string& path, HandMadeSegment header)
    : fd_(open(path.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0644)) {
  struct flock lock{};
  lock.l_type = F_WRLCK;
  RequireCall(fcntl(fd(), F_OFD_SETLK, &lock) == 0, "lock");
  WriteAt(0, header.Record(7, BytesOf(uint64_t{0})).bytes());
  void* mapping = mmap(nullptr, kFirstPlace, PROT_READ | PROT_WRITE, MAP_SHARED, fd(), 0);
  RequireCall(mapping != MAP_FAILED, "mmap");
  mapping_ = static_cast<char*>(mapping);
}

ReadingsFile::~ReadingsFile() { munmap(mapping_, kFirstPlace); }

void ReadingsFile::Publish(const HandMadeGeneration& generation) {
  const std::string bytes = generation.Bytes(sequence_ + 1);
  const bool fits_before = offset_ == 0 || kFirstPlace + bytes.size() <= offset_;
  const uint32_t place = fits_before ? kFirstPlace : (offset_ + size_ + 7) / 8 * 8;
  WriteAt(place, bytes);
  PointTo(place);
  size_ = static_cast<uint32_t>(bytes.size());
  series_count_ = generation.series_count();
  if (fits_before) return RequireCall(ftruncate(fd(), place + size_) == 0, "ftruncate");
  constexpr int kPunch = FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE;
  RequireCall(fallocate(fd(), kPunch, kFirstPlace, place - kFirstPlace) == 0, "fallocate");
}

void ReadingsFile::SetAll(double value) {
  std::string values;
  for (uint32_t i = 0; i < series_count_; ++i) values += BytesOf(value);
  WriteAt(offset_ + 24 + (sequence_ + 1) % 2 * values.size(), values);
  PointTo(offset_);
}

void ReadingsFile::Clear() {
  PointTo(0);
  RequireCall(ftruncate(fd(), kFirstPlace) == 0, "ftruncate");
}

void ReadingsFile::WriteAt(size_t offset, const std::string& bytes) const {
  const ssize_t written = pwrite(fd(), bytes.data(), bytes.size(), static_cast<off_t>(offset));
  RequireCall(std::cmp_equal(written, bytes.size()), "pwrite");
}

void ReadingsFile::PointTo(uint32_t offset) {
  offset_ = offset;
  __atomic_store_n(reinterpret_cast<uint64_t*>(mapping_ + HandMadeGeneration::kPointer),
                   uint64_t{++sequence_} << 32 | offset, __ATOMIC_RELEASE);
}

HandMadeGeneration BrokerGeneration(uint64_t id, int first_topic, int topic_count, double value) {
  HandMadeGeneration generation(id);
  for (int family = 0; family < 60; ++family) {
    generation.Family(
        HandMadeGeneration::kGauge,
        fmt::format("kafka_server_brokertopicmetrics_failedproducerequests_{}", family),
        "Attribute exposed for management kafka.server:name=FailedProduceRequests");
    for (int topic = first_topic; topic < first_topic + topic_count; ++topic) {
      for (int partition = 0; partition < (family < 40 ? 2 : 1); ++partition) {
        HandMadeGeneration::LabelList labels = {
            {"client_id", fmt::format("ReplicaFetcherThread-0-{}", topic % 12)},
            {"partition", std::to_string(partition)},
            {"topic", fmt::format("shop.payments.settled-orders.v{}", topic)}};
        if (family % 3 > 0) labels.insert(labels.begin() + 2, {"request", "FetchFollower"});
        if (family % 3 > 1) labels.insert(labels.begin() + 2, {"quantile", "0.99"});
        generation.Series(value, labels);
      }
    }
  }
  return generation;
}

}  // namespace vmpulse::test
