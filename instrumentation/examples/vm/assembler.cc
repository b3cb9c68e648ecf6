#include "assembler.h"

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <cstring>
#include <fstream>
#include <iomanip>
#include <iterator>
#include <map>
#include <span>
#include <sstream>

#include "verifier.h"

namespace example {
namespace {

constexpr size_t kMaxFileBytes = 1 << 20;
constexpr size_t kMaxNames = 10000;  // of one kind, in one scope
constexpr size_t kMaxQuotedBytes = 60;
constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";

struct Line {
  uint32_t number;
  std::vector<std::string> words;
};

// Quotes a word so that it is safe to show in a terminal.
std::string Quote(const std::string& word) {
  std::ostringstream text;
  for (const char c : word.substr(0, kMaxQuotedBytes)) {
    if (c >= ' ' && c <= '~') {
      text << c;
    } else {
      text << "\\x" << std::hex << std::setw(2) << std::setfill('0') << (c & 0xff);
    }
  }
  return "'" + text.str() + (word.size() > kMaxQuotedBytes ? "...'" : "'");
}

std::vector<Line> ReadLines(const std::string& path) {
  std::string text(kMaxFileBytes + 1, '\0');
  std::ifstream file(path);
  file.read(text.data(), std::ssize(text));
  if (!file.is_open() || file.bad()) throw ProgramError{0, std::strerror(errno)};
  if (!file.eof()) throw ProgramError{0, "a program may have at most 1 MiB"};
  text.resize(static_cast<size_t>(file.gcount()));
  if (text.starts_with(kByteOrderMark)) text.erase(0, kByteOrderMark.size());
  if (text.find('\0') != std::string::npos) throw ProgramError{0, "this is not UTF-8 text"};
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '\r' && text[i + 1] != '\n') text[i] = '\n';
  }

  std::vector<Line> lines;
  std::istringstream stream(text);
  uint32_t number = 0;
  for (std::string line; std::getline(stream, line);) {
    std::istringstream words(line.substr(0, line.find('#')));
    lines.push_back({++number, {std::istream_iterator<std::string>(words), {}}});
  }
  return lines;
}

// The names of one kind in one scope, each with a number.
class Names {
 public:
  explicit Names(const char* kind) : kind_(kind) {}

  void Declare(const std::string& name, size_t number, const Line& line) {
    if (size() == kMaxNames) throw ProgramError{line.number, "more than 10000 " + kind_ + " names"};
    if (!numbers_.emplace(name, number).second) {
      throw ProgramError{line.number, kind_ + " " + Quote(name) + " is declared twice"};
    }
  }

  // Numbers them in order.
  void Declare(std::span<const std::string> names, const Line& line) {
    for (const std::string& name : names) Declare(name, size(), line);
  }

  [[nodiscard]] size_t Find(const std::string& name, uint32_t line) const {
    if (!Has(name)) throw ProgramError{line, "unknown " + kind_ + " " + Quote(name)};
    return numbers_.at(name);
  }

  [[nodiscard]] bool Has(const std::string& name) const { return numbers_.contains(name); }
  [[nodiscard]] size_t size() const { return numbers_.size(); }

 private:
  std::string kind_;
  std::map<std::string, size_t> numbers_;
};

// A function, as the first pass leaves it.
struct Body {
  Names locals{"local"};
  Names labels{"label"};
  std::vector<Line> instructions;
};

// Reads all declarations before it encodes any instruction, so that their order does not matter.
class Assembler {
 public:
  Program Run(const std::string& path) {
    program_.path = path;
    for (Line& line : ReadLines(path)) Declare(std::move(line));
    for (size_t i = 0; i < bodies_.size(); ++i) {
      Function& function = program_.functions[i];
      function.locals = bodies_[i].locals.size();
      for (const Line& line : bodies_[i].instructions) {
        function.code.push_back(Encode(line, bodies_[i], function.code.size()));
      }
      function.frame_size = function.locals + Verify(function, program_);
    }
    program_.globals = globals_.size();
    if (!functions_.Has("main")) throw ProgramError{0, "there is no function 'main'"};
    program_.main = functions_.Find("main", 0);
    return std::move(program_);
  }

