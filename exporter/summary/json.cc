#include "summary/json.h"

#include <nlohmann/json.hpp>

#include "base/enum_name.h"
#include "base/printable.h"

namespace vmpulse::summary {
namespace {

using Json = nlohmann::ordered_json;

void PutIfKnown(Json& object, const char* key, std::optional<double> number) {
  if (number) object[key] = *number;
}

Json JsonOf(const Figure& figure) {
  Json json = {{"unit", NameOf(kUnitNames, figure.unit)}, {"estimate", figure.is_estimate}};
  PutIfKnown(json, "value", figure.value);
  PutIfKnown(json, "limit", figure.limit);
  return json;
}

Json JsonOf(const Section& section) {
  Json json = {{"unit", NameOf(kUnitNames, section.unit)}, {"estimate", section.is_estimate}};
  for (const Row& row : section.rows) {
    Json& item = json["rows"].emplace_back(Json{{"labels", row.labels}});
    PutIfKnown(item, "value", row.value);
    PutIfKnown(item, "change", row.change);
    PutIfKnown(item, "share", row.share);
    item["notable"] = row.is_notable;
  }
  return json;
}

Json JsonOf(const Summary& summary) {
  Json json = {{"name", Printable(summary.name, Whitespace::kKeep)}, {"pid", summary.pid}};
  if (!summary.container_id.empty()) json["container_id"] = summary.container_id;
  json["state"] = NameOf(kHealthNames, summary.health);
  json["agent"] = summary.has_agent;
  PutIfKnown(json, "uptime_seconds", summary.uptime);
  PutIfKnown(json, "rate_seconds", summary.rate_seconds);
  if (summary.rate_seconds) json["growth_seconds"] = summary.growth_seconds;
  json["figures"] = Json::object();
  json["topics"] = Json::object();
  for (const Figure& figure : summary.figures) {
    json["figures"][std::string(figure.spec->key)] = JsonOf(figure);
  }
  for (const Section& section : summary.sections) {
    json["topics"][std::string(section.topic->key)] = JsonOf(section);
  }
  json["notes"] = summary.notes;
  return json;
}

}  // namespace

std::string JsonText(std::span<const Summary> summaries) {
  Json json = {{"vms", Json::array()}};
  for (const Summary& summary : summaries) json["vms"].push_back(JsonOf(summary));
  return json.dump(2, ' ', true) + "\n";
}

}  // namespace vmpulse::summary
