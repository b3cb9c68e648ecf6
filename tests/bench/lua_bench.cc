// What counting adds to the real Lua interpreter, in machine instructions. It builds Lua's source,
// from the cache, once for each way of counting.
#include <fmt/format.h>

#include <filesystem>
#include <map>
#include <stdexcept>
#include <string>
#include <vector>

#include "bench/instructions.h"
#include "support/paths.h"
#include "support/segments/render.h"

namespace vmpulse::test {
namespace {

constexpr double kAwakeTarget = 1.3;
constexpr double kDormantTarget = 1.02;

// The macros that the loop is compiled with. They are called at its start, before each instruction,
// after a taken branch, and with the previous opcode when the frame changes.
struct Hooks {
  std::string enter;
  std::string count;
  std::string jumped;
  std::string frame;

  [[nodiscard]] std::string Loop(const std::string& name) const {
    return fmt::format(
        "#define luaV_execute {}\n#define ENTER() {}\n#define COUNT(op) {}\n#define JUMPED() {}\n"
        "#define FRAME(op) {}\n#include \"loop.h\"\n"
        "#undef luaV_execute\n#undef ENTER\n#undef COUNT\n#undef JUMPED\n#undef FRAME\n",
        name, enter, count, jumped, frame);
  }
};

constexpr const char* kDeclarations = R"(
#include <vmpulse/tables.h>
#include <lopnames.h>
extern vmpulse_opcodes* opcodes;
void run_plain(lua_State* L, CallInfo* ci);
void run_counting(lua_State* L, CallInfo* ci);
)";

constexpr const char* kSetUp = R"(
vmpulse_opcodes* opcodes;
uint64_t own_opcodes[NUM_OPCODES], own_pairs[NUM_OPCODES + 1][NUM_OPCODES];
__attribute__((constructor)) static void start_counting(void) {
  if (vmpulse_init_if_enabled("lua") == 0) opcodes = vmpulse_opcode_jump_table(opnames, NUM_OPCODES);
}
)";

// What takes the place of Lua's loop, in its file and in a second copy of that file.
struct Variant {
  std::string first;
  std::string second;
};

// The guide's recipe for the lowest cost.
Variant Twice(const Hooks& counting) {
  return {Hooks().Loop("run_plain") +
              "void luaV_execute(lua_State* L, CallInfo* ci) {\n"
              "  if (opcodes) run_counting(L, ci); else run_plain(L, ci);\n}\n",
          counting.Loop("run_counting")};
}

std::map<std::string, Variant> Variants() {
  const Hooks own_opcodes{.count = "++own_opcodes[op]"};
  const Hooks own_pairs{.enter = "size_t previous",
                        .count = "++own_pairs[previous][op], previous = op",
                        .frame = "previous = op == VMPULSE_NO_OPCODE ? NUM_OPCODES : op"};
  // `volatile` keeps the pointer on the stack, since Lua has no register to spare for it.
  const Hooks array{.enter =
                        "uint64_t* volatile array = vmpulse_unchecked_array(opcodes); if (!array) "
                        "return run_plain(L, ci)",
                    .count = "++array[op]"};
  const Hooks unchecked{
      "vmpulse_opcode_cursor cursor; "
      "if (!vmpulse_unchecked_cursor_get(&cursor, opcodes)) return run_plain(L, ci)",
      "vmpulse_unchecked_count(&cursor, op)", "vmpulse_unchecked_jump(&cursor)",
      "vmpulse_set_previous_opcode(&cursor, op)"};
  const Hooks cursor{"vmpulse_opcode_cursor cursor = vmpulse_opcode_cursor_get(opcodes)",
                     "vmpulse_count_opcode(&cursor, op)", "vmpulse_count_jump(&cursor)",
                     "vmpulse_set_previous_opcode(&cursor, op)"};
  return {{"bare", {Hooks().Loop("luaV_execute")}},
          {"own_opcodes", {own_opcodes.Loop("luaV_execute")}},
          {"own_pairs", {own_pairs.Loop("luaV_execute")}},
          {"array", Twice(array)},
          {"unchecked", Twice(unchecked)},
          {"cursor", {cursor.Loop("luaV_execute")}}};
}

void InsertAfter(std::string& source, const std::string& pattern, const std::string& text) {
  if (RE2::GlobalReplace(&source, pattern, "\\0" + text) == 0) {
    throw std::runtime_error("this release of Lua has no " + pattern);
  }
}