 private:
  void Declare(Line line) {
    while (!line.words.empty() && line.words[0].ends_with(':')) {
      Body& body = CurrentBody(line);
      line.words[0].pop_back();
      body.labels.Declare(line.words[0], body.instructions.size(), line);
      line.words.erase(line.words.begin());
    }
    if (line.words.empty()) return;
    if (line.words[0].starts_with('.')) return DeclareNames(line);
    Body& body = CurrentBody(line);
    body.instructions.push_back(std::move(line));
  }

  void DeclareNames(const Line& line) {
    const std::string& directive = line.words[0];
    const auto names = std::span(line.words).subspan(1);
    if (names.empty()) throw ProgramError{line.number, Quote(directive) + " needs a name"};
    if (directive == ".global") {
      globals_.Declare(names, line);
    } else if (directive == ".local") {
      CurrentBody(line).locals.Declare(names, line);
    } else if (directive == ".function") {
      functions_.Declare(names.first(1), line);
      bodies_.emplace_back().locals.Declare(names.subspan(1), line);
      program_.functions.push_back({.line = line.number, .parameters = names.size() - 1});
    } else if (directive == ".class") {
      classes_.Declare(names.first(1), line);
      fields_.emplace_back("field").Declare(names.subspan(1), line);
      program_.classes.push_back({names[0], static_cast<uint32_t>(names.size() - 1)});
    } else {
      throw ProgramError{line.number, "unknown directive " + Quote(directive)};
    }
  }

  Body& CurrentBody(const Line& line) {
    if (bodies_.empty()) {
      throw ProgramError{line.number, Quote(line.words[0]) + " is outside any .function"};
    }
    return bodies_.back();
  }

  Instruction Encode(const Line& line, const Body& body, size_t position) {
    const std::string& mnemonic = line.words[0];
    const auto* found = std::ranges::find(kMnemonics, std::string_view(mnemonic));
    if (found == kMnemonics.end()) {
      throw ProgramError{line.number, "unknown instruction " + Quote(mnemonic)};
    }
    Instruction instruction{static_cast<Opcode>(found - kMnemonics.begin()), line.number};
    const Operand operand = kSignatures[instruction.opcode].operand;
    const bool bare = operand == Operand::kNone;
    if (line.words.size() != (bare ? 1 : 2)) {
      throw ProgramError{line.number,
                         Quote(mnemonic) + (bare ? " takes no operand" : " takes one operand")};
    }

    const std::string& word = line.words.back();
    const auto index = [&](const Names& names, const std::string& name) {
      return static_cast<uint16_t>(names.Find(name, line.number));
    };
    switch (operand) {
      case Operand::kNone:
        break;
      case Operand::kInteger:
        instruction.integer = ParseInteger(word, line.number);
        break;
      case Operand::kLabel:
        instruction.integer = static_cast<int32_t>(body.labels.Find(word, line.number) - position);
        break;
      case Operand::kLocal:
        instruction.index = index(body.locals, word);
        break;
      case Operand::kGlobal:
        instruction.index = index(globals_, word);
        break;
      case Operand::kFunction:
        instruction.index = index(functions_, word);
        break;
      case Operand::kClass:
        instruction.index = index(classes_, word);
        break;
      case Operand::kField: {
        const size_t dot = word.rfind('.');
        if (dot == std::string::npos) {
          throw ProgramError{line.number, "expected CLASS.FIELD, not " + Quote(word)};
        }
        instruction.index = index(classes_, word.substr(0, dot));
        instruction.field = index(fields_[instruction.index], word.substr(dot + 1));
        break;
      }
      case Operand::kWord:
        if (!words_.Has(word)) {
          words_.Declare(word, words_.size(), line);
          program_.words.push_back(word);
        }
        instruction.index = index(words_, word);
        break;
    }
    return instruction;
  }

  Program program_;
  Names functions_{"function"};
  Names globals_{"global"};
  Names classes_{"class"};
  Names words_{"word"};
  std::vector<Names> fields_;  // by class
  std::vector<Body> bodies_;   // by function
};

}  // namespace

Program Assemble(const std::string& path) { return Assembler().Run(path); }

int32_t ParseInteger(const std::string& word, uint32_t line) {
  int32_t value = 0;
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
  if (error != std::errc() || end != word.data() + word.size()) {
    throw ProgramError{line, Quote(word) + " is not a decimal integer of 32 bits"};
  }
  return value;
}

}  // namespace example
