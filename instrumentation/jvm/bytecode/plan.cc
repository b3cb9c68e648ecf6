#include "jvm/bytecode/plan.h"

#include <algorithm>
#include <map>
#include <utility>

#include "jvm/bytecode/growth.h"
#include "jvm/bytecode/hazards.h"
#include "jvm/bytecode/monitors.h"

namespace vmpulse::jvm::bytecode {
namespace {

constexpr size_t kMostCounters = 1 << 16;
constexpr int32_t kNoSite = -1;
constexpr Member kArrayCopy = {"java/lang/System", "arraycopy",
                               "(Ljava/lang/Object;ILjava/lang/Object;II)V"};

uint32_t Before(uint32_t index) { return 2 * index; }
uint32_t After(uint32_t index) { return 2 * index + 1; }
uint16_t Short(uint32_t index) { return static_cast<uint16_t>(index); }

uint16_t EffectOf(const Instruction& instruction) {
  const uint8_t action = instruction.action;
  const uint32_t operand = std::min<uint32_t>(instruction.operand, kSlotCap);
  if (action == "iinc"_op) return Short(kIncrement + operand);
  if (action == "newarray"_op) return Short(kNewArray + operand);
  if (IsLoad(action)) return Short(kLoad + operand);
  return IsStore(action) ? Short(kStore + operand) : action;
}

class Planner {
 public:
  Planner(const ClassFile& type, const Method& method, const Code& code)
      : type_(type), method_(method), code_(code) {
    if (code_.size() >= kNowhere) throw Skip(Cause::kSizeLimit);
    FindHeads();
    can_throw_ = FindThrowers(type, method, code_, is_head_);
    first_covered_ = FirstCoverable(type, method, code_);
    for (uint32_t i = 1; i < code_.size(); ++i) {
      if (WaitsForExit(i)) can_throw_[i + 1] = false;
    }
  }

  Plan Make() && {
    MakeSteps();
    for (uint32_t i = code_.size() - 1; i > 0; --i) {
      if (is_head_[i]) TryToPass(i);
    }
    NumberThrowSites();
    NumberWays();
    for (const auto& [head, point] : points_) CountAt(head, point);
    CountEnds();
    SetSites();
    CoverRest();
    std::ranges::stable_sort(plan_.edits, {}, &Edit::position);
    return std::move(plan_);
  }

 private:
  struct Way {
    uint32_t position;  // where its site is set
    uint32_t to;
  };
  // A head at which stretches are counted.
  struct Point {
    std::vector<Way> ways;
    bool is_handler = false;
    int32_t first_site = INT32_MAX;
    int32_t end_site = 0;

    void Admit(int32_t first, int32_t end) {
      if (first == end) return;
      first_site = std::min(first_site, first);
      end_site = std::max(end_site, end);
    }
  };

  void FindHeads() {
    is_head_.resize(code_.size());
    must_count_.resize(code_.size());
    ways_from_.assign(code_.size(), kNowhere);
    for (uint32_t i = 0; i < code_.size(); ++i) {
      code_.ForSuccessors(i, [&](uint32_t next) {
        if (std::exchange(ways_from_[next], Short(i)) != kNowhere || next <= i) {
          is_head_[next] = true;
        }
        // Each turn of a loop must be counted, and all ways from a switch have the same site.
        if (next <= i || code_[i].targets.size() > 1) must_count_[next] = true;
      });
    }
    for (const Handler& handler : code_.handlers) {
      is_head_[handler.target] = must_count_[handler.target] = true;
      points_[handler.target].is_handler = true;
    }
  }

  // Scala ends its handler's range just before it releases a monitor. A head there is counted after
  // the release, which cannot fail.
  [[nodiscard]] bool WaitsForExit(uint32_t i) const {
    return is_head_[i] && !must_count_[i] && IsLoad(code_[i].action) && code_[i].falls_through &&
           !is_head_[i + 1] && monitors_.AllowCallAfterExit(i + 1) && !monitors_.AllowCallBefore(i);
  }

  void MakeSteps() {
    for (uint32_t i = 0; i < code_.size(); ++i) {
      const bool is_cut = can_throw_[i] && i < first_covered_;
      steps().push_back({code_[i].opcode, is_cut ? Step::kCut : Step::kPlain, EffectOf(code_[i]),
                         is_head_[i] ? kNowhere : ways_from_[i]});
      if (is_cut) plan_.shape.exits_on_entry = true;
    }
    plan_.shape.is_synchronized =
        (method_.access & kSynchronized) != 0 && method_.name != "<clinit>";
  }

  // Where only one thing can happen after a head, one count does for what precedes and follows it.
  void TryToPass(uint32_t head) {
    std::vector<uint32_t> line = {head};
    for (;;) {
      const Instruction& last = code_[line.back()];
      if (can_throw_[line.back()] || points_.contains(head)) return;
      if (IsReturn(last.action)) break;
      if (last.targets.size() + (last.falls_through ? 1 : 0) != 1) return;
      line.push_back(last.falls_through ? line.back() + 1 : last.targets[0]);
      if (!is_head_[line.back()]) continue;
      if (must_count_[head]) return;
      counted_at_[head] = CountedAt(line.back());
      break;
    }
    if (!counted_at_.contains(head)) line.push_back(kNowhere);
    for (size_t i = 0; i + 1 < line.size(); ++i) {
      steps()[line[i]].role = Step::kPassed;
      steps()[line[i]].link = Short(line[i + 1]);
    }
  }

  [[nodiscard]] uint32_t CountedAt(uint32_t head) const {
    const auto other = counted_at_.find(head);
    return other == counted_at_.end() ? head : other->second;
  }

