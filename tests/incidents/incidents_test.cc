// Plants incidents in a real Spring Boot service, and asks a real Prometheus for their causes.
#include "incidents/incidents.h"

#include <gmock/gmock.h>

#include <filesystem>
#include <list>

#include "incidents/monitoring.h"
#include "incidents/services.h"
#include "support/expectations.h"
#include "support/jvms/observed_jvm.h"

namespace vmpulse::test {
namespace {

using testing::IsEmpty;

constexpr const char* kPatient = "patient";

// What has been seen of one planted incident.
struct Diagnosis {
  Incident incident;
  std::string first_row;
  std::string summary;

  // Returns whether the alert and the panel both name the cause now.
  bool Update(const Monitoring& monitoring) {
    const std::string cause = incident.cause;
    summary = monitoring.Firing(incident.alert, kPatient);
    if (summary.find("`" + cause + "`") == std::string::npos) return false;
    first_row = monitoring.FirstRow(incident.panel, kPatient);
    return first_row == cause || first_row.starts_with(cause + " → ");
  }
};

// Each incident is mended as soon as it has been named.
void ExpectCausesAreNamed(int round, const Shop& shop, const Monitoring& monitoring) {
  std::list<Diagnosis> open;
  for (const Incident& incident : kIncidents) {
    if (incident.round != round) continue;
    shop.Plant(incident.name);
    open.push_back({.incident = incident});
  }
  const auto is_solved = [&](Diagnosis& diagnosis) {
    if (!diagnosis.Update(monitoring)) return false;
    std::cout << diagnosis.incident.name << ": " << diagnosis.summary << std::flush;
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
  for (const auto& [incident, first_row, summary] : open) {
    ADD_FAILURE() << incident.name << " was not blamed on " << incident.cause << ".\n"
                  << incident.panel << ": " << monitoring.FirstRow(incident.panel, kPatient) << "\n"
                  << incident.alert << ": " << summary;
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
TEST(Incidents, EachIsNamedByItsPanelAndItsAlertAndHealthyServicesRaiseNone) {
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
  for (int round = 1; round <= kRounds && !HasFailure(); ++round) {
    ExpectCausesAreNamed(round, patient, monitoring);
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
