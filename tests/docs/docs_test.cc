// Checks that the manual agrees with the code, and generates the metric reference from it.
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <re2/re2.h>

#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "common/text.h"
#include "docs/text.h"
#include "format/agent_options.h"
#include "format/container_families.h"
#include "format/family_spec.h"
#include "format/own_families.h"
#include "format/vocabulary.h"
#include "support/expectations.h"
#include "support/exporter.h"
#include "support/segments/render.h"

namespace vmpulse::test {
namespace {

constexpr std::string_view kIntroduction = R"(# Metrics

<!-- Generated from the declarations. To rewrite: VMPULSE_UPDATE_GOLDEN=1 scripts/test -R Docs -->

This page lists every [family](terms.md#the-metrics), for anyone who writes queries. Each series of a
VM also has [the labels `vm` and `pid`](operators/exporter.md#identity), and sometimes `container_id`.

The sections from Monitors to Execution are the standard families, which any VM can supply through
[the library](vm-authors/library.md#the-standard-families). In those, a label with a list of values can also be
`unspecified`. The column **From** says which parts of vmpulse supply a family:

| From | Meaning |
|---|---|
| JVM | [A JVM's own counters](operators/jvm.md), depending on its version and collector |
| agent | [The JVM agent](operators/agent.md) |
| bytecode | The agent, when it [counts bytecodes](operators/bytecode.md) |
| table, event, collector | The library's helpers for [tables](vm-authors/guide.md#opcodes-and-local-variables), [named events](vm-authors/guide.md#named-events) and [collectors](vm-authors/guide.md#collectors) |
| library, exporter | The library or the exporter itself |
| VM | None: the family exists only if the VM's author counts it |
)";

using Names = std::set<std::string>;

// A value of the reference's column "From", and the families that have it.
struct Supplier {
  std::string name;
  Names families;
};

Names FamiliesOfStockJvms() {
  Names names;
  for (const auto& entry : std::filesystem::directory_iterator(Fixture(""))) {
    if (entry.path().extension() != ".perfdata") continue;
    const Samples samples = ReadBytes(Contents(entry.path()));
    for (const Sample& sample : samples.all()) names.insert(sample.name);
  }
  return names;
}

// Returns the words in a folder's files whose names have this ending. The words include the
// families that those files supply, because code refers to a family by an identifier of the same
// name.
Names WordsIn(const std::string& folder, const std::string& ending = ".cc") {
  Names words;
  for (const std::filesystem::path& file : SourceFiles(folder)) {
    if (!file.string().ends_with(ending)) continue;
    const std::string source = Contents(file);
    for (const std::string_view word : Split(source, " \n(){}<>&:,;.\"")) words.emplace(word);
  }
  return words;
}

std::vector<Supplier> Suppliers() {
  Names own;
  for (const vmpulse_family_spec& spec : segment::kOwnFamilies) own.insert(spec.name);
  Names of_jvms = FamiliesOfStockJvms();
  Names of_exporter;
  for (const auto& [area, family] : vocabulary::kLines) {
    const std::string name = family != nullptr ? family->name : "";
    for (const char* prefix :
         {"vmpulse_vm_", "vmpulse_process_", "vmpulse_exporter_", "vmpulse_run_", "process_"}) {
      if (name.starts_with(prefix)) of_exporter.insert(name);
    }
  }
  for (const std::string& name : of_exporter) of_jvms.erase(name);
  const Names of_bytecode = WordsIn("instrumentation/jvm/bytecode");
  Names of_agent = WordsIn("instrumentation/jvm");
  for (const std::string& name : of_bytecode) of_agent.erase(name);
  for (const auto& [family, figure] : kContainerFamilies) {
    of_agent.insert(family->name);
    of_exporter.insert(family->name);
  }
  return {{"JVM", of_jvms},
          {"agent", of_agent},
          {"bytecode", of_bytecode},
          {"table", WordsIn("instrumentation/toolkit", "tables.cc")},
          {"event", WordsIn("instrumentation/toolkit", "events.cc")},
          {"collector", WordsIn("instrumentation/toolkit", "collector.cc")},
          {"library", own},
          {"exporter", of_exporter}};
}

std::string Row(const vmpulse_family_spec& spec, const std::vector<Supplier>& suppliers) {
  std::vector<std::string> labels;
  for (const vmpulse_label& label : segment::LabelsOf(spec)) {
    std::vector<std::string_view> values(label.values, label.values + label.value_count);
    std::erase(values, "unspecified");
    labels.push_back(
        fmt::format("`{}`{}{}", label.name, values.empty() ? "" : ": ", fmt::join(values, ", ")));
  }
  const std::string name = spec.name;
  std::vector<std::string> from;
  for (const auto& [supplier, families] : suppliers) {
    if (families.contains(name) || families.contains(name + "_sum")) from.push_back(supplier);
  }
  if (from.empty()) {
    EXPECT_NE(catalog::Find(name), nullptr) << "nothing supplies " << name;
    from.emplace_back("VM");
  }
  const std::span bounds(spec.bounds, spec.bound_count);
  return fmt::format("| `{}` | {} | {} | {} | {}{} |\n", name, TypeName(segment::TypeOf(spec)),
                     fmt::join(labels, "; "), fmt::join(from, ", "), spec.help,
                     bounds.empty() ? "" : fmt::format(" Bounds: {}.", fmt::join(bounds, ", ")));
}

TEST(Docs, TheMetricReferenceIsCurrent) {
  std::vector<catalog::Line> lines(catalog::kLines.begin(), catalog::kLines.end());
  lines.push_back({"The library", nullptr});
  for (const vmpulse_family_spec& spec : segment::kOwnFamilies) lines.push_back({nullptr, &spec});
  lines.insert(lines.end(), vocabulary::kLines.begin(), vocabulary::kLines.end());

  const std::vector<Supplier> suppliers = Suppliers();
  std::string text(kIntroduction);
  for (const auto& [area, family] : lines) {
    text +=
        family != nullptr
            ? Row(*family, suppliers)
            : fmt::format(
                  "\n## {}\n\n| Family | Type | Labels | From | Meaning |\n|---|---|---|---|---|\n",
                  area);
  }
  ExpectMatchesFile(text, SourcePath("docs/metrics.md"));
}

// Returns the first group of `row` for each row of the list that follows the first `heading`.
std::vector<std::string> RowsAfter(const std::string& text, const std::string& heading,
                                   const RE2& row) {
  const std::string_view rest = After(text, heading);
  return Captures(std::string(rest.substr(0, rest.find("\n\n"))), row);
}

TEST(Docs, TheManualListsExactlyTheAgentsProbesAndSettings) {
  const std::string manual = Contents(SourcePath("docs/operators/agent.md"));
  std::vector<std::string> probes;
  for (const jvm::ProbeSpec& probe : jvm::kProbes) {
    const bool is_off = probe.default_mode == jvm::ProbeMode::kOff;
    probes.push_back(fmt::format("`{}` | {}", probe.name, is_off ? "off" : "on"));
  }
  EXPECT_EQ(RowsAfter(manual, "| Probe | Default |", R"(\n\| (`\w+` \| \w+))"), probes);

  std::vector<std::string> settings;
  settings.reserve(jvm::kSettings.size());
  for (const jvm::SettingSpec& setting : jvm::kSettings) settings.emplace_back(setting.name);
  EXPECT_EQ(RowsAfter(manual, "| Setting | Default |", R"(\n\| `(\w+)`)"), settings);
}

// The help lists options on indented lines, and two spaces set off any description.
Names OptionsInHelp(const std::string& help) {
  const std::string list(After(help.substr(0, help.find("Examples:")), "Probes,"));
  Names names;
  for (const std::string& line : Captures(list, R"(\n  (\S+(?: \S+)*))")) {
    for (const std::string& name : Captures(line, R"((\w+)[^,]*)")) names.insert(name);
  }
  return names;
}

TEST(Docs, TheHelpOfAttachListsExactlyTheOptionsInTheManual) {
  const std::string manual = Contents(SourcePath("docs/operators/agent.md"));
  Names options;
  for (const char* table : {"| Probe | Default |", "| Setting | Default |"}) {
    for (const std::string& name : RowsAfter(manual, table, R"(\n\| `(\w+)`)"))
      options.insert(name);
  }
  ASSERT_THAT(options, testing::Contains("jni"));
  EXPECT_EQ(OptionsInHelp(Execute(Vmpulse({"attach", "--help"})).output), options);
}

// The page quotes messages in headings and at the start of table rows, with an ellipsis for each
// part that varies.
TEST(Docs, EveryMessageOnTheTroubleshootingPageIsInTheSource) {
  std::string source;
  for (const char* folder : {"config", "exporter", "instrumentation/jvm",
                             "instrumentation/mbean_rules", "instrumentation/yaml"}) {
    for (const std::filesystem::path& file : SourceFiles(folder)) {
      if (file.extension() == ".cc") source += Contents(file);
    }
  }
  RE2::GlobalReplace(&source, R"("\n\s*")", "");  // Joins a literal that is split over lines.
  const std::string page = Contents(SourcePath("docs/operators/troubleshooting.md"));
  int pieces = 0;
  for (std::string line : Captures(page, R"(\n(?:###|\|) (`[^|\n]*`))")) {
    RE2::GlobalReplace(&line, "`, `|…", "`");
    for (const std::string_view piece : Split(line, "`")) {
      EXPECT_NE(source.find(Trim(piece)), std::string::npos) << piece;
      ++pieces;
    }
  }
  EXPECT_GE(pieces, 40);
}

TEST(Docs, TheLibraryGuideShowsTheExampleThatIsCompiled) {
  EXPECT_THAT(Contents(SourcePath("docs/vm-authors/library.md")),
              testing::HasSubstr(Contents(SourcePath("instrumentation/examples/hello.c"))));
}

// In a block of code, a line of three dots stands for lines that were left out.
TEST(Docs, AllCodeInTheGuideForVmAuthorsIsFromAnExampleThatIsCompiled) {
  const auto words = [](std::string_view code) {
    return fmt::format("{}", fmt::join(Split(code, " \n\\"), " "));
  };
  std::string examples;
  for (const std::filesystem::path& file : SourceFiles("instrumentation/examples")) {
    examples += words(Contents(file));
  }
  const std::string guide = Contents(SourcePath("docs/vm-authors/guide.md"));
  int pieces = 0;
  for (std::string block : Captures(guide, "(?s)```(?:c|cpp)\n(.*?)```")) {
    RE2::GlobalReplace(&block, R"((?m)^ *\.\.\.$)", "@");
    for (const std::string_view piece : Split(block, "@")) {
      EXPECT_NE(examples.find(words(piece)), std::string::npos) << piece;
      ++pieces;
    }
  }
  EXPECT_GE(pieces, 5);
}

}  // namespace
}  // namespace vmpulse::test
