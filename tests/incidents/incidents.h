// The incidents that can be planted in the shop, and what must name their causes.
#ifndef VMPULSE_TESTS_INCIDENTS_INCIDENTS_H_
#define VMPULSE_TESTS_INCIDENTS_INCIDENTS_H_

#include <array>

namespace vmpulse::test {

struct Incident {
  int round;          // The incidents of a round do not mask each other, and are planted together.
  const char* name;   // The switch in shop/Shop.java.
  const char* cause;  // The method at fault.
  const char* panel;  // In the VM dashboard.
  const char* alert;
  const char* topic;  // In `vmpulse top`.
};

inline constexpr int kRounds = 3;

// Virtual threads come last, because on JDK 21 they end the agent's samples of allocation.
// clang-format off
inline constexpr auto kIncidents = std::to_array<Incident>({
    {1, "stuck_monitor",      "shop.Pages.reloadPrices", "Holders",              "VmpulseThreadsBlocked",   "Holds lock"},
    {1, "exhausted_pool",     "shop.Pages.order",        "Waits for pools",      "VmpulsePoolExhausted",    "Waits for pool"},
    {1, "exception_storm",    "shop.Faults.retryCoupon", "Exception sites",      "VmpulseExceptionSurge",   "Throws"},
    {1, "spinning_thread",    "shop.Faults.roundPrice",  "Busy methods",         "VmpulseThreadSpinning",   "Burns CPU"},
    {1, "heap_leak",          "shop.Leaks.auditRecord",  "Heap growth",          "VmpulseHeapLeak",         "Holds heap"},
    {1, "direct_memory_leak", "shop.Leaks.uploadBuffer", "Direct memory growth", "VmpulseDirectMemoryLeak", "Direct memory"},
    {1, "thread_leak",        "shop.Leaks.mailTimers",   "Thread growth",        "VmpulseThreadLeak",       "Starts threads"},
    {1, "class_loader_leak",  "shop.Leaks.plugin",       "Class loader growth",  "VmpulseClassLoaderLeak",  "Class loaders"},
    {2, "stuck_lock",         "shop.Pages.recountStock", "Holders",              "VmpulseThreadsBlocked",   "Holds lock"},
    {2, "out_of_memory",      "shop.Leaks.reportPage",   "Heap growth",          "VmpulseOutOfMemory",      "Holds heap"},
    {3, "deadlock",           "shop.Faults.transfer",    "Deadlocked sites",     "VmpulseDeadlock",         "Deadlocked"},
    {3, "pinned_carriers",    "shop.Faults.fetchRate",   "Pinned carriers",      "VmpulseCarriersPinned",   "Pins carrier"},
});
// clang-format on

}  // namespace vmpulse::test

#endif  // VMPULSE_TESTS_INCIDENTS_INCIDENTS_H_