class Lua {
 public:
  Lua() {
    std::filesystem::copy(CachePath("lua/src"), folder_.path());
    std::string source = Contents(folder_ / "lvm.c");
    InsertAfter(source, R"(\n  i = \*\(pc\+\+\);)", " COUNT(GET_OPCODE(i));");
    InsertAfter(source, R"(pc \+= GETARG_sJ\(i\) \+ e;|pc [-+]= GETARG_Bx\(i\)( \+ 1)?;)",
                " JUMPED();");
    InsertAfter(source, R"(#include "ljumptab.h"\n#endif\n)", "ENTER();\n");
    InsertAfter(source, R"(\n startfunc:)", " FRAME(VMPULSE_NO_OPCODE);");
    // Two of the branches are statements by themselves, under an `if`.
    RE2::GlobalReplace(&source, R"((pc [-+]= GETARG_Bx\(i\)( \+ 1)?; JUMPED\(\);))", "{ \\1 }");
    RE2::GlobalReplace(&source, "goto returning;", "{ FRAME(OP_CALL); \\0 }");
    const size_t loop = source.find("void luaV_execute");
    folder_.Write("loop.h", source.substr(loop));
    std::filesystem::remove(folder_ / "lvm.c");
    std::filesystem::remove(folder_ / "luac.c");
    // Debian's own build makes this header, for the path of modules.
    folder_.Write("lua5.4-deb-multiarch.h", "#define DEB_HOST_MULTIARCH \"\"\n");
    Compile("-c *.c && ar rc lua.a *.o");
    const std::string rest = source.substr(0, loop) + kDeclarations;
    for (const auto& [name, variant] : Variants()) {
      folder_.Write("first.c", rest + kSetUp + variant.first);
      folder_.Write("second.c", variant.second.empty() ? "" : rest + variant.second);
      Compile("-c second.c && objcopy --keep-global-symbol=run_counting second.o");
      Compile(fmt::format("first.c second.o lua.a '{}' -lm -o {}", BuildPath("lib/libvmpulse.a"),
                          name));
    }
  }

  // `segments` is empty for a dormant VM.
  [[nodiscard]] double Instructions(const std::string& variant, const std::string& script,
                                    const std::string& segments) const {
    return InstructionsOf(
        {"VMPULSE_DIR=" + segments, segments.empty() ? "VMPULSE_ENABLE=0" : "VMPULSE_ENABLE=1"},
        {folder_ / variant, script});
  }

 private:
  // With a fixed seed for its hashes, Lua does the same work in every run.
  void Compile(const std::string& arguments) const {
    OutputOf({"env", "--chdir", folder_.path(), "sh", "-ec",
              fmt::format(
                  "gcc -O2 -I. -DLUA_USE_POSIX '-Dluai_makeseed(L)=0' -DVMPULSE_STATIC '-I{}' {}",
                  SourcePath("instrumentation/include"), arguments)});
  }

  Scratch folder_;
};

void Measure(const Lua& lua, const std::string& script) {
  const double bare = lua.Instructions("bare", script, "");
  const auto dormant = [&](const char* variant) {
    return lua.Instructions(variant, script, "") / bare;
  };
  std::map<std::string, Samples> counts;
  const auto awake = [&](const char* variant) {
    const Scratch segments;
    const double ratio = lua.Instructions(variant, script, segments.path()) / bare;
    counts.emplace(variant, Samples(RenderFiles(segments.Files())));
    return ratio;
  };
  const auto print = [](const char* what, double own, double ours) {
    const double times = (ours - 1) / (own - 1);
    fmt::print(
        "  {}: {:.3f}x, and {:.3f}x with an array of its own, which is {:.2f} times as much; "
        "target {}: {}\n",
        what, ours, own, times, kAwakeTarget, times <= kAwakeTarget ? "met" : "MISSED");
  };

  fmt::print("{}: {:.0f} million instructions\n", std::filesystem::path(script).filename().string(),
             bare / 1e6);
  const double idle = dormant("unchecked");
  fmt::print("  dormant, with two loops: {:.3f}x; target {}x: {}\n", idle, kDormantTarget,
             idle <= kDormantTarget ? "met" : "MISSED");
  print("opcodes, unchecked", dormant("own_opcodes"), awake("array"));
  print("pairs and jumps, unchecked", dormant("own_pairs"), awake("unchecked"));
  fmt::print("  pairs and jumps, with a cursor in one loop: {:.3f}x, and {:.3f}x dormant\n",
             awake("cursor"), dormant("cursor"));

  const auto agree = [&counts](const char* variant, const char* family) {
    const double total = counts.at("cursor").Sum(family);
    return total > 0 && counts.at(variant).Sum(family) == total;
  };
  if (!agree("array", "vmpulse_opcode_executions_total") ||
      !agree("unchecked", "vmpulse_opcode_pairs_total") ||
      !agree("unchecked", "vmpulse_opcode_adjacent_pairs_total")) {
    throw std::runtime_error("the ways of counting disagree");
  }
}

}  // namespace
}  // namespace vmpulse::test

int main() {
  const vmpulse::test::Lua lua;
  for (const std::string name : {"calls", "loops", "callbacks", "objects"}) {
    Measure(lua, vmpulse::test::SourcePath("tests/bench/lua/" + name + ".lua"));
  }
}
