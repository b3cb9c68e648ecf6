#include "jvm/mbeans/polling/rule_loader.h"

#include <utility>

namespace vmpulse::jvm::mbeans {
namespace {

std::string TextOf(const Settings& settings) {
  return settings.path.empty() ? "" : mbean_rules::ReadRuleText(settings.path);
}

}  // namespace

// The text is compared, because an edit may leave the time of the file as it was.
std::shared_ptr<Rules> RuleLoader::Load(Java& java, const Settings& settings) {
  try {
    Source source{TextOf(settings), settings.max_series};
    {
      const std::lock_guard lock(mutex_);
      if (rules_ && source == source_) {
        last_error_.clear();
        return rules_;
      }
      // That would export every bean, and is more likely to be a save that has not finished.
      if (source.text.empty() && !source_.text.empty()) {
        throw std::runtime_error(settings.path + ": the file is empty");
      }
    }
    auto rules = std::make_shared<Rules>(vm_, java, settings.path,
                                         mbean_rules::ParseRuleFile(settings.path, source.text),
                                         settings.max_series);
    const std::lock_guard lock(mutex_);
    NoteValid(rules->file);
    if (rules_ || counts_.failures > 0) ++counts_.reloads;
    source_ = std::move(source);
    return rules_ = std::move(rules);
  } catch (const std::runtime_error& error) {
    const std::lock_guard lock(mutex_);
    ++counts_.failures;
    NoteInvalid(error.what());
    return rules_;
  }
}

void RuleLoader::Check(const Settings& settings) {
  try {
    const mbean_rules::RuleFile file = mbean_rules::ParseRuleFile(settings.path, TextOf(settings));
    const std::lock_guard lock(mutex_);
    NoteValid(file);
  } catch (const std::runtime_error& error) {
    const std::lock_guard lock(mutex_);
    NoteInvalid(error.what());
  }
}

void RuleLoader::NoteValid(const mbean_rules::RuleFile& file) {
  start_delay_ = file.start_delay;
  last_error_.clear();
  if (std::exchange(last_warnings_, file.warnings) != file.warnings) {
    notices_.warnings = file.warnings;
  }
}

void RuleLoader::NoteInvalid(const std::string& error) {
  if (std::exchange(last_error_, error) == error) return;
  notices_.error = error;
  notices_.has_rules = rules_ != nullptr;
}

void RuleLoader::ForgetRules() {
  const std::lock_guard lock(mutex_);
  rules_ = nullptr;
  source_ = {};
  start_delay_ = {};
  last_warnings_.clear();
}

void RuleLoader::ForgetError() {
  const std::lock_guard lock(mutex_);
  last_error_.clear();
}

RuleLoader::Notices RuleLoader::TakeNotices() {
  const std::lock_guard lock(mutex_);
  return std::exchange(notices_, {});
}

RuleLoader::Counts RuleLoader::counts() const {
  const std::lock_guard lock(mutex_);
  return counts_;
}

std::chrono::seconds RuleLoader::start_delay() const {
  const std::lock_guard lock(mutex_);
  return start_delay_;
}

}  // namespace vmpulse::jvm::mbeans
