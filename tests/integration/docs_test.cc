// The parts of the manual that follow from the code are current.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <filesystem>
#include <set>

#include "base/text.h"
#include "catalog/vocabulary.h"
#include "jvm/options.h"
#include "segment/family_spec.h"
#include "segment/own_families.h"
#include "support/expectations.h"
#include "support/exporter.h"
#include "support/render.h"

namespace vmpulse::test {
namespace {

constexpr std::string_view kIntroduction = R"(# Metrics

<!-- Generated from the declarations. To rewrite: VMPULSE_UPDATE_GOLDEN=1 scripts/test -R Docs -->

Every series of a VM also has the labels `vm` and `pid`, and in a container `container_id`:
see [identity](exporter.md#identity). A number that a VM does not supply is absent, never 0.

The standard families, from Monitors to Execution, are one vocabulary for all VMs. Any
VM can supply them through [the library](library.md#the-standard-families), where each enumerated
label also takes the value `unspecified`. **JVM** says `yes` where an untouched HotSpot JVM supplies the
family, on the versions and collectors in [jvm.md](jvm.md), and `agent` where that takes
[the agent](agent.md).
)";

std::set<std::string> FamiliesOfStockJvms() {
  std::set<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(Fixture(""))) {
    if (entry.path().extension() != ".perfdata") continue;
    const Samples samples = ReadBytes(Contents(entry.path()));
    for (const Sample& sample : samples.all()) names.insert(sample.name);
  }
  return names;
}

// The agent refers to each family that it supplies by an identifier of the same name.
std::set<std::string> WordsOfAgent() {
  std::set<std::string> words;
  for (const auto& entry :
       std::filesystem::recursive_directory_iterator(SourcePath("instrumentation/jvm"))) {
    if (entry.path().extension() != ".cc") continue;
    const std::string source = Contents(entry.path());
    for (const std::string_view word : Split(source, " \n(){}&:,;")) words.emplace(word);
  }
  return words;
}

std::string Row(const vmpulse_family_spec& spec, const std::set<std::string>& from_jvms,
                const std::set<std::string>& from_agent) {
  std::vector<std::string> labels;
  for (const vmpulse_label& label : segment::LabelsOf(spec)) {
    std::vector<std::string_view> values(label.values, label.values + label.value_count);
    std::erase(values, "unspecified");
    labels.push_back(
        fmt::format("`{}`{}{}", label.name, values.empty() ? "" : ": ", fmt::join(values, ", ")));
  }
  const std::string name = spec.name;
  const bool from_jvm = from_jvms.contains(name) || from_jvms.contains(name + "_sum") ||
                        name.starts_with("vmpulse_process_");
  const char* otherwise = from_agent.contains(name) ? "agent" : "";
  const std::span bounds(spec.bounds, spec.bound_count);
  return fmt::format("| `{}` | {} | {} | {} | {}{} |\n", name, TypeName(segment::TypeOf(spec)),
                     fmt::join(labels, "; "), from_jvm ? "yes" : otherwise, spec.help,
                     bounds.empty() ? "" : fmt::format(" Bounds: {}.", fmt::join(bounds, ", ")));
}

TEST(Docs, TheMetricReferenceIsCurrent) {
  std::vector<catalog::Line> lines(catalog::kLines.begin(), catalog::kLines.end());
  lines.push_back({"The library", nullptr});
  for (const vmpulse_family_spec& spec : segment::kOwnFamilies) lines.push_back({nullptr, &spec});
  lines.insert(lines.end(), vocabulary::kLines.begin(), vocabulary::kLines.end());

  const std::set<std::string> from_jvms = FamiliesOfStockJvms();
  const std::set<std::string> from_agent = WordsOfAgent();
  std::string text(kIntroduction);
  for (const auto& [area, family] : lines) {
    text +=
        family != nullptr
            ? Row(*family, from_jvms, from_agent)
            : fmt::format(
                  "\n## {}\n\n| Family | Type | Labels | JVM | Meaning |\n|---|---|---|---|---|\n",
                  area);
  }
  ExpectMatchesFile(text, SourcePath("docs/metrics.md"));
}

TEST(Docs, EveryProbeIsInTheManualAndEveryOptionInTheHelp) {
  const std::string manual = Contents(SourcePath("docs/agent.md"));
  const std::string help = Execute(Vmpulse({"attach", "--help"})).output;
  for (const std::string name : jvm::kProbeNames) {
    EXPECT_THAT(manual, testing::HasSubstr("`" + name + "`"));
    EXPECT_THAT(help, testing::HasSubstr(name));
  }
}

TEST(Docs, TheLibraryGuideShowsTheExampleThatIsCompiled) {
  EXPECT_THAT(Contents(SourcePath("docs/library.md")),
              testing::HasSubstr(Contents(SourcePath("instrumentation/examples/hello.c"))));
}

}  // namespace
}  // namespace vmpulse::test
