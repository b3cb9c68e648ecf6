// The exporter's flow from files or VMs to text, without a server.
#ifndef VMPULSE_TESTS_SUPPORT_SEGMENTS_RENDER_H_
#define VMPULSE_TESTS_SUPPORT_SEGMENTS_RENDER_H_

#include <string>
#include <vector>

#include "config/settings.h"
#include "exposition/writer.h"
#include "formats/reader.h"
#include "model/vm.h"
#include "support/samples.h"
#include "support/scratch.h"

namespace vmpulse::test {

std::string Render(std::vector<Vm> vms, const config::Settings& settings = {},
                   const ExpositionRequest& request = {});

// These throw ReadError.
std::string RenderFiles(const std::vector<std::string>& paths,
                        ExpositionFormat format = ExpositionFormat::kText);
Samples ReadFolder(const Scratch& folder);
Samples ReadBytes(const std::string& bytes);

// Has the reader read the file as it is now.
inline void ReadAgain(Reader& reader, int fd) {
  FileView file(fd, segment::kMaxFileBytes);
  reader.Read(file);
}

// The `reason` for which a file of these bytes is refused, or "readable".
std::string ReasonFor(const std::string& bytes);

}  // namespace vmpulse::test

#endif  // VMPULSE_TESTS_SUPPORT_SEGMENTS_RENDER_H_
