#include "cli/deadline.h"

#include <fmt/format.h>
#include <unistd.h>

#include <csignal>

#include "common/files.h"

namespace vmpulse::cli {
namespace {

std::string line_at_deadline;

}  // namespace

Deadline::Deadline(std::chrono::seconds time, const std::string& error) {
  line_at_deadline = fmt::format("vmpulse: {}\n", error);
  std::signal(SIGALRM, [](int) {
    WriteTo(STDERR_FILENO, line_at_deadline);
    _exit(1);
  });
  alarm(static_cast<unsigned>(time.count()));
}

Deadline::~Deadline() { alarm(0); }

}  // namespace vmpulse::cli
