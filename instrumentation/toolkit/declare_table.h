// Declares the usual kind of table, which has one family and a cell for each series.
#ifndef VMPULSE_TOOLKIT_DECLARE_TABLE_H_
#define VMPULSE_TOOLKIT_DECLARE_TABLE_H_

#include <vmpulse/vmpulse.h>

#include <array>
#include <span>

#include "writer/writer.h"

namespace vmpulse::toolkit {

// On refusal, returns null and sets errno.
inline const segment::Table* DeclareTable(vmpulse_family* family,
                                          std::span<const segment::Axis> axes,
                                          segment::TableParameters parameters = {}) {
  const std::array views{segment::View{segment::Unwrap(family), 0, axes}};
  return segment::Writer::Instance().Declare({segment::Combinations(axes), views, parameters});
}

}  // namespace vmpulse::toolkit

#endif  // VMPULSE_TOOLKIT_DECLARE_TABLE_H_
