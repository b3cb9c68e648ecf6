#include "top/terminal.h"

#include <langinfo.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <unistd.h>
#include <utf8.h>

#include <algorithm>
#include <clocale>
#include <csignal>
#include <cstdlib>
#include <stdexcept>
#include <string>

// Its macros would rename methods of the standard library.
#define NCURSES_NOMACROS
#include <curses.h>

namespace vmpulse::top {
namespace {

using screen::Style;

// NOLINTNEXTLINE(cppcoreguidelines-avoid-non-const-global-variables): a signal handler sets it.
volatile std::sig_atomic_t is_asked_to_end = 0;

enum ColourPair : int16_t { kCyan = 1, kYellow, kRed };

attr_t AttributesOf(Style style, bool has_colours) {
  const auto colour = [has_colours](ColourPair pair) -> attr_t {
    return has_colours ? static_cast<attr_t>(COLOR_PAIR(pair)) : 0;
  };
  switch (style) {
    case Style::kDim:
      return A_DIM;
    case Style::kHeading:
      return A_BOLD;
    case Style::kChart:
      return colour(kCyan);
    case Style::kNotable:
      return A_BOLD | colour(kYellow);
    case Style::kAlarm:
      return A_BOLD | colour(kRed);
    case Style::kSelected:
      return A_REVERSE;
    default:
      return A_NORMAL;
  }
}

// Keeps the width of the text.
std::string AsAscii(const std::string& text) {
  constexpr std::u32string_view kKnown = U"▁▂▃▄▅▆▇█→…";
  constexpr std::string_view kReplacements = "_.-:=+*#>~";
  std::string ascii;
  for (const char32_t code : utf8::utf8to32(text)) {
    const size_t known = kKnown.find(code);
    if (code < 0x80) {
      ascii += static_cast<char>(code);
    } else {
      ascii += known < kKnown.size() ? kReplacements[known] : '?';
    }
  }
  return ascii;
}

// It happens when a connection is lost, and then ncurses would report no key at once, without end.
bool HasInputEnded() {
  pollfd input{.fd = STDIN_FILENO, .events = POLLIN};
  return poll(&input, 1, 0) > 0 && (input.revents & (POLLHUP | POLLERR | POLLNVAL)) != 0;
}

}  // namespace

// A container usually has no locale, although the terminal that shows it has UTF-8.
void UseLocale() {
  const auto is_set = [](const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr && *value != '\0';
  };
  const bool is_chosen = is_set("LC_ALL") || is_set("LC_CTYPE") || is_set("LANG");
  if (!is_chosen || std::setlocale(LC_CTYPE, "") == nullptr) std::setlocale(LC_CTYPE, "C.UTF-8");
}

std::optional<size_t> OutputColumns() {
  winsize size{};
  if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) != 0 || size.ws_col == 0) return std::nullopt;
  return size.ws_col;
}

Terminal::Terminal() : is_unicode_(std::string_view(nl_langinfo(CODESET)) == "UTF-8") {
  struct sigaction action{};
  action.sa_handler = [](int) { is_asked_to_end = 1; };
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT}) sigaction(signal, &action, nullptr);
  // Many terminals have a description of their own, which a server or an image lacks.
  if (newterm(nullptr, stdout, stdin) == nullptr && newterm("xterm", stdout, stdin) == nullptr) {
    throw std::runtime_error("this machine has no description of the terminal. Use --once.");
  }
  cbreak();
  noecho();
  keypad(stdscr, true);
  curs_set(0);
  set_escdelay(50);
  const char* no_colour = std::getenv("NO_COLOR");
  has_colours_ = (no_colour == nullptr || *no_colour == '\0') && has_colors();
  if (!has_colours_) return;
  start_color();
  use_default_colors();
  init_pair(kCyan, COLOR_CYAN, -1);
  init_pair(kYellow, COLOR_YELLOW, -1);
  init_pair(kRed, COLOR_RED, -1);
}

Terminal::~Terminal() { endwin(); }

screen::Size Terminal::size() { return {static_cast<size_t>(COLS), static_cast<size_t>(LINES)}; }

void Terminal::Draw(const screen::Lines& lines) const {
  werase(stdscr);
  for (int row = 0; const screen::Line& line : lines) {
    wmove(stdscr, row++, 0);
    for (const auto& [text, style] : line) {
      wattrset(stdscr, static_cast<int>(AttributesOf(style, has_colours_)));
      waddstr(stdscr, (is_unicode_ ? text : AsAscii(text)).c_str());
    }
  }
  wrefresh(stdscr);
}

// Another thread may get the signal, so the wait is cut into short ones.
Key Terminal::AwaitKey(std::chrono::milliseconds timeout) {
  constexpr std::chrono::milliseconds kLongestWait(250);
  wtimeout(stdscr, static_cast<int>(std::clamp(timeout, {}, kLongestWait).count()));
  const int key = wgetch(stdscr);
  if (is_asked_to_end != 0 || key == 'q' || key == 'Q' || HasInputEnded()) return Key::kQuit;
  if (key == ERR) return Key::kNone;
  if (key == KEY_UP || key == 'k') return Key::kUp;
  if (key == KEY_DOWN || key == 'j') return Key::kDown;
  if (key == KEY_PPAGE) return Key::kPageUp;
  if (key == KEY_NPAGE) return Key::kPageDown;
  if (key == '\n' || key == KEY_ENTER || key == KEY_RIGHT) return Key::kOpen;
  return key == '\x1b' || key == KEY_LEFT || key == KEY_BACKSPACE ? Key::kBack : Key::kOther;
}

}  // namespace vmpulse::top
