#include "jvm/bytecode/planning/plan.h"

#include <algorithm>
#include <map>
#include <utility>

#include "jvm/bytecode/planning/growth.h"
#include "jvm/bytecode/planning/hazards.h"
#include "jvm/bytecode/planning/held_monitors.h"

namespace vmpulse::jvm::bytecode {
namespace {

constexpr size_t kMaxCounters = 1 << 16;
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

class MethodPlanner {
 public:
  MethodPlanner(const ClassFile& type, const Method& method, const Code& code)
      : type_(type), method_(method), code_(code) {
    if (code_.size() >= kNowhere) throw Skip(SkipReason::kSizeLimit);
    FindHeads();
    can_throw_ = FindThrowers(type, method, code_, is_head_);
    first_covered_ = FirstCoverable(type, method, code_);
    for (uint32_t i = 1; i < code_.size(); ++i) {
      if (IsCountedAfterMonitorExit(i)) can_throw_[i + 1] = false;
    }
  }

  Plan Make() && {
    MakeSteps();
    for (uint32_t i = code_.size() - 1; i > 0; --i) {
      if (is_head_[i]) TryToFold(i);
    }
    NumberThrowSites();
    NumberEdges();
    for (const auto& [head, point] : points_) CountAt(head, point);
    CountEnds();
    SetSites();
    CoverRest();
    std::ranges::stable_sort(plan_.edits, {}, &Edit::position);
    return std::move(plan_);
  }

 private:
  struct Edge {
    uint32_t position;  // Where the edit that sets its site goes.
    uint32_t to;
  };
  // A head at which paths are counted, with the range of sites that can lead to it.
  struct CountingPoint {
    std::vector<Edge> edges;
    bool is_handler = false;
    int32_t first_site = INT32_MAX;
    int32_t end_site = 0;

    void IncludeSites(int32_t first, int32_t end) {
      if (first == end) return;
      first_site = std::min(first_site, first);
      end_site = std::max(end_site, end);
    }
  };

  void FindHeads() {
    is_head_.resize(code_.size());
    must_count_.resize(code_.size());
    predecessor_.assign(code_.size(), kNowhere);
    for (uint32_t i = 0; i < code_.size(); ++i) {
      code_.ForSuccessors(i, [&](uint32_t next) {
        if (std::exchange(predecessor_[next], Short(i)) != kNowhere || next <= i) {
          is_head_[next] = true;
        }
        // Each iteration of a loop must be counted, and all edges from a switch share one site.
        if (next <= i || code_[i].targets.size() > 1) must_count_[next] = true;
      });
    }
    for (const Handler& handler : code_.handlers) {
      is_head_[handler.target] = must_count_[handler.target] = true;
      points_[handler.target].is_handler = true;
    }
  }

  // scalac ends a handler's range just before it releases the monitor, where no call may be added.
  // A head there is counted after the release, which cannot fail.
  [[nodiscard]] bool IsCountedAfterMonitorExit(uint32_t i) const {
    return is_head_[i] && !must_count_[i] && IsLoad(code_[i].action) && code_[i].falls_through &&
           !is_head_[i + 1] && monitors_.AllowCallAfterExit(i + 1) && !monitors_.AllowCallBefore(i);
  }

  void MakeSteps() {
    for (uint32_t i = 0; i < code_.size(); ++i) {
      const bool is_cut = can_throw_[i] && i < first_covered_;
      steps().push_back({code_[i].opcode, is_cut ? Step::kCut : Step::kPlain, EffectOf(code_[i]),
                         is_head_[i] ? kNowhere : predecessor_[i]});
      if (is_cut) plan_.layout.exits_on_entry = true;
    }
    plan_.layout.is_synchronized =
        (method_.access & kSynchronized) != 0 && method_.name != "<clinit>";
  }

  // If straight-line code that cannot throw leads from a head to the next head or to a return, one
  // counter serves for the path before the head and for that code.
  void TryToFold(uint32_t head) {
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
      steps()[line[i]].role = Step::kFolded;
      steps()[line[i]].link = Short(line[i + 1]);
    }
  }

  [[nodiscard]] uint32_t CountedAt(uint32_t head) const {
    const auto other = counted_at_.find(head);
    return other == counted_at_.end() ? head : other->second;
  }

