// Every JDK and collector, against jstat and the management beans of the same JVM.
#include <gmock/gmock.h>

#include <cmath>
#include <set>
#include <sstream>

#include "common/text.h"
#include "support/expectations.h"
#include "support/exporter.h"
#include "support/jvms/jvm.h"

namespace vmpulse::test {
namespace {

struct Runtime {
  int version;
  std::string collector;
  std::string option = "-Xss1m";
};

void PrintTo(const Runtime& runtime, std::ostream* out) {
  *out << "jdk" << runtime.version << "-" << runtime.collector << runtime.option;
}

class JvmValues : public testing::TestWithParam<Runtime> {
 protected:
  void SetUp() override {
    REQUIRE(access(Tool("java").c_str(), X_OK) == 0, "JDK " + std::to_string(GetParam().version));
    jvm_ = std::make_unique<Jvm>(Command{Tool("java"), "-XX:+UnlockExperimentalVMOptions",
                                         "-XX:+Use" + GetParam().collector + "GC",
                                         GetParam().option, "-Xms96m", "-Xmx200m"});
    for (const char* order :
         {"contend", "allocate 350 1000", "collect", "allocate 100 100", "beans"}) {
      jvm_->Do(order);
    }
  }

  static std::string Tool(const std::string& name) {
    return JdkHome(GetParam().version) + "/bin/" + name;
  }
  static bool Uses(const std::set<std::string>& collectors) {
    return collectors.contains(GetParam().collector);
  }

  // The JVM never stands quite still, so a comparison is repeated until it finds no difference.
  static void ExpectAgreement(const std::function<void(std::ostream&)>& compare) {
    std::ostringstream differences;
    EXPECT_TRUE(Eventually([&] {
      differences.str("");
      compare(differences);
      return differences.str().empty();
    })) << differences.str();
  }

