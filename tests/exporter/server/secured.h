// The fixture of the tests of --web.config.file.
#ifndef VMPULSE_TESTS_EXPORTER_SERVER_SECURED_H_
#define VMPULSE_TESTS_EXPORTER_SERVER_SECURED_H_

#include <gmock/gmock.h>

#include <optional>
#include <string>

#include "support/expectations.h"
#include "support/pki.h"

namespace vmpulse::test {

class Secured : public testing::Test {
 protected:
  std::string Configure(const std::string& text) { return pki_.Write("web.yml", text); }

  Exporter& Start(const std::string& text) {
    exporter_.emplace(Searching(vms_.path(), vms_.path()) +
                      Command{"--web.config.file", Configure(text)});
    exporter_->Use(pki_.As(""));
    return *exporter_;
  }

  // Returns the status of a request on a new connection, or 0 if there was no answer.
  int StatusFor(const std::string& certificate, const std::string& login = "") {
    return HttpClient(pki_.As(certificate, login)).Request(exporter_->Url("/metrics")).status;
  }

  [[nodiscard]] Command OpensslClient() const {
    return {"openssl",
            "s_client",
            "-connect",
            exporter_->address(),
            "-CAfile",
            pki_ / "ca.crt",
            "-verify_return_error",
            "-ign_eof"};
  }

  // What `openssl s_client` says of a request, followed by the reply.
  std::string Handshake(const Command& options = {}) {
    return Execute(OpensslClient() + Command{"-nameopt", "oneline"} + options,
                   "GET /-/ready HTTP/1.0\r\n\r\n")
        .output;
  }

  Pki pki_;
  Scratch vms_;
  std::optional<Exporter> exporter_;
};

inline constexpr const char* kServed = "vmpulse is ready.";

}  // namespace vmpulse::test

#endif  // VMPULSE_TESTS_EXPORTER_SERVER_SECURED_H_
