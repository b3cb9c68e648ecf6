// The VM's page, in a real browser.
#include "exporter/top/browser.h"
#include "exporter/top/fixture.h"
#include "http/server.h"
#include "support/pki.h"

namespace vmpulse::test {
namespace {

constexpr const char* kHasRates = "document.querySelector('main').innerText.includes('Holds lock')";
constexpr const char* kHasLine =
    "document.querySelector('#blocked path').getAttribute('d').includes('L')";

class VmPage : public TopFixture {
 protected:
  void SetUp() override { REQUIRE(access(Browser::kProgram, X_OK) == 0, "Chromium"); }
};

TEST_F(VmPage, IsLinkedAndLiveBehindAPrefixAndAVmsTextStaysText) {
  const std::string name = "<b>shop</b> & \"co\"?#";
  const std::string site = "<img src=x onerror=alert(1)></table>";
  const auto vm = Blocked(name, site);
  std::optional<Exporter> exporter(std::in_place, Search());
  const std::string target = exporter->Url("/");
  const http::Server proxy(
      {.addresses = {{"127.0.0.1", 0}}, .workers = 8}, [&](http::Exchange& exchange) {
        const std::string path(exchange.path());
        if (!path.starts_with("/tools/vmpulse/"))
          return exchange.Respond(204, http::kPlainText, "");
        const Reply reply =
            HttpClient().Request(target + path.substr(15) + "?" + std::string(exchange.query()));
        exchange.Respond(reply.status == 0 ? 502 : reply.status,
                         path.ends_with(".js") ? "text/javascript" : "text/html", reply.body);
      });
  const std::string prefix = "http://" + proxy.addresses().at(0).ToString() + "/tools/vmpulse/";

  Browser browser;
  browser.Call("Page.navigate", {{"url", prefix}});
  ASSERT_TRUE(browser.Reaches("document.querySelector('td a') != null"));
  browser.Evaluate("document.querySelector('td a').click()");
  ASSERT_TRUE(browser.Reaches(kHasRates));
  EXPECT_TRUE(browser.Reaches(kHasLine));
  EXPECT_THAT(browser.Evaluate("document.querySelector('h1').innerText"),
              testing::StartsWith(name + " (pid "));
  EXPECT_EQ(browser.Evaluate("document.querySelector('.topics td span').innerText"), site);
  EXPECT_EQ(browser.Evaluate("document.querySelectorAll('b, img').length"), 0);
  EXPECT_THAT(browser.urls, testing::Each(testing::StartsWith(prefix)));
  const Reply metrics =
      HttpClient().Request(browser.Evaluate("document.querySelector('nav a:last-child').href"));
  EXPECT_EQ(Samples(metrics.body).Text("vmpulse_vm_up", {{"vm", name}}), "1");

  vm->Kill();
  EXPECT_TRUE(
      browser.Reaches("document.querySelector('main .alarm').innerText == 'no clean exit'"));
  exporter.reset();
  EXPECT_TRUE(browser.Reaches("!document.getElementById('lost').hidden"));
}

TEST_F(VmPage, WorksUnderTlsAndAPasswordInLightAndDark) {
  const auto vm = Blocked("shop", "shop.Ledger.post");
  const Pki pki;
  Exporter exporter(Search() + Command{"--web.config.file",
                                       pki.Write("web.yml", kTls + UsersSection("ann", "one"))});
  exporter.Use(pki.As(""));
  for (const char* path : {"/vm?name=shop", "/vm.js"}) EXPECT_EQ(exporter.Get(path).status, 401);

  Browser browser;
  browser.Call("Page.navigate",
               {{"url", "https://ann:one@" + exporter.address() + "/vm?name=shop"}});
  ASSERT_TRUE(browser.Reaches(kHasRates));
  EXPECT_THAT(browser.complaints, testing::IsEmpty());
  std::set<std::string> colours;
  for (const char* scheme : {"light", "dark"}) {
    browser.Call("Emulation.setEmulatedMedia",
                 {{"features", {{{"name", "prefers-color-scheme"}, {"value", scheme}}}}});
    colours.insert(browser.Evaluate("getComputedStyle(document.querySelector('.notable')).color")
                       .get<std::string>());
  }
  EXPECT_EQ(colours.size(), 2);
  browser.Call("Emulation.setDeviceMetricsOverride",
               {{"width", 375}, {"height", 700}, {"deviceScaleFactor", 1}, {"mobile", true}});
  EXPECT_TRUE(browser.Reaches(
      "innerWidth == 375 && document.querySelector('.topics td:last-child').offsetWidth > 300"));

  // A hidden tab's timer still runs, so the page is known to have had its chances to ask.
  browser.Evaluate(R"(
      Object.defineProperty(document, 'hidden', {value: true});
      window.fetches = 0; window.timers = 0;
      const setTimer = setTimeout;
      window.fetch = () => { ++fetches; };
      window.setTimeout = (task, time) => { ++timers; return setTimer(task, time); };)");
  EXPECT_TRUE(browser.Reaches("timers >= 3"));
  EXPECT_EQ(browser.Evaluate("fetches"), 0);
}

TEST_F(TopFixture, APageThatNamesNoOneVmOffersThoseOfThatName) {
  const auto first = Blocked("twin", "site");
  const auto second = Blocked("twin", "site");
  Exporter exporter(Search());
  EXPECT_EQ(Occurrences(exporter.Get("/vm?name=twin").body, "<li><a href="), 2);
  const Reply gone = exporter.Get("/vm?name=twin&pid=1");
  EXPECT_EQ(gone.status, 404);
  EXPECT_EQ(Occurrences(gone.body, "<li><a href="), 2);
  EXPECT_EQ(exporter.Get("/vm?pid=" + std::to_string(first->pid())).status, 200);
  EXPECT_THAT(exporter.Get("/vm").body, HasSubstr("No such VM"));
  EXPECT_THAT(exporter.Get("/vm?name=twin&pid=" + std::to_string(second->pid())).body,
              HasSubstr("Waits for lock"));
}

}  // namespace
}  // namespace vmpulse::test
