// What a VM's own server answers.
#include <dlfcn.h>
#include <re2/re2.h>

#include <atomic>
#include <filesystem>
#include <thread>

#include "exporter/embed/fixture.h"
#include "exporter/embed/workload.h"

namespace vmpulse::test {
namespace {

using testing::HasSubstr;

std::string WithoutProcessValues(std::string text) {
  RE2::GlobalReplace(&text, "(?m)^(vmpulse_(?:process|container)_.*) .*$", "\\1");
  return text;
}

TEST(Serve, AnswersWhatDumpReadsFromTheFileInBothFormats) {
  const Scratch folder;
  ForkedVm vm(folder.path(), [] {
    vmpulse_init("served");
    ASSERT_EQ(vmpulse_serve(kAnyPort), 0);
    CountEverything();
    AnnouncePort();
    Pause();
  });
  const int port = PortOf(vm);
  const std::string text = TextAt(port);
  EXPECT_EQ(WithoutProcessValues(text),
            WithoutProcessValues(Execute(Vmpulse({"dump", folder.Files().at(0)})).output));
  const Samples samples(text);
  const Labels identity = {{"vm", "served"}, {"pid", std::to_string(vm.pid())}};
  EXPECT_EQ(samples.Sum("calls_total", identity), 12);
  EXPECT_EQ(samples.Text("vmpulse_opcode_executions_total", {{"opcode", "load"}}), "2");
  EXPECT_EQ(samples.Text("vmpulse_vm_up"), "1");
  EXPECT_GT(samples.Number("vmpulse_process_resident_memory_bytes"), 0);
  ExpectPromtoolAccepts(text);
  ExpectValidOpenMetrics(
      HttpClient().Request(UrlOf(port), {"Accept: application/openmetrics-text"}).body);
  vm.ExpectSuccess();
}

TEST(Serve, CompressesFiltersAndRefusesAsTheExporterDoes) {
  RunVm([] {
    CountEverything();
    ASSERT_EQ(vmpulse_serve(kAnyPort), 0);
    const int port = vmpulse_serve_port();
    HttpClient client;
    const Reply reply =
        client.Request(UrlOf(port, "/metrics?name[]=depth"), {"Accept-Encoding: gzip"});
    const Samples samples(Execute({"gzip", "-d"}, reply.body).output);
    EXPECT_EQ(samples.all().size(), 1);
    EXPECT_EQ(samples.Text("depth"), "-1.5");
    EXPECT_EQ(client.Request(UrlOf(port, "/")).status, 404);
    EXPECT_EQ(client.Request(UrlOf(port), {}, "POST").status, 405);
  });
}

TEST(Serve, NeedsNoInitAndMakesNoFileAndGoesOnIfInitFollows) {
  const Scratch folder;
  ForkedVm(folder.path(), [&] {
    ASSERT_EQ(vmpulse_serve(kAnyPort), 0);
    const Counter calls = DeclareCounter("calls_total", "Calls.").With();
    calls.Add(2);
    EXPECT_EQ(ScrapeSelf().Text("calls_total", {{"vm", "embed_tests"}}), "2");
    EXPECT_THAT(folder.Files(), testing::IsEmpty());
    ASSERT_EQ(vmpulse_init("named"), 0);
    calls.Add(3);
    EXPECT_EQ(ScrapeSelf().Text("calls_total", {{"vm", "named"}}), "5");
  }).ExpectSuccess();
}

TEST(Serve, CountsNeverFallWhileThreadsCountAndDeclareAndScrapersCompete) {
  RunVm([] {
    vmpulse_init("busy");
    ASSERT_EQ(vmpulse_serve(kAnyPort), 0);
    const auto family = DeclareCounter("calls_total", "Calls.", "id");
    std::atomic<bool> done = false;
    uint64_t added = 0;
    std::thread counter([&] {
      for (; !done; ++added) family.With(std::to_string(added / 1000 % 300)).Add();
    });
    std::vector<std::jthread> scrapers(6);
    for (std::jthread& scraper : scrapers) {
      scraper = std::jthread([] {
        double last = 0;
        for (int i = 0; i < 10; ++i) {
          const Samples samples = ScrapeSelf();
          EXPECT_EQ(samples.Text("vmpulse_vm_up"), "1");
          const double sum = samples.Has("calls_total") ? samples.Sum("calls_total") : 0;
          EXPECT_GE(sum, std::exchange(last, sum));
        }
      });
    }
    scrapers.clear();
    done = true;
    counter.join();
    EXPECT_EQ(ScrapeSelf().Sum("calls_total"), added);
  });
}

TEST(Serve, AddsUpStaticCopiesEvenOneThatWasUnloaded) {
  RunVm([] {
    vmpulse_init("host");
    DeclareCounter("loads_total", "Loads.").With().Add(10);
    ASSERT_EQ(vmpulse_serve(kAnyPort), 0);
    void* plugin = dlopen(BuildPath("lib/libembed_plugin.so").c_str(), RTLD_NOW);
    ASSERT_NE(plugin, nullptr) << dlerror();
    dlclose(plugin);
    EXPECT_EQ(ScrapeSelf().Text("loads_total", {{"vm", "host"}}), "11");
  });
}

TEST(Serve, StopsWithNothingLeftAndStartsAgainOnTheSamePort) {
  RunVm([] {
    const auto entries = [](const char* folder) {
      return std::distance(std::filesystem::directory_iterator(folder), {});
    };
    if (IsSanitized()) std::thread([] {}).join();  // the sanitizer then starts its own threads
    const auto threads = entries("/proc/self/task");
    const auto descriptors = entries("/proc/self/fd");
    vmpulse_serve_stop();
    ASSERT_EQ(vmpulse_serve(kAnyPort), 0);
    const int port = vmpulse_serve_port();
    EXPECT_EQ(vmpulse_serve(kAnyPort), EALREADY);
    EXPECT_EQ(vmpulse_serve_port(), port);
    EXPECT_EQ(ScrapeSelf().Text("vmpulse_vm_up"), "1");

    vmpulse_serve_stop();
    EXPECT_EQ(vmpulse_serve_port(), 0);
    EXPECT_EQ(entries("/proc/self/fd"), descriptors);
    EXPECT_TRUE(Eventually([&] { return entries("/proc/self/task") <= threads; }));
    ASSERT_EQ(vmpulse_serve(("127.0.0.1:" + std::to_string(port)).c_str()), 0);
    EXPECT_EQ(Samples(TextAt(port)).Text("vmpulse_vm_up"), "1");
  });
}

TEST(Serve, ListensOnIpv6) {
  RunVm([] {
    ASSERT_EQ(vmpulse_serve("[::1]:0"), 0);
    const std::string url = "http://[::1]:" + std::to_string(vmpulse_serve_port()) + "/metrics";
    EXPECT_EQ(Samples(HttpClient().Request(url).body).Text("vmpulse_vm_up"), "1");
  });
}

TEST(Serve, SaysWhyItCannotAndPrintsNothing) {
  ForkedVm holder("", [] {
    vmpulse_serve(kAnyPort);
    AnnouncePort();
    Pause();
  });
  const std::string taken = "127.0.0.1:" + std::to_string(PortOf(holder));
  ForkedVm vm("", [&] {
    for (const char* malformed : {"10137", "127.0.0.1", "127.0.0.1:65536", "http://127.0.0.1:0"}) {
      EXPECT_EQ(vmpulse_serve(malformed), EINVAL) << malformed;
    }
    EXPECT_EQ(vmpulse_serve(taken.c_str()), EADDRINUSE);
    setenv("VMPULSE_LISTEN_ADDRESS", taken.c_str(), 1);
    EXPECT_EQ(vmpulse_serve(nullptr), EADDRINUSE);
    setenv("VMPULSE_ENABLE", "0", 1);
    EXPECT_EQ(vmpulse_serve(kAnyPort), ECANCELED);
    EXPECT_EQ(vmpulse_serve_port(), 0);
    unsetenv("VMPULSE_ENABLE");
    EXPECT_EQ(vmpulse_serve(kAnyPort), 0);
  });
  vm.ExpectSuccess();
  EXPECT_EQ(vm.Output() + vm.Errors(), "");
}

TEST(Serve, AnswersWithTheCauseIfTheVmOverwroteItsSegment) {
  RunVm([] {
    ASSERT_EQ(vmpulse_serve(kAnyPort), 0);
    *static_cast<char*>(const_cast<void*>(vmpulse_segment_memory())) = '?';
    const Reply reply = HttpClient().Request(UrlOf(vmpulse_serve_port()));
    EXPECT_EQ(reply.status, 500);
    EXPECT_THAT(reply.body, HasSubstr("not a vmpulse segment"));
  });
}

}  // namespace
}  // namespace vmpulse::test
