// The exporter as it is shipped: one file that needs nothing of the machine.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <filesystem>
#include <sstream>

#include "support/expectations.h"
#include "support/exporter.h"
#include "support/pki.h"

namespace vmpulse::test {
namespace {

class StaticExporter : public testing::Test {
 protected:
  void SetUp() override {
    REQUIRE(std::filesystem::exists(BuildPath("static/vmpulse.map")), "a static exporter");
  }
};

TEST_F(StaticExporter, ServesAVmWithTlsAndAPasswordInAnEmptyRoot) {
  REQUIRE_ROOT();
  const Pki root;
  std::filesystem::copy(BuildPath("bin/vmpulse"), root / "vmpulse");
  root.Write("web.yml", kTls + UsersSection("prometheus", "one"));
  Child vm({"env", "VMPULSE_DIR=" + (root / "segments"), "VMPULSE_ENABLE=1",
            BuildPath("bin/vmpulse-example-vm"), BuildPath("programs/leak.vasm"), "10", "0"});
  vm.ReadUntil("done\n");

  Exporter exporter({"--path.segments=/segments", "--web.config.file=/web.yml"},
                    {"sh", "-c", R"(shift; exec chroot "$0" /vmpulse "$@")", root.path()});
  exporter.Use(root.As("", "prometheus:one"));
  const Reply reply = exporter.Get("/metrics");
  ExpectPromtoolAccepts(reply.body);
  EXPECT_EQ(Samples(reply.body).Text("vmpulse_vm_up"), "1");
  EXPECT_EQ(Samples(reply.body).Sum("vmpulse_jni_live_handles"), 20);
}

TEST_F(StaticExporter, ResolvesAHostNameWithoutLoadingTheMachinesModules) {
  REQUIRE_ROOT();
  const Scratch folder;
  Child exporter(Command{"unshare", "--mount", "sh", "-c",
                         R"(mount --bind "$0" /etc/nsswitch.conf && exec "$@")",
                         folder.Write("nsswitch.conf", "hosts: compat files\n")} +
                 Vmpulse({"--web.listen-address=localhost:0"}) +
                 Searching(folder.path(), folder.path()));
  exporter.AwaitError("serving http://localhost:");
  EXPECT_THAT(OutputOf({"cat", fmt::format("/proc/{}/maps", exporter.pid())}),
              AllOf(testing::HasSubstr("bin/vmpulse"), Not(testing::HasSubstr(".so"))));
}

TEST_F(StaticExporter, NamesAHostThatItCannotResolve) {
  REQUIRE_ROOT();
  const Result result = Execute(Command{"unshare", "--mount", "--net", "sh", "-c",
                                        R"(mount --bind /dev/null /etc/hosts && exec "$@")", "sh"} +
                                Vmpulse({"--web.listen-address=localhost:0"}));
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.errors, testing::HasSubstr("localhost:0: the host name has no address"));
}

// The linker's map names each archive from which it took a member, and dpkg knows where that is
// from.
TEST_F(StaticExporter, EveryLibraryInItIsRecordedWithItsVersion) {
  const std::string sources = OutputOf({"bash", "-o", "pipefail", "-c", R"(
      grep -o '^/usr/[^(]*[.]a' "$0" | sort -u | xargs realpath | xargs dpkg --search | cut -d : -f 1 |
        xargs dpkg-query --show --showformat '${source:Package}\t${source:Version}\t\n' |
        sed -E 's/\t[0-9]+:/\t/' | sort -u)",
                                        BuildPath("static/vmpulse.map")});
  EXPECT_THAT(sources, testing::HasSubstr("openssl\t3."));
  std::istringstream lines(sources);
  for (std::string line; std::getline(lines, line);) {
    EXPECT_THAT(Contents(BuildPath("libraries.tsv")), testing::HasSubstr("\n" + line));
  }
}

}  // namespace
}  // namespace vmpulse::test
