// What the real binary takes while it serves one JVM, and while nobody asks.
#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <thread>
#include <vector>

#include "support/exporter.h"
#include "support/jvms/observed_jvm.h"
#include "support/pki.h"
#include "support/scratch.h"

namespace vmpulse::test {
namespace {

constexpr int kScrapes = 1000;
constexpr std::chrono::seconds kIdleTime(10);

bool Measure(const ObservedJvm& jvm, const char* title, int target, const Command& flags,
             const Credentials& credentials) {
  Exporter exporter(Searching(jvm.folder(), "/tmp") + flags);
  exporter.Use(credentials);

  // A new connection each time, as from Prometheus, so that every server thread gets its turn.
  const double before_scrapes = exporter.CpuSeconds();
  for (int i = 0; i < kScrapes; ++i) {
    const Reply reply = exporter.Get("/metrics", {"Accept-Encoding: gzip", "Connection: close"});
    if (reply.status != 200) return false;
  }
  const double after_scrapes = exporter.CpuSeconds();
  std::this_thread::sleep_for(kIdleTime);
  const double idle = exporter.CpuSeconds() - after_scrapes;

  const double peak = exporter.Mebibytes("VmHWM");
  fmt::print("The exporter with {} VM, over {} gzipped scrapes {}\n",
             exporter.Scrape().Select("vmpulse_vm_up").size(), kScrapes, title);
  fmt::print("  peak resident memory {:.1f} MiB; target {} MiB: {}\n", peak, target,
             peak < target ? "met" : "MISSED");
  fmt::print("  CPU {:.2f} ms per scrape, and {:.4f}% of a core while idle\n",
             (after_scrapes - before_scrapes) / kScrapes * 1e3, idle / kIdleTime.count() * 100);
  return true;
}

int Run() {
  ObservedJvm jvm({});
  jvm.Do("allocate 500 100");
  const Pki pki;
  pki.Issue("server", {.key = "rsa:2048"});
  const std::string web =
      pki.Write("web.yml", kTls + kClientCertificates + UsersSection("prometheus", "one", 10));
  const bool answered = Measure(jvm, "in plain HTTP", 8, {}, {}) &&
                        Measure(jvm, "with TLS, a client certificate and a password", 20,
                                {"--web.config.file", web}, pki.As("client", "prometheus:one"));
  return answered ? 0 : 1;
}

}  // namespace
}  // namespace vmpulse::test

int main() { return vmpulse::test::Run(); }
