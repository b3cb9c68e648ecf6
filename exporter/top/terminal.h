// The whole terminal, through ncurses.
#ifndef VMPULSE_TOP_TERMINAL_H_
#define VMPULSE_TOP_TERMINAL_H_

#include <chrono>
#include <optional>

#include "screen/lines.h"

namespace vmpulse::top {

enum class Key { kNone, kQuit, kUp, kDown, kPageUp, kPageDown, kOpen, kBack, kOther };

// Makes the C library know the widths of characters. Call it before any other thread starts.
void UseLocale();

// Returns the width of the terminal that standard output is, if it is one.
std::optional<size_t> OutputColumns();

// While it exists, it has the terminal's second screen. ncurses also gives that back when the
// process is suspended. A process may have one.
class Terminal {
 public:
  // Throws std::runtime_error if the type of the terminal is unknown.
  Terminal();
  ~Terminal();
  Terminal(const Terminal&) = delete;
  Terminal& operator=(const Terminal&) = delete;

  static screen::Size size();
  void Draw(const screen::Lines& lines) const;

  // Returns kNone after the timeout or sooner, kOther after a resize, and kQuit after a signal to
  // end.
  static Key AwaitKey(std::chrono::milliseconds timeout);

 private:
  bool has_colours_ = false;
  bool is_unicode_ = false;
};

}  // namespace vmpulse::top

#endif  // VMPULSE_TOP_TERMINAL_H_
