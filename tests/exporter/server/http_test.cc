// The real binary's routes, protocol and signals.
#include <arpa/inet.h>
#include <gmock/gmock.h>
#include <re2/re2.h>
#include <zlib.h>

#include <csignal>
#include <nlohmann/json.hpp>

#include "common/files.h"
#include "common/text.h"
#include "support/connection.h"
#include "support/expectations.h"
#include "support/exporter.h"
#include "support/segments/hand_made_segment.h"

namespace vmpulse::test {
namespace {

using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;

std::string Gunzip(const Scratch& folder, const std::string& compressed) {
  gzFile file = gzopen(folder.Write(".gz", compressed).c_str(), "rb");
  std::string text(1 << 20, '\0');
  text.resize(static_cast<size_t>(std::max(gzread(file, text.data(), 1 << 20), 0)));
  EXPECT_FALSE(gzdirect(file)) << "not compressed";
  EXPECT_EQ(gzclose(file), Z_OK);
  return text;
}

class Http : public testing::Test {
 protected:
  Http() { folder_.Write("a.vmpulse", Contents(Fixture("segment-v1.vmpulse"))); }

  [[nodiscard]] Command Flags() const { return Searching(folder_.path(), folder_.path()); }

  Scratch folder_;
};

TEST_F(Http, TextIsTheDefaultAndOpenMetricsComesOnRequest) {
  Exporter exporter(Flags());
  const Reply text = exporter.Get("/metrics");
  EXPECT_THAT(text.headers,
              HasSubstr("Content-Type: text/plain; version=0.0.4; charset=utf-8\r\n"));
  EXPECT_EQ(Samples(text.body).Text("vmpulse_exporter_scrapes_total"), "1");
  ExpectPromtoolAccepts(text.body);

  const Reply open_metrics = exporter.Get("/metrics", {"Accept: application/openmetrics-text"});
  EXPECT_THAT(open_metrics.headers,
              HasSubstr("Content-Type: application/openmetrics-text; version=1.0.0"));
  ExpectValidOpenMetrics(open_metrics.body);
}

// Under "dots", an underscore would have to be doubled.
TEST_F(Http, OpenMetricsNamesAnEscapingSchemeThatItsNamesFollow) {
  Exporter exporter(Flags());
  for (const auto& [asked, given] : {std::pair("", "underscores"),
                                     {";escaping=underscores", "underscores"},
                                     {";escaping=allow-utf-8", "allow-utf-8"},
                                     {";escaping=dots", "underscores"},
                                     {";escaping=<b>", "underscores"}}) {
    const std::string accept = "Accept: application/openmetrics-text;version=1.0.0";
    EXPECT_THAT(exporter.Get("/metrics", {accept + asked + ";q=0.5,*/*;q=0.1"}).headers,
                HasSubstr("version=1.0.0; charset=utf-8; escaping=" + std::string(given) + "\r\n"));
  }
}

TEST_F(Http, GzipHoldsTheSameTextAndOnlyComesWhenAccepted) {
  Exporter exporter(Flags());
  const std::string path = "/metrics?name[]=fixture_calls_total";
  const Reply plain = exporter.Get(path, {"Accept-Encoding: gzip;q=0"});
  const Reply compressed = exporter.Get(path, {"Accept-Encoding: gzip"});
  EXPECT_THAT(plain.headers, Not(HasSubstr("Content-Encoding")));
  EXPECT_THAT(compressed.headers, HasSubstr("Content-Encoding: gzip\r\n"));
  EXPECT_THAT(plain.body, HasSubstr("fixture_calls_total{"));
  EXPECT_EQ(Gunzip(folder_, compressed.body), plain.body);
}

TEST_F(Http, NameParametersSelectWholeFamilies) {
  Exporter exporter(Flags());
  const Samples samples(
      exporter.Get("/metrics?name[]=vmpulse_vm_up&name%5B%5D=fixture_pause_seconds").body);
  std::vector<std::string> names;
  for (const Sample& sample : samples.all()) names.push_back(sample.name);
  EXPECT_THAT(names, testing::ElementsAre("fixture_pause_seconds_count",
                                          "fixture_pause_seconds_sum", "vmpulse_vm_up"));
  const Reply nothing = exporter.Get("/metrics?name[]=no_such");
  EXPECT_EQ(nothing.status, 200);
  EXPECT_EQ(nothing.body, "");
}

TEST_F(Http, HeadGivesTheLengthAndNoBodyOnAConnectionThatStaysOpen) {
  Exporter exporter(Flags());
  const std::string path = "/metrics?name[]=vmpulse_vm_up";
  const std::string body = exporter.Get(path).body;
  const UniqueFd connection = Connect(PortOf(exporter.address()));
  dprintf(
      connection.get(),
      "HEAD http://%s%s HTTP/1.1\r\nHost: a\r\n\r\nGET /-/ready HTTP/1.1\r\nHost: a\r\nConnection: "
      "close\r\n\r\n",
      exporter.address().c_str(), path.c_str());
  const std::string replies = ReadFrom(connection.get(), 1 << 20).value_or("");
  EXPECT_THAT(replies, HasSubstr("Content-Length: " + std::to_string(body.size()) + "\r\n"));
  EXPECT_THAT(replies, HasSubstr("\r\n\r\nHTTP/1.1 200 OK\r\n"));
  EXPECT_THAT(replies, EndsWith("vmpulse is ready.\n"));
}

TEST_F(Http, EachRouteAnswersAndOthersDoNot) {
  Exporter exporter(Flags());
  for (const char* path : {"/", "/-/healthy", "/-/ready"})
    EXPECT_EQ(exporter.Get(path).status, 200) << path;
  EXPECT_TRUE(Eventually([&] { return exporter.Get("/metrics").reused_connection; }));
  for (const char* path : {"/metrics/x", "/etc/passwd"})
    EXPECT_EQ(exporter.Get(path).status, 404) << path;
  for (const char* method : {"POST", "PUT", "DELETE"}) {
    EXPECT_EQ(HttpClient().Request(exporter.address() + "/metrics", {}, method).status, 405)
        << method;
  }
}

TEST_F(Http, ListensOnIpv4AndIpv6AtOnce) {
  Exporter exporter(Flags() + Command{"--web.listen-address", "[::1]:0"});
  exporter.AwaitError("http://[::1]:");
  std::string url;
  ASSERT_TRUE(RE2::PartialMatch(exporter.Errors(), R"((http://\[::1\]:\d+/metrics))", &url));
  EXPECT_EQ(HttpClient().Request(url).status, 200);
  EXPECT_EQ(exporter.Get("/metrics").status, 200);
}

TEST_F(Http, AnAddressWithoutAHostIsEveryInterfaceOfBothFamilies) {
  REQUIRE_ROOT();
  // It runs in a network namespace, whose only interface is loopback.
  Child inside([&] {
    if (unshare(CLONE_NEWNET) != 0 || Execute({"ip", "link", "set", "lo", "up"}).status != 0)
      return 2;
    Child exporter(Vmpulse({"--web.listen-address", ":10137"}) + Flags());
    exporter.AwaitError("serving");
    const auto answers = [](const char* url) { return HttpClient().Request(url).status == 200; };
    return answers("127.0.0.2:10137/metrics") && answers("[::1]:10137/metrics") ? 0 : 1;
  });
  EXPECT_EQ(inside.Wait(), 0) << inside.Errors();
}

TEST_F(Http, TheEnvironmentReplacesTheDefaultAddressAndYieldsToTheFileAndTheFlag) {
  const Scratch etc;
  const Command file = {"--config.file", etc.Write("c.yml", "web: {listen_address: 127.0.0.3:0}")};
  const std::vector<std::pair<Command, std::string>> cases = {
      {{}, "127.0.0.2"},
      {{"--config.file", SourcePath("config/vmpulse.yml")}, "127.0.0.2"},
      {file, "127.0.0.3"},
      {{"--web.listen-address", "127.0.0.4:0"}, "127.0.0.4"}};
  for (const auto& [arguments, host] : cases) {
    Child exporter(Command{"env", "VMPULSE_LISTEN_ADDRESS=127.0.0.2:0"} + Vmpulse(arguments) +
                   Flags());
    exporter.AwaitError("serving");
    exporter.Kill();
    EXPECT_THAT(exporter.Errors(), HasSubstr("serving http://" + host + ":"));
    EXPECT_EQ(Occurrences(exporter.Errors(), "serving"), 1);
  }
  const Result bad = Execute(Command{"env", "VMPULSE_LISTEN_ADDRESS=10137"} + Vmpulse(Flags()));
  EXPECT_EQ(bad.status, 1);
  EXPECT_THAT(bad.errors, HasSubstr("VMPULSE_LISTEN_ADDRESS=10137: expected an address"));
}

TEST_F(Http, APortInUseStopsStartUpWithTheAddress) {
  const Exporter first(Flags());
  const Result second = Execute(Vmpulse({"--web.listen-address", first.address()}) + Flags());
  EXPECT_EQ(second.status, 1);
  EXPECT_THAT(second.errors, testing::AllOf(HasSubstr(first.address()), HasSubstr("in use")));
}

TEST_F(Http, SigtermEndsItCleanlyDespiteIdleClientsWhoDoNotStopAScrape) {
  Exporter exporter(Flags());
  std::vector<UniqueFd> idle(50);
  for (UniqueFd& connection : idle) connection = Connect(PortOf(exporter.address()));
  EXPECT_EQ(exporter.Get("/metrics").status, 200);
  exporter.Signal(SIGTERM);
  EXPECT_EQ(exporter.Wait(), 0);
}

TEST_F(Http, TheExportersOwnMetricsDescribeItUnderItsOwnPrefix) {
  Exporter exporter(Flags());
  const Samples samples = exporter.Scrape();
  const std::string version =
      samples.Select("vmpulse_exporter_build_info").at(0).labels.at("version");
  EXPECT_EQ(Execute(Vmpulse({"--version"})).output, "vmpulse " + version + "\n");
  EXPECT_EQ(samples.Sum("vmpulse_exporter_source_success"), 3);
  EXPECT_GT(samples.Number("vmpulse_exporter_source_duration_seconds", {{"source", "segments"}}),
            0);
  EXPECT_GT(samples.Number("vmpulse_exporter_process_resident_memory_bytes"), 1 << 20);
  EXPECT_EQ(samples.Text("vmpulse_exporter_vms", {{"state", "down"}}), "1");
  for (const Sample& sample : samples.all())
    EXPECT_THAT(sample.name, Not(testing::StartsWith("process_")));
}

TEST_F(Http, AVmsNameStaysTextInThePageTheLogAndTheList) {
  folder_.Write("b", HandMadeSegment("<script>\"\x1b[2J\n\xff").bytes());
  Exporter exporter(Flags() + Command{"--log.format", "json"});
  const std::string escaped = R"(<script>"\x1b[2J\x0a\xff)";

  const std::string page = exporter.Get("/").body;
  EXPECT_THAT(page, HasSubstr("\">&#60;script&#62;&#34;\\x1b[2J"));
  EXPECT_THAT(page, Not(HasSubstr("<script")));
  EXPECT_THAT(Execute(Vmpulse({"list"}) + Flags()).output, HasSubstr(escaped));

  const std::string log = exporter.Errors();
  std::string messages;
  for (const std::string_view line : Split(log, "\n"))
    messages += nlohmann::json::parse(line).at("msg");
  EXPECT_THAT(messages, HasSubstr(escaped));
}

TEST_F(Http, SighupReloadsAndABadReloadKeepsTheOldSettings) {
  const Scratch etc;
  Exporter exporter(Flags() + Command{"--config.file", etc.Write("c.yml", "labels: {zone: a}")});
  EXPECT_EQ(exporter.Scrape().Text("vmpulse_vm_up", {{"zone", "a"}}), "0");

  etc.Write("c.yml", "labels: {zone: b}\npath: {segments: /nowhere}\nvms: {series_limit: 3}");
  exporter.Signal(SIGHUP);
  EXPECT_TRUE(exporter.EventuallyShows("vmpulse_vm_up", {{"zone", "b"}}, "0"))
      << "the flag still wins";
  EXPECT_GT(exporter.Scrape().Number("vmpulse_exporter_dropped_series", {{"reason", "limit"}}), 0);

  etc.Write("c.yml", "\nlabel: {zone: c}");
  exporter.Signal(SIGHUP);
  exporter.AwaitError("c.yml:2: label: unknown key");
  EXPECT_EQ(
      exporter.Scrape().Text("vmpulse_exporter_config_last_reload_successful", {{"zone", "b"}}),
      "0");
}

}  // namespace
}  // namespace vmpulse::test
