// A program in a JVM that three readers of MBeans share: vmpulse and two releases of jmx_exporter.
#ifndef VMPULSE_TESTS_MBEANS_HOST_H_
#define VMPULSE_TESTS_MBEANS_HOST_H_

#include <chrono>
#include <string>
#include <vector>

#include "mbeans/programs.h"
#include "support/exporter.h"
#include "support/scratch.h"

namespace vmpulse::test {

// Release 1.0.1 is the whole agent. Of 1.6.0, only the collector is published as a library.
enum class Release { k101, k160 };

// The JVM runs java/Host.java. Each reader has a rule file of its own, with no rules in it at
// first.
class Host {
 public:
  // `options` are for vmpulse's agent, and override the others. Returns once the program has
  // started.
  Host(const Program& program, const Command& flags, const std::string& options);

  // Runs a command of java/Host.java, and returns what the JVM printed meanwhile.
  std::string Do(const Command& words);
  void DoAll(const std::vector<Command>& commands);

  // Gives vmpulse new rules, and returns whether it has accepted them.
  bool SetOurRules(const std::string& text);
  // jmx_exporter reads them at its next scrape.
  void SetTheirRules(Release release, const std::string& text);

  // Waits until a poll of MBeans ends, and returns the exporter's scrape.
  std::string AwaitPoll(std::chrono::milliseconds pause = {});

  // The address that the release serves on. The collector starts when it is first asked for.
  const std::string& AddressOf(Release release);

  [[nodiscard]] Exporter& exporter() { return exporter_; }
  [[nodiscard]] const Child& jvm() const { return jvm_; }
  [[nodiscard]] const Scratch& home() const { return home_; }

 private:
  Command JavaCommand(const Program& program, const Command& flags, const std::string& options);
  std::string Replace(const std::string& name, const std::string& text);

  Scratch home_;
  Scratch segments_{"/dev/shm"};
  int versions_ = 0;  // of rule files
  std::string agent_address_ = FreeAddress();
  std::string collector_address_;
  Child jvm_;
  Exporter exporter_;
};

// Adds `cache: true` to each rule that starts with its pattern, unless the file has that key.
std::string WithCachedRules(std::string rules);

// The value of a family's only series in a scrape, or "" if there is none. It is much quicker than
// parsing the scrape.
std::string ValueIn(const std::string& scrape, const std::string& family);

}  // namespace vmpulse::test

#endif  // VMPULSE_TESTS_MBEANS_HOST_H_
