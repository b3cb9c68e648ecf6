// Programs as people type them, and as they mistype them.
#include <vector>

#include "library/example/fixture.h"

namespace vmpulse::test {
namespace {

using testing::StartsWith;
using Cases = std::vector<std::pair<std::string, std::string>>;

TEST_F(ExampleVm, AcceptsAByteOrderMarkCrlfTabsAndNoLastNewline) {
  Counts({Written("\xef\xbb\xbf.function\tmain\r\n\r\n\tjump\ton # why\r\non: push -7#\r\n"
                  "\tprint \r\n\tpush 0\r\n\treturn")},
         "-7\n");
}

TEST_F(ExampleVm, AcceptsLinesThatEndInCrAlone) {
  Counts({Written(".function main # why\rpush 7\rprint\rpush 0\rreturn\r")}, "7\n");
}

TEST_F(ExampleVm, NamesTheLineAndCauseOfAnErrorInTheText) {
  const Cases cases = {
      {"\n# two\r\nfrob", ":4: unknown instruction 'frob'"},
      {"\x1b[2J\xff", ":2: unknown instruction '\\x1b[2J\\xff'"},
      {std::string(999, 'x'), ":2: unknown instruction '" + std::string(60, 'x') + "...'"},
      {".locals a", ":2: unknown directive '.locals'"},
      {".class", ":2: '.class' needs a name"},
      {"push", ":2: 'push' takes one operand"},
      {"add 1", ":2: 'add' takes no operand"},
      {"push 1.5", ":2: '1.5' is not a decimal integer of 32 bits"},
      {"push 2147483648", ":2: '2147483648' is not a decimal integer of 32 bits"},
      {"load a", ":2: unknown local 'a'"},
      {".local a\nload_global a", ":3: unknown global 'a'"},
      {"jump a\n.function f\na: push 0\nreturn", ":2: unknown label 'a'"},
      {"call f", ":2: unknown function 'f'"},
      {"new A", ":2: unknown class 'A'"},
      {".class A x\nget A.y", ":3: unknown field 'y'"},
      {".class A x\nget x", ":3: expected CLASS.FIELD, not 'x'"},
      {"a:\na:", ":3: label 'a' is declared twice"},
      {".function main", ":2: function 'main' is declared twice"},
      {"", ":1: the function ends without 'return'"},
      {"push 1", ":2: the function ends without 'return'"},
      {"jump end\nend:", ":2: the function ends without 'return'"},
      {"push 1\nadd", ":3: the stack has 1 of the 2 values that 'add' takes"},
      {"call f\n.function f a", ":2: the stack has 0 of the 1 values that 'call' takes"},
      {"a: push 1\njump a", ":2: paths meet here with 0 and 1 values on the stack"}};
  for (const auto& [body, message] : cases) {
    ExpectRefused({Written(".function main\n" + body)}, message);
  }
}

TEST_F(ExampleVm, SaysWhyAFileIsNotAProgram) {
  ExpectRefused({files_ / "missing"}, ": No such file or directory");
  ExpectRefused({files_.path()}, ": Is a directory");
  ExpectRefused({Written("")}, ": there is no function 'main'");
  ExpectRefused({Written("push 1")}, ":1: 'push' is outside any .function");
  ExpectRefused({Written({"\xff\xfe.\0f\0", 6})}, ": this is not UTF-8 text");
  ExpectRefused({Written(std::string((1 << 20) + 1, ' '))}, ": a program may have at most 1 MiB");

  std::string globals = ".global";
  for (int i = 0; i <= 10000; ++i) globals += " g" + std::to_string(i);
  ExpectRefused({Written(globals)}, ":1: more than 10000 global names");
}

TEST_F(ExampleVm, ChecksItsCommandLine) {
  ExpectRefused({Shipped("fib")}, ":3: the command line gives 0 integers, and main takes 1");
  ExpectRefused({Shipped("fib"), "ten"}, ":3: 'ten' is not a decimal integer of 32 bits");
  EXPECT_EQ(Execute(Dormant()).status, 2);
  EXPECT_THAT(Execute(Dormant() + Command{"--help"}).output, StartsWith("usage: "));
}

TEST_F(ExampleVm, NamesTheLineAndCauseOfAnErrorWhileRunning) {
  const Cases cases = {
      {"new A\nprint", ":3: expected an integer, not an object"},
      {"push 0\nlock", ":3: expected an object, not an integer"},
      {"new A\nget B.x", ":3: the object is of another class"},
      {"new A\nunlock", ":3: this thread does not hold the lock"},
      {"new A\ndup\ndup\nlock\nunlock\nunlock", ":7: this thread does not hold the lock"},
      {"push -1\nresolve", ":3: this is not a live handle"},
      {"new A\nnew_handle a.so\ndup\ndelete_handle\ndelete_handle",
       ":6: this is not a live handle"},
      {"call main", ":2: stack overflow"},
      {".local a b c d e f g h\ncall main", ":3: stack overflow"},
      {"a: spawn f\njump a\n.function f", ":2: more than 256 threads are not yet joined"},
      {".global list\na: new B\ndup\nload_global list\nset B.x\nstore_global list\njump a",
       ":3: out of memory: more than 64 MiB is live"}};
  for (const auto& [body, message] : cases) {
    ExpectRefused({Written(".function main\n" + body + "\npush 0\nreturn\n.class A\n.class B x")},
                  message);
  }
}

}  // namespace
}  // namespace vmpulse::test
