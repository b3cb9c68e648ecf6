// Drives one tab of headless Chromium through its DevTools protocol, on a pipe.
#ifndef VMPULSE_TESTS_EXPORTER_TOP_BROWSER_H_
#define VMPULSE_TESTS_EXPORTER_TOP_BROWSER_H_

#include <gtest/gtest.h>

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "support/child.h"
#include "support/scratch.h"

namespace vmpulse::test {

class Browser {
 public:
  using Json = nlohmann::json;
  static constexpr const char* kProgram = "/usr/bin/chromium-headless-shell";

  // It resolves no name, and trusts any certificate.
  Browser()
      : process_({"sh", "-c", R"(exec "$@" 3<&0 4>&1 >&2)", "sh", kProgram,
                  "--remote-debugging-pipe", "--no-sandbox", "--no-zygote", "--disable-gpu",
                  "--no-proxy-server", "--disable-background-networking",
                  "--ignore-certificate-errors",
                  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                  "--window-size=1200,700", "--user-data-dir=" + profile_.path()}) {
    const Json tab = Call("Target.createTarget", {{"url", "about:blank"}}).at("targetId");
    session_ =
        Call("Target.attachToTarget", {{"targetId", tab}, {"flatten", true}}).at("sessionId");
    Call("Network.enable");
    Call("Log.enable");
  }
  ~Browser() { process_.Wait(); }
  Browser(const Browser&) = delete;
  Browser& operator=(const Browser&) = delete;

  Json Call(const std::string& method, const Json& parameters = Json::object()) {
    Json request = {{"id", ++last_id_}, {"method", method}, {"params", parameters}};
    if (!session_.empty()) request["sessionId"] = session_;
    process_.Send(request.dump() + '\0');
    for (;;) {
      const Json message = Json::parse(process_.ReadUntil({'\0'}));
      if (message.value("id", 0) == last_id_) return message.value("result", Json::object());
      const std::string event = message.value("method", "");
      if (event == "Network.requestWillBeSent") urls.push_back(message["params"]["request"]["url"]);
      if (event == "Log.entryAdded") complaints.push_back(message["params"]["entry"]["text"]);
    }
  }

  // Returns null if the JavaScript throws.
  Json Evaluate(const std::string& expression) {
    const Json reply =
        Call("Runtime.evaluate", {{"expression", expression}, {"returnByValue", true}});
    return reply.value("result", Json::object()).value("value", Json());
  }

  testing::AssertionResult Reaches(const std::string& condition) {
    if (Eventually([&] { return Evaluate(condition) == true; })) return testing::AssertionSuccess();
    return testing::AssertionFailure() << Evaluate("document.body.innerText");
  }

  std::vector<std::string> urls;        // Of every request so far.
  std::vector<std::string> complaints;  // What the browser has logged, such as a refused script.

 private:
  Scratch profile_;
  Child process_;
  std::string session_;
  int last_id_ = 0;
};

}  // namespace vmpulse::test

#endif  // VMPULSE_TESTS_EXPORTER_TOP_BROWSER_H_
