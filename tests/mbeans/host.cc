#include "mbeans/host.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <filesystem>
#include <stdexcept>
#include <thread>

#include "support/connection.h"
#include "support/jvms/observed_jvm.h"

namespace vmpulse::test {
namespace {

constexpr const char* kNoRules = "rules: []\n";

const char* FileOf(Release release) { return release == Release::k101 ? "1.0.1.yml" : "1.6.0.yml"; }

}  // namespace

std::string WithCachedRules(std::string rules) {
  if (rules.find("cache:") != std::string::npos) return rules;
  RE2::GlobalReplace(&rules, "(?m)^( *)- pattern", "\\1- cache: true\n\\1  pattern");
  return rules;
}

std::string ValueIn(const std::string& scrape, const std::string& family) {
  const size_t start = scrape.find("\n" + family + "{");
  if (start == std::string::npos) return "";
  const std::string line = scrape.substr(start, scrape.find('\n', start + 1) - start);
  return line.substr(line.rfind(' ') + 1);
}

Host::Host(const Program& program, const Command& flags, const std::string& options)
    : jvm_(JavaCommand(program, flags, options)),
      exporter_(Searching(segments_.path(), segments_.path())) {
  program.start(*this);
  AwaitPoll();
}

Command Host::JavaCommand(const Program& program, const Command& flags,
                          const std::string& options) {
  // jmx_exporter reads its rules in the default encoding, which would follow the locale.
  return Command{DefaultJava(),
                 "-Dfile.encoding=UTF-8",
                 "-Xmx512m",
                 "-XX:+PerfDisableSharedMem",
                 AgentFlag(fmt::format("dir={},probes=none,mbeans={},{}", segments_.path(),
                                       Replace("vmpulse.yml", kNoRules), options)),
                 fmt::format("-javaagent:{}={}:{}", Jar("jmx_prometheus_javaagent"), agent_address_,
                             Replace(FileOf(Release::k101), kNoRules))} +
         program.flags + flags +
         Command{"-cp", BuildPath("mbeans/java") + ":" + program.class_path, "Host"};
}

// No reader sees half a file. jmx_exporter notices only a later time, which the clock may not give.
std::string Host::Replace(const std::string& name, const std::string& text) {
  const std::string draft = home_.Write("draft", text);
  std::filesystem::last_write_time(
      draft, std::filesystem::last_write_time(draft) + std::chrono::seconds(++versions_));
  std::filesystem::rename(draft, home_ / name);
  return home_ / name;
}

std::string Host::Do(const Command& words) {
  jvm_.Send(fmt::format("{}", fmt::join(words, "\t")));
  return jvm_.ReadUntil("<done>\n");
}

void Host::DoAll(const std::vector<Command>& commands) {
  for (const Command& words : commands) jvm_.Send(fmt::format("{}", fmt::join(words, "\t")));
  for (size_t i = 0; i < commands.size(); ++i) jvm_.ReadUntil("<done>\n");
}

// The agent notices only a change of the text, so it is given other rules in between if need be.
bool Host::SetOurRules(const std::string& text) {
  if (Contents(home_ / "vmpulse.yml") == text) SetOurRules(text == kNoRules ? "{}" : kNoRules);
  constexpr const char* kSuccesses = "jmx_config_reload_success_total";
  const std::string before = ValueIn(exporter_.Get("/metrics").body, kSuccesses);
  Replace("vmpulse.yml", text);
  // The first poll to end may have begun before the change.
  return ValueIn(AwaitPoll(), kSuccesses) != before || ValueIn(AwaitPoll(), kSuccesses) != before;
}

void Host::SetTheirRules(Release release, const std::string& text) {
  AddressOf(release);
  Replace(FileOf(release), text);
}

std::string Host::AwaitPoll(std::chrono::milliseconds pause) {
  constexpr const char* kLastPoll = "vmpulse_agent_mbean_last_poll_timestamp_seconds";
  std::string scrape = exporter_.Get("/metrics").body;
  const std::string before = ValueIn(scrape, kLastPoll);
  const auto has_polled = [&] {
    std::this_thread::sleep_for(pause);
    scrape = exporter_.Get("/metrics").body;
    return ValueIn(scrape, kLastPoll) != before;
  };
  if (!Eventually(has_polled, std::chrono::minutes(2))) {
    throw std::runtime_error("the agent polls no MBeans\n" + jvm_.Errors() + exporter_.Errors());
  }
  return scrape;
}

const std::string& Host::AddressOf(Release release) {
  if (release == Release::k101) return agent_address_;
  if (collector_address_.empty()) {
    collector_address_ = FreeAddress();
    Do({"Host", "startCollector", BuildPath("mbeans/collector"), CachePath(COLLECTOR_JARS),
        std::to_string(PortOf(collector_address_)), Replace(FileOf(release), kNoRules)});
  }
  return collector_address_;
}

}  // namespace vmpulse::test
