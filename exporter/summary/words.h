// The pieces of text that the terminal and the page both show.
#ifndef VMPULSE_SUMMARY_WORDS_H_
#define VMPULSE_SUMMARY_WORDS_H_

#include <string>

#include "summary/summary.h"

namespace vmpulse::summary {

// What a row is about. The texts are printable, and only the first is always there.
struct RowText {
  std::string subject;  // The application's own method, if that is known.
  std::string site;     // The method that it called, in a library.
  std::string detail;   // Such as the class of the lock or the exception.

  [[nodiscard]] std::string Joined() const;
};
RowText TextOf(const Row& row);

// An estimate starts with "~". A row without a value is "new".
std::string ValueText(const Section& section, const Row& row);
// Returns the row's growth or share, or an empty string.
std::string TrendText(const Section& section, const Row& row);
// The second has the limit too, as in "180 MiB of 256 MiB".
std::string NumberText(const Figure& figure);
std::string ValueText(const Figure& figure);

// Returns "name (pid 7)", and "up 2h 13m".
std::string TitleOf(const Summary& summary);
std::string StateText(const Summary& summary);

// Says what time the numbers cover, and what "~" means if any has it.
std::string LegendOf(const Summary& summary);

}  // namespace vmpulse::summary

#endif  // VMPULSE_SUMMARY_WORDS_H_
