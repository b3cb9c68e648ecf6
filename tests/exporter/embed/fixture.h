#ifndef VMPULSE_TESTS_EXPORTER_EMBED_FIXTURE_H_
#define VMPULSE_TESTS_EXPORTER_EMBED_FIXTURE_H_

#include <gmock/gmock.h>
#include <vmpulse/serve.h>

#include <string>
#include <vmpulse/vmpulse.hpp>

#include "support/expectations.h"
#include "support/exporter.h"
#include "support/segments/forked_vm.h"

namespace vmpulse::test {

inline constexpr const char* kAnyPort = "127.0.0.1:0";

inline std::string UrlOf(int port, const std::string& path = "/metrics") {
  return "http://127.0.0.1:" + std::to_string(port) + path;
}

inline std::string TextAt(int port) { return HttpClient().Request(UrlOf(port)).body; }

// Called in a VM. Returns what its own server answers.
inline Samples ScrapeSelf() { return Samples(TextAt(vmpulse_serve_port())); }

// Called in a VM. Tells the test its port, which PortOf returns.
inline void AnnouncePort() {
  std::printf("%d;", vmpulse_serve_port());
  std::fflush(stdout);
}

inline int PortOf(Child& vm) { return std::stoi(vm.ReadUntil(";")); }

}  // namespace vmpulse::test

#endif  // VMPULSE_TESTS_EXPORTER_EMBED_FIXTURE_H_
