// The main job: a real Prometheus scrapes the real binary, which reads a real JVM and the example.
#include "support/prometheus.h"

#include <arpa/inet.h>
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <re2/re2.h>
#include <vmpulse/catalog.h>

#include <vmpulse/vmpulse.hpp>

#include "support/expectations.h"
#include "support/exporter.h"
#include "support/grafana.h"
#include "support/jvms/observed_jvm.h"
#include "support/pki.h"
#include "support/segments/forked_vm.h"

namespace vmpulse::test {
namespace {

TEST(RealPrometheus, GivesBackWhatAJvmAndTheExampleVmDid) {
  const Scratch segments("/dev/shm");
  Exporter exporter(Searching(segments.path(), "/tmp"));
  Prometheus prometheus(exporter.address());

  Jvm jvm({DefaultJava(), "-XX:+UseSerialGC", "-Xmx64m"});
  for (int i = 0; i < 3; ++i) jvm.Do("collect");
  Child example({"env", "VMPULSE_DIR=" + segments.path(), "VMPULSE_ENABLE=1",
                 BuildPath("bin/vmpulse-example-vm"), BuildPath("programs/leak.vasm"), "50000",
                 "0"});
  example.ReadUntil("done\n");
  ForkedVm unruly(segments.path(), [] {
    vmpulse_init("un\"ruly\n\xff");
    DeclareCounter("odd_total", "Line one.\nLine \"two\" \\ \xfe", "text")
        .With("a\\\"\n\xc3")
        .Add(7);
    DeclareInfo("odd_one_info", " ", "empty").With("").Set();
    Pause();
  });
  unruly.AwaitPause();

  const std::string of_jvm = fmt::format(R"(vm="Subject",pid="{}")", jvm.pid());
  EXPECT_TRUE(prometheus.Answers("vmpulse_gc_collections_total{kind='major'," + of_jvm + "}", "3"));
  EXPECT_TRUE(prometheus.Answers(
      "jvm_gc_collection_seconds_count{gc='MarkSweepCompact'," + of_jvm + "}", "3"));

  // Each of its two threads takes two locks and leaks one handle per round.
  EXPECT_TRUE(prometheus.Answers("sum(vmpulse_monitor_enters_total{vm='example-vm'})", "200000"));
  EXPECT_TRUE(prometheus.Answers("vmpulse_jni_live_handles{library='libleak.so'}", "100000"));
  EXPECT_TRUE(prometheus.Answers("vmpulse_lock_reservation_revocations_total", "1"));
  EXPECT_TRUE(
      prometheus.Answers("vmpulse_monitor_contention_duration_seconds_bucket{le='+Inf'} - on (pid) "
                         "vmpulse_monitor_enters_total{path='slow'}",
                         "0"));

  EXPECT_TRUE(prometheus.Answers(R"(odd_total{vm="un\"ruly\n\\xff",text="a\\\"\n\\xc3"})", "7"));
  EXPECT_TRUE(prometheus.Answers("odd_one_info", "1"));

  example.Kill();
  EXPECT_TRUE(prometheus.Answers("vmpulse_vm_up{vm='example-vm'} + vmpulse_vm_clean_exit", "0"));
  EXPECT_TRUE(prometheus.Answers("vmpulse_jni_live_handles", "100000"));
  EXPECT_TRUE(prometheus.Answers("min_over_time(up[1h])", "1"));
}

TEST(RealPrometheus, HasDataForEveryQueryOfTheExecutionDashboard) {
  ObservedJvm jvm({}, {.options = "bytecode=counted,max_methods=20"});
  jvm.Do("Counted.load 1 3");
  jvm.Do("EdgeCases.limits");
  const Scratch none;
  Exporter exporter(Searching(jvm.folder(), none.path()));
  Prometheus prometheus(exporter.address());
  Child example({"env", "VMPULSE_DIR=" + jvm.folder(), "VMPULSE_ENABLE=1",
                 BuildPath("bin/vmpulse-example-vm"), BuildPath("programs/leak.vasm"), "1000000",
                 "4"});
  // Rates need counts that rise between two scrapes.
  for (const char* scrapes : {"1", "3"}) {
    jvm.Do("Counted.run control_flow 140000");
    jvm.Do("Counted.run operations 10");
    jvm.Do("Counted.run random 1");
    ASSERT_TRUE(prometheus.Answers(
        fmt::format("changes(vmpulse_agent_last_poll_timestamp_seconds[1h]) >= bool {}", scrapes),
        "1"));
  }
  const std::set<std::string> queries = GrafanaQueries("dashboards/execution.json");
  EXPECT_GE(queries.size(), 15);
  for (const std::string& query : queries) {
    EXPECT_TRUE(prometheus.Answers("count((" + query + ") >= 0) > bool 0", "1"));
  }
}

// The Compose test covers the other queries.
TEST(RealPrometheus, HasDataForTheQueriesThatTheDemoLacks) {
  const Scratch segments("/dev/shm");
  ForkedVm vm(segments.path(), [] {
    vmpulse_init("shop");
    vmpulse_gauge_set(vmpulse_deadlocked_threads("Ledger", "Ledger.move", ""), 2);
    vmpulse_gauge_set(vmpulse_virtual_threads(VMPULSE_VIRTUAL_THREAD_LIVE), 50);
    vmpulse_gauge_set(vmpulse_virtual_threads(VMPULSE_VIRTUAL_THREAD_QUEUED), 40);
    vmpulse_add_fractional(vmpulse_resource_wait_seconds_total("Pool.borrow", "Cart.pay"), 1);
    vmpulse_add_fractional(vmpulse_virtual_thread_pinned_seconds_total("Cache.load", ""), 1);
    vmpulse_add_fractional(vmpulse_estimated_busy_seconds_total("http", "Price.round", ""), 1);
    vmpulse_gauge_set(vmpulse_estimated_live_bytes("Order", "Audit.keep", ""), 4096);
    vmpulse_gauge_set(vmpulse_class_loaders("Plugin"), 3);
    vmpulse_gauge_set(vmpulse_heap_used_bytes(), 1024);
    vmpulse_gauge_set(vmpulse_heap_max_bytes(), 4096);
    vmpulse_add(vmpulse_gc_freed_bytes_total(), 512);
    vmpulse_info_set(vmpulse_runtime_info("lua", "5.4"));
    vmpulse_gauge_set(vmpulse_site_class_loaders("Rules.compile", ""), 3);
    vmpulse_add_fractional(vmpulse_container_cpu_throttled_seconds_total(), 1);
    vmpulse_gauge_set(vmpulse_container_cpu_limit_cores(), 2);
    vmpulse_gauge_set(vmpulse_container_memory_used_bytes(), 4096);
    vmpulse_gauge_set(vmpulse_container_memory_limit_bytes(), 8192);
    Pause();
  });
  vm.AwaitPause();
  const Scratch none;
  Exporter exporter(Searching(segments.path(), none.path()));
  Prometheus prometheus(exporter.address());
  const RE2 not_in_demo(kFamiliesNotInDemo);
  for (const char* dashboard : {"dashboards/vm.json", "dashboards/fleet.json"}) {
    std::set<std::string> queries = GrafanaQueries(dashboard);
    std::erase_if(queries,
                  [&](const auto& query) { return !RE2::PartialMatch(query, not_in_demo); });
    EXPECT_GE(queries.size(), 4) << dashboard;
    for (const std::string& query : queries) {
      EXPECT_TRUE(prometheus.Answers("count((" + query + ") >= 0) > bool 0", "1"));
    }
  }
}

TEST(RealPrometheus, QuotesInAVmsNameBreakNoQuery) {
  const Scratch segments("/dev/shm");
  ForkedVm vm(segments.path(), [] {
    vmpulse_init(R"(a "b" c's \d.e)");
    Pause();
  });
  vm.AwaitPause();
  const Scratch none;
  Exporter exporter(Searching(segments.path(), none.path()));
  Prometheus prometheus(exporter.address());
  // Grafana's format `regex` escapes what is special in a regular expression, and nothing else.
  const std::string escaped = R"(a "b" c's \\d\.e)";
  for (const std::string name : {"execution", "fleet", "vm"}) {
    for (const std::string& query : GrafanaQueries("dashboards/" + name + ".json", escaped)) {
      const bool has_data = query.starts_with("sort(");  // the list of VMs
      ASSERT_TRUE(prometheus.Answers(
          fmt::format("(count({}) or vector(0)) >= bool {:d}", query, has_data), "1"));
    }
  }
}

TEST(RealPrometheus, EvaluatesTheShippedRules) {
  const Scratch none;
  Exporter exporter(Searching(none.path(), none.path()));
  const std::string rules = Contents(SourcePath("deploy/prometheus/alerts.yml"));
  Prometheus prometheus(exporter.address(), {.rules = rules});
  std::string states;
  EXPECT_TRUE(Eventually([&] {
    states = HttpClient().Request("http://" + prometheus.address() + "/api/v1/rules").body;
    return Occurrences(states, R"("health":"ok")") == Occurrences(rules, "- alert:");
  })) << states
      << prometheus.Errors();
}

// This needs Prometheus 3, and scripts/test-prometheus-3 runs it.
TEST(RealPrometheus, DISABLED_StoresHistogramsAsNativeOnes) {
  const Scratch segments("/dev/shm");
  const Scratch none;
  Child example({"env", "VMPULSE_DIR=" + segments.path(), "VMPULSE_ENABLE=1",
                 BuildPath("bin/vmpulse-example-vm"), BuildPath("programs/leak.vasm"), "50000",
                 "0"});
  example.ReadUntil("done\n");
  Exporter exporter(Searching(segments.path(), none.path()));
  Prometheus prometheus(exporter.address(), {.job = R"(
    convert_classic_histograms_to_nhcb: true
    always_scrape_classic_histograms: true)",
                                             .flags = {"--enable-feature=native-histograms"}});
  EXPECT_TRUE(prometheus.Answers(
      "sum(histogram_count(vmpulse_monitor_contention_duration_seconds)) == bool "
      "sum(vmpulse_monitor_contention_duration_seconds_count)",
      "1"));
}

TEST(RealPrometheus, ScrapesWithAClientCertificateAndAPasswordThroughARenewal) {
  const Pki pki;
  const Scratch vms;
  const std::string web =
      pki.Write("web.yml", kTls + kClientCertificates + UsersSection("prometheus", "one"));
  Exporter exporter(Searching(vms.path(), vms.path()) + Command{"--web.config.file", web});
  Prometheus prometheus(exporter.address(), {.job = fmt::format(R"(
    scheme: https
    tls_config: {{ca_file: {0}/ca.crt, cert_file: {0}/client.crt, key_file: {0}/client.key}}
    basic_auth: {{username: prometheus, password: one}})",
                                                                pki.path())});
  const std::string reloaded = "vmpulse_exporter_web_config_last_reload_successful";
  EXPECT_TRUE(prometheus.Answers(reloaded, "1"));
  pki.Write("server.key", "");
  EXPECT_TRUE(prometheus.Answers(reloaded, "0"));
  pki.Issue("server", {.key = "rsa:2048"});
  EXPECT_TRUE(prometheus.Answers(reloaded, "1"));
  EXPECT_TRUE(prometheus.Answers("min_over_time(up[1h])", "1"));
}

}  // namespace
}  // namespace vmpulse::test
