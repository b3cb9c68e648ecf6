#include "support/render.h"

#include <utility>

#include "sources/named_files.h"

namespace vmpulse::test {

std::string Render(std::vector<Vm> vms, const config::Settings& settings,
                   const ExpositionRequest& request) {
  Buffer text;
  WriteExposition(Snapshot(std::move(vms), settings), request, text);
  return std::string(text.view());
}

std::string RenderFiles(const std::vector<std::string>& paths, Format format) {
  const NamedFiles files(paths);
  if (!files.problems().empty()) throw Unreadable(files.problems().front().error);
  return Render(files.vms(), {}, {.format = format});
}

Samples ReadFolder(const Scratch& folder) { return Samples(RenderFiles(folder.Files())); }

Samples ReadBytes(const std::string& bytes) {
  const Scratch folder("/dev/shm");
  return Samples(RenderFiles({folder.Write("7", bytes)}));
}

std::string ReasonFor(const std::string& bytes) {
  try {
    ReadBytes(bytes);
    return "readable";
  } catch (const Unreadable& error) {
    return std::string(ReasonOf(error.fault()));
  }
}

}  // namespace vmpulse::test
