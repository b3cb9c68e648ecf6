// The families in which the library reports on itself.
#ifndef VMPULSE_FORMAT_OWN_FAMILIES_H_
#define VMPULSE_FORMAT_OWN_FAMILIES_H_

#include <vmpulse/vmpulse.h>

#include <array>

namespace vmpulse::segment {

// The values of the label `reason`, in the order of the writer's enum Refusal.
inline constexpr std::array kRefusalReasons = {"bad_name",   "reserved_name", "bad_label",
                                               "bad_bounds", "conflict",      "no_space",
                                               "wrong_type", "bad_setting"};
// The values of the label `reason`, in the order of the writer's enum Overflow.
inline constexpr std::array kOverflowReasons = {"series_limit", "no_space", "bad_value"};

inline constexpr std::array<vmpulse_label, 1> kRefusalLabels = {
    {{"reason", kRefusalReasons.data(), kRefusalReasons.size()}}};
inline constexpr std::array<vmpulse_label, 2> kOverflowLabels = {
    {{"family", nullptr, 0}, {"reason", kOverflowReasons.data(), kOverflowReasons.size()}}};

inline constexpr vmpulse_family_spec kRefusals = {
    VMPULSE_COUNTER,
    "vmpulse_library_refusals_total",
    "Declarations, look-ups and settings that the library refused.",
    kRefusalLabels.data(),
    kRefusalLabels.size(),
    nullptr,
    0};
inline constexpr vmpulse_family_spec kOverflows = {VMPULSE_COUNTER,
                                                   "vmpulse_library_overflows_total",
                                                   "Look-ups that were given the overflow series.",
                                                   kOverflowLabels.data(),
                                                   kOverflowLabels.size(),
                                                   nullptr,
                                                   0};
inline constexpr vmpulse_family_spec kIgnoredAmounts = {
    VMPULSE_COUNTER,
    "vmpulse_library_ignored_amounts_total",
    "Updates ignored because the amount was negative, infinite or NaN, or the index out of range.",
    nullptr,
    0,
    nullptr,
    0};
inline constexpr vmpulse_family_spec kShardShortages = {
    VMPULSE_COUNTER,
    "vmpulse_library_shard_shortages_total",
    "Threads that have fallen back to slower, atomic updates for lack of room.",
    nullptr,
    0,
    nullptr,
    0};

inline constexpr std::array kOwnFamilies = {kRefusals, kOverflows, kIgnoredAmounts,
                                            kShardShortages};

}  // namespace vmpulse::segment

#endif  // VMPULSE_FORMAT_OWN_FAMILIES_H_
