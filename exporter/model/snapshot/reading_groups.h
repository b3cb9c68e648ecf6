// Fits the VMs' readings in among the other families of a scrape.
#ifndef VMPULSE_MODEL_SNAPSHOT_READING_GROUPS_H_
#define VMPULSE_MODEL_SNAPSHOT_READING_GROUPS_H_

#include <map>
#include <span>
#include <string_view>
#include <vector>

#include "model/snapshot/filter.h"
#include "model/snapshot/reading_slice.h"
#include "model/snapshot/slice.h"
#include "model/snapshot/vm_list.h"

namespace vmpulse {

// Returns the readings to serve, and counts in each VM those that are served and those left out.
//
// A reading never displaces one of `families`. It may have the name of one that only other VMs
// supply, if their types agree, and is then written as a part of it. Readings never displace each
// other either: if their kinds or names cannot stand together, they are served as untyped.
ReadingGroups GroupReadings(std::span<ListedVm> vms,
                            const std::map<std::string_view, std::vector<Slice>>& families,
                            const SnapshotFilter& filter);

}  // namespace vmpulse

#endif  // VMPULSE_MODEL_SNAPSHOT_READING_GROUPS_H_
