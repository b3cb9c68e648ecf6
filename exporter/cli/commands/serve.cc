#include <fmt/format.h>
#include <malloc.h>
#include <pthread.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <csignal>
#include <filesystem>
#include <initializer_list>
#include <optional>
#include <stdexcept>
#include <system_error>
#include <thread>

#include "base/log.h"
#include "base/version.h"
#include "cli/command.h"
#include "http/server.h"
#include "scrape/scraper.h"
#include "web/access_control.h"
#include "web/routes.h"

namespace vmpulse::cli {
namespace {

constexpr std::chrono::seconds kLongestStop(3);
constexpr std::chrono::seconds kLongestLastLines(1);

std::atomic<bool> is_stopping = false;

sigset_t SetOf(std::initializer_list<int> signals) {
  sigset_t set;
  sigemptyset(&set);
  for (const int number : signals) sigaddset(&set, number);
  return set;
}

void AwaitSignal(std::initializer_list<int> signals) {
  const sigset_t set = SetOf(signals);
  int number = 0;
  sigwait(&set, &number);
}

// Asks the main thread to stop, and ends the process if that does not. It has a thread of its own,
// because the main thread may be waiting for a scrape, or for a file on a hung mount.
void AwaitStop(pthread_t main_thread) {
  AwaitSignal({SIGTERM, SIGINT});
  Log(LogLevel::kInfo, "stopping");
  is_stopping = true;
  pthread_kill(main_thread, SIGHUP);
  std::this_thread::sleep_for(kLongestStop);
  Log(LogLevel::kWarn, "exiting without waiting for a scrape or a reload that is stuck");
  SyncLog();
  _exit(0);
}

void StartBackgroundThreads() try {
  StartLogThread();
  std::thread(AwaitStop, pthread_self()).detach();
} catch (const std::system_error&) {
  throw std::runtime_error(
      "cannot start the server's first threads. Raise the limit on processes or on memory.");
}

void Reload(const Flags& flags, const config::Settings& at_start, Scraper& scraper) {
  try {
    // Reading a pipe again would block, or give an empty file, which is valid but has lost the
    // settings.
    if (std::filesystem::is_other(flags.config_file))
      throw std::runtime_error(flags.config_file + " is not a regular file");
    const config::Settings settings = flags.Resolve();
    ConfigureLog(settings.log_level, settings.log_format);
    scraper.Reload(settings);
    if (settings.listen_addresses != at_start.listen_addresses) {
      Log(LogLevel::kWarn, "web.listen_address has changed, which takes effect only on a restart");
    }
    if (settings.web_config_file != at_start.web_config_file) {
      Log(LogLevel::kWarn, "web.config_file has changed, which takes effect only on a restart");
    }
    Log(LogLevel::kInfo, flags.config_file.empty() ? "there is no --config.file to reload"
                                                   : "reloaded " + flags.config_file);
  } catch (const std::runtime_error& error) {
    scraper.RecordFailedReload();
    Log(LogLevel::kError, fmt::format("reload failed, so the old settings stay: {}", error.what()));
  }
}

void LogStart(const http::Server& server, std::string_view scheme, Scraper& scraper,
              const config::PathSettings& paths) {
  Log(LogLevel::kInfo, fmt::format("vmpulse {} searches {}", kVersion, DescribeSearch(paths)));
  scraper.Inspect([](const Snapshot& snapshot, const std::vector<PathError>& /*errors*/) {
    if (snapshot.vms().empty()) Log(LogLevel::kInfo, "no VM yet; each is served as it starts");
  });
  for (ListenAddress address : server.addresses()) {
    const bool everywhere = address.host.empty();
    if (everywhere) address.host = "localhost";
    Log(LogLevel::kInfo, fmt::format("serving {}://{}/metrics{}", scheme, address.ToString(),
                                     everywhere ? " and on every other interface" : ""));
  }
}

void ServeUntilStopped(const Flags& flags) {
  const config::Settings settings = flags.Resolve();
  ConfigureLog(settings.log_level, settings.log_format);
  Scraper scraper(settings);
  web::Routes routes(scraper);
  std::optional<web::AccessControl> access;
  if (!settings.web_config_file.empty()) {
    access.emplace(
        settings.web_config_file,
        [&scraper](bool successful) { scraper.RecordWebConfigReload(successful); },
        [&scraper] { return scraper.IsStuck(); });
  }
  SSL_CTX* tls = access ? access->tls() : nullptr;
  const http::Server server({.addresses = settings.listen_addresses, .tls = tls, .log = Log},
                            [&](http::Exchange& exchange) {
                              if (routes.RefuseIfStuck(exchange)) return;
                              if (!access || access->Admit(exchange)) routes.Handle(exchange);
                            });
  LogStart(server, tls != nullptr ? "https" : "http", scraper, settings.paths);

  for (AwaitSignal({SIGHUP}); !is_stopping; AwaitSignal({SIGHUP})) {
    if (access) access->Refresh();
    Reload(flags, settings, scraper);
  }
}

void LimitMemoryOverhead() {
  // `ulimit -d` and `ulimit -v` count each stack in full, and the default stack is 8 MiB.
  pthread_attr_t threads;
  pthread_attr_init(&threads);
  pthread_attr_setstacksize(&threads, 1 << 20);
  pthread_setattr_default_np(&threads);
  pthread_attr_destroy(&threads);
#ifdef M_ARENA_MAX
  mallopt(M_ARENA_MAX, 1);  // or every thread that ever scraped would keep a heap of its own
  mallopt(M_MXFAST, 0);     // or each scrape would spend time merging the last one's freed blocks
  // Unless these are set, glibc raises them, and then keeps the memory of large replies.
  mallopt(M_MMAP_THRESHOLD, 1 << 20);
  mallopt(M_TRIM_THRESHOLD, 1 << 20);
#endif
}

class ServeCommand final : public Command {
 public:
  void Define(CLI::App& app, Flags& flags) override {
    AddAddressFlag(app, flags, "Where to listen; repeatable");
    AddWebConfigFlag(app, flags);
    AddSearchFlags(app, flags);
    AddCompatibilityFlag(app, flags);
    AddChoice(app, "--log.level", "The least that is logged (default info)", kLogLevelNames,
              flags.log_level);
    AddChoice(app, "--log.format", "How it is logged (default text)", kLogFormatNames,
              flags.log_format);
    app.footer("Example:\n  vmpulse serve --web.listen-address :10137 --config.file vmpulse.yml");
  }

  int Run(const Flags& flags) override {
    // They are blocked before any thread starts, so that only sigwait receives them.
    const sigset_t signals = SetOf({SIGTERM, SIGINT, SIGHUP});
    pthread_sigmask(SIG_BLOCK, &signals, nullptr);
    std::signal(SIGPIPE, SIG_IGN);
    LimitMemoryOverhead();

    ConfigureLog(LogLevel::kError, flags.log_format.value_or(LogFormat::kText));
    int status = 0;
    try {
      StartBackgroundThreads();
      ServeUntilStopped(flags);
    } catch (const std::runtime_error& error) {
      Log(LogLevel::kError, error.what());
      status = 1;
    }
    FlushLog(kLongestLastLines);
    return status;
  }
};

}  // namespace

std::unique_ptr<Command> NewServeCommand() { return std::make_unique<ServeCommand>(); }

}  // namespace vmpulse::cli
