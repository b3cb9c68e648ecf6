#include <fmt/format.h>
#include <malloc.h>
#include <pthread.h>

#include <csignal>
#include <filesystem>
#include <optional>
#include <stdexcept>

#include "base/log.h"
#include "base/version.h"
#include "cli/commands.h"
#include "http/guard.h"
#include "http/routes.h"
#include "http/server.h"
#include "scrape/scraper.h"

namespace vmpulse::cli {
namespace {

void Reload(const Flags& flags, const config::Settings& at_start, Scraper& scraper) {
  try {
    // A pipe would now be empty, which is a valid file, or would block.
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
    scraper.NoteFailedReload();
    Log(LogLevel::kError, fmt::format("reload failed, so the old settings stay: {}", error.what()));
  }
}

void Announce(const http::Server& server, std::string_view scheme, Scraper& scraper,
              const config::PathSettings& paths) {
  Log(LogLevel::kInfo, fmt::format("vmpulse {} searches {}", kVersion, DescribeSearch(paths)));
  scraper.Inspect([](const Snapshot& snapshot, const std::vector<Problem>& /*problems*/) {
    if (snapshot.roster().empty()) Log(LogLevel::kInfo, "no VM yet; each is served as it starts");
  });
  for (config::ListenAddress address : server.addresses()) {
    const bool everywhere = address.host.empty();
    if (everywhere) address.host = "localhost";
    Log(LogLevel::kInfo, fmt::format("serving {}://{}/metrics{}", scheme, address.ToString(),
                                     everywhere ? " and on every other interface" : ""));
  }
}

void ServeUntilStopped(const Flags& flags, const sigset_t& signals) {
  const config::Settings settings = flags.Resolve();
  ConfigureLog(settings.log_level, settings.log_format);
  Scraper scraper(settings);
  http::Routes routes(scraper);
  std::optional<http::Guard> guard;
  if (!settings.web_config_file.empty()) {
    guard.emplace(settings.web_config_file,
                  [&scraper](bool successful) { scraper.NoteWebConfig(successful); });
  }
  SSL_CTX* tls = guard ? guard->tls() : nullptr;
  const http::Server server(settings.listen_addresses, tls, [&](http::Exchange& exchange) {
    if (!guard || guard->Admit(exchange)) routes.Handle(exchange);
  });
  Announce(server, tls != nullptr ? "https" : "http", scraper, settings.paths);

  for (int number = 0; sigwait(&signals, &number) == 0 && number == SIGHUP;) {
    if (guard) guard->Refresh();
    Reload(flags, settings, scraper);
  }
  Log(LogLevel::kInfo, "stopping");
}

void EconomizeMemory() {
  // `ulimit -d` and `ulimit -v` count every stack in full, which is 8 MiB by default.
  pthread_attr_t threads;
  pthread_attr_init(&threads);
  pthread_attr_setstacksize(&threads, 1 << 20);
  pthread_setattr_default_np(&threads);
  pthread_attr_destroy(&threads);
#ifdef M_ARENA_MAX
  mallopt(M_ARENA_MAX, 1);  // or every thread that ever scraped would keep a heap of its own
  mallopt(M_MXFAST, 0);     // each scrape would merge the small blocks of the last one
  // Left to itself glibc raises both, and then keeps the memory of large replies.
  mallopt(M_MMAP_THRESHOLD, 1 << 20);
  mallopt(M_TRIM_THRESHOLD, 1 << 20);
#endif
}

}  // namespace

int Serve(const Flags& flags) {
  // Blocked before any thread starts, so that only sigwait receives them.
  sigset_t signals;
  sigemptyset(&signals);
  for (const int number : {SIGTERM, SIGINT, SIGHUP}) sigaddset(&signals, number);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  std::signal(SIGPIPE, SIG_IGN);
  EconomizeMemory();

  ConfigureLog(LogLevel::kError, flags.log_format.value_or(LogFormat::kText));
  try {
    ServeUntilStopped(flags, signals);
    return 0;
  } catch (const std::runtime_error& error) {
    Log(LogLevel::kError, error.what());
    return 1;
  }
}

}  // namespace vmpulse::cli
