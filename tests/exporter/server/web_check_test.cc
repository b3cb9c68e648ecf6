// What check-config and start-up make of a web configuration, with promtool as the oracle.
#include <fmt/format.h>

#include "exporter/server/secured.h"

namespace vmpulse::test {
namespace {

using testing::HasSubstr;

class WebCheck : public Secured {
 protected:
  Result Check(const std::string& text) {
    return Execute(Vmpulse({"check-config", "--web.config.file", Configure(text)}));
  }
};

TEST_F(WebCheck, AgreesWithPromtool) {
  const std::vector<std::pair<std::string, int>> cases = {
      {"", 0},
      {"tls_server_config:\nhttp_server_config:\nbasic_auth_users:\n", 0},
      {kTls + kClientCertificates + UsersSection("ann", "one"), 0},
      {kTls + "  min_version: TLS13\n  curve_preferences: [X25519]\n  cipher_suites: []", 0},
      {kTls + "  cipher_suites: [TLS_AES_128_GCM_SHA256, TLS_ECDHE_ECDSA_WITH_AES_128_CBC_SHA]", 0},
      {"http_server_config: {http2: false, headers: {X-Frame-Options: deny}}", 0},
      {"tls_server_config: {cert_file: server.crt}", 1},
      {"tls_server_config: {cert_file: server.crt, key_file: client.key}", 1},
      {kTls + "  client_ca_file: ca.crt", 1},
      {kTls + "  client_auth_type: Always", 1},
      {kTls + "  cipher_suites: [TLS_RSA_WITH_RC4_128_SHA]", 1},
      {kTls + "  curve_preferences: [CurveP224]", 1},
      {"http_server_config: {headers: {Server: x}}", 1},
      {"http_server_config: {headers: {X-Frame-Options: allow}}", 1},
      {"basic_auth_users: {ann: plain}", 1}};
  for (const auto& [text, status] : cases) {
    EXPECT_EQ(Check(text).status, status) << text;
    EXPECT_EQ(Execute({PrometheusTool("promtool"), "check", "web-config", pki_ / "web.yml"}).status,
              status)
        << text;
  }
}

TEST_F(WebCheck, AKeyThatCannotServeStopsStartUpWithFileLineAndCause) {
  const auto expect_refusal = [this](const std::string& text, const std::string& cause) {
    const Result result = Execute(
        Vmpulse({"--web.listen-address", "127.0.0.1:0", "--web.config.file", Configure(text)}));
    EXPECT_EQ(result.status, 1);
    EXPECT_THAT(result.errors, HasSubstr(cause));
  };
  expect_refusal(
      kTls + "  max_version: TLS12\n  cipher_suites: [TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256]",
      "web.yml:1: tls_server_config: no client could connect");
  for (const char* tool : {"pkey", "ec"}) {
    pki_.Write("server.key", Execute({"openssl", tool, "-in", pki_ / "client.key", "-aes128",
                                      "-passout", "pass:word"})
                                 .output);
    expect_refusal(kTls,
                   "web.yml:3: tls_server_config.key_file: an encrypted key is not supported");
  }
  pki_.Issue("server", {.key = "rsa:512"});
  expect_refusal(kTls, "key too small");
}

TEST_F(WebCheck, TheMainFileNamesItAndTheMeaningIsPrinted) {
  Configure(kTls + "  client_auth_type: RequireAnyClientCert\n" + UsersSection("ann", "one"));
  const std::string main = pki_.Write("etc/vmpulse.yml", "web: {config_file: ../web.yml}");
  const Result result = Execute(Vmpulse({"check-config", main}));
  EXPECT_EQ(result.status, 0);
  for (const char* part : {"/CN=server", "required, and NOT verified", "1 user"})
    EXPECT_THAT(result.output, HasSubstr(part));
  exporter_.emplace(Searching(vms_.path(), vms_.path()) + Command{"--config.file", main});
  EXPECT_EQ(StatusFor("client"), 401);
}

TEST_F(WebCheck, TheLogHoldsNoSecretEvenAtDebugLevel) {
  const std::string hash = Bcrypt("hunter2");
  const std::string key = Contents(pki_ / "server.key");
  exporter_.emplace(Searching(vms_.path(), vms_.path()) +
                    Command{"--log.level", "debug", "--web.config.file",
                            Configure(kTls + "basic_auth_users: {ann: " + hash + "}")});
  for (const std::string& text : {"basic_auth_users: {ann: " + hash,
                                  fmt::format("tls_server_config: {{key_file: {:?}}}", key)}) {
    Configure(text);
    EXPECT_EQ(StatusFor("", "ann:hunter2"), 200);
    EXPECT_EQ(StatusFor("", "hunter2:hunter2"), 401);
  }
  EXPECT_EQ(Occurrences(exporter_->Errors(), "configuration stays"), 2);
  for (const std::string& secret : Command{"hunter2", hash.substr(7, 8), key.substr(40, 20)}) {
    EXPECT_THAT(exporter_->Errors(), testing::Not(HasSubstr(secret)));
  }
}

}  // namespace
}  // namespace vmpulse::test
