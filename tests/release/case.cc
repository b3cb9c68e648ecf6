#include "release/case.h"

#include <gtest/gtest.h>
#include <re2/re2.h>
#include <sys/wait.h>

#include <cstdlib>
#include <map>
#include <stdexcept>
#include <utility>

#include "release/releases.h"
#include "support/connection.h"
#include "support/exporter.h"
#include "support/jvms/observed_jvm.h"
#include "support/samples.h"

namespace vmpulse::test {
namespace {

// Every script starts with this. A request that fails is not an error, since some cases expect it.
constexpr const char* kShellPrelude = R"sh(
cd "$FOLDER"
PATH=$BIN:$PROGRAMS/shared:$PATH
NO_JVMS="--path.perfdata empty --path.containers=false"
HERE="--path.segments segments --path.perfdata perfdata --path.containers=false"
PAIR="cert_file: $PKI/server.crt, key_file: $PKI/server.key"
request() { curl -q -sSig --noproxy '*' --max-time 30 "$@" || true; }
get() { url=http://$ADDRESS$1; shift; request "$url" "$@"; }
get_tls() { url=https://$ADDRESS$1; shift; request "$url" --cacert "$PKI/ca.crt" "$@"; }
inline() { printf '"%s"' "$(sed 's/$/\\\\n/' "$PKI/$1" | tr -d '\n')"; }
)sh";

bool IsListening(const std::string& address) {
  try {
    return static_cast<bool>(Connect(PortOf(address)));
  } catch (const std::runtime_error&) {
    return false;
  }
}

bool HasExited(const Child& child) {
  siginfo_t info{};
  waitid(P_PID, static_cast<id_t>(child.pid()), &info, WEXITED | WNOHANG | WNOWAIT);
  return info.si_pid != 0;
}

}  // namespace

ReleaseCase::ReleaseCase(std::string release, const Pki& pki)
    : release_(std::move(release)), address_(FreeAddress()) {
  static const std::string hash = Bcrypt("secret");
  variables_ = {"ADDRESS=" + address_,
                "AGENT=" + AgentPath(),
                "BIN=" + BuildPath("bin"),
                "FIXTURES=" + SourcePath("tests/fixtures"),
                "FOLDER=" + folder_.path(),
                "HASH=" + hash,
                "JAVA=" + DefaultJava(),
                "PKI=" + pki.path(),
                "PROGRAMS=" + BuildPath("tests/release/" + release_),
                "RELEASE=" + ReleasePath(release_),
                "VMPULSE_DIR=" + folder_ / "empty",
                "VMPULSE_LISTEN_ADDRESS=" + address_};
  RunCommand(R"(. "$RELEASE/setup.sh")");
}

void ReleaseCase::RunStep(std::string_view line) {
  std::string_view rest = line;
  const std::string_view verb = TakeUntil(rest, ' ');
  const std::string argument(rest);
  if (verb == "serve") {
    StartServer(argument);
  } else if (verb == "jvm") {
    StartJvm(argument);
  } else if (verb == "has" || verb == "lacks") {
    ASSERT_EQ(OutputMatches(argument), verb == "has") << output_;
  } else if (verb == "until") {
    ASSERT_TRUE(OutputMatches(argument) || Eventually([&] {
                  RunCommand(std::string(last_script_));
                  return testing::Test::HasFatalFailure() || OutputMatches(argument);
                }))
        << output_;
  } else if (verb == "has_samples") {
    ExpectSamples(argument);
  } else {
    RunCommand(std::string(line));
  }
}

Command ReleaseCase::Shell(const std::string& script) const {
  return Command{"env"} + variables_ + Command{"sh", "-ec", kShellPrelude + script, "sh"};
}

void ReleaseCase::RunCommand(const std::string& script) {
  const Result result = Execute(Shell("exec 2>&1; " + script));
  last_script_ = script;
  output_ = result.output;
  ASSERT_EQ(result.status, 0) << output_;
}

void ReleaseCase::StartServer(const std::string& command) {
  server_.emplace(Shell("exec " + command + " >log 2>&1"));
  Eventually([this] { return HasExited(*server_) || IsListening(address_); });
  ASSERT_TRUE(IsListening(address_)) << Contents(folder_ / "log");
}

void ReleaseCase::StartJvm(const std::string& command) {
  jvm_.emplace(Shell("exec " + command + R"( "$@" 2>log)"));
  variables_.push_back("PID=" + std::to_string(jvm_->pid()));
}

bool ReleaseCase::OutputMatches(const std::string& pattern) const {
  const RE2 regex("(?m)" + pattern);
  if (!regex.ok()) throw std::invalid_argument(regex.error());
  return RE2::PartialMatch(output_, regex);
}

void ReleaseCase::ExpectSamples(const std::string& file) const {
  const size_t body = output_.starts_with("HTTP/") ? output_.find("\r\n\r\n") + 4 : 0;
  const Samples scrape(output_.substr(body));
  std::map<std::pair<std::string, Labels>, std::string> values;
  for (Sample sample : scrape.all()) {
    // Every series of a VM has these two labels, and the file leaves them out.
    if (sample.labels.erase("vm") + sample.labels.erase("pid") == 2) {
      sample.labels.erase("container_id");
      values[{sample.name, sample.labels}] = sample.value;
    }
  }
  const std::vector<std::string> lines =
      NonEmptyLines(Contents(ReleasePath(release_ + "/" + file)));
  ASSERT_FALSE(lines.empty());
  for (const std::string& line : lines) {
    if (line.starts_with("# TYPE ")) {
      ASSERT_NE(output_.find('\n' + line + '\n'), std::string::npos) << line;
    } else {
      const Sample expected = ParseSample(line);
      ASSERT_EQ((values[{expected.name, expected.labels}]), expected.value) << line;
    }
  }
}

}  // namespace vmpulse::test
