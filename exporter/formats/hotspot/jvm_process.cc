#include "formats/hotspot/jvm_process.h"

#include <algorithm>
#include <array>

#include "common/files.h"
#include "common/text.h"
#include "formats/hotspot/perf_counters.h"
#include "procfs/process_root.h"

namespace vmpulse::hotspot {
namespace {

constexpr std::string_view kPrefix = "-XX:";
constexpr std::string_view kSeparators(" \t\r\n\0\"'", 7);
constexpr std::array<std::string_view, 2> kFileOptions = {"@", "-XX:VMOptionsFile="};
constexpr size_t kMaxOptionFileBytes = size_t{1} << 20;
constexpr int kMaxFiles = 16;

std::string ReadOptionFile(const Process& process, std::string_view name) {
  const std::string folder = name.starts_with('/') ? "" : process.Link("cwd") + "/";
  return ReadFrom(OpenFileInRoot(process, folder + std::string(name)).get(), kMaxOptionFileBytes)
      .value_or("");
}

}  // namespace

const Process::Mapping* FindMapping(const Mappings& files, std::string_view part_of_path) {
  const auto found = std::ranges::find_if(files, [part_of_path](const Process::Mapping& file) {
    return file.path.find(part_of_path) != std::string::npos;
  });
  return found == files.end() ? nullptr : &*found;
}

// A tool such as jstat also maps the files of the JVMs that it watches.
const Process::Mapping* FindOwnPerfData(const Mappings& files, uint32_t inner_pid) {
  const auto found = std::ranges::find_if(files, [inner_pid](const Process::Mapping& file) {
    const std::string_view name = BaseName(file.path);
    return file.path.find(kFolderPrefix) != std::string::npos &&
           ParseNumber<uint32_t>(name.substr(0, name.find(' '))) == inner_pid;
  });
  return found == files.end() ? nullptr : &*found;
}

// In the order in which the JVM reads them.
JvmOptions::JvmOptions(const Process& process) {
  for (const std::string& text :
       {process.Variable("JAVA_TOOL_OPTIONS"), process.Variable("JDK_JAVA_OPTIONS"),
        process.Read("cmdline").value_or(""), process.Variable("_JAVA_OPTIONS")}) {
    Add(process, text);
  }
}

void JvmOptions::Add(const Process& process, std::string_view text) {
  for (const std::string_view word : Split(text, kSeparators)) {
    if (word.starts_with("-XX:+") || word.starts_with("-XX:-")) switches_.emplace_back(word);
    for (const std::string_view option : kFileOptions) {
      if (!word.starts_with(option) || ++files_ > kMaxFiles) continue;
      const std::string file = ReadOptionFile(process, word.substr(option.size()));
      for (const std::string_view line : Split(file, "\n"))
        Add(process, line.substr(0, line.find('#')));
    }
  }
}

bool JvmOptions::Has(std::string_view option) const {
  const std::string_view flag = option.substr(kPrefix.size() + 1);
  const auto last = std::find_if(
      switches_.rbegin(), switches_.rend(),
      [flag](std::string_view word) { return word.substr(kPrefix.size() + 1) == flag; });
  return last != switches_.rend() && *last == option;
}

}  // namespace vmpulse::hotspot
