#include "deploy/fixture.h"

namespace vmpulse::test {
namespace {

class Image : public DeployTest {
 protected:
  static Command Confined() {
    return {"run", "--read-only", "--read-only-tmpfs=false", "--cap-drop=all",
            "--security-opt=no-new-privileges"};
  }

  static bool IsHealthy() {
    return Execute({"podman", "healthcheck", "run", "exporter"}).status == 0;
  }
};

TEST_F(Image, HasAtMost16MegabytesAndNoSharedLibraryButTheAgent) {
  const double size = std::stod(Podman({"image", "inspect", "--format={{.Size}}", kImage})) / 1e6;
  std::cout << "The image has " << size << " MB.\n";
  EXPECT_LE(size, 16);
  EXPECT_EQ(Podman({"run", "--entrypoint=sh", kImage, "-c", "find / -xdev -name '*.so*'"}),
            "/usr/lib/libvmpulse_jvm.so");
}

TEST_F(Image, RecordsItsLibrariesForPeopleAndForScanners) {
  const std::string openssl =
      Podman({"run", "--entrypoint=sh", kImage, "-c",
              "sed -n 's/^Version: //p' /var/lib/dpkg/status.d/libssl-dev"});
  EXPECT_THAT(Podman({"run", "--entrypoint=sh", kImage, "-c",
                      "cat /usr/share/vmpulse/bundled/libraries.tsv"}),
              AllOf(testing::HasSubstr("\nopenssl\t" + openssl + "\tApache-2.0"),
                    testing::HasSubstr("\nbusybox\t1.")));
}

TEST_F(Image, DrawsTopInATerminal) {
  Podman({"run", "--detach", "--tty", "--interactive", "--name=top", "--env=TERM=xterm-256color",
          kImage, "top"});
  EXPECT_TRUE(Eventually([] { return Occurrences(Podman({"logs", "top"}), "q: quit") > 0; }));
  EXPECT_THAT(Podman({"exec", "top", "sh", "-c", "cat /proc/1/maps"}),
              testing::HasSubstr("C.utf8/LC_CTYPE"));
}

TEST_F(Image, ServesOnEveryInterfaceUnprivilegedOnAReadOnlyFileSystem) {
  Podman(Confined() + Command{"--detach", "--name=exporter", kImage, "--log.level=debug"});
  AwaitSeries(AddressOf("exporter"), "vmpulse_exporter_build_info");
  EXPECT_THAT(
      Podman({"exec", "exporter", "sh", "-c", "cat /proc/1/status"}),
      AllOf(testing::HasSubstr("Uid:\t65532\t"), testing::HasSubstr("CapBnd:\t0000000000000000")));
  Podman({"stop", "exporter"});
  EXPECT_EQ(Podman({"wait", "exporter"}), "0");
}

TEST_F(Image, IsHealthyOnlyWhileItAnswers) {
  Podman(Confined() + Command{"--detach", "--name=exporter", kImage});
  EXPECT_TRUE(Eventually(IsHealthy, kLongTimeout));
  Podman({"kill", "--signal=STOP", "exporter"});
  EXPECT_FALSE(IsHealthy());
}

TEST_F(Image, DeliversItsAgentToAJvmOfAnotherUser) {
  EXPECT_THAT(
      Podman(Confined() + Command{"--volume=agent:/vmpulse", kImage, "install-agent", "/vmpulse"}),
      testing::HasSubstr("-agentpath:/vmpulse/libvmpulse_jvm.so"));
  Podman({"volume", "create", "--opt=type=tmpfs", "--opt=device=tmpfs",
          "--opt=o=mode=3777,gid=65532", "segments"});
  Podman({"run", "--detach", "--user=1234:1234", "--volume=agent:/vmpulse:ro",
          "--volume=segments:/segments", "--env=VMPULSE_DIR=/segments",
          "--env=JAVA_TOOL_OPTIONS=-agentpath:/vmpulse/libvmpulse_jvm.so", kDemoImage});
  Podman(Confined() + Command{"--detach", "--name=exporter", "--volume=segments:/segments:ro",
                              kImage, "--path.segments=/segments"});
  const Samples samples = AwaitSeries(AddressOf("exporter"), "vmpulse_jni_live_handles",
                                      {{"library", "libleak.so"}, {"kind", "global"}});
  EXPECT_EQ(samples.Text("vmpulse_vm_up", {{"vm", "DemoWorkload"}, {"pid", "1"}}), "1");
}

}  // namespace
}  // namespace vmpulse::test
