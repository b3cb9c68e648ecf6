
#include <cmath>
#include <nlohmann/json.hpp>

#include "base/enum_name.h"
#include "base/printable.h"
#include "report/report.h"

namespace vmpulse::report {
namespace {

using Json = nlohmann::ordered_json;

Json ToJson(const Number& number) {
  const double* real = std::get_if<double>(&number);
  if (real != nullptr && std::isinf(*real)) return *real > 0 ? "+Inf" : "-Inf";
  return std::visit([](auto held) { return Json(held); }, number);
}

Json With(Json object, const Figures& figures) {
  for (const auto& [figure, number] : figures) {
    object[std::string(NameOf(kFigureNames, figure))] = ToJson(number);
  }
  return object;
}

Json ToJson(const VmSummary& summary) {
  Json json = {{"name", Printable(summary.name, Whitespace::kKeep)},
               {"pid", summary.pid},
               {"state", summary.state}};
  if (!summary.container_id.empty()) json["container_id"] = summary.container_id;
  if (!summary.label.empty()) json["label"] = summary.label;
  if (summary.run_vms) json["run_vms"] = *summary.run_vms;
  return json;
}

Json ToJson(const Bucket& bucket) { return With({{"le", ToJson(bucket.bound)}}, bucket.figures); }

Json ToJson(const Row& row);
Json ToJson(const Table& table);
Json ToJson(const Area& area);
Json ToJson(const Report& report);

template <typename Item>
Json ArrayOf(const std::vector<Item>& items) {
  Json array = Json::array();
  for (const Item& item : items) array.push_back(ToJson(item));
  return array;
}

Json ToJson(const Row& row) {
  Json json = With({{"labels", row.labels}}, row.figures);
  if (!row.buckets.empty()) json["buckets"] = ArrayOf(row.buckets);
  return json;
}

Json ToJson(const Table& table) {
  Json json = {{"name", table.name},
               {"help", table.help},
               {"type", table.type == Type::kMaximum ? "maximum" : TypeName(table.type)}};
  if (!table.part.empty()) json["part"] = table.part;
  if (!table.total.empty()) json["total"] = With({}, table.total);
  if (table.more_rows > 0) json["more_series"] = table.more_rows;
  json["series"] = ArrayOf(table.rows);
  return json;
}

Json ToJson(const Area& area) {
  Json json = {{"title", area.title}};
  json["families"] = ArrayOf(area.tables);
  return json;
}

Json ToJson(const Report& report) {
  Json json = {{"kind", NameOf(kKindNames, report.kind)}, {"vms", ArrayOf(report.members)}};
  if (report.kind == Kind::kComparison) json["vms_before"] = ArrayOf(report.members_before);
  if (report.seconds) json["seconds"] = *report.seconds;
  for (const auto& [name, figures] : report.costs)
    json["run"][std::string(name)] = With({}, figures);
  json["more_detail"] = report.has_more_detail;
  Json& notes = json["notes"] = Json::array();
  for (const std::string& note : report.notes) notes.push_back(Printable(note));
  json["areas"] = ArrayOf(report.areas);
  return json;
}

}  // namespace

// It escapes everything but ASCII, so that it is as safe to show in a terminal as the text is.
std::string JsonOf(const std::vector<Report>& reports) {
  Json json;
  json["reports"] = ArrayOf(reports);
  return json.dump(2, ' ', true) + "\n";
}

}  // namespace vmpulse::report
