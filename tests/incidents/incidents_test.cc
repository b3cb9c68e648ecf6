// Plants incidents in a real Spring Boot service, and asks a real Prometheus for their causes.
#include "incidents/incidents.h"

#include <gmock/gmock.h>

#include <filesystem>
#include <list>
#include <mutex>
#include <thread>

#include "common/text.h"
#include "incidents/monitoring.h"
#include "incidents/services.h"
#include "support/expectations.h"
#include "support/jvms/observed_jvm.h"

namespace vmpulse::test {
namespace {

using testing::IsEmpty;

constexpr const char* kPatient = "patient";

// Runs `vmpulse top --once` again and again, beside the test.
class TopWatcher {
 public:
  explicit TopWatcher(const std::string& segments)
      : thread_([this, segments](const std::stop_token& stop) {
          while (!stop.stop_requested()) {
            const Result result =
                Execute(Vmpulse({"top", kPatient, "--once"}) + Searching(segments, segments));
            const std::scoped_lock lock(mutex_);
            screen_ = result.output + result.errors;
          }
        }) {}

  std::string Screen() const {
    const std::scoped_lock lock(mutex_);
    return screen_;
  }

  // Returns the first row of a topic on the latest screen.
  std::string FirstRow(const std::string& topic) const {
    const std::string screen = Screen();
    std::string_view rest = After(screen, "\n" + topic + " ");
    return std::string(TakeUntil(rest, '\n'));
  }

 private:
  mutable std::mutex mutex_;
  std::string screen_;
  std::jthread thread_;
};

// What has been seen of one planted incident.
struct Diagnosis {
  Incident incident;
  std::string first_row;
  std::string summary;
  bool is_named_by_top = false;

  // Returns whether `top` has named the cause, and the alert and the panel both name it now.
  bool Update(const Monitoring& monitoring, const TopWatcher& top) {
    const std::string cause = incident.cause;
    is_named_by_top |= top.FirstRow(incident.topic).find("  " + cause) != std::string::npos;
    if (!is_named_by_top) return false;
    summary = monitoring.Firing(incident.alert, kPatient);
    if (summary.find("`" + cause + "`") == std::string::npos) return false;
    first_row = monitoring.FirstRow(incident.panel, kPatient);
    return first_row == cause || first_row.starts_with(cause + " → ");
  }
};

// Each incident is mended as soon as it has been named.
void ExpectCausesAreNamed(int round, const Shop& shop, const Monitoring& monitoring,
                          const TopWatcher& top) {
  std::list<Diagnosis> open;
  for (const Incident& incident : kIncidents) {
    if (incident.round != round) continue;
    shop.Plant(incident.name);
    open.push_back({.incident = incident});
  }
  const auto is_solved = [&](Diagnosis& diagnosis) {
    if (!diagnosis.Update(monitoring, top)) return false;
    std::cout << diagnosis.incident.name << ": " << diagnosis.summary << top.Screen() << std::flush;
    shop.Mend(diagnosis.incident.name);
    return true;
  };
  Eventually(
      [&] {
        std::this_thread::sleep_for(std::chrono::milliseconds(500));  // The rules are no faster.
        open.remove_if(is_solved);
        return open.empty();
      },
      std::chrono::seconds(100));
  for (const auto& [incident, first_row, summary, is_named_by_top] : open) {
    ADD_FAILURE() << incident.name << " was not blamed on " << incident.cause << ".\n"
                  << incident.panel << ": " << monitoring.FirstRow(incident.panel, kPatient) << "\n"
                  << incident.alert << ": " << summary << "\n"
                  << (is_named_by_top ? "" : top.Screen());
  }
}

// Waits until all four VMs have been scraped for this long, on the rules' clock.
bool HaveBeenWatchedFor(const std::string& time, const Monitoring& monitoring) {
  return Eventually(
      [&] { return monitoring.Finds("count(vmpulse_vm_up offset " + time + " == 1) == 4"); },
      std::chrono::seconds(100));
}

nlohmann::json EverFired(const std::string& matcher, const Monitoring& monitoring) {
  return monitoring.Ask("count_over_time(ALERTS{alertstate='firing', " + matcher + "}[24h])");
}

// This is one test, because starting the services and warming them up is most of its cost.
TEST(Incidents, EachIsNamedByTopItsPanelAndItsAlertAndHealthyServicesRaiseNone) {
  REQUIRE(std::filesystem::exists(JavaOf(21)), "JDK 21");
  const Scratch segments("/dev/shm");
  Shop patient(kPatient, 21, segments.path());
  Shop healthy("healthy", 17, segments.path());
  Kafka kafka(segments.path());
  patient.StartLoad();
  healthy.StartLoad();
  kafka.AwaitTraffic();
  const Monitoring monitoring(segments.path());

  ASSERT_TRUE(HaveBeenWatchedFor("15m", monitoring)) << "The longest warm-up must be over.";
  EXPECT_THAT(EverFired("", monitoring), IsEmpty());
  const TopWatcher top(segments.path());
  for (int round = 1; round <= kRounds && !HasFailure(); ++round) {
    ExpectCausesAreNamed(round, patient, monitoring, top);
  }

  ASSERT_TRUE(HaveBeenWatchedFor("46m", monitoring)) << "VmpulseNativeMemoryLeak needs this long.";
  EXPECT_THAT(EverFired(fmt::format("vm!='{}'", kPatient), monitoring), IsEmpty());
  EXPECT_THAT(monitoring.RuleErrors(), IsEmpty());
  EXPECT_EQ(healthy.failed_requests(), 0);
  // The healthy services did what would raise an alert if it were not steady.
  for (const char* query : {
           "rate(vmpulse_stack_trace_captures_total{vm='kafka', class=~'.*EOF.*'}[30m]) > 10",
           "rate(vmpulse_stack_trace_captures_total{vm='healthy'}[30m]) > 10",
           "rate(vmpulse_resource_wait_seconds_total{vm='healthy'}[30m]) > 2",
       }) {
    EXPECT_TRUE(monitoring.Finds(query)) << query;
  }
}

}  // namespace
}  // namespace vmpulse::test
