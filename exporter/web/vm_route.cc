#include "web/vm_route.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <set>
#include <vector>

#include "http/negotiation.h"
#include "summary/watch.h"
#include "web/html.h"
#include "web/vm_page.h"

namespace vmpulse::web {
namespace {

using summary::VmView;

constexpr size_t kMaxHistories = 8;
constexpr size_t kRowsOfTopic = 5;
constexpr double kLongestGap = 30;    // In seconds. After a longer one, the history starts again.
constexpr double kShortestGap = 0.4;  // Several people who look add no more readings than this.

std::string Parameter(const http::Exchange& exchange, std::string_view name) {
  const std::set<std::string> values = http::ParameterValues(exchange.query(), name);
  return values.empty() ? "" : *values.begin();
}

// Without a process id, the page follows the name through restarts.
std::vector<VmView> Chosen(std::vector<VmView> views, const Vm& wanted) {
  if (wanted.name.empty()) return Named(std::move(views), wanted.pid);
  std::erase_if(views, [&wanted](const VmView& view) {
    const Vm& vm = view.entry->vm;
    return vm.name != wanted.name ||
           (!wanted.pid.empty() &&
            (vm.pid != wanted.pid || vm.container_id != wanted.container_id));
  });
  return Named(std::move(views), wanted.name);
}

std::string Choice(const std::vector<VmView>& views, const std::string& name) {
  std::string items;
  for (const VmView& view : views) {
    const Vm& vm = view.entry->vm;
    if (vm.name != name) continue;
    items += fmt::format("<li>{}, pid {}: {}\n", LinkTo(vm), Escape(vm.pid), StateOf(*view.entry));
  }
  if (items.empty()) return "<p>No such VM is served now.</p>\n";
  return "<p>These VMs have that name now:</p>\n<ul>\n" + items + "</ul>\n";
}

}  // namespace

void VmRoute::Serve(const http::Exchange& exchange) {
  const Vm wanted{Parameter(exchange, "name"), Parameter(exchange, "pid"),
                  Parameter(exchange, "container_id")};
  int status = 200;
  std::string page;
  scraper_.Inspect([&](const Snapshot& snapshot, const std::vector<PathError>& /*errors*/) {
    const std::vector<VmView> views = summary::ViewsOf(snapshot);
    const std::vector<VmView> chosen = Chosen(views, wanted);
    page = chosen.size() == 1 ? VmPage(Follow(chosen.front()))
                              : LivePage(wanted.name, Choice(views, wanted.name));
    if (chosen.empty()) status = 404;
  });
  exchange.Respond(status, kHtml, page,
                   {{"Content-Security-Policy", kContentPolicy}, {"Cache-Control", "no-store"}});
}

summary::Summary VmRoute::Follow(const VmView& view) {
  const summary::Moment now = summary::Moment::Now();
  const std::scoped_lock lock(mutex_);
  const auto age = [now](const auto& pair) { return now.steady - pair.second.last_time(); };
  std::erase_if(histories_, [&age](const auto& pair) { return age(pair) > kLongestGap; });
  if (histories_.size() == kMaxHistories && !histories_.contains(view.Key())) {
    histories_.erase(std::ranges::max_element(histories_, {}, age));
  }
  const auto [place, is_new] = histories_.try_emplace(view.Key());
  if (is_new || age(*place) >= kShortestGap) place->second.Add(view, now);
  return place->second.Summarise(kRowsOfTopic);
}

}  // namespace vmpulse::web
