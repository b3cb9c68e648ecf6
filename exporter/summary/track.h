// The recent values of one series.
#ifndef VMPULSE_SUMMARY_TRACK_H_
#define VMPULSE_SUMMARY_TRACK_H_

#include <optional>
#include <vector>

namespace vmpulse::summary {

// Times are in seconds.
class Track {
 public:
  // Forgets what is more than `span` old, except for the last such value. A value with the time of
  // the one before it is ignored.
  void Add(double time, double value, double span);

  // A counter that has fallen starts again.
  void AddTotal(double time, double total, double span);

  [[nodiscard]] bool empty() const { return points_.empty(); }
  [[nodiscard]] double last() const { return points_.back().value; }

  // These cover all the values that are kept, and need two.
  [[nodiscard]] std::optional<double> Change() const;
  [[nodiscard]] std::optional<double> Rate() const;

 private:
  struct Point {
    double time;
    double value;
  };

  std::vector<Point> points_;
};

}  // namespace vmpulse::summary

#endif  // VMPULSE_SUMMARY_TRACK_H_
