#include "exporter/report/reports.h"

#include <re2/re2.h>
#include <vmpulse/catalog.h>

#include "support/segments/forked_vm.h"

namespace vmpulse::test {

Parsed::Parsed(const std::string& text, size_t index)
    : json(Json::parse(text).at("reports").at(index)) {}

Json Parsed::Family(const std::string& name) const {
  for (const Json& area : json.at("areas")) {
    for (const Json& family : area.at("families")) {
      if (family.at("name") == name) return family;
    }
  }
  return {};
}

Json Parsed::Series(const std::string& name, const Labels& labels) const {
  Json family = Family(name);
  for (const Json& series : family["series"]) {
    if (series.at("labels") == Json(labels)) return series;
  }
  return {};
}

std::string Squeezed(const std::string& text) {
  std::string squeezed = text;
  RE2::GlobalReplace(&squeezed, " +", " ");
  RE2::GlobalReplace(&squeezed, "\n ", "\n");
  return squeezed;
}

void Enter(uint64_t times) { vmpulse_add(vmpulse_monitor_enters_total(VMPULSE_ENTER_FAST), times); }

std::string ReportFixture::Record(const std::function<void()>& body, const char* name) {
  ForkedVm vm(folder_.path(), [&] {
    vmpulse_init(name);
    std::puts(vmpulse_segment_path());
    std::fflush(stdout);
    body();
  });
  vm.Wait();
  return vm.ReadUntil("\n");
}

Command ReportFixture::ReportCommand(const Command& arguments) const {
  return Vmpulse({"report"}) + Searching(folder_.path(), folder_.path()) + arguments;
}

std::string ReportFixture::Text(const Command& arguments) const {
  const Result result = Execute(ReportCommand(arguments));
  EXPECT_EQ(result.status, 0) << result.errors;
  return result.output;
}

Parsed ReportFixture::Report(const Command& arguments) const {
  return Parsed(Text(arguments + Command{"--format", "json"}));
}

Command ReportFixture::RunCommand(const Command& arguments) const {
  return Command{"env", "VMPULSE_DIR=" + folder_.path()} + Vmpulse({"run"}) + arguments;
}

}  // namespace vmpulse::test
