// Each family of a release is still declared, with its type, labels, label values and bounds.
#include <gmock/gmock.h>

#include <algorithm>
#include <map>
#include <span>

#include "format/catalog.h"
#include "format/own_families.h"
#include "format/vocabulary.h"
#include "release/releases.h"

namespace vmpulse::test {
namespace {

// What a user can see of a family. A label that is open-ended has no values.
struct FamilyShape {
  std::string type;
  std::map<std::string, std::vector<std::string>> labels;
  std::vector<double> bounds;
};

FamilyShape ShapeOf(const vmpulse_family_spec& spec) {
  static const std::map<vmpulse_type, std::string> type_names = {
      {VMPULSE_COUNTER, "counter"},
      {VMPULSE_FRACTIONAL_COUNTER, "counter"},
      {VMPULSE_GAUGE, "gauge"},
      {VMPULSE_MAXIMUM, "gauge"},
      {VMPULSE_HISTOGRAM, "histogram"},
      {VMPULSE_SUMMARY, "summary"},
      {VMPULSE_INFO, "info"}};
  FamilyShape shape{type_names.at(spec.type), {}, {spec.bounds, spec.bounds + spec.bound_count}};
  for (const vmpulse_label& label : std::span(spec.labels, spec.label_count)) {
    shape.labels[label.name] = {label.values, label.values + label.value_count};
  }
  return shape;
}

std::map<std::string, FamilyShape> CurrentFamilies() {
  std::map<std::string, FamilyShape> families;
  const auto add_lines = [&families](std::span<const catalog::Line> lines) {
    for (const catalog::Line& line : lines) {
      if (line.family != nullptr) families[line.family->name] = ShapeOf(*line.family);
    }
  };
  add_lines(catalog::kLines);
  add_lines(vocabulary::kLines);
  for (const vmpulse_family_spec& spec : segment::kOwnFamilies) families[spec.name] = ShapeOf(spec);
  return families;
}

// Reads what follows the name in a line such as "NAME histogram kind=a,b class le=0.1,1".
FamilyShape ParseShape(std::string_view text) {
  FamilyShape shape{std::string(TakeUntil(text, ' ')), {}, {}};
  for (std::string_view word : Split(text, " ")) {
    const std::string label(TakeUntil(word, '='));
    const std::vector<std::string_view> values = Split(word, ",");
    if (label != "le") {
      shape.labels[label] = {values.begin(), values.end()};
      continue;
    }
    for (const std::string_view bound : values)
      shape.bounds.push_back(std::stod(std::string(bound)));
  }
  return shape;
}

using ReleasedFamilies = ReleaseFileTest;

TEST_P(ReleasedFamilies, AreStillDeclaredWithTheirTypesAndLabels) {
  const std::map<std::string, FamilyShape> families = CurrentFamilies();
  const std::vector<std::string> lines = NonEmptyLines(Text());
  ASSERT_FALSE(lines.empty());
  for (std::string_view line : lines) {
    SCOPED_TRACE(line);
    const auto found = families.find(std::string(TakeUntil(line, ' ')));
    ASSERT_TRUE(found != families.end()) << "The family is gone.";
    const FamilyShape& current = found->second;
    const FamilyShape released = ParseShape(line);
    EXPECT_EQ(current.type, released.type);
    EXPECT_EQ(current.bounds, released.bounds);
    EXPECT_EQ(current.labels.size(), released.labels.size());
    for (const auto& [label, values] : released.labels) {
      ASSERT_TRUE(current.labels.contains(label)) << "The label " << label << " is gone.";
      EXPECT_THAT(current.labels.at(label), testing::IsSupersetOf(values));
    }
  }
}

INSTANTIATE_TEST_SUITE_P(, ReleasedFamilies, testing::ValuesIn(ReleaseFiles("families.txt")),
                         ReleaseFileTest::Name);

}  // namespace
}  // namespace vmpulse::test
