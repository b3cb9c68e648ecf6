// Parses the families and series of one generation of readings.
#ifndef VMPULSE_FORMATS_SEGMENT_GENERATION_H_
#define VMPULSE_FORMATS_SEGMENT_GENERATION_H_

#include <cstddef>
#include <cstdint>
#include <vector>

#include "format/readings.h"
#include "formats/file_view.h"
#include "model/readings.h"

namespace vmpulse {

struct Generation {
  // Series that are next to each other in the file, and were all kept.
  struct Run {
    uint32_t first;
    uint32_t count;
  };

  size_t offset;
  segment::GenerationHeader header;
  Readings readings;  // without their values
  std::vector<Run> runs;
  size_t series_count = 0;  // in all the runs
  size_t bytes = 0;         // an estimate of the memory that it takes, with its values
};

// The header's sizes must have been checked. A series that is invalid or repeated is left out. If
// the rest would take more than `budget_bytes`, the largest families are cut. Throws ReadError if
// the text does not agree with the header.
Generation ParseGeneration(const FileView& file, size_t offset,
                           const segment::GenerationHeader& header, size_t budget_bytes);

}  // namespace vmpulse

#endif  // VMPULSE_FORMATS_SEGMENT_GENERATION_H_
