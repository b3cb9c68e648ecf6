// The parts of the manual that follow from the code are current.
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <re2/re2.h>

#include <filesystem>
#include <set>

#include "common/text.h"
#include "format/family_spec.h"
#include "format/own_families.h"
#include "format/vocabulary.h"
#include "jvm/options.h"
#include "support/expectations.h"
#include "support/exporter.h"
#include "support/render.h"

namespace vmpulse::test {
namespace {

constexpr std::string_view kIntroduction = R"(# Metrics

<!-- Generated from the declarations. To rewrite: VMPULSE_UPDATE_GOLDEN=1 scripts/test -R Docs -->

Every series of a VM also has the labels `vm` and `pid`, and in a container `container_id`:
see [identity](operators/exporter.md#identity). A number that a VM does not supply is absent, never 0.

The standard families, from Monitors to Execution, are one vocabulary for all VMs. Any VM can supply
them through [the library](vm-authors/library.md#the-standard-families), where each enumerated label also takes the
value `unspecified`. **From** says what else does:

| From | What that is |
|---|---|
| JVM | An untouched HotSpot JVM, on the versions and collectors in [jvm.md](operators/jvm.md) |
| agent | [The JVM agent](operators/agent.md) |
| bytecode | The agent, when it [counts bytecodes](operators/bytecode.md) |
| table, event, collector | The helpers for [tables](vm-authors/guide.md#opcodes-and-local-variables), [named events](vm-authors/guide.md#named-events) and [collectors](vm-authors/guide.md#collectors) |
| library, exporter | Those two themselves |
| VM | Nothing else: only a VM that counts it |
)";

using Names = std::set<std::string>;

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

// Code refers to each family that it supplies by an identifier of the same name.
Names WordsIn(const std::string& folder, const std::string& ending = ".cc") {
  Names words;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(SourcePath(folder))) {
    if (!entry.path().string().ends_with(ending)) continue;
    const std::string source = Contents(entry.path());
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

TEST(Docs, EveryProbeIsInTheManualAndEveryOptionInTheHelp) {
  const std::string manual = Contents(SourcePath("docs/operators/agent.md"));
  const std::string help = Execute(Vmpulse({"attach", "--help"})).output;
  for (const std::string name : jvm::kProbeNames) {
    EXPECT_THAT(manual, testing::HasSubstr("`" + name + "`"));
    EXPECT_THAT(help, testing::HasSubstr(name));
  }
}

// They stand in headings and at the start of table rows, with an ellipsis for what varies.
TEST(Docs, EveryMessageOnTheTroubleshootingPageIsInTheSource) {
  std::string source;
  for (const char* folder : {"config", "exporter", "instrumentation/jvm"}) {
    for (const auto& entry : std::filesystem::recursive_directory_iterator(SourcePath(folder))) {
      if (entry.path().extension() == ".cc") source += Contents(entry.path());
    }
  }
  RE2::GlobalReplace(&source, R"("\n\s*")", "");  // a literal that goes on in the next line
  const std::string page = Contents(SourcePath("docs/operators/troubleshooting.md"));
  re2::StringPiece rest = page;
  int pieces = 0;
  for (std::string line; RE2::FindAndConsume(&rest, R"(\n(?:###|\|) (`[^|\n]*`))", &line);) {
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

// A block may leave lines out where it says so, with a line of three dots.
TEST(Docs, AllCodeInTheGuideForVmAuthorsIsFromAnExampleThatIsCompiled) {
  const auto words = [](std::string_view code) {
    return fmt::format("{}", fmt::join(Split(code, " \n\\"), " "));
  };
  std::string examples;
  for (const auto& entry :
       std::filesystem::recursive_directory_iterator(SourcePath("instrumentation/examples"))) {
    if (entry.is_regular_file()) examples += words(Contents(entry.path()));
  }
  const std::string guide = Contents(SourcePath("docs/vm-authors/guide.md"));
  re2::StringPiece rest = guide;
  int pieces = 0;
  for (std::string block; RE2::FindAndConsume(&rest, "(?s)```(?:c|cpp)\n(.*?)```", &block);) {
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
