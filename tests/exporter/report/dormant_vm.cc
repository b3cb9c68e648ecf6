// A dormant VM, which counts only if it is enabled. It carries out its arguments from left to
// right.
#include <sys/wait.h>
#include <unistd.h>
#include <vmpulse/catalog.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <string>
#include <string_view>
#include <vmpulse/vmpulse.hpp>

namespace {

void Obey(std::string_view order, const char* argument) {
  if (order == "enter") {
    vmpulse_add(vmpulse_monitor_enters_total(VMPULSE_ENTER_FAST), strtoull(argument, nullptr, 10));
  } else if (order == "throw") {
    vmpulse_add(vmpulse_exceptions_thrown_total(argument), 1);
  } else if (order == "pause") {
    const double seconds = strtod(argument, nullptr);
    vmpulse_histogram_observe(vmpulse_gc_pause_duration_seconds(), seconds);
    vmpulse_add_fractional(vmpulse_gc_pause_seconds_total(VMPULSE_PAUSE_MINOR), seconds);
    vmpulse_maximum_observe(vmpulse_gc_max_pause_seconds(VMPULSE_PAUSE_MINOR), seconds);
    vmpulse_gauge_set(vmpulse_gc_last_pause_seconds(VMPULSE_PAUSE_MINOR), seconds);
    vmpulse_gauge_set(vmpulse_large_pages_enabled(), 0);
  } else if (order == "pauses") {
    vmpulse_add(vmpulse_gc_pauses_total(VMPULSE_PAUSE_MINOR), strtoull(argument, nullptr, 10));
  } else if (order == "gauge") {
    vmpulse::DeclareGauge(argument, "").With().Set(1);
  } else if (order == "opcode") {
    vmpulse_add(vmpulse_opcode_executions_total(argument), 1);
  } else if (order == "burn") {
    while (static_cast<double>(clock()) < strtod(argument, nullptr) * CLOCKS_PER_SEC) {
    }
  } else if (order == "fill") {
    const std::string mebibytes(std::stoul(argument) << 20, 'x');
    if (write(STDOUT_FILENO, mebibytes.data(), 0) < 0) abort();
  } else if (order == "fork") {
    if (fork() == 0) {
      vmpulse_after_fork();
      Obey("enter", argument);
      exit(0);
    }
    wait(nullptr);
  } else if (order == "say") {
    std::puts(argument);
    std::fflush(stdout);
  } else if (order == "read") {
    std::array<char, 64> line{};
    if (read(std::stoi(argument), line.data(), line.size()) < 0) abort();
  } else if (order == "raise") {
    raise(std::stoi(argument));
  } else {
    abort();
  }
}

}  // namespace

int main(int argc, char** argv) {
  vmpulse_init_if_enabled("dormant");
  for (int i = 1; i + 1 < argc; i += 2) Obey(argv[i], argv[i + 1]);
}
