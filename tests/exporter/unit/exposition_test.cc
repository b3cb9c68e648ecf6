// The writer, with prometheus-cpp's serializer as its oracle.
#include <gmock/gmock.h>
#include <prometheus/counter.h>
#include <prometheus/gauge.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>
#include <prometheus/text_serializer.h>
#include <rapidcheck/gtest.h>

#include <cmath>
#include <vmpulse/vmpulse.hpp>

#include "base/printable.h"
#include "exposition/numbers.h"
#include "http/negotiation.h"
#include "support/segments/forked_vm.h"
#include "support/segments/hand_made_segment.h"

namespace vmpulse::test {
namespace {

using testing::EndsWith;
using testing::HasSubstr;

// Removes what only one of the two writers gives, and spells each number the same way.
std::map<std::pair<std::string, Labels>, double> Comparable(const Samples& samples) {
  std::map<std::pair<std::string, Labels>, double> values;
  for (Sample sample : samples.all()) {
    if (sample.name.starts_with("vmpulse_")) continue;
    sample.labels.erase("vm");
    sample.labels.erase("pid");
    if (sample.labels.contains("le"))
      sample.labels["le"] = std::to_string(std::stod(sample.labels["le"]));
    values[{sample.name, sample.labels}] = std::stod(sample.value);
  }
  return values;
}

RC_GTEST_PROP(Exposition, SaysWhatPrometheusCppSaysOfTheSameUpdates, ()) {
  const auto label =
      rc::gen::element<std::string>("a", "q\"uote", "back\\slash", "new\nline", "é☃", " ");
  const auto updates = *rc::gen::container<std::vector<std::pair<std::string, uint16_t>>>(
      rc::gen::pair(label, rc::gen::arbitrary<uint16_t>()));

  const Samples ours = RunVm([&] {
    vmpulse_init("vm");
    for (const auto& [value, amount] : updates) {
      DeclareFractionalCounter("c_total", "C.", "k").With(value).Add(amount / 8.0);
      DeclareGauge("g", "G.", "k").With(value).Set(-amount / 8.0);
      DeclareHistogram("h", "H.", {0.5, 16, 1000}, "k").With(value).Observe(amount / 8.0);
    }
  });

  prometheus::Registry registry;
  auto& counters = prometheus::BuildCounter().Name("c_total").Help("C.").Register(registry);
  auto& gauges = prometheus::BuildGauge().Name("g").Help("G.").Register(registry);
  auto& histograms = prometheus::BuildHistogram().Name("h").Help("H.").Register(registry);
  for (const auto& [value, amount] : updates) {
    counters.Add({{"k", value}}).Increment(amount / 8.0);
    gauges.Add({{"k", value}}).Set(-amount / 8.0);
    histograms.Add({{"k", value}}, std::vector<double>{0.5, 16, 1000}).Observe(amount / 8.0);
  }
  const Samples theirs(prometheus::TextSerializer().Serialize(registry.Collect()));
  RC_ASSERT(Comparable(ours) == Comparable(theirs));
}

template <typename Number>
std::string Spelled(Number number) {
  std::array<char, kMaxNumberBytes> text{};
  return {text.data(), WriteNumber(text.data(), number)};
}

TEST(Exposition, NumbersAreSpelledPlainly) {
  EXPECT_EQ(Spelled(UINT64_MAX), "18446744073709551615");
  EXPECT_EQ(Spelled(1e15), "1000000000000000");
  EXPECT_EQ(Spelled(-0.0), "0");
  EXPECT_EQ(Spelled(0.1), "0.1");
  EXPECT_EQ(Spelled(-1.7976931348623157e308), "-1.7976931348623157e+308");
  EXPECT_EQ(Spelled(-HUGE_VAL), "-Inf");
}

RC_GTEST_PROP(Exposition, EveryDoubleReadsBackTheSame, (uint64_t bits)) {
  const auto number = std::bit_cast<double>(bits * 0x9e3779b97f4a7c15);
  RC_PRE(!std::isnan(number));
  RC_ASSERT(std::strtod(Spelled(number).c_str(), nullptr) == number);
}

// The examples of canonical numbers in the OpenMetrics specification.
TEST(Exposition, BoundsAreInTheCanonicalForm) {
  for (const char* text :
       {"0.0", "0.001", "0.002", "0.01", "0.1", "0.9", "0.95", "0.99", "0.999", "1.0", "1.7",
        "10.0", "1e-10", "1e-09", "1e-05", "0.0001", "100000.0", "1e+06", "1e+10"}) {
    EXPECT_EQ(BoundText(std::stod(text)), text);
  }
}

TEST(Exposition, OpenMetricsNamesFamiliesByTheirStemAndEndsWithEof) {
  const Scratch folder;
  HandMadeSegment segment;
  segment.Family(HandMadeSegment::kCounter, "c_total", {}, {}, "a \"b\"\n\\").Series(0, 0);
  segment.Family(HandMadeSegment::kInfo, "i_info").Series(1, 0).Cells(0, {1});
  const std::string path = folder.Write("a", segment.bytes());

  const std::string open_metrics = RenderFiles({path}, ExpositionFormat::kOpenMetrics);
  EXPECT_THAT(open_metrics, HasSubstr("# HELP c a \\\"b\\\"\\n\\\\\n# TYPE c counter\nc_total{"));
  EXPECT_THAT(open_metrics, HasSubstr("# TYPE i info\ni_info{"));
  EXPECT_THAT(open_metrics, EndsWith("\n# EOF\n"));
  EXPECT_THAT(RenderFiles({path}),
              HasSubstr("# HELP c_total a \"b\"\\n\\\\\n# TYPE c_total counter\n"));
  EXPECT_THAT(RenderFiles({path}), HasSubstr("# TYPE i_info gauge\n"));
}

TEST(Printable, SpellsOutControlCharactersAndStrayBytesAndKeepsTheRest) {
  EXPECT_EQ(Printable("é☃😀 \\"), "é☃😀 \\");
  EXPECT_EQ(Printable({"\x1b[2J\r\n\0", 7}), R"(\x1b[2J\x0d\x0a\x00)");
  EXPECT_EQ(Printable("\xc2\x9b"), R"(\xc2\x9b)") << "a control character beyond ASCII";
  EXPECT_EQ(Printable("\xc0\x80|\xed\xa0\x80|\xe2\x98"), R"(\xc0\x80|\xed\xa0\x80|\xe2\x98)");
  EXPECT_EQ(Printable("a\n\tb", Whitespace::kKeep), "a\n\tb");
}

TEST(Negotiation, OpenMetricsOnlyForThoseWhoPreferIt) {
  for (const char* accept :
       {"application/openmetrics-text", "Application/OpenMetrics-Text; version=\"1.0.0\"",
        "application/openmetrics-text;version=1.0.0,application/"
        "openmetrics-text;version=0.0.1;q=0.75,"
        "text/plain;version=0.0.4;q=0.5,*/*;q=0.1"}) {
    EXPECT_EQ(http::ChooseFormat(accept), ExpositionFormat::kOpenMetrics) << accept;
  }
  for (const char* accept : {"", "*/*", "text/html", ";;,=", "application/openmetrics-text;q=0",
                             "application/openmetrics-text;q=0.5, text/plain",
                             "application/openmetrics-text;version=2.0.0"}) {
    EXPECT_EQ(http::ChooseFormat(accept), ExpositionFormat::kText) << accept;
  }
}

TEST(Negotiation, GzipUnlessItIsRefused) {
  for (const char* header : {"gzip", "br, GZIP;q=0.1", "*"})
    EXPECT_TRUE(http::AcceptsGzip(header)) << header;
  for (const char* header : {"", "identity", "gzip;q=0", "*, gzip; q=0.0", "notgzip"}) {
    EXPECT_FALSE(http::AcceptsGzip(header)) << header;
  }
}

TEST(Negotiation, NamesComeEncodedOrNot) {
  EXPECT_THAT(
      http::ParameterValues("name[]=a&x=1&name%5B%5D=b%3Ac&name[]=&name[]&name=d", "name[]"),
      testing::ElementsAre("a", "b:c"));
}

}  // namespace
}  // namespace vmpulse::test
