// The model's labels and values.
#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <bit>
#include <cmath>

#include "base/printable.h"
#include "model/labels.h"
#include "model/snapshot/merge.h"
#include "model/value.h"
#include "support/samples.h"

namespace vmpulse::test {
namespace {

using testing::VariantWith;

// The tests' own parser of the text format is the oracle for both the text and the index.
void ExpectStoredAs(LabelsView view, const Labels& expected) {
  const std::string line = "name{" + std::string(view.text()) + R"(last="x"} 1)";
  Labels parsed = ParseSample(line).labels;
  parsed.erase("last");
  RC_ASSERT(parsed == expected);
  RC_ASSERT(view.ToMap() == expected);
}

RC_GTEST_PROP(LabelStore, GivesBackTheNamesAndValuesThatItsTextHas, ()) {
  const auto value =
      rc::gen::oneOf(rc::gen::arbitrary<std::string>(),
                     rc::gen::element<std::string>("", "plain", "é☃", "\"\\\n", R"(a",b="c)",
                                                   std::string(300, 'x')));
  const auto values = *rc::gen::container<std::vector<std::string>>(6, value);

  LabelStore store;
  std::vector<std::pair<LabelStore::Position, Labels>> stored;
  for (size_t first = 0; first < values.size(); first += 3) {
    const auto labels = std::to_array<Label>(
        {{"a", values[first]}, {"bb", values[first + 1]}, {"c", values[first + 2]}});
    Labels expected;
    for (const auto& [name, text] : labels) {
      if (!text.empty()) expected.emplace(name, Printable(text, Whitespace::kKeep));
    }
    stored.emplace_back(store.Add(labels), expected);
  }
  LabelStore copies;
  for (const auto& [position, expected] : stored) {
    ExpectStoredAs(store.At(position), expected);
    ExpectStoredAs(copies.At(copies.Add(store.At(position))), expected);
  }
}

TEST(LabelStore, HoldsValuesAroundTheLargestSizeThatItsIndexHas) {
  for (const size_t size : {65'534U, 65'535U, 65'536U}) {
    const std::string value(size, 'x');
    LabelStore store;
    const auto position = store.Add(std::to_array<Label>({{"a", value}, {"b", "1"}}));
    EXPECT_TRUE((store.At(position).ToMap() == Labels{{"a", value}, {"b", "1"}})) << size;
  }
}

uint64_t CellOf(double real) { return std::bit_cast<uint64_t>(real); }

TEST(Value, EachTypeIsDecodedAsItsOwnKindOfNumber) {
  EXPECT_THAT(DecodeValue(Type::kCounter, std::array{UINT64_MAX}),
              VariantWith<uint64_t>(UINT64_MAX));
  EXPECT_THAT(DecodeValue(Type::kFractionalCounter, std::array{CellOf(0)}), VariantWith<double>(0));
  EXPECT_THAT(DecodeValue(Type::kGauge, std::array{CellOf(-2)}), VariantWith<double>(-2));
  EXPECT_THAT(DecodeValue(Type::kInfo, std::array{CellOf(7)}), VariantWith<double>(1));

  const std::array<uint64_t, 3> cells = {CellOf(1.5), 2, 3};
  const auto distribution = std::get<Distribution>(DecodeValue(Type::kHistogram, cells));
  EXPECT_EQ(distribution.sum, 1.5);
  EXPECT_EQ(distribution.count, 5);
}

TEST(Value, AGaugeThatWasNeverSetIsAbsentAndAnImpossibleCountIsOutOfRange) {
  for (const double level : {0.0, std::nan("")}) {
    EXPECT_TRUE(
        std::holds_alternative<Absent>(DecodeValue(Type::kGauge, std::array{CellOf(level)})));
  }
  for (const double amount : {-1.0, HUGE_VAL, std::nan("")}) {
    EXPECT_TRUE(std::holds_alternative<OutOfRange>(
        DecodeValue(Type::kFractionalCounter, std::array{CellOf(amount)})));
  }
  const std::array<uint64_t, 3> overflowing = {CellOf(1), UINT64_MAX, 1};
  EXPECT_TRUE(std::holds_alternative<OutOfRange>(DecodeValue(Type::kHistogram, overflowing)));
}

TEST(Merge, AnImpossibleCountIsNotHiddenByAddingALargerOne) {
  const auto counter = [](double amount) {
    MetricSet set{.cells = {CellOf(amount)}};
    set.families.push_back({"c_total", "", Type::kFractionalCounter, {}});
    set.families.front().Add(LabelsView(), 0, 0);
    return set;
  };
  const MetricSet damaged = counter(-1);
  const MetricSet good = counter(5);
  const auto contributions =
      std::to_array<Contribution>({{&kProcSource, damaged.families.data(), &damaged},
                                   {&kProcSource, good.families.data(), &good}});
  size_t dropped = 0;
  const MetricSet merged = Merge(contributions, dropped);
  const MetricFamily& family = merged.families.front();
  EXPECT_TRUE(std::holds_alternative<OutOfRange>(merged.ValueOf(family, family.series().at(0))));
}

}  // namespace
}  // namespace vmpulse::test
