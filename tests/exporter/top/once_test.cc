// `vmpulse top` in a pipe, and the other commands that show a VM's state or take its name.
#include <csignal>
#include <list>
#include <nlohmann/json.hpp>

#include "exporter/top/fixture.h"
#include "support/jvms/observed_jvm.h"

namespace vmpulse::test {
namespace {

class TopOnce : public TopFixture {
 protected:
  std::string Screen(const Command& arguments) {
    return OutputOf(Top(arguments + Command{"--interval", "200ms"}));
  }
};

TEST_F(TopOnce, AVmIsShownByItsNameOrItsProcessId) {
  const auto vm = Blocked("shop", "shop.Ledger.post");
  const auto other = Blocked("other", "other.Site");
  for (const std::string& subject : Command{"shop", std::to_string(vm->pid())}) {
    const std::string screen = Screen({subject});
    EXPECT_THAT(screen, ContainsRegex("^shop \\(pid [0-9]+\\)  up [0-9]+s\nCPU .*Blocked 3\n"));
    EXPECT_THAT(screen,
                ContainsRegex("\nWaits for lock +3 threads +shop.Ledger.post \\(Ledger\\)\n"));
    EXPECT_THAT(screen, Not(ContainsRegex("other|Heap|Throws|\x1b")));
  }
  const Result missing = Execute(Top({"nobody"}));
  EXPECT_EQ(missing.status, 1);
  EXPECT_THAT(missing.errors, HasSubstr("No VM has the name or process id \"nobody\""));
  EXPECT_EQ(Execute(Top({"--interval", "1ms"})).status, 2);
}

TEST_F(TopOnce, JsonHasTheSameAsNumbers) {
  const auto vm = Blocked("shop", "shop.Ledger.post");
  const auto json = nlohmann::json::parse(OutputOf(Top({"--format", "json", "--interval", "1s"})));
  const nlohmann::json& shop = json.at("vms").at(0);
  EXPECT_EQ(shop.at("state"), "up");
  EXPECT_EQ(shop.at("figures").at("blocked"),
            R"({"unit": "count", "estimate": false, "value": 3})"_json);
  const nlohmann::json& holder = shop.at("topics").at("holders").at("rows").at(0);
  EXPECT_EQ(holder.at("labels"), R"({"site": "shop.Ledger.post"})"_json);
  EXPECT_NEAR(holder.at("value").get<double>(), 3, 2);
  EXPECT_GE(shop.at("rate_seconds").get<double>(), 1);
}

TEST_F(TopOnce, ManyVmsTakeFortyLinesWithThoseInTroubleFirst) {
  std::list<std::unique_ptr<ForkedVm>> vms;
  for (int i = 0; i < 45; ++i) vms.push_back(Blocked("vm" + std::to_string(i), "site"));
  const auto stopped = Blocked("y-stopped", "site");
  stopped->Signal(SIGSTOP);
  Blocked("z-killed", "site")->Kill();
  std::string screen;
  EXPECT_TRUE(
      Eventually([&] { return (screen = Screen({})).find(" stopped ") != std::string::npos; }));
  EXPECT_THAT(
      screen,
      ContainsRegex(
          "^VM .*EXCEPTIONS\ny-stopped +[0-9]+  stopped [^\n]*\nz-killed +[0-9]+  no clean exit "));
  EXPECT_THAT(screen, ContainsRegex("\nand 30 more\n\ny-stopped .*\nWaits for lock "));
  EXPECT_LT(Occurrences(screen, "\n"), 40);
  EXPECT_THAT(Screen({"z-killed"}), HasSubstr("These are its last values and its totals."));
}

TEST_F(TopOnce, AJvmWithoutTheAgentIsAttachedByItsName) {
  const std::string name = "top-" + std::to_string(getpid());
  Jvm jvm({"env", "VMPULSE_NAME=" + name, DefaultJava(), "-XX:TieredStopAtLevel=1"});
  const Command search = Searching(folder_.path(), "/tmp");
  const auto top = [&] { return OutputOf(Vmpulse({"top", name, "--interval", "200ms"}) + search); };
  const auto list = [&] { return OutputOf(Vmpulse({"list"}) + search); };
  EXPECT_THAT(top(),
              HasSubstr("load the agent: vmpulse attach " + std::to_string(jvm.pid()) + "\n"));
  EXPECT_THAT(list(), ContainsRegex(name + " +[0-9]+ +- +up +[0-9]+s +no "));

  const Result attach = Execute(
      Vmpulse({"attach", name, "deadlock_interval=100ms", "dir=" + folder_.path()}) + search);
  ASSERT_EQ(attach.status, 0) << attach.errors;
  EXPECT_THAT(list(), ContainsRegex(name + " +[0-9]+ +- +up +[0-9]+s +yes "));
  jvm.Do("Contention.deadlock");
  EXPECT_TRUE(Eventually([&] { return top().find("\nDeadlocked ") != std::string::npos; }));
  EXPECT_THAT(top(), AllOf(HasSubstr(" work.Contention"), Not(HasSubstr("vmpulse attach"))));
}

TEST_F(TopOnce, AttachRefusesANameThatIsNotOneVms) {
  const auto first = Blocked("twin", "site");
  const auto second = Blocked("twin", "site");
  const Result twins = Execute(Vmpulse({"attach", "twin"}) + Search());
  EXPECT_EQ(twins.status, 1);
  EXPECT_THAT(twins.errors,
              AllOf(HasSubstr("several VMs are named"), HasSubstr(std::to_string(first->pid())),
                    HasSubstr(std::to_string(second->pid()))));
  EXPECT_THAT(Execute(Vmpulse({"attach", "nobody"}) + Search()).errors,
              HasSubstr("no running VM is named"));
}

TEST_F(TopOnce, MetricsCanBeAskedForByTheVmsName) {
  const auto shop = Blocked("shop \"1\" & co", "site");
  const auto longer = Blocked("shop \"1\" & co 2", "site");
  const auto third = Blocked("third", "site");
  Exporter exporter(Search());
  const auto names = [&](const std::string& query) {
    std::set<std::string> found;
    const Samples samples(exporter.Get("/metrics?" + query).body);
    for (Sample sample : samples.all()) found.insert(sample.labels["vm"]);
    return found;
  };
  EXPECT_THAT(names("vm=shop%20%221%22%20%26%20co"), testing::ElementsAre("", "shop \"1\" & co"));
  EXPECT_THAT(names("vm=third&vm=none&name[]=vmpulse_vm_up"), testing::ElementsAre("third"));
  EXPECT_THAT(names("vm=none"), testing::ElementsAre(""));
  EXPECT_EQ(names("vm=").size(), 4);
}

}  // namespace
}  // namespace vmpulse::test
