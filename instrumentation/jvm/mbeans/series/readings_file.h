// The second segment of a JVM, which holds the series of its MBeans as readings.
#ifndef VMPULSE_JVM_MBEANS_SERIES_READINGS_FILE_H_
#define VMPULSE_JVM_MBEANS_SERIES_READINGS_FILE_H_

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "format/readings.h"
#include "writer/file/segment_file.h"

namespace vmpulse::jvm::mbeans {

// It is written with pwrite and not through a mapping, so a full disk is only an error. Functions
// that return int return 0 or an errno value. Not thread-safe.
class ReadingsFile {
 public:
  struct Families {
    std::string bytes;
    uint32_t count = 0;
    uint32_t flags = 0;
  };

  // Creates the file unless it exists. It describes the same process as `main_header`. An empty
  // folder means the default one.
  int Open(const std::string& folder, const segment::Header& main_header);

  // Writes a new generation. After an error there may be none.
  int Replace(const Families& families, std::span<const uint64_t> values);
  // Gives the series of the current generation new values.
  int Update(std::span<const uint64_t> values);
  // Leaves the file without a generation. It stays, because its end would look like the JVM's.
  void Withdraw();

  void MarkCleanExit();

  [[nodiscard]] bool has_generation() const { return pointer_.offset != 0; }

 private:
  int WriteGeneration(size_t offset, const Families& families, std::span<const uint64_t> values);
  int PointTo(size_t offset);

  segment::SegmentFile file_;
  segment::ReadingsPointer pointer_{};
  segment::GenerationHeader generation_{};
};

}  // namespace vmpulse::jvm::mbeans

#endif  // VMPULSE_JVM_MBEANS_SERIES_READINGS_FILE_H_