  // Sites are numbered in the order of the code, so that each handler's sites are a contiguous
  // range.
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
      points_[handler.target].IncludeSites(sites_before_[handler.start],
                                           sites_before_[handler.end]);
    }
  }

  // Edges are numbered point by point, so that each point's sites are a contiguous range too.
  void NumberEdges() {
    const auto add = [this](uint32_t position, uint32_t to) {
      if (is_head_[to]) points_[CountedAt(to)].edges.push_back({position, to});
    };
    for (uint32_t i = 0; i < code_.size(); ++i) {
      if (steps()[i].role == Step::kFolded) continue;
      for (const uint32_t target : code_[i].targets) add(Before(i), target);
      if (code_[i].falls_through) add(After(i), i + 1);
    }
    for (auto& [head, point] : points_) {
      for (const Edge& edge : point.edges)
        point.IncludeSites(SiteAt(edge.position), SiteAt(edge.position) + 1);
    }
  }

  int32_t SiteAt(uint32_t position) {
    return sites_.try_emplace(position, static_cast<int32_t>(sites_.size())).first->second;
  }

  // Gives the point a counter for each of its sites, and returns the edit that counts in them.
  Edit AddCounters(const CountingPoint& point, uint32_t position, Edit::Action action,
                   uint16_t head) {
    std::vector<Counter>& counters = point.is_handler ? plan_.layout.rare : plan_.layout.common;
    const Edit edit{position, action, static_cast<int32_t>(counters.size()) - point.first_site,
                    point.first_site, point.end_site - point.first_site};
    for (auto site = static_cast<size_t>(point.first_site); std::cmp_less(site, point.end_site);
         ++site) {
      counters.push_back(site < throwers_.size() ? Counter{Counter::kThrow, throwers_[site], head}
                                                 : Counter());
    }
    if (counters.size() > kMaxCounters) throw Skip(SkipReason::kSizeLimit);
    for (const Edge& edge : point.edges) {
      const int32_t cell = edit.value + SiteAt(edge.position);
      counters[static_cast<size_t>(cell)] = {Counter::kEdge, Short(edge.position / 2),
                                             Short(edge.to)};
    }
    return edit;
  }

  void AddCall(const Edit& edit) {
    if (!monitors_.AllowCallBefore(edit.position / 2)) throw Skip(SkipReason::kUnusualCode);
    plan_.edits.push_back(edit);
  }

  void CountAt(uint32_t head, const CountingPoint& point) {
    if (point.end_site == 0) return;
    if (IsCountedAfterMonitorExit(head)) {
      plan_.edits.push_back(AddCounters(point, After(head + 1), Edit::kCountSite, Short(head)));
      return;
    }
    const Edit::Action action = point.is_handler ? Edit::kCatch : Edit::kCountSite;
    AddCall(AddCounters(point, Before(head), action, Short(head)));
  }

  void CountEnds() {
    std::vector<Counter>& counters = plan_.layout.common;
    for (uint32_t i = 1; i < code_.size(); ++i) {
      const Step& step = steps()[i];
      if (step.role == Step::kCut || (step.role == Step::kPlain && IsReturn(step.opcode))) {
        AddCall({Before(i), Edit::kCount, static_cast<int32_t>(counters.size())});
        counters.push_back({Counter::kReach, Short(i)});
      }
      if (step.opcode == "invokestatic"_op &&
          type_.constants().MemberAt(code_[i].operand) == kArrayCopy) {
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
    CountingPoint exit{.is_handler = true};
    exit.IncludeSites(sites_before_[first_covered_], sites_before_.back());
    if (exit.end_site == 0) return;
    plan_.edits.push_back(AddCounters(exit, After(first_covered_ - 1), Edit::kCoverRest, kNowhere));
  }

  std::vector<Step>& steps() { return plan_.layout.steps; }

  const ClassFile& type_;
  const Method& method_;
  const Code& code_;
  const HeldMonitors monitors_{code_};
  uint32_t first_covered_ = 0;

  // These are indexed by instruction.
  std::vector<bool> is_head_;
  std::vector<bool> must_count_;  // It matters only for heads.
  std::vector<bool> can_throw_;

  std::vector<uint16_t> predecessor_;  // Any one, if there are several.
  std::vector<int32_t> sites_before_;

  std::map<uint32_t, CountingPoint> points_;
  std::map<uint32_t, uint32_t> counted_at_;  // Where each folded head is counted.
  std::map<uint32_t, int32_t> sites_;        // Maps a position to its site.
  std::vector<uint16_t> throwers_;           // Maps a site to its instruction.
  Plan plan_;
};

}  // namespace

Plan MakePlan(const ClassFile& type, const Method& method) {
  // HotSpot does not finalise objects whose finalize method is empty. Adding code would change
  // that.
  if (method.name == "finalize" && method.descriptor == "()V" && method.code.size() == 1) {
    throw Skip(SkipReason::kUnusualCode);
  }
  const Code code = Decode(method);
  Plan plan = MethodPlanner(type, method, code).Make();
  CheckGrowth(method, code, plan.edits);
  return plan;
}

}  // namespace vmpulse::jvm::bytecode
