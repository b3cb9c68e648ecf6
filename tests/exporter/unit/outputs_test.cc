// Properties of the scrape in both formats, and of the report as text and as JSON.
#include "fuzz/outputs.h"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <bit>
#include <cfloat>
#include <cmath>
#include <nlohmann/json.hpp>
#include <vmpulse/vmpulse.hpp>

#include "discovery/named_files.h"
#include "support/segments/forked_vm.h"
#include "support/segments/hand_made_segment.h"

namespace vmpulse::test {
namespace {

using Json = nlohmann::json;
using Segment = HandMadeSegment;

uint32_t Below(uint32_t end) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(0U, end));
}

Segment::Texts AnyTexts(size_t count) {
  const auto text =
      rc::gen::oneOf(rc::gen::arbitrary<std::string>(),
                     rc::gen::element<std::string>("", "x", "\"\\\n", "é☃", "__overflow__"));
  return *rc::gen::container<Segment::Texts>(count, text);
}

std::vector<uint64_t> AnyCells(size_t count) {
  const auto real = rc::gen::element(-1.0, 0.1, 1.0, DBL_MAX, HUGE_VAL, std::nan(""));
  return *rc::gen::container<std::vector<uint64_t>>(
      count,
      rc::gen::oneOf(rc::gen::arbitrary<uint64_t>(), rc::gen::inRange<uint64_t>(0, 3),
                     rc::gen::map(real, [](double r) { return std::bit_cast<uint64_t>(r); })));
}

// It is well formed, but its names collide, its series repeat and its numbers are anything.
std::string AnySegment() {
  const Segment::Texts suffixes = {"_total", "_total", "", "_sum", "", "", "_info"};  // by type
  Segment segment(AnyTexts(1).front(), 7 + Below(2));
  segment.Cells(0, AnyCells(8));
  for (uint32_t family = 0, count = 1 + Below(4); family < count; ++family) {
    const auto type = static_cast<uint16_t>(Segment::kCounter + Below(7));
    const auto labels =
        *rc::gen::element(Segment::Texts{}, Segment::Texts{"k"}, Segment::Texts{"k", "j"});
    std::vector<double> bounds;
    if (type == Segment::kHistogram) bounds = {0.5, 1.0 + Below(2)};
    segment.Family(type, (Below(2) == 0 ? "a" : "b") + suffixes.at(type - 1U), labels, bounds,
                   AnyTexts(1).front());
    for (uint32_t series = Below(3); series > 0; --series) {
      segment.Series(family, Below(5), AnyTexts(labels.size()));
    }
    std::vector<Segment::Texts> axes(labels.size());
    for (Segment::Texts& values : axes) values = AnyTexts(2);
    segment.Table(5, {{family, Below(2), axes}}).Copy(family, AnyCells(5));
  }
  return segment.bytes();
}

RC_GTEST_PROP(Outputs, OfAnyTwoSegmentsAreValidAndAgree, ()) {
  const Scratch folder("/dev/shm");
  const NamedFiles earlier({folder.Write("earlier", AnySegment())});
  const NamedFiles later({folder.Write("later", AnySegment())});
  RC_ASSERT(earlier.vms().size() + later.vms().size() == 2U);
  CheckVm(later.vms().front());
  CheckPair(report::Baseline(earlier.vms()), later.vms().front());
}

// The figures of one kind, by family and label.
using Figures = std::map<std::pair<std::string, std::string>, double>;

Figures FiguresIn(const Json& report, const std::string& figure) {
  Figures figures;
  for (const Json& area : report.at("areas")) {
    for (const Json& family : area.at("families")) {
      for (const Json& series : family.at("series")) {
        if (!series.at("labels").contains("k") || !series.contains(figure)) continue;
        figures[{family.at("name"), series.at("labels").at("k")}] = series.at(figure);
      }
    }
  }
  return figures;
}

RC_GTEST_PROP(Outputs, WhatIsWrittenToEachTypeIsReadBackFromTheJsonReport, ()) {
  const auto label =
      rc::gen::element<std::string>("a", "q\"uote", "back\\slash", "new\nline", "é☃", " ");
  const auto updates = *rc::gen::container<std::vector<std::pair<std::string, uint16_t>>>(
      1 + Below(8), rc::gen::pair(label, rc::gen::arbitrary<uint16_t>()));
  const Scratch folder("/dev/shm");
  ForkedVm(folder.path(), [&] {
    vmpulse_init("vm");
    for (const auto& [k, amount] : updates) {
      DeclareCounter("c_total", "", "k").With(k).Add(amount);
      DeclareFractionalCounter("f_total", "", "k").With(k).Add(amount / 8.0);
      DeclareGauge("g", "", "k").With(k).Set(-amount / 8.0);
      DeclareMaximum("m", "", "k").With(k).Observe(amount);
      DeclareHistogram("h", "", {16, 1000}, "k").With(k).Observe(amount);
      DeclareSummary("s", "", "k").With(k).Observe(amount);
    }
  }).ExpectSuccess();

  Figures values;
  Figures counts;
  Figures sums;
  for (const auto& [k, amount] : updates) {
    values[{"c_total", k}] += amount;
    values[{"f_total", k}] += amount / 8.0;
    values[{"g", k}] = -amount / 8.0;
    values[{"m", k}] = std::max<double>(values[{"m", k}], amount);
    for (const char* family : {"h", "s"}) {
      counts[{family, k}] += 1;
      sums[{family, k}] += amount;
    }
  }

  const NamedFiles files(folder.Files());
  CheckVm(files.vms().at(0));  // so the scrape says the same
  const report::Report report =
      report::LayOut({.now = report::Sum(files.vms(), {})}, {.detail = true});
  const Json json = Json::parse(report::JsonOf({report})).at("reports").at(0);
  RC_ASSERT(FiguresIn(json, "value") == values);
  RC_ASSERT(FiguresIn(json, "count") == counts);
  RC_ASSERT(FiguresIn(json, "sum") == sums);
}

}  // namespace
}  // namespace vmpulse::test
