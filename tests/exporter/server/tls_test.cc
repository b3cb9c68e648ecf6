// TLS and client certificates, with libcurl and openssl as the clients.
#include <fmt/format.h>

#include <csignal>

#include "exporter/server/secured.h"
#include "support/segments/hand_made_segment.h"

namespace vmpulse::test {
namespace {

using testing::HasSubstr;
using testing::Not;
using Tls = Secured;

TEST_F(Tls, EachKindOfKeyServesBothVersionsAndNoPlainText) {
  for (const std::string key : {"ec", "rsa:2048", "ed25519"}) {
    SCOPED_TRACE(key);
    pki_.Issue("server", {.key = key});
    Exporter& exporter = Start(kTls);
    EXPECT_EQ(exporter.Scrape().Text("vmpulse_exporter_scrapes_total"), "1");
    EXPECT_THAT(Handshake({"-tls1_2"}), HasSubstr(kServed));
    EXPECT_THAT(Handshake({"-tls1_3"}), HasSubstr(kServed));
    EXPECT_THAT(Handshake({"-tls1_1", "-cipher", "ALL:@SECLEVEL=0"}), Not(HasSubstr(kServed)));
    EXPECT_EQ(HttpClient().Request("http://" + exporter.address()).status, 0);
    exporter.Signal(SIGTERM);
    EXPECT_EQ(exporter.Wait(), 0);
  }
}

TEST_F(Tls, AChainAKeyAndAnAuthorityMayBeInline) {
  pki_.Issue("middle", {.is_authority = true});
  pki_.Issue("server", {.issuer = "middle"});
  const auto quoted = [this](const std::string& file) {
    return fmt::format("{:?}", Contents(pki_ / file));
  };
  pki_.Write("chain", Contents(pki_ / "server.crt") + Contents(pki_ / "middle.crt"));
  Start(
      fmt::format("tls_server_config:\n  cert: {}\n  key: {}\n  client_ca: {}\n  cert_file: ''\n"
                  "  client_auth_type: RequireAndVerifyClientCert\n",
                  quoted("chain"), quoted("server.key"), quoted("ca.crt")));
  EXPECT_EQ(StatusFor("client"), 200);
  EXPECT_EQ(StatusFor(""), 0);
}

TEST_F(Tls, OneFileMayHoldAnOldStyleKeyAndTheCertificate) {
  pki_.Write("both", Execute({"openssl", "ec", "-in", pki_ / "server.key"}).output +
                         Contents(pki_ / "server.crt"));
  Start("tls_server_config: {cert_file: both, key_file: both}");
  EXPECT_EQ(StatusFor(""), 200);
}

TEST_F(Tls, EachClientAuthTypeMeansWhatItDoesInGo) {
  pki_.Issue("stranger", {.issuer = ""});
  // For no certificate, a stranger's and a good one.
  const std::vector<std::pair<std::string, std::vector<int>>> cases = {
      {"NoClientCert", {200, 200, 200}},          {"RequestClientCert", {200, 200, 200}},
      {"RequireAnyClientCert", {0, 200, 200}},    {"RequireClientCert", {0, 200, 200}},
      {"VerifyClientCertIfGiven", {200, 0, 200}}, {"RequireAndVerifyClientCert", {0, 0, 200}}};
  for (const auto& [type, statuses] : cases) {
    for (const char* version : {"TLS12", "TLS13"}) {
      Start(fmt::format("{}  max_version: {}\n  client_auth_type: {}\n  client_ca_file: {}\n", kTls,
                        version, type, type.find("Verify") == std::string::npos ? "" : "ca.crt"));
      EXPECT_EQ((std::vector{StatusFor(""), StatusFor("stranger"), StatusFor("client")}), statuses)
          << type << " " << version;
    }
  }
}

TEST_F(Tls, AnIntermediateAuthorityAdmitsOnlyItsOwnClientCertificates) {
  pki_.Issue("middle", {.is_authority = true});
  pki_.Issue("own", {.issuer = "middle"});
  pki_.Issue("for_servers",
             {.issuer = "middle", .more = {"-addext", "extendedKeyUsage=serverAuth"}});
  Start(kTls + "  client_auth_type: RequireAndVerifyClientCert\n  client_ca_file: middle.crt\n");
  EXPECT_EQ(StatusFor("own"), 200);
  EXPECT_EQ(StatusFor("for_servers"), 0);
  EXPECT_EQ(StatusFor("client"), 0);
  EXPECT_THAT(Handshake(), HasSubstr("CA names\nCN = middle"));
}

TEST_F(Tls, AllowedSansMatchExactlyAndDoNotReplaceVerification) {
  Start(kTls + kClientCertificates +
        "  client_allowed_sans: [a.test, me@a.test, 10.0.0.1, 'fd00::1', 'spiffe://a/b']\n");
  const std::vector<std::pair<std::string, int>> cases = {{"DNS:b.test,DNS:a.test", 200},
                                                          {"email:me@a.test", 200},
                                                          {"IP:10.0.0.1", 200},
                                                          {"IP:fd00:0::1", 200},
                                                          {"URI:spiffe://a/b", 200},
                                                          {"DNS:*.test", 0},
                                                          {"DNS:a.test.b", 0},
                                                          {"RID:1.2.3", 0}};
  for (const auto& [sans, status] : cases) {
    pki_.Issue("a.test", {.sans = sans});
    EXPECT_EQ(StatusFor("a.test"), status) << sans;
  }
  pki_.Issue("a.test", {.issuer = "", .sans = "DNS:a.test"});
  EXPECT_EQ(StatusFor("a.test"), 0);
}

TEST_F(Tls, VersionsSuitesAndCurvesAreHonoured) {
  const std::string suites =
      "cipher_suites: [TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305_SHA256, "
      "TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256]";
  const Command aes_first = {"-tls1_2", "-cipher", "AES256+AESGCM:AES128+AESGCM:CHACHA20"};
  const std::string refused = "Cipher is (NONE)";
  const std::vector<std::tuple<std::string, Command, std::string>> cases = {
      {"min_version: TLS13", {"-tls1_2"}, refused},
      {"max_version: TLS12", {}, "New, TLSv1.2"},
      {suites, aes_first, "Cipher is ECDHE-ECDSA-CHACHA20-POLY1305"},
      {suites + "\n  prefer_server_cipher_suites: false", aes_first,
       "Cipher is ECDHE-ECDSA-AES128-GCM-SHA256"},
      {suites, {"-tls1_2", "-cipher", "AES256"}, refused},
      {suites, {}, "New, TLSv1.3"},
      {"cipher_suites: [TLS_AES_256_GCM_SHA384]", {}, "Cipher is TLS_AES_256_GCM_SHA384"},
      {"cipher_suites: [TLS_AES_256_GCM_SHA384]", {"-tls1_2"}, refused},
      {"curve_preferences: [CurveP384, CurveP384]", {}, "ECDH, secp384r1"},
      {"curve_preferences: [CurveP521, CurveP256]", {"-tls1_2"}, "ECDH, secp521r1"},
      {"curve_preferences: [CurveP384]", {"-groups", "X25519"}, refused}};
  Start(kTls);
  for (const auto& [setting, options, outcome] : cases) {
    Configure(fmt::format("{}  {}\n", kTls, setting));
    EXPECT_THAT(Handshake(options), HasSubstr(outcome)) << setting;
  }
}

TEST_F(Tls, AClientIsGivenNoSessionToResume) {
  Start(kTls);
  for (const std::string version : {"-tls1_2", "-tls1_3"}) {
    const std::string session = pki_.Write("session", "");
    EXPECT_THAT(Handshake({version, "-sess_out", session}), HasSubstr(kServed));
    EXPECT_EQ(Contents(session), "") << version;
  }
}

// The pace is what is tested: the whole takes longer than the 10 s that a stalled client is given.
TEST_F(Tls, ALargeReplyReachesAClientThatPausesAndThenReadsSlowly) {
  HandMadeSegment segment;
  segment.Family(HandMadeSegment::kCounter, "large_total", {"text"}).Cells(0, {1});
  for (int i = 0; i < 150'000; ++i) segment.Series(0, 0, {fmt::format("{:0200}", i)});
  vms_.Write("large.vmpulse", segment.bytes());
  const std::string whole = Start(kTls).Get("/metrics?name[]=large_total").body;
  ASSERT_GT(whole.size(), 30 << 20);

  const Result slow = Execute(
      Command{
          "sh", "-c",
          R"("$@" -quiet | { sleep 4; for i in $(seq 12); do head -c 2M; sleep 1; done; cat; })",
          "sh"} +
          OpensslClient(),
      "GET /metrics?name[]=large_total HTTP/1.0\r\n\r\n");
  EXPECT_TRUE(slow.output.ends_with(whole)) << slow.output.size() << " of " << whole.size();
}

}  // namespace
}  // namespace vmpulse::test
