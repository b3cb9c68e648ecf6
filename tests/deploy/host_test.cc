// The packages and an installed copy. They were built in a container, so they cannot depend on a
// source or build folder.
#include <filesystem>

#include "deploy/fixture.h"
#include "support/jvms/observed_jvm.h"

namespace vmpulse::test {
namespace {

using testing::HasSubstr;

const Labels kLeak = {{"vm", "leaky"}, {"library", "libleak.so"}, {"kind", "global"}};

std::string Installed(const std::string& name) { return BuildPath("installed/" + name); }

// A machine with systemd, a JVM and a program that leaks, but without vmpulse.
class Host : public DeployTest {
 protected:
  void SetUp() override {
    DeployTest::SetUp();
    if (!is_isolated()) return;
    // systemd needs these to confine a service, or to give it capabilities.
    Podman({"run", "--detach", "--name=host", "--systemd=always",
            "--cap-add=SYS_ADMIN,SYS_PTRACE,DAC_READ_SEARCH,MKNOD",
            "--security-opt=seccomp=unconfined", "--volume=" + Installed("packages:/packages:ro"),
            "localhost/vmpulse-test-systemd"});
    ASSERT_TRUE(Eventually(
        [] {
          return Execute({"podman", "exec", "host", "systemctl", "is-active", "multi-user.target"})
                     .status == 0;
        },
        kLongTimeout));
  }

  static std::string Shell(const std::string& commands) {
    return Podman({"exec", "host", "sh", "-ec", commands});
  }

  static Samples Scrape(const std::string& port = "10137") {
    return Samples(Shell("curl --silent 127.0.0.1:" + port + "/metrics || true") + "\n");
  }