  // In the order of the code, so that those of a handler are a range.
  void NumberThrowSites() {
    const std::vector<bool> is_covered = FindCovered(code_);
    for (uint32_t i = 0; i < code_.size(); ++i) {
      sites_before_.push_back(static_cast<int32_t>(throwers_.size()));
      if (!can_throw_[i] || (i < first_covered_ && !is_covered[i])) continue;
      SiteAt(Before(i));
      throwers_.push_back(Short(i));
    }
    sites_before_.push_back(static_cast<int32_t>(throwers_.size()));
    for (const Handler& handler : code_.handlers) {
      points_[handler.target].Admit(sites_before_[handler.start], sites_before_[handler.end]);
    }
  }

  // Point by point, for the same reason.
  void NumberWays() {
    const auto add = [this](uint32_t position, uint32_t to) {
      if (is_head_[to]) points_[CountedAt(to)].ways.push_back({position, to});
    };
    for (uint32_t i = 0; i < code_.size(); ++i) {
      if (steps()[i].role == Step::kPassed) continue;
      for (const uint32_t target : code_[i].targets) add(Before(i), target);
      if (code_[i].falls_through) add(After(i), i + 1);
    }
    for (auto& [head, point] : points_) {
      for (const Way& way : point.ways) point.Admit(SiteAt(way.position), SiteAt(way.position) + 1);
    }
  }

  int32_t SiteAt(uint32_t position) {
    return sites_.try_emplace(position, static_cast<int32_t>(sites_.size())).first->second;
  }

  // Gives the point a counter for each of its sites, and returns the edit that counts in them.
  Edit AddCounters(const Point& point, uint32_t position, Edit::Action action, uint16_t head) {
    std::vector<Counter>& counters = point.is_handler ? plan_.shape.rare : plan_.shape.common;
    const Edit edit{position, action, static_cast<int32_t>(counters.size()) - point.first_site,
                    point.first_site, point.end_site - point.first_site};
    for (auto site = static_cast<size_t>(point.first_site); std::cmp_less(site, point.end_site);
         ++site) {
      counters.push_back(site < throwers_.size() ? Counter{Counter::kThrow, throwers_[site], head}
                                                 : Counter());
    }
    if (counters.size() > kMostCounters) throw Skip(Cause::kSizeLimit);
    for (const Way& way : point.ways) {
      const int32_t cell = edit.value + SiteAt(way.position);
      counters[static_cast<size_t>(cell)] = {Counter::kGo, Short(way.position / 2), Short(way.to)};
    }
    return edit;
  }

  void AddCall(const Edit& edit) {
    if (!monitors_.AllowCallBefore(edit.position / 2)) throw Skip(Cause::kUnusualCode);
    plan_.edits.push_back(edit);
  }

  void CountAt(uint32_t head, const Point& point) {
    if (point.end_site == 0) return;
    if (WaitsForExit(head)) {
      plan_.edits.push_back(AddCounters(point, After(head + 1), Edit::kCountSite, Short(head)));
      return;
    }
    const Edit::Action action = point.is_handler ? Edit::kCatch : Edit::kCountSite;
    AddCall(AddCounters(point, Before(head), action, Short(head)));
  }

  void CountEnds() {
    std::vector<Counter>& counters = plan_.shape.common;
    for (uint32_t i = 1; i < code_.size(); ++i) {
      const Step& step = steps()[i];
      if (step.role == Step::kCut || (step.role == Step::kPlain && IsReturn(step.opcode))) {
        AddCall({Before(i), Edit::kCount, static_cast<int32_t>(counters.size())});
        counters.push_back({Counter::kReach, Short(i)});
      }
      if (step.opcode == "invokestatic"_op && type_.MemberAt(code_[i].operand) == kArrayCopy) {
        plan_.edits.push_back({Before(i), Edit::kCountCopy});
      }
    }
  }

  void SetSites() {
    plan_.edits.push_back({After(0), Edit::kBegin, sites_.empty() ? -1 : method_.max_locals});
    if (!sites_.empty()) sites_.try_emplace(After(0), kNoSite);
    for (const auto& [position, site] : sites_) {
      plan_.edits.push_back({position, Edit::kSetSite, site});
    }
  }

  void CoverRest() {
    Point exit{.is_handler = true};
    exit.Admit(sites_before_[first_covered_], sites_before_.back());
    if (exit.end_site == 0) return;
    plan_.edits.push_back(AddCounters(exit, After(first_covered_ - 1), Edit::kCoverRest, kNowhere));
  }

  std::vector<Step>& steps() { return plan_.shape.steps; }

  const ClassFile& type_;
  const Method& method_;
  const Code& code_;
  const Monitors monitors_{code_};
  uint32_t first_covered_ = 0;

  // By instruction.
  std::vector<bool> is_head_;
  std::vector<bool> must_count_;  // if it is a head
  std::vector<bool> can_throw_;

  std::vector<uint16_t> ways_from_;  // one of them
  std::vector<int32_t> sites_before_;

  std::map<uint32_t, Point> points_;
  std::map<uint32_t, uint32_t> counted_at_;  // the point of each head that is passed
  std::map<uint32_t, int32_t> sites_;        // by position
  std::vector<uint16_t> throwers_;           // by site
  Plan plan_;
};

}  // namespace

Plan MakePlan(const ClassFile& type, const Method& method) {
  // HotSpot finalises no object whose method is empty, and would start to.
  if (method.name == "finalize" && method.descriptor == "()V" && method.code.size() == 1) {
    throw Skip(Cause::kUnusualCode);
  }
  const Code code = Decode(method);
  Plan plan = Planner(type, method, code).Make();
  CheckGrowth(method, code, plan.edits);
  return plan;
}

}  // namespace vmpulse::jvm::bytecode
