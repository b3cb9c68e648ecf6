// The oracle for the example VM. It steps through a program's text and counts what it executes, and
// shares no code with the VM. It runs a spawned thread at once, and has no locks and no collector.
#ifndef VMPULSE_TESTS_LIBRARY_EXAMPLE_WALKER_H_
#define VMPULSE_TESTS_LIBRARY_EXAMPLE_WALKER_H_

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace vmpulse::test {

// Counts, keyed by label values with a space between them.
using CountsByLabels = std::map<std::string, uint64_t>;

struct Walk {
  std::string output;
  CountsByLabels opcodes;
  CountsByLabels pairs;      // "FIRST SECOND"
  CountsByLabels adjacent;   // the same, without those across a taken branch
  CountsByLabels variables;  // "OP DEPTH SLOT"
  CountsByLabels objects;    // by class
};

// The text must be a correct program, with each label on a line of its own.
Walk WalkThrough(const std::string& text, const std::vector<int64_t>& arguments);

}  // namespace vmpulse::test

#endif  // VMPULSE_TESTS_LIBRARY_EXAMPLE_WALKER_H_
