#include "top/top.h"

#include <fmt/format.h>

#include <algorithm>
#include <thread>
#include <vector>

#include "screen/list_screen.h"
#include "screen/vm_screen.h"
#include "summary/words.h"
#include "top/terminal.h"

namespace vmpulse::top {
namespace {

using Clock = std::chrono::steady_clock;
using screen::Lines;
using screen::Size;
using screen::Style;
using summary::Summary;

constexpr size_t kMostRowsOfTopic = 5;
constexpr size_t kLinesOfOneScreen = 40;
constexpr std::chrono::milliseconds kFirstInterval(500);
constexpr std::chrono::seconds kLongestWaitForPoll(6);

// Returns what the list cannot show, or an empty string.
std::string AdviceFor(const std::vector<Summary>& summaries, const Observer& observer) {
  if (observer.unreadable_files() > 0) return "Some files cannot be read: see `vmpulse list`.";
  const auto lacking = std::ranges::count_if(summaries, &Summary::lacks_agent);
  return lacking == 0
             ? ""
             : fmt::format("JVMs without the agent: {}. `vmpulse attach VM` loads it.", lacking);
}

// Which VM the user has chosen. It is kept by its key, because the list changes its order.
class Navigator {
 public:
  explicit Navigator(const Observer& observer) : observer_(observer) {}

  void Update() {
    summaries_ = observer_.Summarise(kMostRowsOfTopic);
    if (Position()) return;
    key_ = summaries_.empty() ? "" : summaries_.front().key;
    is_open_ = false;
  }

  void Press(Key key) {
    const std::optional<size_t> position = Position();
    if (key == Key::kOpen || key == Key::kBack) is_open_ = key == Key::kOpen;
    if (!position) return;
    const size_t step = key == Key::kUp || key == Key::kDown ? 1 : Terminal::size().rows / 2;
    if (key == Key::kUp || key == Key::kPageUp)
      key_ = summaries_[*position - std::min(*position, step)].key;
    if (key == Key::kDown || key == Key::kPageDown) {
      key_ = summaries_[std::min(*position + step, summaries_.size() - 1)].key;
    }
  }

  [[nodiscard]] Lines Draw(Size size) const {
    const Size body{size.columns, size.rows - std::min<size_t>(size.rows, 1)};
    const std::optional<size_t> position = Position();
    const bool is_only = !observer_.subject().empty() && summaries_.size() == 1;
    Lines lines = {screen::CutLine({{observer_.WhyNone()}}, size.columns)};
    std::string keys = "q: quit";
    std::string legend;
    if (position && (is_open_ || is_only)) {
      lines = screen::VmScreen(summaries_[*position], body, true);
      legend = LegendOf(summaries_[*position]);
      if (!is_only) keys += "  Esc: list";
    } else if (position) {
      lines = screen::ListScreen(summaries_, body, position);
      legend = AdviceFor(summaries_, observer_);
      keys += "  Enter: open";
    }
    lines.resize(body.rows);
    lines.push_back(screen::CutLine({{keys + "   " + legend, Style::kDim}}, size.columns));
    return lines;
  }

 private:
  [[nodiscard]] std::optional<size_t> Position() const {
    const auto found = std::ranges::find(summaries_, key_, &Summary::key);
    if (found == summaries_.end()) return std::nullopt;
    return static_cast<size_t>(found - summaries_.begin());
  }

  const Observer& observer_;
  std::vector<Summary> summaries_;
  std::string key_;
  bool is_open_ = false;
};

}  // namespace

void RunLive(Observer& observer, std::chrono::milliseconds interval) {
  const Terminal terminal;
  Navigator navigator(observer);
  navigator.Update();
  Clock::time_point next = Clock::now() + std::min(interval, kFirstInterval);
  for (Key key = Key::kOther; key != Key::kQuit;) {
    const bool is_due = Clock::now() >= next;
    if (is_due) {
      next = Clock::now() + interval;
      observer.Read();
      navigator.Update();
    }
    navigator.Press(key);
    if (is_due || key != Key::kNone) terminal.Draw(navigator.Draw(Terminal::size()));
    key = Terminal::AwaitKey(ceil<std::chrono::milliseconds>(next - Clock::now()));
  }
}

void WatchOnce(Observer& observer, std::optional<std::chrono::milliseconds> interval) {
  const Clock::time_point deadline = Clock::now() + kLongestWaitForPoll;
  if (std::ranges::all_of(observer.Summarise(1), &Summary::IsDead)) return;
  // A series that appears meanwhile gets a rate from the second half.
  for (int half = 0; half < 2; ++half) {
    std::this_thread::sleep_for(std::chrono::microseconds(interval.value_or(kDefaultInterval)) / 2);
    observer.Read();
  }
  while (!interval && observer.AwaitsPoll() && Clock::now() < deadline) {
    std::this_thread::sleep_for(kFirstInterval);
    observer.Read();
  }
}

std::string OneScreen(const Observer& observer, size_t columns) {
  const std::vector<Summary> summaries = observer.Summarise(kMostRowsOfTopic);
  if (summaries.empty()) return observer.WhyNone() + "\n";
  const Size size{columns, kLinesOfOneScreen - 2};
  const bool is_only = !observer.subject().empty() && summaries.size() == 1;
  const std::string text =
      screen::PlainText(is_only ? screen::VmScreen(summaries.front(), size, false)
                                : screen::ListScreen(summaries, size, std::nullopt));
  const std::string last = is_only ? LegendOf(summaries.front()) : AdviceFor(summaries, observer);
  return last.empty() ? text : text + "\n" + screen::Cut(last, columns) + "\n";
}

}  // namespace vmpulse::top
