// Changes to the web configuration and its files, with no signal.
#include <filesystem>

#include "exporter/server/secured.h"

namespace vmpulse::test {
namespace {

using testing::HasSubstr;
using WebReload = Secured;

constexpr const char* kSuccess = "vmpulse_exporter_web_config_last_reload_successful";

TEST_F(WebReload, TheOldPairServesUntilTheNewOneIsWholeAndEachFaultIsLoggedOnce) {
  Exporter& exporter = Start(kTls);
  EXPECT_EQ(exporter.Scrape().Text(kSuccess), "1");
  pki_.Issue("renewed");
  const std::string renewed = Contents(pki_ / "renewed.crt");
  const std::vector<std::pair<std::string, std::string>> steps = {
      {"", "web.yml:2: tls_server_config.cert_file: it holds no certificate"},
      {renewed.substr(0, 300), "cert_file: a certificate is cut short"},
      {renewed, "web.yml:3: tls_server_config.key_file: it is not the key of the certificate"}};
  for (const auto& [certificate, fault] : steps) {
    pki_.Write("server.crt", certificate);
    EXPECT_THAT(Handshake(), HasSubstr("subject=CN = server"));
    EXPECT_EQ(exporter.Scrape().Text(kSuccess), "0");
    EXPECT_EQ(Occurrences(exporter.Errors(), fault), 1) << exporter.Errors();
  }
  pki_.Write("server.key", Contents(pki_ / "renewed.key"));
  EXPECT_THAT(Handshake(), HasSubstr("subject=CN = renewed"));
  EXPECT_EQ(exporter.Scrape().Text(kSuccess), "1");
}

TEST_F(WebReload, AnExpiredCertificateDoesNotReplaceAValidOneAndIsWarnedOfAtTheStart) {
  Exporter& exporter = Start(kTls);
  const Result expired = Execute({"openssl", "x509", "-in", pki_ / "server.crt", "-days", "0",
                                  "-signkey", pki_ / "server.key"});
  pki_.Write("server.crt", expired.output);
  EXPECT_EQ(exporter.Scrape().Text(kSuccess), "0");
  EXPECT_THAT(exporter.Errors(), HasSubstr("the new certificate has expired"));
  EXPECT_THAT(Start(kTls).Errors(), testing::ContainsRegex("warn[^\n]*EXPIRED at"));
}

TEST_F(WebReload, ASecretVolumeIsFollowedWhenItsLinkIsSwapped) {
  const auto publish = [this](const std::string& name) {
    pki_.Issue(name);
    pki_.Write("secret/" + name + "/tls.crt", Contents(pki_ / (name + ".crt")));
    pki_.Write("secret/" + name + "/tls.key", Contents(pki_ / (name + ".key")));
    std::filesystem::create_symlink(name, pki_ / "secret/..data_tmp");
    std::filesystem::rename(pki_ / "secret/..data_tmp", pki_ / "secret/..data");
  };
  publish("first");
  std::filesystem::create_symlink("..data/tls.crt", pki_ / "secret/tls.crt");
  std::filesystem::create_symlink("..data/tls.key", pki_ / "secret/tls.key");
  Start("tls_server_config: {cert_file: secret/tls.crt, key_file: secret/tls.key}");
  EXPECT_THAT(Handshake(), HasSubstr("subject=CN = first"));
  publish("second");
  EXPECT_THAT(Handshake(), HasSubstr("subject=CN = second"));
}

TEST_F(WebReload, AClientThatIsNoLongerTrustedLosesEvenItsOpenConnection) {
  pki_.Issue("other_ca", {.issuer = "", .is_authority = true});
  pki_.Issue("other", {.issuer = "other_ca"});
  pki_.Write("trust", Contents(pki_ / "ca.crt"));
  Exporter& exporter =
      Start(kTls + "  client_auth_type: RequireAndVerifyClientCert\n  client_ca_file: trust\n");
  EXPECT_EQ(StatusFor("other"), 0);
  exporter.Use(pki_.As("client"));
  ASSERT_TRUE(Eventually([&] { return exporter.Get("/").reused_connection; }));

  pki_.Write("trust", Contents(pki_ / "other_ca.crt") + Contents(pki_ / "ca.crt"));
  EXPECT_EQ(exporter.Get("/").status, 200) << "one that is still trusted notices nothing";
  pki_.Write("trust", Contents(pki_ / "other_ca.crt"));
  EXPECT_EQ(exporter.Get("/").status, 0);
  EXPECT_EQ(StatusFor("other"), 200);
}

TEST_F(WebReload, AChangedOrRemovedPasswordStopsWorkingAtOnce) {
  Start(UsersSection("ann", "one"));
  EXPECT_EQ(StatusFor("", "ann:one"), 200);
  EXPECT_EQ(StatusFor("", "ann:two"), 401);
  Configure(UsersSection("ann", "two"));
  EXPECT_EQ(StatusFor("", "ann:one"), 401);
  EXPECT_EQ(StatusFor("", "ann:two"), 200);
  Configure(UsersSection("bob", "two"));
  EXPECT_EQ(StatusFor("", "ann:two"), 401);
}

TEST_F(WebReload, AFileThatIsCutShortOrGoneNeverLetsAStrangerIn) {
  const std::string text = kTls + kClientCertificates + "  client_allowed_sans: [127.0.0.1]\n" +
                           UsersSection("ann", "one");
  pki_.Issue("unlisted", {.sans = "DNS:a.test"});
  Start(text);
  const auto expect_closed = [this] {
    EXPECT_EQ(StatusFor("", "ann:one"), 0);
    EXPECT_EQ(StatusFor("unlisted", "ann:one"), 0);
    EXPECT_EQ(StatusFor("client"), 401);
    EXPECT_EQ(StatusFor("client", "ann:one"), 200);
  };
  for (size_t size = 0; size < text.size(); size = text.find_first_of(":$\n", size) + 1) {
    SCOPED_TRACE(text.substr(0, size));
    Configure(text.substr(0, size));
    expect_closed();
  }
  std::filesystem::remove(pki_ / "web.yml");
  expect_closed();
  EXPECT_EQ(Occurrences(exporter_->Errors(), "web.yml: No such file"), 1);
}

TEST_F(WebReload, SwitchingTlsOrDroppingACheckSaysThatItNeedsARestart) {
  const std::string any = kTls + "  client_auth_type: RequireAnyClientCert\n";
  const std::vector<std::array<std::string, 3>> cases = {
      {"", kTls, "switching TLS on"},
      {kTls, "", "switching TLS off"},
      {UsersSection("ann", "one"), "", "removing the last of basic_auth_users"},
      {any, kTls, "ceasing to require client certificates"},
      {kTls + kClientCertificates, any, "ceasing to verify client certificates"},
      {kTls + kClientCertificates + "  client_allowed_sans: [127.0.0.1]",
       kTls + kClientCertificates, "removing client_allowed_sans"}};
  for (const auto& [before, after, change] : cases) {
    Start(before);
    Configure(after);
    EXPECT_EQ(StatusFor("client", "ann:one"), 200);
    EXPECT_THAT(exporter_->Errors(), HasSubstr(change + " needs a restart"));
  }
}

}  // namespace
}  // namespace vmpulse::test
