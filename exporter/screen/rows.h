// Draws the rows of a summary's sections.
#ifndef VMPULSE_SCREEN_ROWS_H_
#define VMPULSE_SCREEN_ROWS_H_

#include <span>
#include <vector>

#include "screen/lines.h"
#include "summary/summary.h"

namespace vmpulse::screen {

// Returns one line for the row. Only a section's first row has its title.
Line RowLine(const summary::Section& section, size_t row, size_t trend_width, size_t width);

// Shares at most `room` lines among the sections. Each gets one before any gets two.
Lines SectionLines(std::span<const summary::Section> sections, Size room);

}  // namespace vmpulse::screen

#endif  // VMPULSE_SCREEN_ROWS_H_