  // The JVM runs as another user's service, with a /tmp of its own.
  static void ExpectServesAnotherUsersJvm(const std::string& prefix) {
    Shell(
        "systemd-run --uid=nobody --property=PrivateTmp=yes --setenv=VMPULSE_NAME=leaky java "
        "-agentpath:" +
        prefix + "/lib/libvmpulse_jvm.so -Djava.library.path=/demo -cp /demo DemoWorkload");
    ASSERT_TRUE(Eventually([] { return Scrape().Number("vmpulse_jni_live_handles", kLeak) > 0; },
                           kLongTimeout))
        << Shell("journalctl --no-pager --lines 30");
    const Samples samples = Scrape();
    EXPECT_EQ(samples.Text("vmpulse_vm_up"), "1");
    EXPECT_GT(samples.Number("vmpulse_compilations_total", {{"vm", "leaky"}}), 0);
    EXPECT_EQ(samples.Sum("vmpulse_exporter_unreadable_files"), 0);
    EXPECT_THAT(Shell("cat /proc/$(pidof vmpulse)/status"),
                AllOf(Not(HasSubstr("Uid:\t0\t")), HasSubstr("CapEff:\t0000000000080004"),
                      HasSubstr("NoNewPrivs:\t1"), HasSubstr("Seccomp:\t2")));
  }
};

TEST_F(Host, TheDebStartsAConfinedServiceThatSurvivesAnUpgradeAndIsRemovedByAPurge) {
  const std::string install = "apt-get install --yes --reinstall /packages/*.deb";
  Shell(install);
  EXPECT_EQ(Shell("systemctl is-enabled vmpulse; systemd-analyze verify vmpulse.service 2>&1"),
            "enabled");
  ExpectServesAnotherUsersJvm("/usr");
  std::cout << Shell("systemd-analyze security --threshold=35 vmpulse | tail -1") << "\n";
  EXPECT_EQ(Shell("systemd-analyze security --threshold=35 vmpulse >/dev/null; echo $?"), "0");

  Shell("echo ARGS=--web.listen-address=127.0.0.1:9999 >/etc/default/vmpulse; " + install);
  EXPECT_TRUE(Eventually([] { return Scrape("9999").Text("vmpulse_vm_up") == "1"; }, kLongTimeout));
  Shell("systemctl reload vmpulse");
  EXPECT_TRUE(Eventually(
      [] { return Shell("journalctl --unit vmpulse").find("to reload") != std::string::npos; },
      kLongTimeout));

  Shell("apt-get purge --yes vmpulse");
  EXPECT_EQ(Shell("pidof vmpulse || find /etc/systemd /usr /lib/ -name '*vmpulse*'"), "");
}

TEST_F(Host, TheRpmStartsTheServiceAndKeepsItThroughAnUpgradeAndIsRemoved) {
  // On Debian, rpm does not know that there is a shell.
  EXPECT_EQ(Shell("rpm --query --requires --package /packages/*.rpm | grep -v ^rpmlib | sort -u"),
            "/bin/sh");
  EXPECT_THAT(Shell("rpm --query --provides --package /packages/*.rpm"),
              HasSubstr("bundled(openssl) = 3."));
  Shell("rpm --install --nodeps /packages/*.rpm");
  ExpectServesAnotherUsersJvm("/usr");

  const std::string first = Shell("pidof vmpulse");
  Shell("rpm --reinstall --nodeps /packages/*.rpm");
  EXPECT_NE(Shell("pidof vmpulse"), first);
  EXPECT_EQ(Shell("systemctl is-enabled vmpulse"), "enabled");

  Shell("rpm --erase vmpulse");
  EXPECT_EQ(Shell("pidof vmpulse || find /etc/systemd /usr /lib/ -name '*vmpulse*'"), "");
}

TEST_F(Host, EachPackageHasTheSameProgramsAndTheRecordOfTheirLibraries) {
  EXPECT_EQ(Shell("dpkg-deb --field /packages/*.deb Depends"), "");
  Shell(R"(mkdir -p /deb /rpm /tar/usr
      dpkg-deb --extract /packages/*.deb /deb
      rpm --install --nodeps --noscripts --root /rpm /packages/*.rpm
      tar -xf /packages/*.tar.gz -C /tar/usr --strip-components=1
      for part in bin lib share/vmpulse; do
        diff -r /deb/usr/$part /rpm/usr/$part >&2
        diff -r /deb/usr/$part /tar/usr/$part >&2
      done
      ls /deb/usr/share/doc/vmpulse/deploy/helm /rpm/usr/share/doc/vmpulse/deploy/helm >&2
      cd /deb/usr/share/vmpulse/bundled
      for name in $(tail -n +2 libraries.tsv | cut -f1); do test -s $name.txt; done
      test -s openssl.txt)");
}

TEST_F(Host, TheTarballStartsTheService) {
  Shell(
      "tar -xf /packages/*.tar.gz -C /usr/local --strip-components=1 --no-same-owner; "
      "systemd-sysusers; systemctl enable --now vmpulse");
  ExpectServesAnotherUsersJvm("/usr/local");
}

TEST(InstalledCopy, AttachesItsOwnAgentAndServesTheJvm) {
  const std::string vmpulse = Installed("prefix/bin/vmpulse");
  REQUIRE(std::filesystem::exists(vmpulse), "scripts/test-deploy");
  const Scratch segments;
  Jvm jvm;
  LoadNatives(jvm);
  OutputOf({vmpulse, "attach", std::to_string(jvm.pid()), "dir=" + segments.path()});
  jvm.Do("Natives.leak 1000 0");
  const std::string address = FreeAddress();
  Child exporter(Command{vmpulse, "--web.listen-address", address} +
                 Searching(segments.path(), segments.path()));
  exporter.AwaitError("serving");
  const std::string text = HttpClient().Request("http://" + address + "/metrics").body;
  EXPECT_EQ(Samples(text).Sum("vmpulse_jni_live_handles", {{"library", "libmaker.so"}}), 1000);
  ExpectPromtoolAccepts(text);
}

}  // namespace
}  // namespace vmpulse::test
