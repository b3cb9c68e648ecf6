// `vmpulse top` in a real terminal emulator, tmux.
#include <fmt/format.h>

#include <csignal>

#include "exporter/top/fixture.h"

namespace vmpulse::test {
namespace {

// A shell in a window of 80 by 24, on a tmux server of its own.
class Window {
 public:
  Window()
      : server_(
            {"env", "LC_ALL=C.UTF-8", "tmux", "-D", "-f", "/dev/null", "-S", home_ / "socket"}) {
    EXPECT_TRUE(Eventually([this] { return access((home_ / "socket").c_str(), F_OK) == 0; }));
    Do({"new-session", "-d", "-x", "80", "-y", "24",
        "env -u LC_ALL -u LANG -u NO_COLOR PS1='ready> ' sh"});
    EXPECT_TRUE(Shows("ready>"));
  }

  std::string Do(const Command& command) const {
    return OutputOf(Command{"tmux", "-u", "-S", home_ / "socket"} + command);
  }
  void Type(const std::string& line) const { Do({"send-keys", line, "Enter"}); }
  void Press(const std::string& key) const { Do({"send-keys", key}); }
  [[nodiscard]] std::string Text() const { return Do({"capture-pane", "-p"}); }
  [[nodiscard]] std::string TextWithColours() const { return Do({"capture-pane", "-p", "-e"}); }

  [[nodiscard]] testing::AssertionResult Shows(const std::string& pattern) const {
    if (Eventually([&] { return testing::Value(Text(), ContainsRegex(pattern)); })) {
      return testing::AssertionSuccess();
    }
    return testing::AssertionFailure() << Text();
  }

 private:
  Scratch home_;
  Child server_;
};

class TopInTerminal : public TopFixture {
 protected:
  void SetUp() override { REQUIRE(Execute({"sh", "-c", "command -v tmux"}).status == 0, "tmux"); }

  [[nodiscard]] std::string TopLine(const Command& arguments) const {
    return fmt::format("{} --interval 100ms", fmt::join(Top(arguments), " "));
  }
};

TEST_F(TopInTerminal, TheListOpensAVmAndFollowsAResizeAndADeath) {
  const auto vm = Blocked("shop", "org.example.shop.accounts.Ledger.postEveryEntryOfTheDay");
  const Window window;
  window.Type(TopLine({}));
  EXPECT_TRUE(window.Shows("^VM +PID +STATE +CPU .*\nshop +[0-9]+  up .*Enter: open"));
  window.Press("Enter");
  EXPECT_TRUE(
      window.Shows("^shop \\(pid .*Blocked +3 ███.*Holds lock .* threads  o.e.s.a.Ledger.post"));
  window.Do({"resize-window", "-x", "120", "-y", "12"});
  EXPECT_TRUE(
      window.Shows(" threads  org.example.shop.accounts.Ledger.post.*\nq: quit  Esc: list"));
  window.Do({"resize-window", "-x", "10", "-y", "2"});
  EXPECT_TRUE(window.Shows("\nq: quit"));
  window.Do({"resize-window", "-x", "80", "-y", "24"});
  vm->Kill();
  EXPECT_TRUE(window.Shows("^shop \\(pid [0-9]+\\)  no clean exit\n"));
  window.Press("Escape");
  EXPECT_TRUE(window.Shows("^VM +PID.*\nshop +[0-9]+  no clean exit "));
}

TEST_F(TopInTerminal, ItLeavesTheTerminalAsItWasHoweverItEnds) {
  const auto vm = Blocked("shop", "site");
  const Scratch files;
  const Window window;
  for (const std::string way : {"q", "C-c", "C-z", "SIGTERM"}) {
    window.Type("clear; stty -g >" + files / "settings" + "; echo marker-$((40 + 2))");
    window.Type(fmt::format("sh -c 'echo $$ >{}; exec {}'", files / "pid", TopLine({"shop"})));
    ASSERT_TRUE(window.Shows("^shop \\(pid")) << way;
    const pid_t top = std::stoi(Contents(files / "pid"));
    way == "SIGTERM" ? static_cast<void>(kill(top, SIGTERM)) : window.Press(way);
    ASSERT_TRUE(window.Shows("marker-42.*ready>\n*$")) << way;
    window.Type("stty -g | cmp - " + files / "settings" + "; echo status-$?");
    EXPECT_TRUE(window.Shows("status-0")) << way;
    EXPECT_EQ(window.Do({"display-message", "-p", "#{alternate_on} #{cursor_flag}"}), "0 1") << way;
    if (way == "C-z") kill(top, SIGKILL);
  }
}

TEST_F(TopInTerminal, ColoursFollowNoColorAndCharactersTheLocale) {
  const auto vm = Blocked("shop", "site");
  const Window window;
  const std::string colour = "\x1b\\[([0-9]+;)*3[1-7]m";
  window.Type("TERM=unheard-of " + TopLine({"shop"}));
  ASSERT_TRUE(window.Shows("███"));
  EXPECT_THAT(window.TextWithColours(), ContainsRegex(colour));
  window.Press("q");
  ASSERT_TRUE(window.Shows("ready>\n*$"));
  window.Type("NO_COLOR=1 LC_ALL=C " + TopLine({"shop"}));
  ASSERT_TRUE(window.Shows("Blocked +3 ###"));
  EXPECT_THAT(window.TextWithColours(), Not(ContainsRegex(colour)));
}

TEST_F(TopInTerminal, AVmsTextStaysText) {
  const auto vm = Blocked("shop", "\x1b]0;title\a\x1b[2J漢字");
  const Window window;
  window.Type(TopLine({"shop"}));
  EXPECT_TRUE(window.Shows(R"(\\x1b\]0;title\\x07\\x1b\[2J漢字)"));
  EXPECT_NE(window.Do({"display-message", "-p", "#{pane_title}"}), "title");
}

}  // namespace
}  // namespace vmpulse::test