  Scratch no_segments_;
  Exporter exporter_{Searching(no_segments_.path(), "/tmp")};
  std::unique_ptr<Jvm> jvm_;
};

double Tolerance(const Sample& sample, double expected) {
  if (sample.name.ends_with("_used_bytes")) return 3 << 20;  // asking the beans allocates
  if (sample.name.find("_seconds") != std::string::npos && !sample.name.ends_with("_count")) {
    return 0.005 + expected * 0.1;  // the beans keep a clock of their own, in milliseconds
  }
  return 0;
}

TEST_P(JvmValues, EveryJvmSeriesAgreesWithTheManagementBeans) {
  size_t compared = 0;
  int tries = 0;
  ExpectAgreement([&](std::ostream& differences) {
    // If the JVM lost its CPU between reading its two clocks, their totals differ for good.
    if (++tries % 30 == 0) SetUp();
    // JDK 8's bean for the whole G1 heap lags behind its own pools until the next collection.
    if (tries % 30 == 1 && GetParam().version == 8 && Uses({"G1"})) jvm_->Do("collect");
    std::map<std::pair<std::string, Labels>, double> beans;
    const std::string report = jvm_->Do("beans");
    for (const std::string_view line : Split(report, "\n")) {
      const Sample bean = ParseSample(std::string(line));
      beans[{bean.name, bean.labels}] = std::stod(bean.value);
    }
    compared = 0;
    const Samples samples = exporter_.Scrape();
    for (Sample sample : samples.all()) {
      if (!sample.name.starts_with("jvm_") || sample.labels["pid"] != jvm_->labels()["pid"])
        continue;
      sample.labels.erase("pid");
      sample.labels.erase("vm");
      const auto bean = beans.find({sample.name, sample.labels});
      const double expected = bean == beans.end() ? NAN : bean->second;
      if (!(std::abs(std::stod(sample.value) - expected) <= Tolerance(sample, expected))) {
        differences << sample.name << testing::PrintToString(sample.labels) << " is "
                    << sample.value << ", and the beans say " << expected << "\n";
      }
      ++compared;
    }
  });
  EXPECT_GE(compared, Uses({"Z", "Shenandoah"}) ? 9 : 19);
}

TEST_P(JvmValues, CountersAgreeWithJstat) {
  const std::vector<std::tuple<std::string, std::string, double>> pairs = {
      {"vmpulse_monitor_inflations_total", "sun.rt._sync_Inflations", 1},
      {"vmpulse_monitor_deflations_total", "sun.rt._sync_Deflations", 1},
      {"vmpulse_monitor_contended_attempts_total", "sun.rt._sync_ContendedLockAttempts", 1},
      {"vmpulse_monitor_futile_wakeups_total", "sun.rt._sync_FutileWakeups", 1},
      {"vmpulse_monitor_parks_total", "sun.rt._sync_Parks", 1},
      {"vmpulse_monitor_notifications_total", "sun.rt._sync_Notifications", 1},
      {"vmpulse_safepoints_total", "sun.rt.safepoints", 1},
      {"vmpulse_safepoint_seconds_total", "sun.rt.safepointTime", 1e9},
      {"vmpulse_safepoint_sync_seconds_total", "sun.rt.safepointSyncTime", 1e9},
      {"vmpulse_mutator_seconds_total", "sun.rt.applicationTime", 1e9},
      {"vmpulse_compilations_total", "sun.ci.totalCompiles", 1},
      {"vmpulse_compilation_bailouts_total", "sun.ci.totalBailouts", 1},
      {"vmpulse_compiled_code_bytes_total", "sun.ci.nmethodCodeSize", 1},
      {"vmpulse_hotspot_classes_initialized_total", "sun.cls.initializedClasses", 1},
      {"vmpulse_hotspot_tlab_refills", "sun.gc.tlab.fills", 1},
      {"vmpulse_vm_start_time_seconds", "sun.rt.createVmBeginTime", 1e3},
  };
  ExpectAgreement([&](std::ostream& differences) {
    // Some collectors never rest, so jstat's value has to lie between those of two scrapes.
    const Samples before = exporter_.Scrape();
    const std::string jstat = "\n" + Execute({Tool("jstat"), "-J-Djstat.showUnsupported=true",
                                              "-snap", "file://" + jvm_->PerfDataPath()})
                                         .output;
    const Samples after = exporter_.Scrape();
    for (const auto& [family, counter, unit] : pairs) {
      const size_t at = jstat.find("\n" + counter + "=");
      const double expected =
          at == std::string::npos ? NAN : std::stod(jstat.substr(at + counter.size() + 2)) / unit;
      const double low = before.Number(family, jvm_->labels());
      const double high = after.Number(family, jvm_->labels());
      const bool both_absent = std::isnan(expected) && std::isnan(low) && GetParam().version >= 25;
      if (!both_absent && !(low <= expected && expected <= high)) {
        differences << family << " is " << low << " to " << high << ", and jstat says " << expected
                    << "\n";
      }
    }
  });
}

TEST_P(JvmValues, SurvivorsAreWhatTheProgramKeptOrAbsent) {
  const Samples samples = exporter_.Scrape();
  const double ratio = samples.Number("vmpulse_gc_survival_ratio", jvm_->labels());
  if (Uses({"Serial"}) || !std::isnan(ratio)) {
    EXPECT_NEAR(ratio, 0.01, 0.002) << "one object in a hundred is kept";
  }
  const double collections = samples.Sum("vmpulse_gc_collections_total", jvm_->labels());
  EXPECT_EQ(collections > 0, !Uses({"Z", "Shenandoah"}));
}

std::vector<Runtime> Runtimes() {
  std::vector<Runtime> runtimes = {{8, "ConcMarkSweep"},
                                   {11, "ConcMarkSweep"},
                                   {8, "ParNew"},
                                   {17, "Parallel", "-XX:-UseAdaptiveSizePolicy"},
                                   {21, "Z", "-XX:+ZGenerational"}};
  for (const int version : {8, 11, 17, 21, 25}) {
    for (const char* collector : {"Serial", "Parallel", "G1"})
      runtimes.push_back({version, collector});
    if (version >= 11) runtimes.push_back({version, "Z"});
    if (version >= 17) runtimes.push_back({version, "Shenandoah"});
  }
  return runtimes;
}

INSTANTIATE_TEST_SUITE_P(, JvmValues, testing::ValuesIn(Runtimes()));

}  // namespace
}  // namespace vmpulse::test
