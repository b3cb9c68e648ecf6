#ifndef VMPULSE_TESTS_LIBRARY_PACKAGING_FIXTURE_H_
#define VMPULSE_TESTS_LIBRARY_PACKAGING_FIXTURE_H_

#include <gmock/gmock.h>

#include <filesystem>
#include <stdexcept>
#include <string>

#include "common/text.h"
#include "support/expectations.h"
#include "support/exporter.h"

namespace vmpulse::test {

// A user's folder, with the consumers' sources in it, and a prefix that is still empty.
class Packaging : public testing::Test {
 protected:
  Packaging() {
    for (const char* file :
         {"tests/library/packaging/loaded.c", "tests/library/packaging/loader.c",
          "tests/library/packaging/myvm.c", "tests/library/packaging/myvm.cc",
          "exporter/embed/examples/serve.c", "exporter/embed/examples/exposer.cc"}) {
      std::filesystem::copy(SourcePath(file), work_.path());
    }
  }

  // The prefix is moved afterwards, so nothing can depend on where it was installed.
  void Install() const {
    Shell("cmake --install '" + BuildPath("") + "' --prefix first && mv first prefix");
  }

  // Runs a script in the folder, with strict compiler flags and with the prefix on the search
  // paths. Returns the output, and throws if the script fails.
  std::string Shell(const std::string& script) const {
    const std::string strict = " -pedantic-errors -Wall -Wextra -Werror";
    const Result result = Execute(
        {"env", "--chdir", work_.path(), "CFLAGS=-std=c99" + strict, "CXXFLAGS=-std=c++17" + strict,
         "CMAKE_PREFIX_PATH=" + (work_ / "prefix"),
         "PKG_CONFIG_PATH=" + (work_ / "prefix/lib/pkgconfig"), "CCACHE_BASEDIR=" + work_.path(),
         "VMPULSE_DIR=" + (work_ / "segments"), "sh", "-ec", script});
    if (result.status != 0) throw std::runtime_error(script + "\n" + result.output + result.errors);
    return result.output;
  }

  // Runs myvm.c or myvm.cc, as built.
  void ExpectCounts(const std::string& program) const {
    const std::string file(Trim(Shell(program)));
    const Samples samples(Execute(Vmpulse({"dump", file})).output);
    EXPECT_EQ(samples.Text("vmpulse_monitor_enters_total", {{"path", "fast"}}), "42") << program;
    EXPECT_EQ(samples.Text("vmpulse_events_total", {{"event", "ran"}}), "0.5") << program;
    EXPECT_EQ(samples.Text("vmpulse_monitors_inflated"), "3") << program;
  }

  // The result leaves out the dynamic loader, which is part of libc.
  std::string Needed(const std::string& file) const {
    return Shell("readelf --dynamic " + file +
                 R"( | sed -n '/ld-linux/d; s/.*NEEDED.*\[\(.*\)\]/\1/p' | xargs)");
  }

  const Scratch work_;
};

}  // namespace vmpulse::test

#endif  // VMPULSE_TESTS_LIBRARY_PACKAGING_FIXTURE_H_
