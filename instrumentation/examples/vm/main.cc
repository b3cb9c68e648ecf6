// A small VM that ships with vmpulse dormant. docs/vm-authors/example-vm.md is its manual.
#include <csignal>
#include <cstdio>
#include <string>
#include <vector>

#include "assembler.h"
#include "statistics.h"
#include "vm.h"

namespace example {
namespace {

constexpr const char* kUsage = R"(usage: vmpulse-example-vm PROGRAM [INTEGER...]

Runs the program's function main, with the integers as its arguments.
With VMPULSE_ENABLE=1 in the environment, it counts what the program does.
)";

void Run(const std::string& path, std::span<const std::string> words) {
  const Program program = Assemble(path);
  const Function& main = program.functions[program.main];
  if (words.size() != main.parameters) {
    throw ProgramError{main.line, "the command line gives " + std::to_string(words.size()) +
                                      " integers, and main takes " +
                                      std::to_string(main.parameters)};
  }
  std::vector<Value> arguments;
  for (const std::string& word : words) arguments.emplace_back(ParseInteger(word, main.line));

  StartCountingIfEnabled(program);
  // A request to stop is a clean exit, not a crash.
  for (const int number : {SIGINT, SIGTERM}) {
    std::signal(number, [](int received) { Exit(128 + received); });
  }
  Vm vm(program);
  Thread(vm, main, arguments).Run();
}

}  // namespace
}  // namespace example

int main(int argc, char** argv) {
  const std::vector<std::string> words(argv + 1, argv + argc);
  if (words.empty() || words[0].starts_with('-')) {
    const bool asked = !words.empty() && (words[0] == "--help" || words[0] == "-h");
    std::fputs(example::kUsage, asked ? stdout : stderr);
    return asked ? 0 : 2;
  }
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  try {
    example::Run(words[0], std::span(words).subspan(1));
  } catch (const example::ProgramError& error) {
    const std::string line = error.line != 0 ? ":" + std::to_string(error.line) : "";
    std::fprintf(stderr, "%s%s: %s\n", words[0].c_str(), line.c_str(), error.cause.c_str());
    return 1;
  }
  return 0;
}
