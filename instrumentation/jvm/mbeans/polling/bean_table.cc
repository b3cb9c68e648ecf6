#include "jvm/mbeans/polling/bean_table.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <span>
#include <utility>

#include "jvm/stacks/time_budget.h"

namespace vmpulse::jvm::mbeans {
namespace {

// A bean that takes this long is read beside the others, and one that takes that long is named.
constexpr std::chrono::milliseconds kSeparateCost{10};
constexpr std::chrono::milliseconds kSlowCost{100};
constexpr Clock::duration kMaxAwaitedRead = std::chrono::seconds(30);
constexpr size_t kMaxNamedProblems = 50;

// The worst comes first.
enum class BeanState { kBlocked, kSlow, kFailed, kSkipped, kOk };
constexpr std::array kBeanStateNames = {"blocked", "slow", "failed", "skipped", "ok"};

// A bean that is known to be slow keeps its series while a read takes about as long as before.
BeanState StateOf(const Bean& bean) {
  if (bean.is_left_behind) return IsOverdue(bean) ? BeanState::kBlocked : BeanState::kSlow;
  if (bean.is_skipped) return BeanState::kSkipped;
  if (bean.steady_cost >= kSlowCost) return BeanState::kSlow;
  return bean.failed_attribute ? BeanState::kFailed : BeanState::kOk;
}

bool HaveSameSeries(std::span<const Entry> a, std::span<const Entry> b) {
  return std::ranges::equal(a, b, [](const Entry& x, const Entry& y) {
    return x.series == y.series && x.rule == y.rule && x.drop == y.drop;
  });
}

}  // namespace

bool IsOverdue(const Bean& bean) {
  return Clock::now() - bean.read_since >= std::min(2 * bean.last_cost, kMaxAwaitedRead);
}

void BeanTable::SetListing(std::shared_ptr<const Listing> listing) {
  newly_slow_types_.clear();
  if (listing == listing_) return;
  const bool has_same_rules = listing && listing_ && listing->rules == listing_->rules;
  if (!has_same_rules) cutoffs_.clear();
  has_changed_ |= !has_same_rules || listing->beans != listing_->beans;
  for (const auto& bean : Beans()) bean->is_listed = false;
  listing_ = std::move(listing);
  stuck_.ClearListed();
  for (const auto& bean : Beans()) {
    bean->is_listed = true;
    if (bean->is_left_behind) stuck_.AddListed(bean->name);
  }
}

std::span<const std::shared_ptr<Bean>> BeanTable::Beans() const {
  if (!listing_) return {};
  return listing_->beans;
}

std::vector<uint32_t> BeanTable::Select(bool are_slow) const {
  std::vector<uint32_t> positions;
  for (uint32_t i = 0; i < Beans().size(); ++i) {
    if (Beans()[i]->is_slow == are_slow) positions.push_back(i);
  }
  return positions;
}

bool BeanTable::BeginRead(Bean& bean, const Rules& rules, bool is_slow_lane) {
  if (bean.is_being_read) return false;
  // Beans of one type tend to turn slow together, and the quick lane should not wait for each.
  if (!is_slow_lane && newly_slow_types_.size() >= 2 &&
      newly_slow_types_.count(DomainAndType(bean.name)) >= 2) {
    bean.is_slow = true;
    return false;
  }
  bean.is_skipped = !stuck_.Allows(bean.name);
  if (bean.is_skipped) return false;
  if (std::exchange(bean.rules, rules.serial) != rules.serial) {
    bean.entries.clear();
    has_changed_ = true;
  }
  bean.is_being_read = true;
  bean.read_since = Clock::now();
  return true;
}

void BeanTable::EndRead(Bean& bean, Reading& reading, Bean::Duration cost) {
  bean.is_being_read = false;
  bean.steady_cost = bean.is_left_behind ? cost : std::min(cost, bean.last_cost);
  bean.last_cost = cost;
  if (cost >= kSlowCost && !bean.is_slow) newly_slow_types_.insert(DomainAndType(bean.name));
  bean.is_slow = bean.steady_cost >= kSeparateCost || cost >= kSlowCost;
  if (std::exchange(bean.is_left_behind, false)) {
    --stuck_.threads;
    if (bean.is_listed) stuck_.RemoveListed(bean.name);
  }
  bean.failed_attribute = std::move(reading.failed_attribute);
  bean.slow_attribute = std::move(reading.slow_attribute).value_or("");
  if (HaveSameSeries(bean.entries, reading.entries)) {
    for (size_t i = 0; Entry & entry : bean.entries) entry.value = reading.entries[i++].value;
  } else {
    has_changed_ = true;
    bean.entries = std::move(reading.entries);
    bean.entries.shrink_to_fit();
  }
  if (!listing_ || bean.rules != listing_->rules->serial) return;
  for (const auto& [rule, count] : reading.cutoffs) cutoffs_[rule] += count;
}

void BeanTable::LeaveBehind(Bean& bean, std::string attribute) {
  ++stuck_.threads;
  if (bean.is_listed) stuck_.AddListed(bean.name);
  bean.is_left_behind = true;
  bean.slow_attribute = std::move(attribute);
}

int BeanTable::Publish(bool hides_beans, OwnSeries own, ReadingsFile& file) {
  UpdateEntries(hides_beans);
  own.Add(vocabulary::jmx_scrape_cached_beans, static_cast<double>(cached_series_));
  if (listing_) {
    AddStates(own);
    AddFiguresOfRules(own);
  }
  return publisher_.Publish(std::move(own), file);
}

void BeanTable::UpdateEntries(bool hides_beans) {
  for (const auto& bean : Beans()) {
    const BeanState state = StateOf(*bean);
    const bool is_shown = !hides_beans && bean->rules == listing_->rules->serial &&
                          state != BeanState::kBlocked && state != BeanState::kSkipped;
    has_changed_ |= std::exchange(bean->is_shown, is_shown) != is_shown;
  }
  if (!has_changed_) return;

  std::vector<const Entry*> entries;
  cached_series_ = 0;
  for (const auto& bean : Beans()) {
    if (!bean->is_shown) continue;
    for (const Entry& entry : bean->entries) {
      entries.push_back(&entry);
      if (entry.series && listing_->rules->file.rules[entry.rule].cache) ++cached_series_;
    }
  }
  const bool hides_jvm = listing_ && listing_->rules->file.excludes_jvm_metrics;
  publisher_.SetEntries(entries, hides_jvm ? segment::kHidesJvmFamilies : 0);
  has_changed_ = false;
}

void BeanTable::AddStates(OwnSeries& own) const {
  std::array<size_t, kBeanStateNames.size()> counts{};
  std::vector<std::pair<BeanState, const Bean*>> problems;
  for (const auto& bean : Beans()) {
    const BeanState state = StateOf(*bean);
    ++counts.at(static_cast<size_t>(state));
    if (state < BeanState::kSkipped) problems.emplace_back(state, bean.get());
  }
  for (size_t i = 0; i < counts.size(); ++i) {
    own.Add(vocabulary::vmpulse_agent_mbeans, static_cast<double>(counts.at(i)),
            {kBeanStateNames.at(i)});
  }
  std::ranges::sort(problems, {}, [](const auto& problem) {
    return std::pair<BeanState, std::string_view>(problem.first, problem.second->name);
  });
  problems.resize(std::min(problems.size(), kMaxNamedProblems));
  for (const auto& [state, bean] : problems) {
    own.Add(
        vocabulary::vmpulse_agent_mbean_problem, 1,
        {kBeanStateNames.at(static_cast<size_t>(state)), bean->name,
         state == BeanState::kFailed ? bean->failed_attribute.value_or("") : bean->slow_attribute});
  }
}

// Several rules may be on one line.
void BeanTable::AddFiguresOfRules(OwnSeries& own) const {
  const std::vector<mbean_rules::Rule>& rules = listing_->rules->file.rules;
  std::map<std::pair<Drop, int>, size_t> drops;
  for (const auto& [key, count] : publisher_.CountDrops()) {
    drops[{key.first, rules.at(key.second).line}] += count;
  }
  for (const auto& [key, count] : drops) {
    own.Add(vocabulary::vmpulse_agent_mbean_dropped_series, static_cast<double>(count),
            {kDropNames.at(static_cast<size_t>(key.first)), std::to_string(key.second)});
  }
  std::map<int, size_t> cutoffs;
  for (const auto& [rule, count] : cutoffs_) cutoffs[rules.at(rule).line] += count;
  for (const auto& [line, count] : cutoffs) {
    own.Add(vocabulary::vmpulse_agent_mbean_pattern_cutoffs_total, static_cast<double>(count),
            {std::to_string(line)});
  }
}

}  // namespace vmpulse::jvm::mbeans
