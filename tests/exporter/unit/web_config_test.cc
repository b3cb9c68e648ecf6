#include "config/web_config.h"

#include <gmock/gmock.h>
#include <sys/stat.h>

#include "config/load.h"
#include "support/scratch.h"

namespace vmpulse::test {
namespace {

using testing::HasSubstr;

const std::string kPair = "tls_server_config:\n  cert: c\n  key: k\n  ";
const std::string kSalted = "SECRET" + std::string(47, '.');

class WebConfig : public testing::Test {
 protected:
  config::WebConfig Load(const std::string& text) {
    files_ = {};
    return config::LoadWebConfig(folder_.Write("w.yml", text), files_);
  }

  static std::string ErrorOf(const std::function<void()>& load) {
    try {
      load();
      return "accepted";
    } catch (const std::runtime_error& error) {
      return error.what();
    }
  }

  Scratch folder_;
  config::WatchedFiles files_;
};

TEST_F(WebConfig, WhatCannotBeHonouredIsRefusedWithFileLineAndKey) {
  const std::string tls = "w.yml:4: tls_server_config.";
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"rate_limit:\n  interval: 1s",
       "w.yml:2: rate_limit.interval: rate limits are not supported"},
      {"```yaml\n" + kPair, "Line 1 is a Markdown code fence"},
      {"tls_server_config:\n  cert:\u00a0c\n  key: k", "Line 2 holds a no-break space"},
      {"tls_config:", R"(w.yml:1: tls_config: unknown key)"},
      {"tls_server_config:\n  min_version: TLS13",
       "w.yml:1: tls_server_config: cert_file or cert is missing"},
      {kPair + "crl_file: x", tls + "crl_file: unknown key"},
      {kPair + "key_file: x", tls + "key_file: give it either inline or as a file"},
      {kPair + "min_version: TLS11", tls + "min_version: TLS 1.0 and 1.1 are not supported"},
      {kPair + "min_version: TLS13\n  max_version: TLS12", tls + "min_version: it is above"},
      {kPair + "client_ca: x", tls + "client_ca: it needs a client_auth_type"},
      {kPair + "client_ca_file: x", tls + "client_ca_file: cannot read the file: No such file"},
      {kPair + "client_auth_type: VerifyClientCertIfGiven",
       tls + "client_auth_type: it needs client_ca_file"},
      {kPair + "client_allowed_sans: [a]",
       tls + "client_allowed_sans: it needs the client_auth_type"},
      {kPair + "client_allowed_sans: [a]\n  client_auth_type: RequireAnyClientCert",
       tls + "client_allowed_sans: it needs the client_auth_type"},
      {kPair + "client_ca: x\n  client_auth_type: RequireAnyClientCert",
       tls + "client_ca: it needs a client_auth_type that verifies"},
      {"tls_server_config: {cert_file: '', key_file: ''}", "cert_file or cert is missing"},
      {kPair + "client_allowed_sans: []", tls + "client_allowed_sans: an empty list"},
      {kPair + "curve_preferences: [X25519MLKEM768]",
       tls + "curve_preferences: expected X25519 or"},
      {"basic_auth_users:\n  ann:", "w.yml:2: basic_auth_users.ann: a value is missing"},
      {"basic_auth_users:\n  ann: $apr1$a$b",
       "w.yml:2: basic_auth_users.ann: expected a bcrypt hash"},
      {"basic_auth_users:\n  ann: $2y$31$" + kSalted, "cost must be from 4 to 18"},
      {"http_server_config:\n  headers: {X-XSS-Protection: \"a\\0\"}", "a control character"}};
  for (const auto& [text, message] : cases) {
    EXPECT_THAT(ErrorOf([&] { Load(text); }), HasSubstr(message));
  }
}

TEST_F(WebConfig, NoErrorQuotesASecretEvenIfTheFileIsGivenToTheWrongFlag) {
  const std::string hash = "$2y$10$" + kSalted;
  for (const std::string& text : std::vector<std::string>{
           "basic_auth_users: {ann: SECRET}", "basic_auth_users: {ann:" + hash + "}",
           "basic_auth_users: {" + hash + ": ann}", "basic_auth_users:\n  ann:" + hash,
           "basic_auth_users:\n  ann: SECRET: x", "basic_auth_users:\n  ann: “SECRET”",
           "basic_auth_users:\n  ann: *SECRET", "basic_auth_users:\n  - ann: " + hash,
           "basic_auth_users:\n" + hash + ":", "tls_server_config: {key_file: SECRET}",
           "tls_server_config:\n  key: |\n  SECRET\n  SECRET: [", kPair + "min_version: SECRET"}) {
    const auto safe = testing::AllOf(HasSubstr("w.yml:"), testing::Not(HasSubstr("SECRET")));
    EXPECT_THAT(ErrorOf([&] { Load(text); }), safe);
    EXPECT_THAT(ErrorOf([&] { config::Load(folder_ / "w.yml"); }), safe);
  }
}

TEST_F(WebConfig, ALongInlineChainAndADisabledRateLimitAreAccepted) {
  const std::string chain(10'000, 'c');
  const config::WebConfig web = Load("tls_server_config: {key: k, cert: " + chain +
                                     "}\nrate_limit: {interval: 0, burst: 5}\n"
                                     "basic_auth_users: {ann: $2y$08$" +
                                     kSalted + "}");
  EXPECT_EQ(web.tls->certificates.text, chain);
  EXPECT_EQ(web.users.at("ann").cost, 8);
}

TEST_F(WebConfig, AFileThatItNamesIsWatchedEvenWhileMissing) {
  EXPECT_THROW(Load("tls_server_config: {cert: c, key_file: k}"), std::runtime_error);
  EXPECT_FALSE(files_.HaveChanged());
  folder_.Write("k", "");
  EXPECT_TRUE(files_.HaveChanged());
}

TEST_F(WebConfig, APipeIsRefusedWithoutWaitingForIt) {
  ASSERT_EQ(mkfifo((folder_ / "k").c_str(), 0600), 0);
  EXPECT_THAT(ErrorOf([&] { Load("tls_server_config: {key_file: k}"); }),
              HasSubstr("not a regular file"));
}

}  // namespace
}  // namespace vmpulse::test
