// Counts the machine instructions of a command with Valgrind, which gives the same number each
// time.
#ifndef VMPULSE_TESTS_BENCH_INSTRUCTIONS_H_
#define VMPULSE_TESTS_BENCH_INSTRUCTIONS_H_

#include <re2/re2.h>

#include <stdexcept>
#include <string>

#include "support/child.h"
#include "support/scratch.h"

namespace vmpulse::test {

// `variables` are assignments for the command's environment.
inline double InstructionsOf(const Command& variables, const Command& command) {
  const Scratch folder;
  OutputOf(Command{"env"} + variables +
           Command{"valgrind", "--tool=cachegrind", "--cache-sim=no",
                   "--cachegrind-out-file=" + (folder / "counts")} +
           command);
  double count = 0;
  if (!RE2::PartialMatch(Contents(folder / "counts"), R"(summary: (\d+))", &count)) {
    throw std::runtime_error("Valgrind gave no count");
  }
  return count;
}

}  // namespace vmpulse::test

#endif  // VMPULSE_TESTS_BENCH_INSTRUCTIONS_H_
