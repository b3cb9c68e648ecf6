#include "summary/track.h"

namespace vmpulse::summary {

// Only about ten values are kept, however often they come.
void Track::Add(double time, double value, double span) {
  if (!empty() && time == points_.back().time) return;
  if (!empty() && time < points_.back().time) points_.clear();  // The clock was set back.
  const size_t count = points_.size();
  if (count >= 2 && points_.back().time - points_[count - 2].time < span / 10) points_.pop_back();
  points_.push_back({time, value});
  while (points_.size() > 2 && time - points_[1].time >= span) points_.erase(points_.begin());
}

void Track::AddTotal(double time, double total, double span) {
  if (!empty() && total < last()) points_.clear();
  Add(time, total, span);
}

std::optional<double> Track::Change() const {
  if (points_.size() < 2) return std::nullopt;
  return last() - points_.front().value;
}

std::optional<double> Track::Rate() const {
  const std::optional<double> change = Change();
  if (!change) return std::nullopt;
  return *change / (points_.back().time - points_.front().time);
}

}  // namespace vmpulse::summary
