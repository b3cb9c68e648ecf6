#include "common/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "base/enum_name.h"
#include "base/printable.h"
#include "format/catalog.h"
#include "model/snapshot/vm_list.h"
#include "report/report.h"
#include "report/tables.h"
#include "screen/list_screen.h"
#include "screen/vm_screen.h"
#include "summary/words.h"

namespace vmpulse::report {
namespace {

constexpr size_t kMostMembers = 10;
constexpr size_t kWidestPadding = 40;  // one long label must not widen every line

constexpr size_t kListWidth = 100;

// Puts commas between the thousands.
std::string Grouped(std::string number) {
  const size_t first = number.starts_with('-') ? 1 : 0;
  size_t end = std::min(number.find_first_not_of("0123456789", first), number.size());
  for (; end > first + 3; end -= 3) number.insert(end - 3, ",");
  return number;
}

// Writes a whole number in full, and any other to six digits or three decimals, whichever is more.
std::string Decimal(double number) {
  if (std::isinf(number)) return number > 0 ? "+Inf" : "-Inf";
  const double size = std::abs(number);
  if (size >= 1e18 || (size < 1e-9 && size > 0)) return fmt::format("{:.6g}", number);
  const int decimals = size == 0 ? 1 : std::max(3, 5 - static_cast<int>(std::floor(log10(size))));
  std::string text = fmt::format("{:.{}f}", number, decimals);
  text.erase(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.pop_back();
  return Grouped(text);
}

// Rounds to three digits.
double Rounded(double number) {
  return ParseNumber<double>(fmt::format("{:.3g}", number)).value_or(number);
}

bool IsFraction(Figure figure) { return figure >= Figure::kShare && figure <= Figure::kShareNow; }

std::string Spell(Figure figure, const Number& number) {
  const bool is_signed = figure == Figure::kChange || figure == Figure::kRelative;
  // The length of an interval is not exact enough for more digits.
  if (figure == Figure::kPerSecond) return Decimal(Rounded(RealOf(number)));
  const std::string sign = is_signed && RealOf(number) > 0 ? "+" : "";
  if (IsFraction(figure)) {
    return fmt::format("{}{:.1f}%", sign, 100 * RealOf(number));
  }
  if (const double* real = std::get_if<double>(&number)) return sign + Decimal(*real);
  return sign + std::visit([](auto count) { return Grouped(fmt::to_string(count)); }, number);
}

// A table in text. The figures are on the left, where a long label cannot push them out of line.
class Grid {
 public:
  explicit Grid(std::vector<std::string> headings) { lines_.push_back({{}, std::move(headings)}); }

  void Add(const Figures& figures, std::vector<std::string> texts) {
    lines_.push_back({figures, std::move(texts)});
  }

  [[nodiscard]] std::string Text() const {
    std::vector<std::string> texts(lines_.size());
    for (size_t i = 0; i < kFigureNames.size(); ++i) AppendFigure(static_cast<Figure>(i), texts);
    for (size_t i = 0; i < lines_.front().texts.size(); ++i) AppendText(i, texts);
    std::string all;
    for (const std::string& text : texts) {
      all.append(text, 0, text.find_last_not_of(' ') + 1).push_back('\n');
    }
    return all;
  }

 private:
  struct Line {
    Figures figures;
    std::vector<std::string> texts;
  };

  void AppendFigure(Figure figure, std::vector<std::string>& out) const {
    std::vector<std::string> cells(lines_.size());
    size_t width = 0;
    for (size_t i = 1; i < lines_.size(); ++i) {
      for (const auto& [which, number] : lines_[i].figures) {
        if (which == figure) cells[i] = Spell(figure, number);
      }
      width = std::max(width, cells[i].size());
    }
    if (width == 0) return;
    cells[0] = NameOf(kFigureNames, figure);
    width = std::max({width, cells[0].size(), size_t{out[0].empty() ? 12U : 0U}});
    for (size_t i = 0; i < out.size(); ++i) out[i] += fmt::format("  {:>{}}", cells[i], width);
  }

  void AppendText(size_t column, std::vector<std::string>& out) const {
    const auto cell = [column](const Line& line) {
      return column < line.texts.size() ? Printable(line.texts[column]) : "";
    };
    size_t width = 0;
    for (const Line& line : lines_) width = std::max(width, cell(line).size());
    for (size_t i = 0; i < out.size(); ++i) {
      out[i] += fmt::format("  {:{}}", cell(lines_[i]), std::min(width, kWidestPadding));
    }
  }

  std::vector<Line> lines_;
};

std::vector<std::string> ValuesOf(const Table& table, const Row& row) {
  std::vector<std::string> values;
  for (const std::string& name : table.labels) {
    const auto label = row.labels.find(name);
    values.push_back(label == row.labels.end() ? "-" : label->second);
  }
  return values;
}

// Shows the buckets from the first that is not empty to the last that is not empty.
std::string BucketsText(const Table& table, const Row& row) {
  const auto is_empty = [](const Bucket& bucket) {
    return std::ranges::all_of(bucket.figures, [](const auto& figure) {
      return figure.first == Figure::kCumulative || RealOf(figure.second) == 0;
    });
  };
  std::span buckets(row.buckets);
  while (!buckets.empty() && is_empty(buckets.front())) buckets = buckets.subspan(1);
  while (!buckets.empty() && is_empty(buckets.back())) buckets = buckets.first(buckets.size() - 1);
  if (buckets.empty()) return {};

  const std::string of = table.labels.empty() ? "" : ", for ";
  Grid grid({fmt::format("up to{}{}", of, fmt::join(ValuesOf(table, row), " "))});
  for (const Bucket& bucket : buckets) {
    grid.Add(bucket.figures, {Decimal(bucket.bound)});
  }
  return "\n" + grid.Text();
}

// Rounds an estimate.
Figures Shown(const Table& table, Figures figures) {
  if (!table.name.starts_with("vmpulse_estimated_")) return figures;
  for (auto& [figure, number] : figures) {
    if (IsFraction(figure)) continue;
    number = Rounded(RealOf(number));
  }
  return figures;
}

bool IsSame(const Figures& figures) {
  const auto find = [&figures](Figure figure) {
    const auto found = std::ranges::find(figures, figure, &Figures::value_type::first);
    return found == figures.end() ? std::nullopt : std::optional(found->second);
  };
  return find(Figure::kNow) && find(Figure::kBefore) == find(Figure::kNow) &&
         find(Figure::kAverageBefore) == find(Figure::kAverageNow);
}

bool IsUnchanged(const Row& row) {
  return IsSame(row.figures) && std::ranges::all_of(row.buckets, IsSame, &Bucket::figures);
}

std::string TitleOf(const Table& table) {
  std::string name = table.name;
  for (const auto& [label, value] : table.part) {
    name += fmt::format("{{{}=\"{}\"}}", label, Printable(value));
  }
  return name;
}

std::string CaptionOf(const Table& table) {
  if (table.part == Labels{{"point", "entry"}}) return "Hot methods, by entries.";
  if (table.part == Labels{{"point", "backedge"}}) return "Hot loops, by backward branches.";
  if (table.part == Labels{{"point", "exit"}}) return "Method exits.";
  return Printable(table.help);
}

std::string TableText(const Table& table) {
  const std::string caption = CaptionOf(table);
  std::string text =
      fmt::format("\n{}{}{}\n", TitleOf(table), caption.empty() ? "" : ": ", caption);
  if (table.name == catalog::vmpulse_opcode_pairs_total.name) {
    text +=
        "A jump may lie between the two, so these are not candidates for superinstructions.\n"
        "A JVM supplies those, and so does a VM with a vmpulse_opcode_jump_table.\n";
  } else if (table.name == catalog::vmpulse_opcode_adjacent_pairs_total.name) {
    text += "The most frequent pairs are the candidates for superinstructions.\n";
  }
  Grid grid(table.labels);
  std::string buckets;
  size_t unchanged = 0;
  for (const Row& row : table.rows) {
    if (IsUnchanged(row)) {
      ++unchanged;
      continue;
    }
    grid.Add(Shown(table, row.figures), ValuesOf(table, row));
    buckets += BucketsText(table, row);
  }
  if (unchanged > 0) grid.Add({}, {fmt::format("({} unchanged)", unchanged)});
  if (table.more_rows > 0 && !table.rows.empty()) {
    grid.Add({}, {fmt::format("({} more)", table.more_rows)});
  }
  if ((table.rows.size() > 1 || table.more_rows > 0) && !table.total.empty()) {
    grid.Add(Shown(table, table.total), {"(total)"});
  }
  return text + grid.Text() + buckets;
}

// Families of one number each share a table with their neighbours.
std::string AreaText(const std::string& title, const std::vector<const Table*>& tables) {
  if (tables.empty()) return {};
  const auto is_single = [](const Table* table) {
    return table->labels.empty() && table->part.empty() && !segment::HasSum(table->type);
  };
  std::string text = fmt::format("\n{}\n{:=<{}}\n", title, "", title.size());
  for (auto next = tables.begin(); next != tables.end();) {
    if (!is_single(*next)) {
      text += TableText(**next++);
      continue;
    }
    Grid grid({"family"});
    for (; next != tables.end() && is_single(*next); ++next) {
      const Table& table = **next;
      grid.Add(Shown(table, table.rows.front().figures), {table.name});
    }
    text += "\nSingle numbers:\n" + grid.Text();
  }
  return text;
}

std::string ListText(std::string_view title, const std::vector<std::string>& names) {
  if (names.empty()) return {};
  std::string text = fmt::format("\n{}\n{:=<{}}\n", title, "", title.size());
  size_t column = kListWidth;
  for (const std::string& name : names) {
    const bool fits = column + 2 + name.size() <= kListWidth;
    text += (fits ? "  " : "\n") + name;
    column = (fits ? column + 2 : 0) + name.size();
  }
  return text + "\n";
}

// Tables that are all zero or unchanged are only named, at the end.
std::string AreasText(const std::vector<Area>& areas) {
  std::string text;
  std::vector<std::string> zero;
  std::vector<std::string> unchanged;
  for (const Area& area : areas) {
    std::vector<const Table*> shown;
    for (const Table& table : area.tables) {
      const bool is_whole = table.more_rows == 0;
      if (std::ranges::all_of(table.rows, IsZero) && IsZero({.figures = table.total}) &&
          (is_whole || !table.total.empty())) {
        zero.push_back(TitleOf(table));
      } else if (std::ranges::all_of(table.rows, IsUnchanged) &&
                 (is_whole || (!table.rows.empty() && IsSame(table.total)))) {
        unchanged.push_back(TitleOf(table));
      } else {
        shown.push_back(&table);
      }
    }
    text += AreaText(area.title, shown);
  }
  return text + ListText("Unchanged", unchanged) + ListText("All zero", zero);
}

std::string MembersText(std::string_view title, std::span<const VmSummary> members) {
  std::string text = fmt::format("{}{}", title, members.size() == 1 ? " " : "\n");
  for (const VmSummary& summary : members.first(std::min(members.size(), kMostMembers))) {
    const Vm vm{summary.name, summary.pid, summary.container_id};
    const std::string run = summary.run_vms ? fmt::format(", a run of {} VM{}", *summary.run_vms,
                                                          summary.run_vms == 1U ? "" : "s")
                                            : "";
    const std::string label =
        summary.label.empty() ? "" : fmt::format(", labelled \"{}\"", Printable(summary.label));
    text += fmt::format("{}{}: {}{}{}\n", members.size() == 1 ? "" : "  ", Printable(Describe(vm)),
                        summary.state, run, label);
  }
  if (members.size() > kMostMembers) {
    text += fmt::format("  and {} more\n", members.size() - kMostMembers);
  }
  return text;
}

std::string CostsText(const std::vector<Cost>& costs) {
  if (costs.empty()) return {};
  Grid grid({"the run"});
  for (const auto& [name, figures] : costs) grid.Add(figures, {std::string(name)});
  return "\n" + grid.Text();
}

// It is what `vmpulse top` shows.
std::string SummaryText(std::vector<summary::Summary> summaries) {
  constexpr screen::Size kSize{.rows = 38};
  if (summaries.size() != 1) {
    std::erase_if(summaries, [](const summary::Summary& summary) { return summary.IsDead(); });
    screen::SortForList(summaries);
    return summaries.empty()
               ? ""
               : "\n" + screen::PlainText(screen::ListScreen(summaries, kSize, std::nullopt));
  }
  summary::Summary& summary = summaries.front();
  if (summary.IsDead()) summary.notes.clear();  // The report's first line says so.
  const screen::Lines lines = screen::VmBody(summary, kSize, false);
  return lines.empty() ? "" : "\n" + screen::PlainText(lines) + "\n" + LegendOf(summary) + "\n";
}

std::string ReportText(const Report& report) {
  const size_t count = CountVms(report.members);
  std::string text;
  if (report.kind == Kind::kComparison) {
    text = MembersText("Before:", report.members_before) + MembersText("Now:", report.members);
  } else {
    text =
        MembersText(count == 1 ? "VM" : fmt::format("The sum of {} VMs:", count), report.members);
  }
  if (report.kind == Kind::kDifference) {
    text += fmt::format(
        "What happened {}. Gauges are as of now, with their change, and maxima show only if they "
        "rose.\n",
        report.seconds ? fmt::format("in {:.2f} s", *report.seconds) : "since the copy");
  }
  for (const std::string& note : report.notes) text += fmt::format("Note: {}\n", Printable(note));
  text += CostsText(report.costs) + SummaryText(report.summaries) + AreasText(report.areas);
  if (report.areas.empty() && !report.has_more_detail) text += "\nNothing was counted.\n";
  if (report.has_more_detail) text += "\n--detail shows every class, method and opcode pair.\n";
  return text;
}

}  // namespace

std::string TextOf(const std::vector<Report>& reports) {
  std::string text;
  for (const Report& report : reports) {
    if (!text.empty()) text += fmt::format("\n{:-<80}\n\n", "");
    text += ReportText(report);
  }
  return text;
}

}  // namespace vmpulse::report
