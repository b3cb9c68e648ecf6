// The families of one segment, including those in which the library counts refusals and overflows.
#ifndef VMPULSE_WRITER_FAMILIES_REGISTRY_H_
#define VMPULSE_WRITER_FAMILIES_REGISTRY_H_

#include <vmpulse/vmpulse.h>

#include <cstdint>
#include <optional>

#include "writer/base/writer_mutex.h"
#include "writer/families/family.h"
#include "writer/families/family_spec.h"
#include "writer/memory/arena.h"
#include "writer/memory/cell_store.h"

namespace vmpulse::segment {

class Registry {
 public:
  struct Declared {
    Family* family;
    int error;
  };

  constexpr Registry(WriterMutex& mutex, Arena& arena, CellStore& cells)
      : mutex_(mutex), arena_(arena), cells_(cells) {}

  // These need the writer's lock.
  bool Start();
  Declared Declare(const vmpulse_family_spec& spec);
  int Refuse(Refusal refusal);  // Counts the refusal, and returns its errno value.

  // Returns a series' handle. Takes the lock only if it has to create a series.
  uint32_t Get(Family& family, const char* const* values);

  // Returns null if no family has that number. Needs the writer's lock.
  [[nodiscard]] const Family* family(uint32_t number) const {
    return number < family_count_ ? families_[number] : nullptr;
  }
  [[nodiscard]] vmpulse_counter ignored_amounts() const { return ignored_amounts_; }
  [[nodiscard]] vmpulse_counter shard_shortages() const { return shard_shortages_; }

 private:
  struct Lookup {
    uint32_t handle;
    std::optional<Overflow> overflow;
  };

  Family* Add(const vmpulse_family_spec& spec);
  static Lookup FindOrCreate(Family& family, const SeriesKey& key);
  static uint32_t GetOwnSeries(Family& family, const char* const* values);
  void CountOverflow(Family& family, Overflow kind);

  WriterMutex& mutex_;
  Arena& arena_;
  CellStore& cells_;
  Family** families_ = nullptr;
  uint32_t family_count_ = 0;

  Family* refusals_ = nullptr;
  Family* overflows_ = nullptr;
  vmpulse_counter ignored_amounts_{};
  vmpulse_counter shard_shortages_{};
};

}  // namespace vmpulse::segment

#endif  // VMPULSE_WRITER_FAMILIES_REGISTRY_H_
