// A live segment of readings, which a test changes as the agent would.
#ifndef VMPULSE_TESTS_SUPPORT_SEGMENTS_READINGS_FILE_H_
#define VMPULSE_TESTS_SUPPORT_SEGMENTS_READINGS_FILE_H_

#include <cstdint>
#include <string>

#include "common/unique_fd.h"
#include "support/segments/hand_made_readings.h"

namespace vmpulse::test {

// It holds the writer's lock until it is destroyed. Methods throw if a system call fails.
class ReadingsFile {
 public:
  // At first there is no generation.
  explicit ReadingsFile(const std::string& path, HandMadeSegment header = SecondSegment());
  ~ReadingsFile();
  ReadingsFile(const ReadingsFile&) = delete;
  ReadingsFile& operator=(const ReadingsFile&) = delete;

  // Writes it at a free place and points to it. The old one is then cut off or becomes a hole.
  void Publish(const HandMadeGeneration& generation);

  // Gives every series of the generation this value, in the array that was not selected.
  void SetAll(double value);

  // Empties the pointer, and cuts off the generation.
  void Clear();

  [[nodiscard]] int fd() const { return fd_.get(); }

 private:
  void WriteAt(size_t offset, const std::string& bytes) const;
  void PointTo(uint32_t offset);

  UniqueFd fd_;
  char* mapping_ = nullptr;
  uint32_t offset_ = 0;
  uint32_t size_ = 0;
  uint32_t series_count_ = 0;
  uint32_t sequence_ = 0;
};

// Series like a Kafka broker's: 60 families with long names, and 3 to 5 labels. Each topic has 100
// series, all of which have this value.
HandMadeGeneration BrokerGeneration(uint64_t id, int first_topic, int topic_count, double value);

}  // namespace vmpulse::test

#endif  // VMPULSE_TESTS_SUPPORT_SEGMENTS_READINGS_FILE_H_
