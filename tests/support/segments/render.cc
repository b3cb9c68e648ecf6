#include "support/segments/render.h"

#include <utility>

#include "discovery/filter.h"
#include "discovery/named_files.h"

namespace vmpulse::test {

std::string Render(std::vector<Vm> vms, const config::Settings& settings,
                   const ExpositionRequest& request) {
  Buffer text;
  WriteExposition(Snapshot(std::move(vms), FilterOf(settings)), request, text);
  return std::string(text.view());
}

std::string RenderFiles(const std::vector<std::string>& paths, ExpositionFormat format) {
  const NamedFiles files(paths);
  if (!files.errors().empty()) throw ReadError(files.errors().front().cause);
  return Render(files.vms(), {}, {.format = format});
}

// A writer gives its file a hidden name until it is whole.
Samples ReadFolder(const Scratch& folder) {
  std::vector<std::string> files = folder.Files();
  std::erase_if(files,
                [&folder](const std::string& file) { return file.starts_with(folder / "."); });
  return Samples(RenderFiles(files));
}

Samples ReadBytes(const std::string& bytes) {
  const Scratch folder("/dev/shm");
  return Samples(RenderFiles({folder.Write("7", bytes)}));
}

std::string ReasonFor(const std::string& bytes) {
  try {
    ReadBytes(bytes);
    return "readable";
  } catch (const ReadError& error) {
    return std::string(ReasonOf(error.kind()));
  }
}

}  // namespace vmpulse::test
