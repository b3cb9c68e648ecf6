// Adds to a parser the flags that several commands have.
#ifndef VMPULSE_CLI_OPTIONS_H_
#define VMPULSE_CLI_OPTIONS_H_

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <array>
#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cli/flags.h"

namespace vmpulse::cli {

using Texts = std::vector<std::string>;

// Adds a flag that takes one value each time that it is given.
CLI::Option* AddRepeatable(CLI::App& app, const std::string& name, const std::string& help,
                           const std::function<void(const Texts&)>& take);

// Adds a flag whose value is one of `choices`, which are in the order of the enum.
template <typename Enum, size_t kCount>
void AddChoice(CLI::App& app, const std::string& name, const std::string& help,
               const std::array<std::string_view, kCount>& choices, std::optional<Enum>& chosen) {
  const auto take = [&choices, &chosen](const std::string& text) {
    chosen = static_cast<Enum>(std::ranges::find(choices, text) - choices.begin());
  };
  app.add_option_function<std::string>(name, take, help)
      ->check(CLI::IsMember(Texts(choices.begin(), choices.end())))
      ->option_text(fmt::format("{}", fmt::join(choices, "|")));
}

// Adds --interval, which takes a duration.
CLI::Option* AddInterval(CLI::App& app, const std::string& help, std::chrono::milliseconds least,
                         std::optional<std::chrono::milliseconds>& interval);

// A check for CLI11 that refuses an empty path.
std::string RefuseEmpty(const std::string& path);

void AddConfigFlag(CLI::App& app, Flags& flags);
void AddWebConfigFlag(CLI::App& app, Flags& flags);
void AddCompatibilityFlag(CLI::App& app, Flags& flags);
void AddAddressFlag(CLI::App& app, Flags& flags, const std::string& help);

// Adds --config.file and the --path flags, for a command that searches for VMs.
void AddSearchFlags(CLI::App& app, Flags& flags);

}  // namespace vmpulse::cli

#endif  // VMPULSE_CLI_OPTIONS_H_
