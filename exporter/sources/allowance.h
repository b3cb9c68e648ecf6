// How much the exporter may spend on VMs' files and still be able to answer a scrape.
#ifndef VMPULSE_SOURCES_ALLOWANCE_H_
#define VMPULSE_SOURCES_ALLOWANCE_H_

#include <cstddef>

namespace vmpulse {

struct Allowance {
  // By its resource limits and its cgroup's. Ask once the threads run, because their stacks count.
  static Allowance OfThisProcess();

  size_t bytes;  // for what is kept of the files, and one reply
  size_t descriptors;
};

}  // namespace vmpulse

#endif  // VMPULSE_SOURCES_ALLOWANCE_H_
