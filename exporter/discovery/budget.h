// How much memory and how many descriptors the exporter may spend on VMs' files, and still be able
// to answer a scrape.
#ifndef VMPULSE_DISCOVERY_BUDGET_H_
#define VMPULSE_DISCOVERY_BUDGET_H_

#include <algorithm>
#include <cstddef>

namespace vmpulse {

struct Budget {
  // Works it out from the process's resource limits and its cgroup's. Call this after the server's
  // threads have started, because their stacks count toward those limits.
  static Budget OfThisProcess();

  // How much text the readings may add to a reply, if the files use `used_bytes`. It reaches into
  // the margin that `bytes` leaves, so the server holds only one such reply at a time.
  [[nodiscard]] size_t RoomForReadings(size_t used_bytes) const {
    return 2 * bytes - std::min(used_bytes, bytes);
  }

  size_t bytes;  // for what is kept of the files, and one reply
  size_t descriptors;
};

}  // namespace vmpulse

#endif  // VMPULSE_DISCOVERY_BUDGET_H_
