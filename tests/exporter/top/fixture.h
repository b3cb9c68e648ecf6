// VMs for `vmpulse top` and the VM's page to show.
#ifndef VMPULSE_TESTS_EXPORTER_TOP_FIXTURE_H_
#define VMPULSE_TESTS_EXPORTER_TOP_FIXTURE_H_

#include <gmock/gmock.h>
#include <vmpulse/catalog.h>

#include <memory>
#include <string>
#include <thread>

#include "support/expectations.h"
#include "support/exporter.h"
#include "support/segments/forked_vm.h"

namespace vmpulse::test {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

class TopFixture : public testing::Test {
 protected:
  // Starts a VM in which three threads are blocked at `site`, and have been since it started.
  std::unique_ptr<ForkedVm> Blocked(const std::string& name, const std::string& site) {
    auto vm = std::make_unique<ForkedVm>(folder_.path(), [&] {
      vmpulse_init(name.c_str());
      vmpulse_gauge_set(vmpulse_blocked_threads("Ledger", site.c_str(), ""), 3);
      const vmpulse_fractional_counter held = vmpulse_lock_holder_seconds_total(site.c_str(), "");
      std::thread([held] {
        for (auto last = std::chrono::steady_clock::now();;) {
          std::this_thread::sleep_for(std::chrono::milliseconds(10));
          const auto before = std::exchange(last, std::chrono::steady_clock::now());
          vmpulse_add_fractional(held, 3 * std::chrono::duration<double>(last - before).count());
        }
      }).detach();
      Pause();
    });
    vm->AwaitPause();
    return vm;
  }

  [[nodiscard]] Command Search() const { return Searching(folder_.path(), folder_.path()); }
  [[nodiscard]] Command Top(const Command& arguments) const {
    return Vmpulse({"top"}) + Search() + arguments;
  }

  const Scratch folder_{"/dev/shm"};
};

}  // namespace vmpulse::test

#endif  // VMPULSE_TESTS_EXPORTER_TOP_FIXTURE_H_
