#include "library/example/walker.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <iterator>
#include <set>
#include <sstream>

namespace vmpulse::test {
namespace {

using Words = std::vector<std::string>;
using Variables = std::map<std::string, int64_t>;

const std::map<std::string, std::function<int64_t(int64_t, int64_t)>> kArithmetic = {
    {"add", std::plus()}, {"sub", std::minus()}, {"mul", std::multiplies()}, {"less", std::less()}};
const std::set<std::string> kDiscarding = {"pop", "lock", "unlock", "sleep", "delete_handle"};

struct Function {
  size_t parameters;
  Words locals;
  std::map<std::string, size_t> labels;
  std::vector<Words> code;
};

struct Frame {
  int64_t Pop() {
    const int64_t value = stack.back();
    stack.pop_back();
    return value;
  }

  const Function& function;
  Variables locals;
  std::vector<int64_t> stack;
};

class Walker {
 public:
  explicit Walker(const std::string& text) {
    std::istringstream lines(text);
    Function* function = nullptr;
    for (std::string line; std::getline(lines, line);) {
      std::istringstream stream(line.substr(0, line.find('#')));
      const Words words{std::istream_iterator<std::string>(stream), {}};
      if (words.empty() || words[0] == ".class") continue;
      if (words[0] == ".function") {
        function = &(functions_[words[1]] = {words.size() - 2, {words.begin() + 2, words.end()}});
      } else if (words[0] == ".local" || words[0] == ".global") {
        Words& names = words[0] == ".local" ? function->locals : global_names_;
        names.insert(names.end(), words.begin() + 1, words.end());
      } else if (words[0].ends_with(':')) {
        function->labels[words[0]] = function->code.size();
      } else {
        function->code.push_back(words);
      }
    }
  }

  int64_t Call(const std::string& name, Frame& caller) {
    const Function& function = functions_.at(name);
    Frame frame{function};
    bool has_jumped = false;
    for (size_t i = function.parameters; i-- > 0;) frame.locals[function.locals[i]] = caller.Pop();

    std::string previous;
    for (size_t at = 0;;) {
      const Words& words = function.code.at(at++);
      const std::string& opcode = words[0];
      ++walk.opcodes[opcode];
      if (!previous.empty()) ++walk.pairs[fmt::format("{} {}", previous, opcode)];
      if (!previous.empty() && !has_jumped) ++walk.adjacent[fmt::format("{} {}", previous, opcode)];
      previous = opcode;
      if (opcode == "return") return frame.Pop();
      has_jumped = opcode == "jump" || (opcode == "jump_if" && frame.Pop() != 0);
      if (has_jumped) at = function.labels.at(words[1] + ":");
      Step(opcode, words.back(), frame);
    }
  }

  Walk walk;

 private:
  // An object is its position in objects_, and a handle the same as its object.
  void Step(const std::string& opcode, const std::string& operand, Frame& frame) {
    std::vector<int64_t>& stack = frame.stack;
    if (kDiscarding.contains(opcode)) frame.Pop();
    if (kArithmetic.contains(opcode)) {
      const int64_t right = frame.Pop();
      stack.back() = kArithmetic.at(opcode)(stack.back(), right);
    }
    if (opcode == "push") stack.push_back(std::stoll(operand));
    if (opcode == "dup") stack.push_back(stack.back());
    if (opcode.starts_with("load")) stack.push_back(Variable(opcode, operand, frame));
    if (opcode.starts_with("store")) Variable(opcode, operand, frame) = frame.Pop();
    if (opcode == "call") stack.push_back(Call(operand, frame));
    if (opcode == "spawn") Call(operand, frame);
    if (opcode == "new") {
      ++walk.objects[operand];
      stack.push_back(std::ssize(objects_));
      objects_.emplace_back();
    }
    if (opcode == "get") stack.push_back(Field(frame.Pop(), operand));
    if (opcode == "set") {
      const int64_t value = frame.Pop();
      Field(frame.Pop(), operand) = value;
    }
    if (opcode == "print") walk.output += std::to_string(frame.Pop()) + "\n";
    if (opcode == "say") walk.output += operand + "\n";
  }

  int64_t& Field(int64_t object, const std::string& name) {
    return objects_.at(static_cast<size_t>(object))[name];
  }

  int64_t& Variable(const std::string& opcode, const std::string& name, Frame& frame) {
    const bool global = opcode.ends_with("_global");
    const Words& names = global ? global_names_ : frame.function.locals;
    const auto slot = std::ranges::find(names, name) - names.begin();
    ++walk.variables[fmt::format("{} {} {}", opcode.substr(0, opcode.find('_')), global ? 1 : 0,
                                 slot < 7 ? std::to_string(slot) : "7+")];
    return (global ? globals_ : frame.locals)[name];
  }

  std::map<std::string, Function> functions_;
  Words global_names_;
  Variables globals_;
  std::vector<Variables> objects_{1};
};

}  // namespace

Walk WalkThrough(const std::string& text, const std::vector<int64_t>& arguments) {
  Walker walker(text);
  const Function none{};
  Frame command_line{none, {}, arguments};
  walker.Call("main", command_line);
  return walker.walk;
}

}  // namespace vmpulse::test
