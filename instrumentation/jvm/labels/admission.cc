#include "jvm/labels/admission.h"

#include <algorithm>
#include <cmath>

namespace vmpulse::jvm {
namespace {

constexpr double kLeastShareOfBurst = 0.1;
constexpr Seconds kTimeAsNew{30};
constexpr double kShareFactorOfNew = 5;

// Rates are judged over this time, so that quick polls do not make every stray event matter.
Seconds Window(Seconds interval) { return std::max(interval, Seconds(5)); }

}  // namespace

void Weight::EndPoll(Seconds interval) {
  earlier = Sum() * std::exp(-interval / Window(interval));
  in_this_poll = 0;
  age += interval;
}

bool Admission::AdmitsRate(Weight name, Weight family, Seconds interval, Room room) const {
  if (IsFirstCome(room)) return true;
  const bool is_lasting = name.in_this_poll > 0 && name.earlier > 0;
  if (!is_lasting && name.in_this_poll < kLeastShareOfBurst * family.Sum()) return false;
  if (name.age < kTimeAsNew && name.Sum() < kShareFactorOfNew * least_share * family.Sum())
    return false;
  const double window = Window(interval).count();
  return AdmitsLevel(name.Sum() / window, family.Sum() / window, room);
}

bool Admission::AdmitsLevel(double name, double family, Room room) const {
  if (room.used >= room.limit) return false;
  if (IsFirstCome(room)) return true;
  // In the last quarter, the least amount doubles and the least share grows fourfold each time that
  // half of the free series are taken.
  const double rise = std::max(
      1.0, static_cast<double>(room.limit) / 4 / static_cast<double>(room.limit - room.used));
  return name > 0 && name >= least_amount * rise &&
         name >= std::min(least_share * rise * rise, 0.5) * family;
}

}  // namespace vmpulse::jvm
